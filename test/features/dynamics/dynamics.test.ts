import { expect, test } from "vitest";
import { summarize } from "../../../lib/features/dynamics/summary.ts";
import { MOST_STEPS, survivalOf } from "../../../lib/features/dynamics/survival.ts";
import { describeSurvival } from "../../../lib/features/dynamics/wording.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { testHome } from "../../support/home.ts";
import { apiary, collectionOn, pageOn } from "../../support/topics.ts";

const lives = (died, censored = []) => [
  ...died.map((days) => ({ days, died: true })),
  ...censored.map((days) => ({ days, died: false })),
];

test("the curve matches the textbook one for the 6-MP trial of Freireich and others (1963)", () => {
  const { curve, halfLifeDays } = survivalOf(
    lives([6, 6, 6, 7, 10, 13, 16, 22, 23], [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35]),
  );
  expect(curve.map(({ alive }) => Number(alive.toFixed(3)))).toEqual([0.857, 0.807, 0.753, 0.69, 0.627, 0.538, 0.448]);
  expect(halfLifeDays).toBe(23);
});

test.each([
  { name: "no links", given: [], says: "No link has been seen alive" },
  {
    name: "few deaths",
    given: lives([5], [9, 30, 30]),
    says: "has not been reached: an estimated 75% of links last 30 days",
  },
  { name: "exactly half", given: lives([1, 2, 3], [9, 9, 9]), says: "The half-life is 3 days." },
])("survival with $name", ({ given, says }) => {
  expect(describeSurvival(survivalOf(given))).toContain(says);
});

test("a long curve is thinned, and keeps its end and its half-life", () => {
  const { curve, halfLifeDays } = survivalOf(lives(range(3000)));
  expect([curve.length <= MOST_STEPS, curve.at(-1).alive, halfLifeDays]).toEqual([true, 0, 1499]);
});

test("a tenth holds its upper edge, and a page without a measure is not counted as zero", () => {
  const pages = [0, 0.1, 3 / 10, 1, undefined].map((changeRate) => ({
    rates: { revisits: 1, changes: 0, changeRate },
  }));
  expect(summarize(pages)).toMatchObject({
    changeRate: { pages: 4, mean: 0.35, atZero: 1, atOne: 1, tenths: [2, 0, 1, 0, 0, 0, 0, 0, 0, 1] },
    stability: undefined,
  });
});

test("a page's rates count its revisits, less those that failed", async () => {
  const { pages, pass, urls, ids, call, perform } = await apiary();
  const [on, off] = ["https://out.example/on", "https://out.example/off"];
  pages.set(on, pageOn("bees", 50)).set(off, pageOn("trains", 50));
  const show = async (page) => {
    pages.set(urls[0], page);
    await pass(24);
  };
  await show(pageOn("bees", 0, [on, off]));
  await perform("startDiscovery");
  await show({ status: 500, body: "" });
  await show(pageOn("bees", 0, [on, off]));
  await show(pageOn("bees", 0, [on, "https://unknown.example/"]));
  await show(pageOn("trains", 0));
  expect(await call("getResourceDynamics", { id: ids[0] })).toMatchObject({
    revisits: 4,
    changeRate: 3 / 4,
    stability: 3 / 4,
    newLinks: 3 / 4,
    goneLinks: 3 / 4,
    newRelevantLinks: 1 / 4,
    goneRelevantLinks: 1 / 4,
    linksScored: 4 / 6,
    versions: [{}, { newLinks: 2, goneLinks: 0 }, { newLinks: 1, goneLinks: 1 }, { newLinks: 0, goneLinks: 2 }],
  });
});

test("a collection's half-life counts the links that died, and not one that recovered or never lived", async () => {
  const app = testHome();
  const { id, urls } = await collectionOn(app, "bees", 5);
  app.pages.delete(urls[4]);
  await app.run();
  await app.pass(48);
  for (const url of urls.slice(0, 3)) app.pages.delete(url);
  await app.pass(96);
  app.pages.set(urls[2], pageOn("bees", 2));
  await app.pass(48);
  await app.call("measureDynamics", { id });
  await app.runJobs();
  const { dynamics } = await app.call("getDynamics", { id });
  expect(dynamics.survival).toMatchObject({ links: 4, deaths: 2, halfLifeDays: 3, watchedDays: 8 });
  expect([dynamics.changeRate.atZero, dynamics.stability, dynamics.newRelevantLinks]).toEqual([
    4,
    undefined,
    undefined,
  ]);
  expect((await app.call("listDynamics", { id })).items).toHaveLength(5);
});
