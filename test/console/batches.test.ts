// One decision covers all that match, reports each outcome, and has one Undo.
import { expect, test } from "vitest";
import { runJob } from "../../lib/app/jobs/run.ts";
import { StoreUnavailableError } from "../../lib/ports/errors.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { BAKERY, curated } from "../support/curators.ts";
import { guide, TAKEOVER } from "../support/pages.ts";

const urlsOf = (count, path = "docs") => range(count).map((index) => `https://records.example/${path}/${index}`);
const totalsOf = async ({ call, id }) => (await call("getCollection", { id })).totals;

async function changed(count) {
  const world = await curated(urlsOf(count));
  await world.turnInto(TAKEOVER);
  return world;
}

test("a group's box decides all 120 of it, and Activity undoes that weeks later", async () => {
  const world = await changed(120);
  const before = await world.open();
  const inbox = await world.ann("/");
  expect(inbox.values("ids")).toHaveLength(5);
  const after = await inbox.press("Fine", { ids: inbox.values("ids"), groups: inbox.values("groups") });
  expect(after.text).toContain("You called 120 links fine.");
  expect(await totalsOf(world)).toMatchObject({ healthy: 120, problem: 0 });

  world.home.clock.advance(10 * 24 * 3600_000);
  const activity = await world.bo(`${world.at}/activity`);
  expect((await activity.press("Undo")).text).toContain("You undid the decision on 120 links.");
  expect(await world.open()).toEqual(before);
  expect((await world.call("getDetector", { id: world.id })).labels).toBe(0);
  expect((await activity.press("Undo")).text).toContain("undone already, by bo@example.org");
});

test("many curators' labels at once all go through", async () => {
  const world = await changed(20);
  await Promise.all((await world.open()).map(({ id }) => world.call("decideIncident", { id, action: "fine" })));
  expect(await totalsOf(world)).toMatchObject({ healthy: 20 });
});

test("the API decides 15 at once, goes on past a removed link, and undoes them by one id", async () => {
  const world = await changed(15);
  const ids = (await world.open()).map(({ id }) => id);
  await world.call("deleteResource", { id: ids[3] });
  const { items, batchId } = await world.call("decideIncidents", { ids, action: "fine" });
  expect(items.map(({ incident }) => incident?.resolution)).toEqual(
    ids.map((_, at) => (at === 3 ? undefined : "fine")),
  );
  expect((await world.call("undoBatch", { id: batchId })).result).toMatchObject({ done: 14, skipped: 0 });
  expect(await totalsOf(world)).toMatchObject({ problem: 14 });
});

test("what changed after the inbox was drawn is left alone, and each such link is listed with the cause", async () => {
  const world = await changed(8);
  const urls = urlsOf(8);
  const inbox = await world.ann("/");
  const idOf = async (index) => (await world.link(index)).incident.id;
  await (await world.bo(`/incidents/${await idOf(1)}`)).press("Real problem");
  await world.call("deleteResource", { id: world.ids[0] });
  await world.turnInto(BAKERY, [urls[7]]);

  const after = await inbox.press("Fine", { ids: inbox.values("ids"), groups: inbox.values("groups") });
  expect(after.text).toContain("You called 5 links fine. 3 links stayed unchanged.");
  expect(after.text).toMatch(
    /docs\/7.*shows another page.*removed link.*docs\/1.*bo@example.org called it a real problem/s,
  );
  expect((await world.open()).map(({ url }) => url)).toEqual([urls[1], urls[7]]);

  await after.press("Undo");
  expect((await world.open()).map(({ state }) => state).join()).toBe("confirmed,new,new,new,new,new,new");
});

test("a batch that is cut off is carried on, and counts each link once", async () => {
  const world = await changed(30);
  const { table, clock } = world.home;
  const { update } = table;
  let updates = 0;
  table.update = (...args) =>
    ++updates === 28 ? Promise.reject(new StoreUnavailableError("Busy.")) : update.apply(table, args);
  const { id, state } = await world.call("startIncidentBatch", { action: "fine", all: true });
  expect(state).toBe("waiting");
  clock.advance(60_000);
  await runJob(world.home, id);
  expect((await world.call("getJob", { id })).result).toMatchObject({ done: 30, skipped: 0 });
  expect(await totalsOf(world)).toMatchObject({ healthy: 30 });
});

