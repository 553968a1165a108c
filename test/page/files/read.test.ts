import { expect, test } from "vitest";
import { comparePages } from "../../../lib/page/diff.ts";
import { PROSE, pdfOf, read, textsOf } from "../reading.ts";
import { csvOf, docxOf, FORMATS, odtOf, readings, recordsOf, withoutLast, workbookOf, zipOf } from "./making.ts";

const file = (body, contentType = "application/octet-stream", more = {}) => read(body, { contentType, ...more });
const outline = ({ data }) => data?.tables.map(({ name, columns, rowCount }) => [name, columns.join(), rowCount]);
const ROWS = readings(12);
const COLUMNS = "Station,River,Flow,Nitrate";
const [HEADER, ...BODY] = ROWS;

test.each([
  { name: "CSV called HTML", body: csvOf(ROWS), type: "text/html", tables: [["", COLUMNS, 12]] },
  { name: "CSV with a title", body: `River readings\n\n${csvOf(ROWS)}`, tables: [["", COLUMNS, 12]] },
  { name: "CSV with no header", body: "1,2\n3,4\n5,6\n", tables: [["", "Column 1,Column 2", 3]] },
  { name: "CSV with years above", body: "Land,2024,2025\nA,1,2\nB,3,4\n", tables: [["", "Land,2024,2025", 2]] },
  { name: "a header alone", body: "a,b,b\n", type: "text/csv", tables: [["", "a,b,b (2)", 0]] },
  { name: "a workbook called text", body: FORMATS.xlsx(ROWS), type: "text/plain", tables: [["Readings", COLUMNS, 12]] },
  { name: "JSON", body: FORMATS.json(ROWS), tables: [["results", COLUMNS, 12]] },
  { name: "JSON Lines", body: '{"a":1}\n{"a":2,"b":{"c":3}}\n', tables: [["", "a,b.c", 2]] },
  { name: "JSON of rows", body: JSON.stringify(ROWS), tables: [["", COLUMNS, 12]] },
  { name: "JSON by date", body: '{"days":{"2025-01-01":{"n":1}}}', tables: [["days", "(key),n", 1]] },
  { name: "prose with commas", body: "Well, yes.\nOh, no.\nSo, then.\nAh, well.\n", type: "text/plain" },
  { name: "broken JSON", body: '{"a": [1, 2' },
  { name: "JSON nested too deep", body: `${"[".repeat(50_000)}${"]".repeat(50_000)}` },
  { name: "a damaged workbook", body: FORMATS.xlsx(ROWS).subarray(0, 300) },
])("the tables of $name", async ({ body, type, tables }) => {
  expect(outline(await file(body, type))).toEqual(tables);
});

test("a workbook's dates are dates", async () => {
  const page = await file(
    workbookOf({
      A: [
        ["Day", "Flow"],
        [{ day: 45_658 }, 0.1 + 0.2],
      ],
    }),
  );
  expect(page.data.tables[0].rows).toEqual(["2025-01-01\t0.3"]);
});

test("a workbook whose parts are at the top is read, with its truth values", async () => {
  const body = zipOf({
    "workbook.xml": '<workbook><sheets><sheet name="A" r:id="r"/></sheets></workbook>',
    "_rels/workbook.xml.rels": '<Relationships><Relationship Id="r" Target="sheet1.xml"/></Relationships>',
    "styles.xml": '<styleSheet><cellXfs><xf numFmtId="31"/></cellXfs></styleSheet>',
    "sheet1.xml": '<worksheet><row><c t="b"><v>1</v></c><c s="0"><v>45658</v></c></row></worksheet>',
  });
  expect((await file(body)).data.tables[0].columns).toEqual(["TRUE", "2025-01-01"]);
});

test.each([
  { format: "docx", body: docxOf(PROSE) },
  { format: "odt", body: odtOf(PROSE) },
])("a $format file is its text", async ({ format, body }) => {
  const page = await file(body);
  expect([page.format, textsOf(page)]).toEqual([format, PROSE]);
});

