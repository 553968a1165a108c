import { expect, test } from "vitest";
import { relearn } from "../../lib/pipeline/relearn.ts";
import { collect } from "../../lib/ports/many.ts";
import { heads, models } from "../../lib/store/records/head.ts";
import { publicIdOf, visits, visitsOf } from "../../lib/store/records/visit.ts";
import { loadPage } from "../../lib/store/snapshots.ts";
import { testHome } from "../support/home.ts";
import { guide, PARKED } from "../support/pages.ts";

const URL = "https://records.example/guide";

async function lively(keepDays, days) {
  const world = testHome({ settings: { LINKDRIFT_KEEP_DAYS: keepDays } });
  const [resourceId] = (await world.collect([URL])).ids;
  const history = () => collect(visits.all(world.home.table, visitsOf(resourceId)));
  const marked = [];
  for (let day = 0; day < days; day++) {
    world.pages.set(URL, day === 12 || day === 13 ? PARKED : guide(day));
    await world.pass(24);
    const visit = (await history()).at(-1);
    if (day === 20) await world.call("labelVisit", { id: publicIdOf(visit), label: "problem" });
    if ([0, 11, 13, 20].includes(day)) marked.push(visit);
  }
  return { ...world, resourceId, history, marked };
}

test("old history is thinned, but never what is first, last good, labelled or part of an incident", async () => {
  const { home, resourceId, history, marked } = await lively("30", 150);
  const kept = await history();
  expect(kept.length).toBeLessThan(75);
  expect((await home.blobs.list(`resources/${resourceId}/`)).items).toHaveLength(
    new Set(kept.map(({ fingerprint }) => fingerprint)).size,
  );
  expect(kept.map(({ dueAt }) => dueAt)).toEqual(expect.arrayContaining(marked.map(({ dueAt }) => dueAt)));
  expect(new Set(kept.map(({ time }) => time.slice(0, 7))).size).toBe(6);
  for (const visit of kept) expect(await loadPage(home.blobs, visit)).toBeDefined();

  // The checkpoint lets a replay arrive at the very same state.
  const state = async () => {
    const { track, goodAt, visits } = await heads.get(home.table, { resourceId });
    return [track, goodAt, visits, Buffer.from((await models.get(home.table, { resourceId })).bytes).toString("hex")];
  };
  const before = await state();
  await relearn(home, resourceId);
  expect(await state()).toEqual(before);
});

test("forever keeps every visit", async () => {
  expect(await (await lively("forever", 95)).history()).toHaveLength(95);
});

test("a clock that leaps a year ahead thins nothing", async () => {
  const { pass, history } = await lively("90", 58);
  await pass(365 * 24, 365 * 24);
  await pass(48);
  expect(await history()).toHaveLength(61);
});
