// What the first check finds is shown at once, and can be acted on before it is confirmed.
import { expect, test } from "vitest";
import { announceFirstChecks } from "../../lib/app/first-check.ts";
import { DAY_MS, iso } from "../../lib/ports/clock.ts";
import { testHome } from "../support/home.ts";
import { GONE, guide, PARKED } from "../support/pages.ts";
import { html } from "../support/server.ts";

const at = (path) => `https://records.example/${path}`;
const WALL = { status: 403, body: "Forbidden" };
const movedTo = (location) => ({ status: 301, headers: { location }, body: "" });

/** A collection of these pages, after its first check. */
async function checked(pages) {
  const world = testHome();
  for (const [url, page] of Object.entries(pages)) world.pages.set(url, page);
  world.pages.set(at("new"), guide());
  const { id, ids } = await world.collect(Object.keys(pages));
  await world.run();
  const inbox = async (filters = { withUnconfirmed: true }) => (await world.call("listIncidents", filters)).items;
  const link = (index = 0) => world.call("getResource", { id: ids[index] });
  return { ...world, id, ids, inbox, link };
}

test("a dead link is listed at once, mail waits, and its id lasts through confirmation", async () => {
  const { call, id, inbox, link, pass, home } = await checked({ [at("dead")]: GONE, [at("fine")]: guide(1) });
  const [found] = await inbox();
  expect(found).toMatchObject({ url: at("dead"), problem: "not-found", state: "unconfirmed", unconfirmed: true });
  expect(await call("listIncidents", {})).toMatchObject({ items: [], totals: { new: 0 }, unconfirmed: 1 });
  expect(await inbox({ state: "unconfirmed", problem: "not-found" })).toEqual([found]);
  expect(await call("getCollection", { id })).toMatchObject({ unconfirmed: 1, totals: { suspect: 1, problem: 0 } });
  expect(await link()).toMatchObject({ health: "suspect", incident: null, unconfirmed: { id: found.id } });

  await pass(7, 7);
  expect([await inbox(), home.mail.sent]).toMatchObject([[{ id: found.id, state: "unconfirmed" }], []]);
  await pass(19, 19);
  expect([await inbox(), home.mail.sent.length]).toMatchObject([[{ state: "new" }], 1]);
  expect(await call("getIncident", { id: found.id })).toMatchObject({ state: "new" });
});

test("a failure that passes leaves nothing, and that of a page which was good waits for confirmation", async () => {
  const { call, id, pages, inbox, link, pass } = await checked({ [at("a")]: GONE, [at("b")]: guide(1) });
  pages.set(at("a"), guide(2)).set(at("b"), GONE);
  await pass(25, 25);
  expect([await inbox(), (await link(1)).health]).toEqual([[], "suspect"]);
  expect((await call("listClosedIncidents", { id })).items).toEqual([]);
});

test.each([
  { action: "replace", url: at("new"), state: "closed", health: "waiting" },
  { action: "fine", state: "closed", health: "unchecked" },
  { action: "stop", state: "closed", health: "paused" },
  { action: "problem", state: "confirmed", health: "problem" },
  { action: "snooze", state: "snoozed", health: "suspect" },
])("$action decides it early, and is undone", async ({ state, health, ...decision }) => {
  const { call, inbox, link, pass, home } = await checked({ [at("dead")]: GONE });
  const [{ id, version }] = await inbox();
  expect(await call("decideIncident", { id, version, ...decision })).toMatchObject({ id, state });
  expect((await link()).health).toBe(health);
  await call("decideIncident", { id, action: "undo" });
  expect([await inbox(), await inbox({})]).toMatchObject([[{ id, state: "unconfirmed" }], []]);
  await pass(28, 7);
  expect([await inbox({}), home.mail.sent.length]).toMatchObject([[{ id, state: "new" }], 1]);
});

test("an early decision on many stands when they are confirmed, and ends if a page recovers", async () => {
  const { call, id, pages, inbox, pass } = await checked({ [at("a")]: GONE, [at("b")]: PARKED });
  const job = await call("startIncidentBatch", { action: "snooze", all: true, withUnconfirmed: true });
  expect(job.result).toMatchObject({ done: 2 });
  pages.set(at("b"), guide());
  await pass(28, 7);
  expect(await inbox()).toMatchObject([{ url: at("a"), state: "snoozed", unconfirmed: undefined }]);
  expect((await call("listClosedIncidents", { id })).items).toMatchObject([{ url: at("b"), resolution: "recovered" }]);
});