test("a PDF is read to its end", async () => {
  const page = await file(pdfOf("BT /F 9 Tf 20 800 Td (A page.) Tj ET", { pages: 130 }));
  expect([page.blocks.length, page.unread]).toEqual([130, undefined]);
});

const quoted = ROWS.map((row) => row.map((cell) => `"${cell}"`).join(";")).join("\r\n");
const backwards = ROWS.map((row) => row.toReversed());

test.each([
  { name: "quotes, semicolons and line ends", before: csvOf(ROWS), after: `\ufeff${quoted}`, isSame: true },
  { name: "the order of rows", before: csvOf(ROWS), after: csvOf([HEADER, ...BODY.toReversed()]), isSame: true },
  {
    name: "a workbook's times",
    before: FORMATS.xlsx(ROWS),
    after: workbookOf({ Readings: ROWS }, "2026-02-02"),
    isSame: true,
  },
  { name: "a document's times", before: docxOf(PROSE), after: docxOf(PROSE, {}, "2026-02-02"), isSame: true },
  {
    name: "the order of keys",
    before: FORMATS.json(ROWS),
    after: JSON.stringify({ results: recordsOf(backwards), licence: "Open" }, null, 2),
    isSame: true,
  },
  {
    name: "a service's clock",
    before: '{"at":"2025-01-01T09:41:01Z","n":1}',
    after: '{"at":"2025-01-02T09:41:02Z","n":1}',
    isSame: true,
  },
  { name: "a long id", before: '[{"id":12345678901234567891}]', after: '[{"id":12345678901234567892}]', isSame: false },
  { name: "a row that is there twice", before: csvOf(ROWS), after: csvOf([...ROWS, ROWS[1]]), isSame: false },
  {
    name: "a picture",
    before: docxOf(PROSE, { "word/media/a.png": "1" }),
    after: docxOf(PROSE, { "word/media/a.png": "2" }),
    isSame: false,
  },
])("a difference in $name leaves it the same: $isSame", async ({ before, after, isSame }) => {
  expect((await file(before)).fingerprint === (await file(after)).fingerprint).toBe(isSame);
});

test("a lost column is one difference, and an edited cell another", async () => {
  const after = withoutLast(readings(13, 1)).map((row) => (row[0] === "S3" ? ["S3", "Ouse", 99] : row));
  const { rows, summary } = comparePages(await file(csvOf(ROWS)), await file(csvOf(after)));
  expect(summary).toEqual(["Removed the column “Nitrate”.", "Removed 1 row, added 1 and changed 1."]);
  expect(rows.map(({ change }) => change)).toEqual(["removed", "edited", "removed", "added"]);
  expect(rows[1].spans.filter(({ change }) => change !== "same").map(({ text }) => text)).toEqual(["13", "99"]);
});

test("a workbook that unpacks past the limit is not unpacked, and that is said", async () => {
  const bomb = zipOf({ "xl/workbook.xml": "<workbook/>" });
  bomb.writeUInt32LE(2 ** 31, bomb.indexOf("PK\x01\x02") + 24);
  expect(await file(bomb)).toMatchObject({ kind: "other", unread: expect.stringMatching(/too large/) });
});

test("a table that was not downloaded whole still has its columns", async () => {
  const page = await file(csvOf(ROWS), "text/csv", { cutShort: true });
  expect(page).toMatchObject({
    unread: expect.stringMatching(/too large/),
    data: { tables: [{ columns: HEADER, hasMoreRows: true }] },
  });
});

test("a renamed sheet is not called the same", async () => {
  const { summary } = comparePages(await file(workbookOf({ A: ROWS })), await file(workbookOf({ B: ROWS })));
  expect(summary).toEqual(["Added the new name “B” for the sheet “A”."]);
});
