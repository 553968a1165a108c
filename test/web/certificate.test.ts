import { X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { redirect, reply, startSite } from "../support/server.ts";
import { certificates, issue, served } from "./certificates.ts";
import { article, openWeb, resolverOf } from "./support.ts";

const made = await certificates();

async function siteWith(kind) {
  const site = await startSite({ "/": article() }, { tls: made[kind] });
  const opened = openWeb({ ca: made.ca, resolve: resolverOf({ "site.test": ["127.0.0.1"] }) });
  return { ...opened, site, url: `https://site.test:${site.port}/` };
}

test("a sound chain is read", async () => {
  const { visit, url } = await siteWith("sound");
  const { exchange } = await visit(url);
  expect([exchange.status, exchange.warnings]).toEqual([200, undefined]);
});

test.each([
  ["expired", "expired on 2021-03-04"],
  ["expiredWithGap", "expired on 2021-03-04"],
  ["wrongHost", "is for another host (other.test)"],
  ["wrongHostWithGap", "is for another host (other.test)"],
  ["gap", "cannot be traced to a trusted authority"],
  ["selfSigned", "is self-signed"],
  ["unknownRoot", "comes from an authority that browsers do not trust"],
])("%s is named, and nothing is sent", async (kind, fault) => {
  const { visit, url, site } = await siteWith(kind);
  expect((await visit(url)).exchange.failure).toEqual({
    kind: "certificate",
    reason: `The certificate of site.test ${fault}.`,
  });
  expect(site.requests).toEqual([]);
});

/** A site that sends only its own certificate. `names` are its authorities from the root down, each published at its name. */
async function siteUnder(
  names,
  { trusted = true, published = {}, address = "127.0.0.1", top = { authority: true } } = {},
) {
  const depot = await startSite({}, { address });
  const chain = [];
  for (const name of [...names, "site.test"]) {
    const issuer = chain.at(-1);
    const issuerAt = issuer && `${depot.origin}/${issuer.name}`;
    const kind = name === names.at(-1) ? top : { authority: name !== "site.test" };
    chain.push(await issue(name, issuer, { ...kind, issuerAt }));
    depot.routes[`/${name}`] = depot.routes[`/moved/${name}`] = reply(new X509Certificate(chain.at(-1).pem).raw);
  }
  Object.assign(depot.routes, published);
  const site = await startSite({ "/": article() }, { tls: served(chain.at(-1)) });
  const opened = openWeb({
    ca: trusted ? chain[0].pem : made.ca,
    resolve: resolverOf({ "site.test": ["127.0.0.1"] }),
    settings: { allowPrivate: ["127.0.0.1"] },
  });
  return { ...opened, site, depot, url: `https://site.test:${site.port}/?key=secret` };
}

test.each([
  { name: "one intermediate", names: ["Root", "Middle"], fetched: ["/Middle"] },
  { name: "two", names: ["Root", "Upper", "Lower"], fetched: ["/Lower", "/Upper"] },
  {
    name: "one that has moved",
    names: ["Root", "Middle"],
    published: { "/Middle": redirect("/moved/Middle") },
    fetched: ["/Middle", "/moved/Middle"],
  },
])("a chain that lacks $name is completed, once, with a warning", async ({ names, fetched, ...options }) => {
  const { visit, web, url, depot } = await siteUnder(names, options);
  expect((await visit(url)).exchange).toMatchObject({ status: 200, warnings: [expect.stringMatching(/intermediate/)] });
  await web.release();
  expect((await web.call({ url })).status).toBe(200);
  expect(depot.paths()).toEqual(fetched);
});

const otherMiddle = await issue("Middle", await issue("Root", undefined, { authority: true }), { authority: true });

test.each([
  { name: "a made-up root", names: ["MadeUp"], trusted: false },
  { name: "a made-up root behind an intermediate", names: ["MadeUp", "Middle"], trusted: false },
  { name: "a made-up root with a trusted one's name", names: ["Root", "Middle"], trusted: false },
  { name: "an issuer that is no authority", names: ["Root", "other.test"], top: { authority: false } },
  { name: "an issuer that has expired", names: ["Root", "Middle"], top: { authority: true, expired: true } },
  { name: "another issuer of that name", names: ["Root", "Middle"], published: { "/Middle": reply(otherMiddle.pem) } },
  { name: "a page in place of the issuer", names: ["Root", "Middle"], published: { "/Middle": article() } },
  { name: "redirects without end", names: ["Root", "Middle"], published: { "/Middle": redirect("/Middle") } },
  { name: "too many gaps", names: ["Root", "A", "B", "C", "D"] },
])("nothing is sent over a chain that leads to $name", async ({ names, ...options }) => {
  const { visit, url, site } = await siteUnder(names, options);
  expect([(await visit(url)).exchange.failure?.kind, site.requests]).toEqual(["certificate", []]);
});

test("an issuer on a private address is not fetched, even for a service that is trusted", async () => {
  const { visit, web, url, depot } = await siteUnder(["Root", "Middle"], { address: "127.0.0.2" });
  expect((await visit(url)).exchange.failure.kind).toBe("certificate");
  await expect(web.call({ url, trusted: true })).rejects.toThrow(/cannot be traced/);
  expect(depot.requests).toEqual([]);
});

test("a server that does not speak TLS is named", async () => {
  const { port } = await startSite();
  expect((await openWeb().visit(`https://127.0.0.1:${port}/`)).exchange.failure.reason).toMatch(/No secure connection/);
});
