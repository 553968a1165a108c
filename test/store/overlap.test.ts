// While a deployment replaces the functions, the release's go on writing beside the new ones.
import { expect, test } from "vitest";
import { analyze } from "../../lib/pipeline/analyze.ts";
import { fetchVisits } from "../../lib/pipeline/fetch.ts";
import { sweep } from "../../lib/pipeline/sweep.ts";
import { collect } from "../../lib/ports/many.ts";
import { updateCatalogue } from "../../lib/store/catalogue/update.ts";
import { citationsOf } from "../../lib/store/citations/read.ts";
import { migrate } from "../../lib/store/migration/migrate.ts";
import { linkRecords } from "../../lib/store/records/link.ts";
import { visits } from "../../lib/store/records/visit.ts";
import { parseOrders } from "../../lib/store/schedule.ts";
import { testHome } from "../support/home.ts";
import { fillWithFormatOne, RECORDED } from "../support/overlap.ts";

const { ids, overlap, queued, pages, answers, endedAt } = RECORDED;
const FIELDS = ["id", "url", "title", "health", "problem", "resolution", "at", "did"];
const gistOf = (item) => Object.fromEntries(FIELDS.flatMap((field) => (item[field] ? [[field, item[field]]] : [])));

/** From the call `first` on, the new version brings its catalogues up to date before each write of the release. */
async function overlapping(first) {
  const world = testHome();
  const { home } = world;
  await fillWithFormatOne(home);
  for (const [at, { writes }] of overlap.entries()) {
    for (const { port, method, args } of writes) {
      if (at >= first) for (const id of ids) await updateCatalogue(home, id);
      await home[port][method](...args);
    }
  }
  home.clock.advance(Date.parse(endedAt) - home.clock.nowMs());
  for (const [url, page] of Object.entries(pages)) world.pages.set(url, page);
  return world;
}

const MOMENTS = overlap.flatMap(({ name }, first) =>
  /fetch|analyze|dispatch/.test(name) && first % 8 ? [] : { name, first },
);

test.each(MOMENTS)("nothing is lost if the new version starts at call $first, $name", async ({ first }) => {
  const { home, call } = await overlapping(first);
  await sweep(home, { final: true });
  for (const isMigrated of [false, true]) {
    if (isMigrated) await migrate(home);
    for (const { name, input, items } of answers)
      expect((await call(name, input)).items, name).toMatchObject(items.map(gistOf));
    const { id } = answers[0].items.find(({ title }) => title === "Renamed");
    const citations = await collect(citationsOf(home.table, await linkRecords.get(home.table, { id })));
    expect(citations.map(({ source }) => source).sort()).toEqual(["guides.csv", "more.csv"]);
  }

  expect(queued.length).toBeGreaterThan(0);
  for (const message of queued) expect(await fetchVisits(home, [message])).toEqual([]);
  const wakeUps = await home.feed.peek("analyze", 100);
  for (const { key } of wakeUps) await analyze(home, key);
  for (const order of queued.flatMap(({ body }) => parseOrders(body)))
    expect(await visits.get(home.table, order)).toBeDefined();
  for (const row of await home.table.getMany(wakeUps.map(({ key }) => key))) if (row) expect(row.judged).toBeDefined();

  await sweep(home, { final: true });
  expect(home.mail.sent.map(({ subject }) => subject).sort()).toEqual([
    expect.stringMatching(/^Domain parked.*Guides/),
    expect.stringMatching(/not found.*Guides/i),
  ]);
  expect(home.logged.filter(({ level }) => level === "error")).toEqual([]);
});
