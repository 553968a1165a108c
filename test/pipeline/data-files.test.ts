// Documents and data files, from the visit to the incident, the comparison and the list of changes.
import { describe, expect, test } from "vitest";
import { fileFingerprint } from "../../lib/page/file-fingerprint.ts";
import { fingerprintOf, hashOf } from "../../lib/page/fingerprint.ts";
import { NO_MARKUP } from "../../lib/page/page.ts";
import { readPlain } from "../../lib/page/plain.ts";
import { relearn } from "../../lib/pipeline/relearn.ts";
import { csvOf, docxOf, FORMATS, readings, recordsOf, withoutLast, workbookOf } from "../page/files/making.ts";
import { PROSE } from "../page/reading.ts";
import { testHome } from "../support/home.ts";

const FILE = "https://agency.example/download";

async function watching() {
  const world = testHome();
  const { id, ids } = await world.collect([FILE]);
  const latest = async () => (await world.call("listVisits", { id: ids[0], limit: 1 })).items[0];
  async function serve(body, more = {}) {
    world.pages.set(FILE, { body, headers: { "content-type": "application/octet-stream" }, ...more });
    return (await world.pass(25, 25))[0];
  }
  return {
    ...{ ...world, id, link: ids[0], serve },
    changes: async () => (await world.call("listChanges", { id })).items,
    comparison: async () => world.call("compareVisits", { id: (await latest()).id }),
    incidents: async () => (await world.call("listIncidents", {})).items,
    /** Stores a file as format 1 read it: a ZIP file as bare bytes, and text as lines. */
    async serveAsBefore(body) {
      const { visit } = world.home.web;
      const bytes = Buffer.from(body);
      const lines = typeof body === "string" && (await readPlain(body));
      const page = lines
        ? { kind: "text", ...lines, fingerprint: body.startsWith("{") ? fingerprintOf(lines) : fileFingerprint(bytes) }
        : { kind: "other", title: "", blocks: [], links: [], markup: NO_MARKUP, fingerprint: hashOf(bytes) };
      world.home.web.visit = async (request) => ({
        ...(await visit(request)),
        page: { ...page, bodyBytes: bytes.length },
      });
      await serve(body);
      world.home.web.visit = visit;
    },
  };
}

async function lastOf(...bodies) {
  const { serve } = await watching();
  const rows = [];
  for (const body of bodies) rows.push(await serve(body));
  expect(rows.slice(1, -1).filter(({ verdict }) => verdict !== "normal-change")).toEqual([]);
  return rows.at(-1);
}

const reversed = ([header, ...rows]) => [header, ...rows.toReversed()];

describe.each(Object.entries(FORMATS))("%s", (format, make) => {
  const noun = format === "json" ? "key" : "column";

  test("a lost column is an incident, a comparison and a change that name it", async () => {
    const { serve, incidents, comparison, changes, call, id } = await watching();
    await call("updateCollection", { id, terms: ["nitrates"] });
    await serve(make(readings(40)));
    for (const _ of [1, 2, 3]) await serve(make(withoutLast(readings(40))));
    expect(await incidents()).toMatchObject([{ reasons: [`It has lost the ${noun} “Nitrate”.`] }]);
    expect((await comparison()).summary).toEqual([`Removed the ${noun} “Nitrate”.`]);
    expect(await changes()).toMatchObject([{ summary: `Lost “nitrates”. Removed the ${noun} “Nitrate”.` }]);
  });

  test("most of the rows going is an incident, with the counts", async () => {
    const { serve, changes } = await watching();
    await serve(make(readings(1200)));
    expect(await serve(make(readings(3)))).toMatchObject({
      verdict: "abnormal-content",
      reasons: ["Most of its rows are gone: it has 3 rows, where it had 1,200."],
    });
    expect(await changes()).toMatchObject([{ summary: "Removed 1,197 rows: 3 rows in place of 1,200." }]);
  });

  test("growing and turning over are normal", async () => {
    const versions = [readings(20), readings(25), readings(300), readings(700, 400), readings(1300, 1000)];
    expect(await lastOf(...versions.map(make))).toMatchObject({
      verdict: "normal-change",
      reasons: ["Its data has changed, but it has kept its shape."],
    });
  });

  test("after an upgrade it has not changed, and its first loss is noticed", async () => {
    const { serve, serveAsBefore, changes, comparison, incidents, home, link } = await watching();
    await serveAsBefore(make(readings(40)));
    expect((await serve(make(readings(40)))).verdict).toBe("no-change");
    expect((await serve(make(reversed(readings(40))))).verdict).toBe("no-change");
    expect([await changes(), await incidents()]).toEqual([[], []]);
    expect((await serve(make(withoutLast(readings(40))))).verdict).toBe("abnormal-content");
    await relearn(home, link);
    expect((await serve(make(withoutLast(readings(40))))).verdict).toBe("abnormal-content");
    expect((await comparison()).summary).toEqual([`Removed the ${noun} “Nitrate”.`]);
  });

  test("after an upgrade a new row is only that", async () => {
    const { serve, serveAsBefore, changes } = await watching();
    await serveAsBefore(make(readings(40)));
    expect((await serve(make(readings(41)))).verdict).toBe("normal-change");
    expect(await changes()).toMatchObject([{ summary: "Added 1 row: 41 rows in place of 40." }]);
  });
});

const [ROWS, NOTES] = [
  readings(30),
  [
    ["Code", "Meaning"],
    ["S", "Station"],
  ],
];
const wide = (from) =>
  csvOf([
    ["Land", ...[0, 1, 2].map((at) => from + at)],
    ["A", 1, 2, 3],
    ["B", 4, 5, 6],
  ]);
