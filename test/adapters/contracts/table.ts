import { describe, expect, test } from "vitest";
import { GuardFailedError, guardPassed } from "../../../lib/ports/errors.ts";
import { newId } from "../../../lib/ports/ids.ts";
import { collect } from "../../../lib/ports/many.ts";
import { everyItem } from "../../../lib/ports/records.ts";
import {
  type Guard,
  INDEXES,
  type Query,
  type Row,
  rowAbsent,
  rowExists,
  type Stage,
  type Table,
} from "../../../lib/ports/table.ts";

export type TableSubject = {
  table: Table;
  /** The sort keys in this partition that have woken a stage. */
  woken(stage: Stage, pk: string): Promise<string[]>;
};

// In the order of their UTF-8 bytes, which for the last two is not JavaScript's.
const SORT_KEYS = ["A", "a", "a#1", "a#2", "b", "é", "\uff5e", "😀"];

const RANGES: { name: string; query: Omit<Query, "pk">; expected: string[] }[] = [
  { name: "everything, in the order of bytes", query: {}, expected: SORT_KEYS },
  { name: "an empty prefix", query: { prefix: "" }, expected: SORT_KEYS },
  { name: "a prefix", query: { prefix: "a#" }, expected: ["a#1", "a#2"] },
  { name: "a prefix that is a whole key", query: { prefix: "a" }, expected: ["a", "a#1", "a#2"] },
  { name: "both bounds are inside", query: { from: "a", to: "a#2" }, expected: ["a", "a#1", "a#2"] },
  { name: "a bound is no prefix", query: { to: "a" }, expected: ["A", "a"] },
  { name: "from a key on", query: { from: "é" }, expected: ["é", "\uff5e", "😀"] },
  { name: "bounds the wrong way round", query: { from: "b", to: "a" }, expected: [] },
  { name: "nothing matches", query: { prefix: "z" }, expected: [] },
];

const is = (field: string, op: "eq" | "lt" | "le" | "gt" | "ge", value: string | number | boolean): Guard => ({
  field,
  op,
  value,
});

const GUARDS: { name: string; guard: Guard; holds: boolean }[] = [
  { name: "the row exists", guard: rowExists, holds: true },
  { name: "the row is absent", guard: rowAbsent, holds: false },
  { name: "null is there", guard: { exists: "nothing" }, holds: true },
  { name: "a reserved word as a field", guard: is("status", "eq", "open"), holds: true },
  { name: "a dot is part of a name", guard: is("a.b", "eq", true), holds: true },
  { name: "numbers compare as numbers", guard: is("count", "lt", 10), holds: true },
  { name: "less than itself", guard: is("count", "lt", 9), holds: false },
  { name: "at most itself", guard: is("count", "le", 9), holds: true },
  { name: "more than itself", guard: is("count", "gt", 9), holds: false },
  { name: "text compares as text", guard: is("status", "ge", "closed"), holds: true },
  { name: "a number is not its text", guard: is("count", "eq", "9"), holds: false },
  { name: "an absent field compares with nothing", guard: is("missing", "lt", 1), holds: false },
  { name: "all, with one false", guard: { all: [rowExists, is("count", "eq", 1)] }, holds: false },
  { name: "any inside all", guard: { all: [{ any: [rowAbsent, rowExists] }, { all: [rowExists] }] }, holds: true },
  { name: "all of nothing", guard: { all: [] }, holds: true },
  { name: "any of nothing", guard: { any: [] }, holds: false },
];