test("a closed incident keeps the title that its page had", async () => {
  const { call, id, pages, inbox, pass } = await checked({ [at("a")]: guide() });
  pages.set(at("a"), GONE).set(at("new"), guide().replaceAll("Searching parish registers", "Family history"));
  await pass(75, 25);
  const [incident] = await inbox();
  await call("decideIncident", { id: incident.id, action: "replace", url: at("new") });
  await pass(1);
  const title = "Searching parish registers";
  expect(await call("getIncident", { id: incident.id })).toMatchObject({ title });
  expect((await call("listClosedIncidents", { id })).items).toMatchObject([{ title }]);
});

test("replacements are searched for once, by a server's schedule and never by a run", async () => {
  const world = testHome();
  const { call, pages, home, network } = world;
  pages.set(at(""), html("Records", `<a href="/guides/parish-registers">Searching parish registers</a>`));
  pages.set(at("guides/parish-registers"), guide());
  const { ids } = await world.collect([{ url: at("parish-registers"), title: "Searching parish registers" }]);
  await world.run();
  await world.runJobs();
  expect((await call("getReplacements", { id: ids[0] })).searchedAt).toBeUndefined();

  const followUp = () => announceFirstChecks(home).then(world.runJobs);
  await followUp();
  expect((await call("getReplacements", { id: ids[0] })).items[0].url).toBe(at("guides/parish-registers"));
  const { length } = network.requests;
  await followUp();
  expect(network.requests).toHaveLength(length);
});

test("moves are accepted together and undone, and a permalink or a move to a dead page is not offered", async () => {
  const { call, id, ids, link } = await checked({
    [at("old")]: movedTo(`${at("new")}#wills`),
    [at("lost")]: movedTo(at("nowhere")),
    "https://doi.org/10.1000/1": movedTo(at("new")),
  });
  expect(await call("listMoves", { id })).toMatchObject({ total: 1, items: [{ url: at("old") }] });
  await expect(call("acceptMoves", { id, all: true, total: 2 })).rejects.toThrow("has changed");
  const { result } = await call("acceptMoves", { id, ids });
  expect([result, await link()]).toMatchObject([
    { done: 1, skipped: 2 },
    { url: at("new"), anchor: "#wills" },
  ]);
  await call("undoBatch", { id: result.batchId });
  expect([(await link()).url, (await call("getCollection", { id })).moves]).toEqual([at("old"), 1]);
});

test("a curator's word holds for a time, can be undone, and hides no later failure", async () => {
  const world = await checked({ [at("a")]: WALL, [at("b")]: WALL, [at("c")]: guide() });
  const { call, id, ids, pages, link, pass, home } = world;
  const healths = async () => (await call("listResources", { id })).items.map(({ health }) => health);
  const until = iso(home.clock.nowMs() + 6 * DAY_MS);
  const byHost = { id, action: "vouch", all: true, host: "records.example", health: "unchecked", until };
  await call("undoBatch", { id: (await call("startResourceBatch", byHost)).result.batchId });
  expect(await healths()).toEqual(["unchecked", "unchecked", "healthy"]);
  await expect(call("changeResources", { id, action: "vouch", ids: [ids[2]] })).rejects.toThrow("not among");
  await expect(call("startResourceBatch", { ...byHost, until: "2099-01-01" })).rejects.toThrow("next year");

  await call("startResourceBatch", byHost);
  expect(await link()).toMatchObject({ health: "healthy", vouched: { by: "the operator", until } });
  pages.set(at("b"), GONE);
  await pass(25, 25);
  expect(await healths()).toEqual(["healthy", "suspect", "healthy"]);
  pages.set(at("b"), WALL);
  await pass(25, 25);
  expect(await healths()).toEqual(["healthy", "unchecked", "healthy"]);
  await pass(125, 25);
  expect(await healths()).toEqual(["unchecked", "unchecked", "healthy"]);
});
