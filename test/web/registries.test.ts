// What a video site or a domain registry says, weighed against what the link itself shows.
import { expect, test } from "vitest";
import { lookUpDomain } from "../../lib/features/domains/rdap.ts";
import { FetchFailure } from "../../lib/web/wire/transport.ts";
import { testHome } from "../support/home.ts";
import { guide } from "../support/pages.ts";

const VIDEOS = { LINKDRIFT_VIMEO_URL: "http://oembed.test", LINKDRIFT_YOUTUBE_URL: "http://oembed.test" };
const [VIMEO, YOUTUBE] = ["https://vimeo.com/123", "https://www.youtube.com/watch?v=abcdefghijk"];

test.each([
  { name: "Vimeo's 404 beside a healthy page", url: VIMEO, oembed: { status: 404 }, condition: "ok" },
  {
    name: "Vimeo's 404 beside a refusal",
    url: VIMEO,
    page: { status: 403 },
    oembed: { status: 404 },
    condition: "not-found",
  },
  { name: "Vimeo's 403", url: VIMEO, oembed: { status: 403, body: "Forbidden" }, condition: "ok" },
  { name: "a removed YouTube video", url: YOUTUBE, oembed: { status: 404 }, condition: "not-found" },
  {
    name: "a private one",
    url: YOUTUBE,
    oembed: { status: 403, body: "Forbidden" },
    condition: "not-found",
    says: /private/,
  },
  {
    name: "one that may not be embedded",
    url: YOUTUBE,
    oembed: { status: 401, body: "Unauthorized" },
    condition: "ok",
  },
  { name: "YouTube turning us away", url: YOUTUBE, oembed: { status: 403, body: "<html>Sorry..." }, condition: "ok" },
])("$name is $condition", async ({ url, page = guide(), oembed, condition, says = /^/ }) => {
  const { pages, collect, run } = testHome({ settings: VIDEOS });
  pages.set(url, page).set("http://oembed.test/*", oembed);
  await collect([url]);
  const [row] = await run();
  expect([row.condition, row.reasons.join()]).toEqual([condition, expect.stringMatching(says)]);
});

test.each([
  ["library.ac.uk", "unknown"],
  ["trust.nhs.uk", "unknown"],
  ["council.gov.uk", "unknown"],
  ["parliament.uk", "unknown"],
  ["university.edu.br", "unknown"],
  ["shop.co.uk", "unregistered"],
  ["charity.org.uk", "unregistered"],
  ["shop.uk", "unregistered"],
  ["shop.com.br", "unregistered"],
])("a registry's 404 for %s makes it %s", async (domain, state) => {
  const { web } = testHome({ settings: { LINKDRIFT_RDAP_URL: "http://rdap.test/dns.json" } }).home;
  expect(await lookUpDomain(web, { uk: "http://rdap.test/", br: "http://rdap.test/" }, domain)).toEqual({ state });
});

const NO_NAME = new FetchFailure("dns", "The name does not exist.");

test.each([
  { name: "answers", domain: "library.org", page: guide(), reason: undefined },
  {
    name: "has a name, but is down",
    domain: "library.org",
    page: new FetchFailure("timeout", "Slow."),
    reason: undefined,
  },
  {
    name: "has no name",
    domain: "library.org",
    page: NO_NAME,
    reason: "library.org is not registered. Anyone can buy it.",
  },
  {
    name: "has no name, and is not for sale",
    domain: "agency.gov",
    page: NO_NAME,
    reason: "agency.gov is not registered.",
  },
])("a site that its registry does not know, and that $name", async ({ domain, page, reason }) => {
  const { pages, collect, run, runJobs, call } = testHome({
    settings: { LINKDRIFT_RDAP_URL: "http://rdap.test/dns.json" },
  });
  pages.set("http://rdap.test/dns.json", {
    body: JSON.stringify({ services: [[["org", "gov"], ["http://rdap.test/"]]] }),
  });
  pages.set(`https://${domain}/`, page);
  const { id, ids } = await collect([`https://${domain}/`]);
  await run();
  await call("checkDomains", { id });
  await runJobs();
  const [listed] = (await call("listDomains", { id })).items;
  expect([listed.state, listed.reason]).toEqual([reason ? "unregistered" : "unknown", reason]);
  expect((await call("getDomainWarning", { id: ids[0] })).reason).toBe(reason);
});