export function tableContract(subject: () => TableSubject) {
  const table = () => subject().table;
  const newKey = () => ({ pk: newId(), sk: "row" });
  const allOf = (query: Query) => collect(everyItem((cursor) => table().query({ ...query, cursor })));

  describe("Table", () => {
    test("gives back every kind of value, and shares none with its caller", async () => {
      const list = [1, "two", [null], { deep: new Uint8Array([9]) }];
      const row = {
        ...newKey(),
        text: "ü😀\0",
        empty: "",
        half: -0.5,
        big: 1.5e21,
        no: false,
        nothing: null,
        list,
        none: [],
        map: {},
      };
      await table().put({ ...row, absent: undefined, bytes: Buffer.from([0, 255]) });
      const expected = structuredClone({ ...row, bytes: new Uint8Array([0, 255]) });
      list.pop();
      expect(await table().get(row)).toStrictEqual(expected);
    });

    test("an absent row is undefined, and deleting it is no error", async () => {
      await table().delete(newKey());
      expect(await table().get(newKey())).toBeUndefined();
    });

    test.each(GUARDS)("guard: $name", async ({ guard, holds }) => {
      const row = { ...newKey(), status: "open", count: 9, nothing: null, "a.b": true };
      await table().put(row);
      expect(await guardPassed(table().update(row, { set: { touched: true } }, guard))).toBe(holds);
      expect((await table().get(row))?.touched).toBe(holds || undefined);
    });

    test("a guard stops a put and a delete, and a failed update creates nothing", async () => {
      const [row, absent] = [{ ...newKey(), n: 1 }, newKey()];
      await table().put(row, rowAbsent);
      await expect(table().put({ ...row, n: 2 }, rowAbsent)).rejects.toThrow(GuardFailedError);
      await expect(table().delete(row, is("n", "eq", 2))).rejects.toThrow(GuardFailedError);
      await expect(table().update(absent, { add: { n: 1 } }, rowExists)).rejects.toThrow(GuardFailedError);
      expect(await table().getMany([row, absent])).toEqual([row, undefined]);
    });

    test("an update creates, sets, removes and adds", async () => {
      const key = newKey();
      expect(await table().update(key, { set: { a: 1, b: 2 }, add: { n: 2 } })).toStrictEqual({
        ...key,
        a: 1,
        b: 2,
        n: 2,
      });
      expect(await table().update(key, { set: { a: undefined }, add: { n: -3 } })).toStrictEqual({
        ...key,
        b: 2,
        n: -1,
      });
      expect(await table().update(key, {})).toStrictEqual({ ...key, b: 2, n: -1 });
    });

    test("a transaction makes all of its writes or none", async () => {
      const pk = newId();
      const at = (sk: string) => ({ pk, sk });
      await table().putMany([at("checked"), at("deleted")]);
      const writes = [
        { put: at("put") },
        { update: at("updated"), change: { add: { n: 1 } } },
        { delete: at("deleted") },
      ];
      await expect(table().transact([...writes, { check: at("checked"), guard: rowAbsent }])).rejects.toThrow(
        GuardFailedError,
      );
      expect(await allOf({ pk })).toEqual([at("checked"), at("deleted")]);
      await table().transact([...writes, { check: at("checked"), guard: rowExists }]);
      await table().transact([]);
      expect(await allOf({ pk })).toEqual([at("checked"), at("put"), { ...at("updated"), n: 1 }]);
    });

    test("batches take more than one request's worth, and answer in order", async () => {
      const pk = newId();
      const rows = Array.from({ length: 110 }, (_, n) => ({ pk, sk: `${n}`, n }));
      await table().putMany(rows);
      await table().deleteMany(rows.slice(80));
      const asked = [...rows.toReversed(), ...rows.slice(0, 1)];
      expect(await table().getMany(asked)).toEqual(asked.map((row) => (row.n < 80 ? row : undefined)));
    });

    test.each(RANGES)("range: $name", async ({ query, expected }) => {
      const pk = newId();
      const rows = SORT_KEYS.map((sk) => ({ pk, sk, i2pk: pk, i2sk: sk }));
      await table().putMany([...rows, { pk: `${pk}a`, sk: "a", i2pk: `${pk}a`, i2sk: "a" }]);
      for (const reverse of [false, true]) {
        const paged = { pk, ...query, reverse, limit: 3 };
        const entries = await collect(everyItem((cursor) => table().queryIndex("i2", { ...paged, cursor })));
        const inOrder = reverse ? expected.toReversed() : expected;
        expect((await allOf(paged)).map(({ sk }) => sk)).toEqual(inOrder);
        expect(entries).toEqual(inOrder.map((sk) => ({ pk, sk, indexSk: sk })));
      }
    });

    test("a page ends at a megabyte", async () => {
      const pk = newId();
      await table().putMany(["1", "2", "3", "4", "5"].map((sk) => ({ pk, sk, text: "x".repeat(300_000) })));
      expect((await table().query({ pk })).items.length).toBeLessThan(5);
      const rows = await allOf({ pk });
      expect(rows).toHaveLength(5);
      await table().deleteMany(rows);
    });

    test("a cursor outlives its row, and opens no other partition", async () => {
      const pk = newId();
      await table().putMany([
        { pk, sk: "1" },
        { pk, sk: "2" },
      ]);
      const { cursor } = await table().query({ pk, limit: 1 });
      await table().delete({ pk, sk: "1" });
      expect((await table().query({ pk, cursor })).items).toEqual([{ pk, sk: "2" }]);
      await expect(table().query({ pk: newId(), cursor })).rejects.toMatchObject({ kind: "invalid" });
      await expect(table().query({ pk, cursor: "nonsense" })).rejects.toMatchObject({ kind: "invalid" });
    });

    test.each(INDEXES)("index %s follows its rows, which may share a key", async (index) => {
      const pk = newId();
      const [indexPk, indexSk] = [`${index}pk`, `${index}sk`];
      const listed = async () =>
        (await table().queryIndex(index, { pk })).items.map((entry) => `${entry.sk}@${entry.indexSk}`).sort();
      await table().putMany([
        ...["a", "b", "c"].map((sk) => ({ pk, sk, [indexPk]: pk, [indexSk]: "1" })),
        { pk, sk: "half", [indexPk]: pk },
      ]);
      expect(await listed()).toEqual(["a@1", "b@1", "c@1"]);
      await table().update({ pk, sk: "a" }, { set: { [indexSk]: "2" } });
      await table().update({ pk, sk: "b" }, { set: { [indexPk]: undefined } });
      await table().delete({ pk, sk: "c" });
      expect(await listed()).toEqual(["a@2"]);
    });

    test("the longest keys fit, in an index too", async () => {
      const long = newId().padEnd(900, "x");
      await table().put({ pk: long, sk: long, i1pk: long, i1sk: long, ttl: 4e9 });
      expect((await table().queryIndex("i1", { pk: long, to: long })).items).toEqual([
        { pk: long, sk: long, indexSk: long },
      ]);
    });

    test("a scan finds a row once", async () => {
      const key = newKey();
      await table().put(key);
      const rows = await collect(everyItem((cursor) => table().scan(cursor)));
      expect(rows.filter(({ pk }) => pk === key.pk)).toEqual([key]);
    });

    test("only inserting a row wakes its stage", async () => {
      const pk = newId();
      await table().put({ pk, sk: "put", wakes: "analyze" });
      await table().put({ pk, sk: "put", wakes: "analyze", again: true });
      await table().transact([{ put: { pk, sk: "together", wakes: "notify" } }, { put: { pk, sk: "quiet" } }]);
      await table().update({ pk, sk: "quiet" }, { set: { wakes: "analyze" } });
      await guardPassed(table().put({ pk, sk: "refused", wakes: "analyze" }, rowExists));
      expect(await subject().woken("analyze", pk)).toEqual(["put"]);
      expect(await subject().woken("notify", pk)).toEqual(["together"]);
    });

    test.each<{ name: string; fields: object; error: object }>([
      { name: "an empty key", fields: { sk: "" }, error: { kind: "invalid" } },
      { name: "a NUL in a key", fields: { sk: "a\0" }, error: { kind: "invalid" } },
      { name: "a key of 902 bytes", fields: { sk: "é".repeat(451) }, error: { kind: "invalid" } },
      { name: "an empty index key", fields: { i1pk: "a", i1sk: "" }, error: { kind: "invalid" } },
      { name: "over 400 KB", fields: { text: "x".repeat(400 * 1024) }, error: { kind: "too-large" } },
      { name: "NaN", fields: { n: [Number.NaN] }, error: { name: "RangeError" } },
      { name: "a Date", fields: { at: new Date(0) }, error: { name: "TypeError" } },
      { name: "a hole in a list", fields: { list: [undefined] }, error: { name: "TypeError" } },
      { name: "a field without a name", fields: { map: { "": 1 } }, error: { name: "RangeError" } },
    ])("refuses a row with $name", async ({ fields, error }) => {
      await expect(table().put({ ...newKey(), ...fields } as Row)).rejects.toMatchObject(error);
    });

    test("refuses an update that would outgrow the limit", async () => {
      const row = { ...newKey(), a: "x".repeat(300_000) };
      await table().put(row);
      await expect(table().update(row, { set: { b: row.a } })).rejects.toMatchObject({ kind: "too-large" });
      await table().delete(row);
    });

    test("refuses a transaction that is too long or names a row twice", async () => {
      const key = newKey();
      await expect(table().transact(Array.from({ length: 101 }, () => ({ put: newKey() })))).rejects.toThrow(
        "at most 100",
      );
      await expect(table().transact([{ put: key }, { delete: key }])).rejects.toThrow("twice");
      await expect(table().putMany([key, key])).rejects.toThrow("twice");
    });
  });
}
