import { expect, test, vi } from "vitest";
import { changesPk, notes, notesPks } from "../../../lib/features/changes/records.ts";
import { assessCapture, storeCapture } from "../../../lib/pipeline/captures.ts";
import { relearn } from "../../../lib/pipeline/relearn.ts";
import { DAY_MS, iso } from "../../../lib/ports/clock.ts";
import { collect } from "../../../lib/ports/many.ts";
import { everyItem } from "../../../lib/ports/records.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { parsePublicId } from "../../../lib/store/records/visit.ts";
import { loadWatched } from "../../../lib/store/watched.ts";
import { testHome } from "../../support/home.ts";
import { BANNER, guidance, news, numberOf, SITE, urlOf, watched } from "./site.ts";

const p = (text) => `<p>${text}</p>`;
const from = (day, first, before, after) => ({ main: day >= first ? after : before });
const SMALL_EDIT = [p("Permits take ten days to issue."), p("Permits take thirty days to issue.")];
const everyRow = (table) => collect(everyItem((cursor) => table.scan(cursor)));
const EVER = { since: "2000-01-01" };

/** Thirteen pages, of which two never change. */
const WAYS = {
  termReworded: (day) =>
    from(day, 9, p("Climate change raises the risk of floods."), p("Extreme weather raises the risk of floods.")),
  termRarer: (day) =>
    from(day, 9, p("We serve disabled anglers. Ramps help disabled visitors."), p("We serve disabled anglers.")),
  dataRemoved: (day) => from(day, 9, p('<a href="/flows.csv">Daily flows</a>'), ""),
  keySentence: (day) =>
    from(
      day,
      9,
      p("All readings are open to the public without charge."),
      p("Accredited partners may request selected figures."),
    ),
  sectionRemoved: (day) =>
    from(
      day,
      9,
      `<h2>Appeals</h2>${p("A refused applicant can appeal to the tribunal within a month. The hearing is public, costs nothing, and is held near the applicant's home.")}`,
      "",
    ),
  fee: (day) => from(day, 9, p("A licence costs £30."), p("A licence costs £45.")),
  typo: (day) => from(day, 9, p("You will recieve a letter."), p("You will receive a letter.")),
  news: (day) => ({ main: news(7, day) }),
  clock: (day) => ({ foot: p(`Generated on ${day + 1} May 2026 at 10:${10 + day}:07`) }),
  counter: (day) => ({ main: p(`Anglers registered: ${4000 + 17 * day}`) }),
  token: (day) => ({ foot: p(`Build 9f8c2a71d04e${day}`) }),
  still: () => ({}),
  stillToo: () => ({}),
};

test("thirteen pages that change in eleven ways are ranked as a reader would, by terms that are set afterwards", async () => {
  const names = Object.keys(WAYS);
  const world = await watched(names.length, (number, day) => WAYS[names[number]](day));
  await world.days(10);
  await world.call("updateCollection", { id: world.id, terms: ["climate change", "disability"] });
  const rows = await world.list();
  const order = [...new Set(rows.map((row) => names[numberOf(row)]))];
  expect(order.slice(0, 3).sort()).toEqual(["dataRemoved", "termRarer", "termReworded"]);
  expect(order.slice(3)).toEqual(["sectionRemoved", "keySentence", "fee", "news", "typo"]);
  expect(rows.find((row) => numberOf(row) === 0)).toMatchObject({
    termsLost: ["climate change"],
    termsGained: [],
    summary:
      "Lost “climate change”. Changed “Climate change raises the risk of floods” to “Extreme weather raises the risk of floods”.",
  });
  expect(rows.find((row) => numberOf(row) === 2).linksRemoved).toEqual([`${SITE}/flows.csv`]);
  expect((await world.list({ term: "Disability" })).map(numberOf)).toEqual([1]);

  await world.call("updateCollection", { id: world.id, terms: [] });
  expect((await world.list()).flatMap(({ termsLost }) => termsLost)).toEqual([]);
});

const goals = (count) =>
  range(count)
    .map((at) => `Goal ${at} binds the regional offices to publish the results of their programmes.`)
    .join(" ");

