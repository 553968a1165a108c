import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { MOST_LIST_BYTES, PART_BYTES } from "../../../lib/formats/links/gatherer.ts";
import { readParts } from "../../../lib/formats/links/parts.ts";
import { readLinks } from "../../../lib/formats/links/read.ts";
import { bytesSource } from "../../../lib/formats/source.ts";
import { collect } from "../../../lib/ports/many.ts";
import { marc, SAMPLES } from "./samples.ts";

const name = "list";
const at = (n) => `https://example.org/${n}`;
const partsOf = (file, from) => readParts(bytesSource(name, Buffer.from(file)), { name }, from);
const entriesIn = (parts) => parts.flatMap(({ entries }) => entries);

/** The end of the first part falls among the records that `near` writes. The rest are quick to read. */
const around = (near, filler) => Array.from({ length: 20_010 }, (_, n) => (n < 3 || n > 19_990 ? near(n) : filler));

const row = (n) => `b${n};"Café\r\n""${n}""; more";${at(n)}`;
const table = ["Record ID;Title;URL", ...around(row, ";;")].join("\r\n");
const xmlRecord = (n) =>
  `<m:record><!-- </m:record> --><m:controlfield tag="001">é${n}</m:controlfield><m:datafield tag="856"><m:subfield code="u">${at(n)}</m:subfield></m:datafield></m:record>`;
const wrapped = around((n) => (n % 2 ? `${at(n)}/a-` : "long/path.html"), "");

test.each(SAMPLES)("$name is the same when it is read in parts", async ({ file }) => {
  expect(await collect(partsOf(file))).toEqual([await readLinks(Buffer.from(file), { name })]);
});

test.each([
  { name: "a table with line ends in its cells", file: table },
  { name: "a table in windows-1252", file: Buffer.from(table, "latin1") },
  { name: "a table in UTF-16", file: Buffer.from(`\ufeff${table}`, "utf16le") },
  { name: "a gzipped table", file: gzipSync(table) },
  { name: "a table without a header", file: around((n) => `Title ${n}\t${at(n)}`, "").join("\n") },
  {
    name: "a table of tabs with stray quotes",
    file: ["Title\tURL", ...around((n) => `${n < 2 ? '"' : ""}Title ${n}\t${at(n)}`, "")].join("\n"),
  },
  { name: "text with wrapped addresses", file: wrapped.join("\n") },
  { name: "text whose addresses wrap one line later", file: ["", ...wrapped].join("\r") },
  {
    name: "binary MARC",
    file: Buffer.concat(around((n) => marc([["856", `40$u${at(n)}`]]), marc([["001", "b"]]))),
  },
  { name: "MarcEdit's text", file: around((n) => `=LDR  0\r\n=856  40$u${at(n)}`, "=LDR  0").join("\r\n\r\n") },
  {
    name: "MARCXML that names its encoding",
    file: Buffer.from(
      `<?xml version="1.0" encoding="ISO-8859-2"?><m:collection>${around(xmlRecord, "<m:record></m:record>").join("")}</m:collection>`,
      "latin1",
    ),
  },
])("$name gives the same entries in parts as whole, also when resumed", async ({ file }) => {
  const { entries, format, encoding } = await readLinks(Buffer.from(file), { name });
  const parts = await collect(partsOf(file));
  expect(parts).toMatchObject([{ format }, { format }]);
  expect(parts[1].encoding).toBe(encoding);
  expect(entriesIn(parts)).toEqual(entries);
  expect(entries.length).toBeGreaterThan(8);
  expect(await collect(partsOf(file, JSON.parse(JSON.stringify(parts[0].next))))).toEqual(parts.slice(1));
});

test("a table that is larger than can be read whole is read to its end", async () => {
  const notes = "word\n".repeat(100_000);
  const rows = Array.from({ length: 110 }, (_, n) => `${at(n)},"${notes}"\n`);
  const file = `URL,Notes\n${at("a")},b\n${at("c")},d\n${rows.join("")}`;
  expect(file.length).toBeGreaterThan(MOST_LIST_BYTES);
  const entries = entriesIn(await collect(partsOf(file))).slice(2);
  expect(entries.map(({ where, url }) => [where, url])).toEqual(rows.map((_, n) => [`row ${n + 4}`, at(n)]));
});

test("a letter that is not UTF-8 is reported, however late it comes", async () => {
  const file = Buffer.from(`${at(1)}${"\n".repeat(30_000)}${at(2)} Café`, "latin1");
  expect(await collect(partsOf(file))).toMatchObject([
    { encodingAssumed: false },
    { encoding: "windows-1252", encodingAssumed: true, entries: [{ title: "Café" }] },
  ]);
});

test.each([
  {
    name: "a large list that cannot be divided",
    file: () => `{"url":"${at(1)}"}`.padEnd(MOST_LIST_BYTES + 1),
    message: /^list: The file is larger than 50 MB/,
  },
  {
    name: "a record that never ends",
    file: () => `${at(1)}\n${"a".repeat(2 * PART_BYTES)}`,
    message: /^list: After byte 22 .* does not end/,
  },
  { name: "a gzip file that is cut off", file: () => gzipSync(table).subarray(0, -20), message: /^list: The gzip/ },
])("$name is refused", async ({ file, message }) => {
  await expect(collect(partsOf(file()))).rejects.toThrow(message);
});
