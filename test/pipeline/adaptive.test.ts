import { expect, test, vi } from "vitest";
import { hoursWorthWaiting } from "../../lib/judge/interval.ts";
import { newSuggestion } from "../../lib/pipeline/adaptive.ts";
import { testHome } from "../support/home.ts";
import { collectionOn, pageOn } from "../support/topics.ts";

const quietFor = (days) => ({ rhythm: { beats: days, changes: 0, days } });
const BOUNDED = { watching: {}, adaptive: { minHours: 12, maxHours: 168 } };

test.each([
  { name: "a page that has not been watched keeps the usual interval", track: undefined, hours: 24 },
  { name: "one that was quiet for 24 days waits five times as long", track: quietFor(24), hours: 120 },
  { name: "relevant links shorten that", track: quietFor(24), links: 0.21, hours: 48 },
])("$name", ({ track, links, hours }) => {
  expect(hoursWorthWaiting(track, 24, links)).toBeCloseTo(hours);
});

test.each([
  { name: "a small move is not stored", due: { suggestedHours: 110 }, days: 24, stored: undefined },
  { name: "a large one is", due: { suggestedHours: 72 }, days: 24, stored: 120 },
  { name: "a small one that reaches a bound is", due: { suggestedHours: 160 }, days: 100, stored: 168 },
  { name: "nothing is stored while it stays at the bound", due: { suggestedHours: 168 }, days: 100, stored: undefined },
  { name: "a link's own interval stands", due: { everyHours: 6 }, days: 24, stored: undefined },
])("$name", ({ due, days, stored }) => {
  expect(newSuggestion(due, BOUNDED, quietFor(days))).toBe(stored);
});

test("a quiet page is visited less, a lively one daily, and a fixed schedule brings both back", async () => {
  const app = testHome();
  const { id, urls } = await collectionOn(app, "bees", 2);
  await app.call("setSchedule", { id, adaptive: true });
  await app.runJobs();
  const update = vi.spyOn(app.home.table, "update");
  const rows = await app.run();
  for (let day = 1; day <= 40; day++) {
    app.pages.set(urls[0], pageOn("bees", 0, [`https://news.example/${day}`]));
    rows.push(...(await app.pass(24)));
  }
  const visitsTo = (url) => rows.filter((row) => row.url === url).length;
  expect(visitsTo(urls[0])).toBe(41);
  expect(visitsTo(urls[1])).toBeLessThan(16);
  expect(update.mock.calls.filter(([, { set }]) => set?.suggestedHours).length).toBeLessThan(8);

  await app.call("setSchedule", { id, adaptive: false });
  await app.runJobs();
  expect(await app.pass(24)).toHaveLength(2);
});

test("bounds the wrong way round are refused", async () => {
  const app = testHome();
  const { id } = await app.collect([]);
  await expect(app.call("setSchedule", { id, adaptive: true, maxHours: 6 })).rejects.toThrow(
    "(24 hours) is longer than the longest (6)",
  );
  expect((await app.call("getSchedule", { id })).adaptive).toBe(false);
});
