import { expect, test } from "vitest";
import { pacedTable } from "../../lib/adapters/aws/pacing.ts";
import { groupBy, mapLimited } from "../../lib/ports/many.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { latestInShards, shardPk } from "../../lib/store/shards.ts";
import { testPorts } from "../support/ports.ts";

/** Ten rows share each time, and every fifth is where format 1 put it. */
const rowOf = (n) => ({
  pk: `row#${n}`,
  sk: "row",
  i2pk: n % 5 ? shardPk("list", `${n}`) : "list",
  i2sk: `${100 + Math.floor(n / 10)}`,
});
const pageOf = (table, input) =>
  latestInShards(
    "list",
    input,
    (query) => table.queryIndex("i2", query),
    ({ indexSk }) => indexSk,
  );

test.each([1, 7, 60, 100])(
  "pages of %i give each row once and latest first, while new ones are added",
  async (limit) => {
    const { table } = testPorts();
    await table.putMany(range(60).map(rowOf));
    const seen = [];
    let cursor: string | undefined;
    do {
      const page = await pageOf(table, { limit, cursor });
      expect(page.items).toHaveLength(Math.min(limit, 60 - seen.length));
      seen.push(...page.items);
      cursor = page.cursor;
      await table.put(rowOf(1000 + seen.length));
    } while (cursor);
    expect(seen.map(({ indexSk }) => indexSk)).toEqual(range(60).map((n) => rowOf(59 - n).i2sk));
    expect(new Set(seen.map(({ pk }) => pk)).size).toBe(60);
  },
);

test.each(["nonsense", btoa("[1,2,3,4,5]"), btoa('"abcde"')])("the cursor %s is refused", (cursor) =>
  expect(pageOf(testPorts().table, { limit: 5, cursor })).rejects.toMatchObject({ kind: "invalid" }),
);

test.each([
  { name: "one partition", units: 1, write: (table, n) => table.delete({ pk: "notes", sk: `${n}` }) },
  {
    name: "an index",
    units: 2,
    write: (table, n) => table.put({ pk: `${n}`, sk: "due", i1pk: "due#0", i1sk: "soon" }),
  },
  { name: "a transaction", units: 2, write: (table, n) => table.transact([{ put: { pk: "notes", sk: `${n}` } }]) },
])("on AWS, bulk writes to $name take about half of what a partition allows", async ({ units, write }) => {
  const { table, clock } = testPorts();
  const paced = pacedTable(table, clock);
  const seconds = await mapLimited(range(1000), 200, (n) =>
    write(paced, n).then(() => Math.floor(clock.nowMs() / 1000)),
  );
  const most = Math.max(...[...groupBy(seconds, String).values()].map(({ length }) => length * units));
  expect(most).toBeGreaterThan(400);
  expect(most).toBeLessThan(510);
});

test("writes to different partitions do not wait", async () => {
  const { table, clock } = testPorts();
  const startMs = clock.nowMs();
  await pacedTable(table, clock).putMany(range(2000).map((n) => ({ pk: `${n}`, sk: "row" })));
  expect(clock.nowMs()).toBe(startMs);
});