test("all the links that match are paused, and Undo wakes only those, with their incidents", async () => {
  const world = await curated([...urlsOf(60), "https://other.example/"]);
  await world.turnInto(TAKEOVER, urlsOf(2));
  await world.call("updateResource", { id: world.ids[5], paused: true });
  const before = [await totalsOf(world), await world.open()];
  const list = await world.ann(`${world.at}/links?host=records.example`);
  const after = await list.press("Pause", { all: list.values("all") });
  expect(await totalsOf(world)).toMatchObject({ paused: 60, healthy: 1 });
  await after.press("Undo");
  expect([await totalsOf(world), await world.open()]).toEqual(before);
});

test("removing all that match is refused if more match than were counted", async () => {
  const world = await curated(urlsOf(55));
  const list = await world.ann(`${world.at}/links`);
  const question = await list.press("Remove", { all: list.values("all") });
  await world.call("addResources", { id: world.id, urls: ["https://other.example/"] });
  expect((await question.press("Remove 55 links")).text).toContain("from 55 to 56 links");
  expect((await world.call("getCollection", { id: world.id })).links).toBe(56);
});

test("removing all that match is refused if as many match, but not the same", async () => {
  const { ann, at, call, id, ids, runJobs } = await curated(urlsOf(55));
  async function ask() {
    const list = await ann(`${at}/links`);
    return list.press("Remove", { all: list.values("all") });
  }
  const question = await ask();
  await call("deleteResource", { id: ids[0] });
  await call("addResources", { id, urls: ["https://other.example/"] });
  expect((await question.press("Remove 55 links")).text).toContain("other links match");
  expect((await call("getCollection", { id })).links).toBe(55);
  await (await ask()).press("Remove 55 links");
  await runJobs();
  expect((await call("getCollection", { id })).links).toBe(0);
});

test("an action on links goes on past one that has been removed", async () => {
  const { call, id, ids } = await curated(urlsOf(3));
  await call("deleteResource", { id: ids[0] });
  expect(await call("changeResources", { id, action: "pause", ids })).toMatchObject({
    items: [{ id: ids[1] }, { id: ids[2] }],
    refused: [{ id: ids[0] }],
  });
});

test("a rewrite applies what was previewed, once, and its Undo keeps a later replacement", async () => {
  const world = await curated(urlsOf(3));
  await world.turnInto(TAKEOVER, urlsOf(1));
  const before = await world.open();
  const urls = async () => (await world.call("listResources", { id: world.id })).items.map(({ url }) => url);
  await (await world.ann(`${world.at}/rewrites`)).press("Preview", { find: "/docs/", replace: "/docs/en/" });
  await world.runJobs();
  const job = (await world.call("listJobs", { id: world.id })).items.find(({ kind }) => kind === "rewrite");
  const preview = await world.ann(`${world.at}/rewrites/${job.id}?find=/docs/&replace=/docs/en/`);
  const late = "https://records.example/docs/late";
  await world.call("addResources", { id: world.id, urls: [late] });
  for (const _ of range(2)) {
    await preview.press("Try the rewrite", { force: "on" });
    await world.runJobs();
    expect(await urls()).toEqual([...urlsOf(3, "docs/en"), late]);
  }

  // The new addresses do not exist, so each gets an incident of its own.
  world.pages.set(late, guide());
  await world.pass(75, 25);
  await world.call("updateResource", { id: world.ids[2], url: "https://zeta.example/", force: true });
  const undone = await (await world.bo(`${world.at}/activity`)).press("Undo");
  expect(undone.text).toMatch(/undid the decision on 2 links.*given another address since/s);
  expect(await urls()).toEqual([...urlsOf(2), late, "https://zeta.example/"]);
  expect(await world.open()).toEqual(before);
  expect(await world.link(1)).toMatchObject({ health: "healthy", formerUrls: [] });
});