test.each([
  ["a paragraph", 9],
  ["a passage that is too long to store", 230],
])("a term deep in %s is in the excerpt and the summary", async (_, count) => {
  const passage = p(`${goals(count)} We put equity first. The board meets quarterly.`);
  const world = await watched(1, (_, day) => from(day, 1, passage, ""));
  await world.days(1);
  await world.call("updateCollection", { id: world.id, terms: ["equity"] });
  const [{ summary, edits, hasMoreEdits }] = await world.list();
  expect(summary).toMatch(/^Lost “equity”\. Removed “….* We put equity first\..*In all, [\d,]+ words removed\.$/);
  expect([edits[0].spans[0].text, hasMoreEdits]).toEqual([expect.stringContaining("We put equity first."), true]);
});

test.each([
  [
    "a section is told from its heading on",
    `<h2>Complaints</h2>${p("You may complain by telephone.")}<ul><li>Keep dates<li>Name witnesses</ul>`,
    "",
    "Removed “Complaints · You may complain by telephone. Keep dates · Name witnesses”.",
  ],
  [
    "a sentence is told with the one that took its place",
    p("No level of lead is safe."),
    p("Small exposures are generally considered acceptable for most people in good health and of any age."),
    "Removed “No level of lead is safe”. Added “Small exposures are generally considered acceptable for most people in good health and of any age”.",
  ],
])("%s", async (_, before, after, summary) => {
  const world = await watched(1, (_, day) => from(day, 1, before, after));
  await world.days(1);
  expect(await world.list()).toMatchObject([{ summary, hasMoreEdits: false }]);
});

test("a group does not count a removed link that it would not have shown", async () => {
  const world = await watched(3, (_, day) => ({ top: day ? BANNER : "" }));
  await world.days(1);
  await world.call("deleteResource", { id: (await world.list()).at(-1).resourceId });
  expect(await world.groups()).toMatchObject([{ pages: 2 }]);
});

test("one edit on many pages is one group, also where a page had others, or got it a day later", async () => {
  const world = await watched(6, (number, day) => ({
    top: day >= (number === 5 ? 3 : 2) ? BANNER : "",
    main: [news(0, day), from(day, 2, ...SMALL_EDIT).main][number],
  }));
  await world.days(3);
  const banners = (await world.list()).filter(({ summary }) => summary.includes("bank holiday"));
  expect(banners.map(numberOf).sort()).toEqual([0, 1, 2, 3, 4, 5]);
  expect(new Set(banners.map(({ group }) => group)).size).toBe(1);
  const groups = await world.groups();
  expect(groups.map(({ pages }) => pages).sort()).toEqual([1, 1, 1, 1, 6]);
  expect(groups.find((row) => numberOf(row) === 1).summary).toMatch(/ten days.*thirty days/);
  expect(await world.list({ group: banners[0].group, q: "guidance/3" })).toMatchObject([{ url: urlOf(3) }]);

  const paged = await collect(everyItem((cursor) => world.call("listChanges", { id: world.id, limit: 3, cursor })));
  expect(paged).toEqual(await world.list());
});

test("the span is a week unless it is given, and a page is compared across its outage", async () => {
  const world = await watched(2, (number, day) =>
    number === 1 && day === 9
      ? { status: 503, body: "Down" }
      : from(day, [1, 10][number], p(`Form ${number} is free of charge.`), ""),
  );
  await world.days(10);
  expect((await world.list()).map(numberOf)).toEqual([1]);
  expect((await world.list(EVER)).map(numberOf).sort()).toEqual([0, 1]);
  expect((await world.list({ until: "2026-01-06" })).map(numberOf)).toEqual([0]);
  await expect(world.list({ since: "2026-02-01", until: "2026-01-01" })).rejects.toThrow("later than the start");
});

