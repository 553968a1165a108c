import { expect, test } from "vitest";
import { fetchRegistries, lookUpDomain, registeredDomainOf } from "../../../lib/features/domains/rdap.ts";
import { mayAskAbout } from "../../../lib/web/public.ts";
import { SERVICES } from "../../../lib/web/services.ts";
import { tooManyRequests } from "../../support/archive.ts";
import { startRdap } from "../../support/rdap.ts";
import { openWeb } from "../../web/support.ts";

const [registeredAtMs, expiresAtMs] = [Date.UTC(2001, 0), Date.UTC(2031, 0)];
const domains = {
  "kept.example": { registration: registeredAtMs, reregistration: Date.UTC(2020, 0), expiration: expiresAtMs },
  "lapsed.example": { status: ["redemption period"] },
};

test.each([
  { domain: "kept.example", expected: { state: "registered", registeredAtMs, expiresAtMs, beingDeleted: false } },
  { domain: "lapsed.example", expected: { state: "registered", beingDeleted: true } },
  { domain: "free.example", expected: { state: "unregistered" } },
  { domain: "other.constructor", expected: { state: "unknown" } },
])("$domain, after a 429", async ({ domain, expected }) => {
  const { rdapUrl, interruptions } = await startRdap(domains);
  const { web } = openWeb({ settings: { allowPrivate: false, services: { rdapUrl } } });
  interruptions.push(tooManyRequests(3));
  expect(await lookUpDomain(web, await fetchRegistries(web), domain)).toEqual(expected);
});

test.each([
  { url: "https://www.bl.ac.uk/a", domain: "bl.ac.uk", isPublic: true },
  { url: "https://someone.github.io/", domain: "github.io", isPublic: true },
  { url: "https://www.example.org/", domain: "example.org", isPublic: false },
  { url: "https://guides.library.test/", domain: "library.test", isPublic: false },
  { url: "http://localhost:8080/", domain: undefined, isPublic: false },
  { url: "http://192.0.2.1/", domain: undefined, isPublic: false },
])("$url is mentioned to a public service: $isPublic", ({ url, domain, isPublic }) => {
  const mayAsk = (rdapUrl) => mayAskAbout({ services: { rdapUrl } }, "rdapUrl", url);
  expect(registeredDomainOf(url)).toBe(domain);
  expect([mayAsk(SERVICES.rdapUrl), mayAsk("http://rdap.test/"), mayAsk(undefined)]).toEqual([isPublic, true, false]);
});