const json = JSON.stringify;
const lengths = (...counts) => counts.map((count) => csvOf(readings(count)));
const blanked = ROWS.map((row, at) => (at > 0 ? [...row.slice(0, -1), ""] : row));

test.each([
  {
    name: "a lost sheet",
    bodies: [workbookOf({ A: ROWS, Codes: NOTES }), workbookOf({ A: ROWS })],
    says: /the sheet “Codes”/,
  },
  {
    name: "a lost key",
    bodies: [json({ a: 1, b: { c: 2, d: 3 } }), json({ a: 1, b: { c: 2 } })],
    says: /the key “b.d”/,
  },
  { name: "an emptied list", bodies: [json(recordsOf(ROWS)), "[]"], says: /0 rows, where it had 30/ },
  { name: "a list that became null", bodies: [json({ a: recordsOf(ROWS) }), json({ a: null })], says: /0 rows/ },
  {
    name: "a renamed list",
    bodies: [json({ a: recordsOf(ROWS) }), json({ b: recordsOf(ROWS) })],
    says: /the list “a”/,
  },
  { name: "an emptied column", bodies: [csvOf(ROWS), csvOf(blanked)], says: /every value of the column “Nitrate”/ },
  { name: "a loss in steps", bodies: lengths(100, 70, 45), says: /45 rows, where it had 100/ },
  { name: "text in place of a table", bodies: [csvOf(ROWS), PROSE.join("\n")], says: /no longer be read as data/ },
])("$name is abnormal", async ({ bodies, says }) => {
  expect(await lastOf(...bodies)).toMatchObject({
    verdict: "abnormal-content",
    reasons: [expect.stringMatching(says)],
  });
});

test.each([
  { name: "a renamed sheet", bodies: [workbookOf({ A: ROWS, Codes: NOTES }), workbookOf({ A: ROWS, Key: NOTES })] },
  { name: "a window of years", bodies: [wide(2020), wide(2021)] },
  { name: "a new column", bodies: [csvOf(withoutLast(ROWS)), csvOf(ROWS)] },
  { name: "a key that few records had", bodies: [json([{ a: 1, b: 2 }, { a: 2 }]), json([{ a: 3 }, { a: 2 }])] },
  { name: "an object that became null", bodies: [json({ a: 1, next: { page: 2 } }), json({ a: 1, next: null })] },
  { name: "a length that swings", bodies: lengths(30, 60, 40, 70, 25) },
  {
    name: "a cell that says not found",
    bodies: [csvOf(NOTES.concat([["A", "B"]])), csvOf(NOTES.concat([["404", "Page not found"]]))],
  },
])("$name is normal", async ({ bodies }) => {
  expect(await lastOf(...bodies)).toMatchObject({ verdict: "normal-change", condition: "ok" });
});

test("a workbook that outgrows the download raises no alarm, and is not called the same", async () => {
  const { serve, comparison } = await watching();
  await serve(FORMATS.xlsx(ROWS));
  const headers = { "content-type": "application/zip", "content-length": "99000000" };
  expect((await serve(FORMATS.xlsx(readings(99)).subarray(0, 900), { cut: "size", headers })).verdict).toBe(
    "normal-change",
  );
  expect((await comparison()).unread).toMatch(/differ/);
  expect((await serve(FORMATS.xlsx(readings(3)))).verdict).toBe("abnormal-content");
});

test("a document from before an upgrade is compared by its words", async () => {
  const { serve, serveAsBefore, changes, call, id } = await watching();
  await call("updateCollection", { id, terms: ["keeper"] });
  await serveAsBefore(docxOf(PROSE));
  expect((await serve(docxOf(PROSE, {}, "2026-02-02"))).verdict).toBe("no-change");
  expect((await serve(docxOf(PROSE.map((text) => text.replace("keeper", "guide"))))).verdict).toBe("normal-change");
  expect(await changes()).toMatchObject([{ termsLost: ["keeper"], wordsRemoved: 1 }]);
});

test("a change names both a lost column and lost rows", async () => {
  const { serve, changes } = await watching();
  await serve(csvOf(readings(12)));
  await serve(csvOf(withoutLast(readings(3))));
  expect(await changes()).toMatchObject([
    { summary: "Removed the column “Nitrate”. Removed 9 rows: 3 rows in place of 12." },
  ]);
});

const SHEET = readings(40);
const beside = (at, ...cells) => SHEET.map((row, number) => (number === at ? [...row, ...cells] : row));
const headed = (...header) => [header, ...SHEET.slice(1)];

test.each([
  { name: "a note beside the table goes", before: beside(30, "", "Check this"), after: SHEET },
  { name: "a column gets a name", before: headed("", "River", "Flow", "Nitrate"), after: SHEET },
  {
    name: "a figure joins the header",
    before: SHEET,
    after: SHEET.map((row, at) => [...row, at === 0 ? 1.5 : at]),
  },
  { name: "a row is put above the header", before: SHEET, after: [["Where", "", "How much", "Mean"], ...SHEET] },
  {
    name: "a column with no name goes, and a note stays",
    before: beside(30, "Check this").with(0, ["Station", "River", "", "Nitrate"]),
    after: beside(30, "Check this").map((row) => row.toSpliced(2, 1)),
    reason: "It has lost 1 of its 5 columns.",
  },
])("in a sheet as people keep it, $name", async ({ before, after, reason }) => {
  expect(await lastOf(csvOf(before), csvOf(after))).toMatchObject(
    reason ? { reasons: [reason] } : { verdict: "normal-change" },
  );
});