test("a mark holds for its group, and outlasts redelivery, relearning and new terms", async () => {
  const world = await watched(3, (number, day) => ({ top: day > number ? BANNER : "" }));
  const { id, ids, home } = world;
  await world.days(1);
  const [alone] = await world.list();
  await world.call("markChanges", { id, ids: [alone.id], important: true, note: "Asked the agency" });
  await world.days(2);
  await world.call("markChanges", { id, ids: [(await world.groups())[0].id], seen: true });
  const before = await world.list();
  expect(before).toMatchObject(Array(3).fill({ seen: true, important: true, note: "Asked the agency" }));

  for (const { visitId } of before)
    await home.table.put(notes.toRow({ collectionId: id, ...parsePublicId(visitId), revision: 0, atMs: 0 }));
  for (const link of ids) await relearn(home, link);
  await world.call("updateCollection", { id, terms: ["salmon"] });
  await Promise.all([world.list(), world.list()]);
  expect(await world.list()).toEqual(before);
  expect([await world.list({ state: "unseen" }), await world.list({ state: "important" })]).toEqual([[], before]);

  const { id: other } = await world.call("createCollection", { name: "Other" });
  await expect(world.call("markChanges", { id: other, ids: [alone.id], seen: true })).rejects.toThrow("has no change");
});

test("a change becomes an incident that alerts, stays open through visits, and can be decided", async () => {
  const world = await watched(1, (_, day) => from(day, 1, ...SMALL_EDIT));
  await world.days(2);
  const [{ visitId }] = await world.list();
  const { incidentId } = await world.call("reportChange", { id: visitId });
  expect(await world.call("reportChange", { id: visitId })).toEqual({ incidentId, isNew: false });
  await world.days(2);
  await relearn(world.home, world.ids[0]);
  expect((await world.call("listIncidents", {})).items).toMatchObject([{ id: incidentId, problem: "changed" }]);
  expect(world.home.mail.sent).toMatchObject([{ text: expect.stringMatching(/made an incident.*thirty days/s) }]);
  await world.call("decideIncident", { id: incidentId, action: "fine" });
  expect((await world.call("listIncidents", {})).items).toEqual([]);
});

test("backfilled captures are listed, and take over a change that they show to be older", async () => {
  const world = await watched(1, (_, day) => from(day, 1, ...SMALL_EDIT));
  const { home, ids } = world;
  const startMs = home.clock.nowMs();
  await world.days(1);
  for (const [timeMs, main] of [
    [startMs - 400 * DAY_MS, ""],
    [startMs + DAY_MS / 2, SMALL_EDIT[1]],
  ]) {
    const body = async () => Buffer.from(guidance(0, { main }));
    const capture = {
      url: urlOf(0),
      timeMs,
      status: 200,
      headers: { "content-type": "text/html" },
      digest: main,
      body,
    };
    await storeCapture(
      home,
      await loadWatched(home.table, ids[0]),
      await assessCapture(capture, undefined, { archive: "a file" }),
    );
  }
  await relearn(home, ids[0]);
  expect(
    (await world.list(EVER))
      .map(({ time, summary }) => [time.slice(0, 13), summary.split(" ")[0]])
      .sort()
      .reverse(),
  ).toEqual([
    [iso(startMs + DAY_MS / 2).slice(0, 13), "Changed"],
    [iso(startMs).slice(0, 13), "Added"],
  ]);
});

const ownEdits = (number, day) => from(day, 1, p(`Gauge ${number} is read by hand.`), "");

test.each([
  [
    "a store from before changes were listed",
    async ({ table }) =>
      table.deleteMany(
        (await everyRow(table)).filter(({ pk, sk }) => pk.includes("#changes") || sk.startsWith("change")),
      ),
  ],
  ["a lost file", async ({ blobs }, id) => blobs.deleteMany((await blobs.list(`collections/${id}/changes/`)).items)],
  [
    "a damaged file",
    async ({ blobs }, id) => blobs.put((await blobs.list(`collections/${id}/changes/`)).items[0], Buffer.from("torn")),
  ],
])("the list is made again from %s", async (_, harm) => {
  const world = await watched(22, ownEdits);
  await world.days(1);
  const before = await world.list();
  // A span with no changes makes the process forget the days that it has read.
  await world.list({ since: "2999-01-01" });
  await harm(world.home, world.id);
  expect(before).toHaveLength(22);
  expect(await world.list({ since: "2026-01-02" })).toEqual(before);
});

