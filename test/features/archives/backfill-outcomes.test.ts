// What a backfill says of itself, and what the rest of the product learns from it.
import { expect, test } from "vitest";
import { uploadKey } from "../../../lib/app/imports/operations.ts";
import { writeWarc } from "../../../lib/formats/warc/write.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { startArchive } from "../../support/archive.ts";
import { testConsole } from "../../support/console.ts";
import { reply, startSite } from "../../support/server.ts";
import { BOTANY, daysAgo, finish, HERBARIUM, pageOf } from "./support.ts";

const GOOD = pageOf(HERBARIUM);
const edition = (n) => pageOf(HERBARIUM, `<p>${BOTANY.paragraphs[n]}</p>`);

/** `captures` maps days ago to the rest of a capture. */
async function setUp(captures = {}, { excluded = false } = {}) {
  const site = await startSite({ "/guide": GOOD });
  const url = `${site.origin}/guide`;
  const listed = Object.entries(captures).map(([days, capture]) => ({ url, time: daysAgo(days), ...capture }));
  const archive = await startArchive(listed, { excluded: excluded ? [url] : [] });
  const app = testConsole({ loopback: true, settings: { LINKDRIFT_WAYBACK_URL: archive.origin } });
  const { id, ids } = await app.collect([url]);
  const admin = await app.signIn();
  const tab = async (name) => (await admin.get(`/resources/${ids[0]}/${name}`)).text;
  async function backfill(input = {}) {
    const job = await finish(app, app.call("startBackfill", { id, ...input }));
    return { ...job, screen: await tab(`archives?job=${job.id}`) };
  }
  return { ...app, site, url, archive, id, linkId: ids[0], backfill, tab };
}

test("an archive that withholds a page is not said to have no copies", async () => {
  const { backfill, call, linkId, tab, ...app } = await setUp({ 10: { body: GOOD } }, { excluded: true });
  const { screen } = await backfill();
  expect(screen).not.toContain("No old copies were found");
  expect(screen).toContain("The archive refused to list the copies of 1 link");
  await finish({ call, ...app }, call("findCopy", { id: linkId }));
  expect(await tab("archives")).not.toContain("No good copy was found");
});

test("an archive that is down is not said to have no copies, but one that has none is", async () => {
  const { backfill, archive } = await setUp();
  archive.interruptions.push(...range(3).map(() => reply("", { status: 503 })));
  expect((await backfill()).screen).not.toContain("No old copies were found");
  expect((await backfill()).screen).toContain("No old copies were found");
});

test("copies that are refused or that fail are counted, and the next backfill fetches them", async () => {
  const { backfill, archive } = await setUp({ 30: { body: edition(0) }, 20: { body: edition(1) }, 10: { body: GOOD } });
  const [index, refusal, failure] = [undefined, reply("", { status: 403 }), reply("", { status: 503 })];
  archive.interruptions.push(index, refusal, failure, failure, failure);
  const { result, screen } = await backfill();
  expect(result).toMatchObject({ captures: 1, unserved: 1, unfetched: 1, problem: expect.stringContaining("503") });
  expect(screen).toContain("would not serve 1 copy");
  expect(screen).toContain("failed on 1 copy");
  expect((await backfill()).result).toMatchObject({ captures: 3, unserved: 0, unfetched: 0 });
});

test("a file's copies of a host that forbids them are said to be left out", async () => {
  const { backfill, home, call, id, url } = await setUp();
  await call("setHostRule", { host: new URL(url).hostname, keepNoCopies: true });
  await home.blobs.put(uploadKey(id, "a"), writeWarc([{ url, timeMs: Date.parse(daysAgo(9)), body: GOOD }]));
  const { result, screen } = await backfill({ uploads: [{ upload: "a" }] });
  expect([result.skipped, screen.includes("No old copies were found")]).toEqual([1, false]);
});

test.each([
  { name: "is open", action: undefined },
  { name: "was given up on", action: "stop" },
])("an incident that $name starts when the archive first saw the link broken", async ({ action }) => {
  const gone = { status: 404, body: "Not found" };
  const app = await setUp({ 2920: { body: GOOD }, 2500: { body: GOOD }, 2189: gone, 1000: gone, 100: gone });
  const { backfill, call, id, url, site } = app;
  site.routes["/guide"] = reply("Not found", { status: 404 });
  await app.run();
  await app.pass(48, 6);
  const [incident] = (await call("listIncidents", {})).items;
  if (action) await call("decideIncident", { id: incident.id, action });
  await backfill({ url });
  expect(await call("getIncident", { id: incident.id })).toMatchObject({ since: daysAgo(2189) });
  if (!action) expect((await call("listIncidents", {})).items).toMatchObject([{ since: daysAgo(2189) }]);
  await finish(app, call("measureDynamics", { id }));
  expect((await call("getDynamics", { id })).dynamics.survival).toMatchObject({ deaths: 1, halfLifeDays: 731 });
});

test("the date of citation reaches Passages, can be corrected, and yields to the link's own", async () => {
  const { backfill, call, id, url, linkId } = await setUp({
    40: { body: GOOD },
    30: { body: GOOD },
    9: { body: edition(0) },
  });
  async function dating(days) {
    await backfill(days && { citedAt: daysAgo(days) });
    const { since, items } = await call("getPassages", { id: linkId });
    return [since, items.filter(({ addedSince }) => addedSince).length];
  }
  expect([await dating(5), await dating(35), await dating()]).toEqual([
    [daysAgo(5), 0],
    [daysAgo(35), 1],
    [daysAgo(35), 1],
  ]);
  await call("addResources", { id, source: "a list", urls: [{ url, citedAt: daysAgo(3) }] });
  expect(await dating(35)).toEqual([daysAgo(3), 0]);
});

test.each(["keepNoCopies", "statusOnly"])("a healthy link under the rule %s is not called unhealthy", async (rule) => {
  const { call, url, run, tab } = await setUp();
  await call("setHostRule", { host: new URL(url).hostname, [rule]: true });
  expect(await tab("archives")).toContain("has not been seen in good health");
  await run();
  for (const name of ["archives", "passages"]) expect(await tab(name)).toMatch(/was healthy on .*, but no copy of it/);
});
