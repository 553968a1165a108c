// Links that are visited daily on AWS keep their place in the index, and dispatch walks past them with one cursor.
import { expect, test } from "vitest";
import { backUp } from "../../lib/app/backup/backup.ts";
import { restore } from "../../lib/app/backup/restore.ts";
import { analyze } from "../../lib/pipeline/analyze.ts";
import { dispatch, ROUND_MS } from "../../lib/pipeline/dispatch.ts";
import { fetchVisits } from "../../lib/pipeline/fetch.ts";
import { DAY_MS, HOUR_MS, iso, MINUTE_MS } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { dues } from "../../lib/store/records/due.ts";
import { heads } from "../../lib/store/records/head.ts";
import { visits, visitsOf } from "../../lib/store/records/visit.ts";
import { makeDue, orderBody, visitAgain } from "../../lib/store/schedule.ts";
import { testHome } from "../support/home.ts";
import { guide, PARKED } from "../support/pages.ts";
import { testRounds } from "../support/rounds.ts";

const URL = "https://a.example/guide";
const sites = (count) => Array.from({ length: count }, (_, i) => `https://site-${i}.example/`);

async function visitedOnce() {
  const world = testRounds();
  world.pages.set(URL, guide());
  const { id, ids } = await world.collect([URL]);
  await world.round();
  const history = () => collect(visits.all(world.home.table, visitsOf(ids[0])));
  return { ...world, id, resourceId: ids[0], history };
}

async function dispatchedOnce(count) {
  const world = testRounds();
  await world.collect(sites(count));
  await dispatch(world.home);
  world.sent.length = 0;
  return world;
}

test("an unchanged visit writes its own row once, its head and its host's lease, and shows in the history", async () => {
  const { home, round, resourceId, call } = await visitedOnce();
  const written = [];
  for (const method of ["put", "update"]) {
    const write = home.table[method];
    home.table[method] = (row, ...rest) => written.push(row) && write(row, ...rest);
  }
  for (let day = 0; day < 3; day++) await round(DAY_MS);
  const kinds = written.filter(({ pk }) => pk === `r#${resourceId}`).map(({ sk }) => sk.split("#")[0]);
  expect(kinds).toEqual(["visit", "head", "visit", "head", "visit", "head"]);
  expect(Math.max(...written.map((row) => JSON.stringify(row).length))).toBeLessThan(1024);
  const { items } = await call("listVisits", { id: resourceId });
  expect(items.map(({ verdict }) => verdict)).toEqual(["no-change", "no-change", "no-change", "first-visit"]);
  const { nextVisitAt } = await call("getResource", { id: resourceId });
  expect(Date.parse(nextVisitAt) - home.clock.nowMs()).toBeGreaterThan(23 * HOUR_MS);
});

test("each link is sent once a day, though rounds start early and late and are cut short", async () => {
  const { home, sent } = await dispatchedOnce(1000);
  const startMs = home.clock.nowMs();
  for (const [day, lateMs] of [40_000, -40_000, 0].entries()) {
    // A round that is out of time from the start sends one page of the index.
    for (let round = -1; round < 14; round++) {
      home.clock.advance(startMs + (day + 1) * DAY_MS + round * ROUND_MS + lateMs - home.clock.nowMs());
      await dispatch(home, { deadlineMs: 0 });
    }
    const ids = sent.splice(0).map(({ body }) => JSON.parse(body).resourceId);
    expect([ids.length, new Set(ids).size]).toEqual([1000, 1000]);
  }
});

test("after a week without dispatch, each link is sent once", async () => {
  const { home, sent } = await dispatchedOnce(3);
  home.clock.advance(7 * DAY_MS + 5 * HOUR_MS);
  expect((await dispatch(home)).overdueMs).toBeGreaterThan(4 * HOUR_MS);
  home.clock.advance(20 * HOUR_MS);
  await dispatch(home);
  expect(sent).toHaveLength(3);
});

test("a round that dies after sending asks for the same visit again", async () => {
  const { home, sent } = await dispatchedOnce(1);
  home.clock.advance(DAY_MS);
  const send = async (messages) => {
    await home.queue.send(messages);
    if (messages.length > 0) throw new Error("killed");
  };
  await expect(dispatch({ ...home, queue: { send } })).rejects.toThrow("killed");
  home.clock.advance(ROUND_MS);
  await dispatch(home);
  await dispatch(home);
  expect(sent.map(({ body }) => body)).toEqual([sent[0].body, sent[0].body]);
});

test("a daily link still gets its confirming visit, and can be made due or given another interval", async () => {
  const { home, pages, round, history, resourceId, call, id } = await visitedOnce();
  await round(DAY_MS);
  await makeDue(home, [resourceId]);
  await round(ROUND_MS);
  await call("updateCollection", { id, watching: { everyHours: 48 } });
  await round(DAY_MS);
  await round(DAY_MS);
  expect(await history()).toHaveLength(4);
  await call("updateCollection", { id, watching: { everyHours: 24 } });
  await round(DAY_MS);
  pages.set(URL, PARKED);
  await round(DAY_MS);
  await round(HOUR_MS + ROUND_MS);
  expect((await history()).map(({ judged }) => judged.event).slice(4)).toEqual([undefined, undefined, "opened"]);
});

test("a daily visit that an earlier order has already answered does not stand in for a confirming one", async () => {
  const { home, resourceId } = await visitedOnce();
  const dailyMs = Date.parse((await dues.get(home.table, { resourceId })).dueAt);
  await visitAgain(
    home.table,
    { resourceId, dueAt: iso(dailyMs - 1000), time: iso(dailyMs + 1000) },
    dailyMs + HOUR_MS,
  );
  expect(await dues.get(home.table, { resourceId })).toMatchObject({ dueAt: iso(dailyMs + HOUR_MS) });
});

test("a daily link from a backup is visited on one machine", async () => {
  const { home, round } = await visitedOnce();
  await round(DAY_MS);
  const parts = await collect(backUp(home));
  const laptop = testHome();
  await restore(laptop.home, "backup", async function* () {
    yield* parts;
  });
  expect(await laptop.pass(24)).toEqual([]);
  expect(await laptop.pass(25, 25)).toMatchObject([{ url: URL }]);
});

test("the verdict that fetch presumed gives way to the judge's", async () => {
  const { call, id, round, history } = await visitedOnce();
  await call("updateCollection", { id, watching: { phrases: ["not on this page"] } });
  await round(DAY_MS);
  const [, second] = await history();
  expect([second.judged.verdict, second.presumed]).toEqual(["abnormal-content", undefined]);
});

test("an unchanged visit that is stored after a later one was judged is still counted", async () => {
  const { home, id, resourceId, history } = await visitedOnce();
  async function visit() {
    home.clock.advance(MINUTE_MS);
    const body = orderBody({ resourceId, collectionId: id, host: "a.example", dueAt: iso(home.clock.nowMs()) });
    await fetchVisits(home, [{ id: "1", body }]);
    return (await history()).at(-1);
  }
  const late = await visit();
  await home.table.delete(visits.key(late));
  await analyze(home, visits.key(await visit()));
  await home.table.put(visits.toRow(late));
  await analyze(home, visits.key(late));
  expect(await heads.get(home.table, { resourceId })).toMatchObject({ visits: 3 });
});