test("a removed link leaves the list, and a deleted collection leaves nothing", async () => {
  const world = await watched(22, (number, day) => ({ top: day ? BANNER : "", ...ownEdits(number, day) }));
  const { id, home } = world;
  await world.days(1);
  await world.call("createChangeFeed", { id });
  await world.call("deleteResource", { id: world.ids[0] });
  expect((await world.groups()).map(({ pages }) => pages).sort()).toEqual([...Array(21).fill(1), 21]);
  for (const link of world.ids) await relearn(home, link);
  expect(new Set((await everyRow(home.table)).map(({ pk }) => pk).filter((pk) => pk.includes("#changes")))).toEqual(
    new Set([changesPk(id), ...notesPks(id)]),
  );
  await world.call("deleteCollection", { id });
  await world.runJobs();
  expect((await everyRow(home.table)).filter(({ pk, sk }) => /change/.test(pk + sk))).toEqual([]);
  expect((await home.blobs.list("collections/")).items).toEqual([]);
});

test("one removed link costs the list a few reads, and many still leave its page full", async () => {
  const world = await watched(22, ownEdits);
  await world.days(1);
  const [first, ...others] = await world.list();
  await world.call("deleteResource", { id: first.resourceId });
  const reads = vi.spyOn(world.home.table, "getMany");
  expect(await world.list({ limit: 1 })).toEqual(others.slice(0, 1));
  expect(reads.mock.calls.flatMap(([keys]) => keys).length).toBeLessThan(10);

  for (const { resourceId } of others.slice(0, 10)) await world.call("deleteResource", { id: resourceId });
  expect(await world.list({ limit: 1 })).toEqual(others.slice(10, 11));
});

test("an old day keeps its most notable changes, and those that a curator values", async () => {
  const world = await watched(25, ownEdits);
  await world.days(1);
  const last = (await world.list()).at(-1);
  await world.call("markChanges", { id: world.id, ids: [last.id], important: true });
  world.home.clock.advance(92 * DAY_MS);
  await world.run();
  const kept = await world.list(EVER);
  expect(kept).toHaveLength(21);
  expect(kept.map(({ id }) => id)).toContain(last.id);
  expect((await everyRow(world.home.table)).filter(({ sk }) => sk.startsWith("change#"))).toHaveLength(21);
});

test("an important change keeps its snapshots when the visits around it are thinned", async () => {
  const world = await watched(
    1,
    (_, day) => ({ main: p(`Permits take ${["ten", "twenty", "thirty", "forty"][Math.min(day, 3)]} days.`) }),
    {
      settings: { LINKDRIFT_KEEP_DAYS: "30" },
    },
  );
  await world.days(3);
  const { id, visitId, beforeVisitId } = (await world.list()).find(({ summary }) => /twenty.*thirty/.test(summary));
  await world.call("markChanges", { id: world.id, ids: [id], important: true });
  await world.days(90);
  expect((await world.call("listVisits", { id: world.ids[0], limit: 1000 })).items.length).toBeLessThan(90);
  expect((await world.call("compareVisits", { id: visitId, before: beforeVisitId })).rows).toContainEqual(
    expect.objectContaining({ change: "edited" }),
  );
  expect(await world.list(EVER)).toHaveLength(3);
});

test("a new collection's first visits, and those that find nothing changed, cost the list no note and no history", async () => {
  const world = testHome();
  await world.collect(range(3).map(urlOf));
  for (const number of range(3)) world.pages.set(urlOf(number), guidance(number));
  const [puts, queries] = [vi.spyOn(world.home.table, "put"), vi.spyOn(world.home.table, "query")];
  const rows = [...(await world.run()), ...(await world.pass(24))];
  expect(rows.map(({ verdict }) => verdict)).toEqual([...Array(3).fill("first-visit"), ...Array(3).fill("no-change")]);
  expect(puts.mock.calls.filter(([{ pk }]) => pk.includes("#changes"))).toEqual([]);
  expect(queries.mock.calls.filter(([{ prefix }]) => prefix === "change#")).toEqual([]);
});
