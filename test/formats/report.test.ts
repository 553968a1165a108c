import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { csvLine } from "../../lib/formats/csv.ts";
import { readLinks } from "../../lib/formats/links/read.ts";
import { writeTable } from "../../lib/formats/report.ts";
import { readTable } from "../../lib/page/files/csv.ts";
import { collect } from "../../lib/ports/many.ts";

test.each([
  ["=1+1", "'=1+1"],
  [" @SUM(A1)", "' @SUM(A1)"],
  ["＝1", "'＝1"],
  ["-2", "'-2"],
  [-2, "-2"],
  ["a;=1", `"a;'=1"`],
  ['say "a, b"', '"say ""a, b"""'],
  [undefined, ""],
])("the cell %j is written as %s", (cell, expected) => {
  expect(csvLine([cell])).toBe(`${expected}\r\n`);
});

test("no cell that is read back begins a formula, whichever separator is assumed", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'=+-@ ";,\t\na') });
  const property = fc.property(fc.array(cell), fc.constantFrom(",", ";"), (cells, delimiter) => {
    const read = readTable(csvLine(["first", ...cells]), delimiter).flatMap((row) => row.cells);
    expect(read.filter((text) => /^[=+\-@]/.test(text))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

const columns = {
  url: { heading: "URL", widthChars: 40 },
  title: { heading: "Title", widthChars: 40 },
  tags: { heading: "Tags", widthChars: 9 },
};
const rows = [{ url: "https://example.org/?a=1&b=2", title: "Ünï <b> _x0041_", tags: ["a", "b"] }];
const written = async (format, some = rows) => Buffer.concat(await collect(writeTable(format, columns, some)));

test.each(["csv", "xlsx"])("a report as %s can be imported again", async (format) => {
  expect((await readLinks(await written(format))).entries).toMatchObject(rows);
});

test("JSON holds the rows as they are", async () => {
  expect(JSON.parse(await written("json", [...rows, ...rows]))).toEqual([...rows, ...rows]);
  expect(JSON.parse(await written("json", []))).toEqual([]);
});

test("a workbook holds a formula only as text", async () => {
  const sheet = strFromU8(unzipSync(await written("xlsx", [{ title: "=1\0</t><f>" }]))["xl/worksheets/sheet1.xml"]);
  expect(sheet).toContain('t="inlineStr"><is><t xml:space="preserve">=1&#60;/t&#62;&#60;f&#62;</t>');
});
