import { expect, test } from "vitest";
import { daysAgo } from "../features/archives/support.ts";
import { startArchive } from "../support/archive.ts";
import { testConsole } from "../support/console.ts";
import { GONE, guide, PARKED } from "../support/pages.ts";
import { startRdap } from "../support/rdap.ts";
import { startSite } from "../support/server.ts";

const LINK = "https://records.example/registers";

async function setUp(options, urls = [LINK]) {
  const app = testConsole(options);
  const { id, ids } = await app.collect(urls);
  return { ...app, id, link: `/resources/${ids[0]}`, tab: `/collections/${id}`, admin: await app.signIn() };
}

async function firstIncident(app) {
  await app.pass(72, 6);
  return `/incidents/${(await app.call("listIncidents", {})).items[0].id}`;
}

test("with no copy of a lost page, what is offered is labelled a substitute, and a viewer can only look", async () => {
  const app = await setUp({}, [{ url: LINK, title: "Searching parish registers" }]);
  app.pages.set(LINK, GONE);
  app.pages.set("https://records.example/", guide(0));
  const incident = await firstIncident(app);
  await app.admin.post(`${incident}/replacements`);
  await app.runJobs();
  const { text } = await app.admin.get(incident);
  expect(text).toMatch(/No copy of the lost page is known.*>Substitute<.*Use this page/s);
  expect(text).toContain("Web archives are switched off here");
  expect(text).not.toContain("The same page");

  await app.call("setMember", { id: app.id, email: "viewer@example.org", role: "viewer" });
  const viewer = await app.signIn("viewer@example.org");
  for (const path of [incident, `${app.link}/archives`, `${app.link}/passages`, `${app.tab}/preservation`]) {
    const seen = await viewer.get(path);
    // Saving evidence copies what a viewer may read.
    const forms = seen.text.split("<main")[1].match(/<form[^>]*method="post"[^>]*>/g) ?? [];
    expect([path, seen.status, forms.filter((form) => !form.includes("/evidence"))]).toEqual([path, 200, []]);
  }
  for (const path of [`${incident}/replacements`, `${app.link}/backfill`, `${app.tab}/backfill`])
    expect((await viewer.post(path, { timemap: "https://archive.example/" })).status).toBe(403);
});

test("a page with one copy and no dates says that they are unknown, until a backfill gives it a past", async () => {
  const site = await startSite({ "/": guide(1) });
  const url = `${site.origin}/`;
  const archive = await startArchive([{ url, time: daysAgo(40), body: guide(0) }]);
  const citedAt = daysAgo(50);
  const app = await setUp({ loopback: true, settings: { LINKDRIFT_WAYBACK_URL: archive.origin } }, [{ url, citedAt }]);
  await app.run();
  expect((await app.admin.get(`${app.link}/passages`)).text).toMatch(/no earlier copy.*Date unknown/s);

  const { location } = await app.admin.post(`${app.link}/backfill`);
  await app.runJobs();
  expect((await app.admin.get(location)).text).toContain("Learnt from 1 old copy of 1 link.");
  const { text } = await app.admin.get(`${app.link}/passages?only=on`);
  expect(text).toMatch(/no copy near enough to that day.*New since the link was cited/s);
  expect(text).not.toMatch(/Date unknown|Already there/);
});

test("a backfill from Archive-It lists the links that were wrong before they were added", async () => {
  const bodies = [guide(0), guide(0), PARKED, PARKED];
  const archive = await startArchive(bodies.map((body, i) => ({ url: LINK, time: daysAgo(400 - 100 * i), body })));
  const app = await setUp({ loopback: true, settings: { LINKDRIFT_ARCHIVE_IT_URL: archive.origin } });
  const { location } = await app.admin.post(`${app.tab}/backfill`, { archiveIt: "3308" });
  expect((await app.admin.get(location)).text).toContain("Reading old copies");
  await app.runJobs();
  expect((await app.admin.get(location)).text).toMatch(/1 link had gone wrong.*It went wrong between/s);
  expect((await app.admin.get(`${app.link}/archives`)).text).toContain("It went wrong between");
});

test.each([
  { name: "no source", fields: {}, says: "Choose a file, or name a TimeMap service." },
  { name: "a TimeMap that is no address", fields: { timemap: "archive" }, says: "must start with http" },
  { name: "a date that is none", fields: { timemap: "https://a.example/", citedAt: "May" }, says: "ISO 8601 date" },
  { name: "a date to come", fields: { timemap: "https://a.example/", citedAt: "2219-05-01" }, says: "in the future" },
])("a backfill with $name is refused on its form", async ({ fields, says }) => {
  const app = await setUp();
  const { text } = await app.admin.post(`${app.tab}/backfill`, fields);
  expect(text).toContain(says);
  expect(text).toContain("Learn from old copies");
});

test("a domain about to lapse is shown on its collection and on its links", async () => {
  const rdap = await startRdap({
    "records.example": { registration: daysAgo(4000), expiration: daysAgo(-10) },
    "sound.example": { registration: daysAgo(4000), expiration: daysAgo(-900) },
  });
  const settings = { LINKDRIFT_RDAP_URL: rdap.rdapUrl };
  const app = await setUp({ loopback: true, settings }, [LINK, "https://sound.example/"]);
  expect((await app.admin.get(`${app.tab}/preservation`)).text).toMatch(/Check now.*have not been asked yet/s);
  await app.admin.post(`${app.tab}/domains`);
  await app.runJobs();
  for (const path of [`${app.tab}/preservation`, app.link])
    expect((await app.admin.get(path)).text).toMatch(/About to lapse.*records.example is paid for only until/s);
});

test("Save Page Now is switched on and off", async () => {
  const [site, archive] = await Promise.all([startSite({ "/": guide(0) }), startArchive()]);
  const settings = { LINKDRIFT_WAYBACK_URL: archive.origin, LINKDRIFT_WAYBACK_KEY: "key:secret" };
  const app = await setUp({ loopback: true, settings }, [`${site.origin}/`]);
  await app.run();
  await app.admin.post(`${app.tab}/page-saving`, { enabled: "on" });
  await app.runJobs();
  expect((await app.admin.get(`${app.tab}/preservation`)).text).toMatch(/sent last time: 1.*Stop saving pages/s);
  await app.admin.post(`${app.tab}/page-saving`);
  expect((await app.admin.get(`${app.tab}/preservation`)).text).toContain("Start saving pages");
  expect(archive.saved).toEqual([`${site.origin}/`]);
});
