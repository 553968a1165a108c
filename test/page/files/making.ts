// Small documents and data files, made as their programs make them.
import { strToU8, zipSync } from "fflate";

export const zipOf = (parts, mtime = "2025-01-01") =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])), { mtime }),
  );

/** A cell that is `{ day }` has the style of a date. */
function cellOf(value) {
  if (value.day) return `<c s="1"><v>${value.day}</v></c>`;
  return typeof value === "number" ? `<c><v>${value}</v></c>` : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
}

export function workbookOf(sheets, mtime = undefined) {
  const names = Object.keys(sheets);
  const each = (write) => names.map(write).join("");
  const rowsOf = (name) => sheets[name].map((row) => `<row>${row.map(cellOf).join("")}</row>`).join("");
  const parts = {
    "xl/workbook.xml": `<workbook><sheets>${each((name, at) => `<sheet name="${name}" r:id="r${at}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, at) => `<Relationship Id="r${at}" Type="t" Target="${at}.xml"/>`)}</Relationships>`,
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name, at) => [`xl/${at}.xml`, `<worksheet><sheetData>${rowsOf(name)}</sheetData></worksheet>`]),
    ),
  };
  return zipOf(parts, mtime);
}

export const docxOf = (paragraphs, more = {}, mtime = undefined) =>
  zipOf(
    {
      "word/document.xml": `<w:document>${paragraphs.map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join("")}</w:document>`,
      ...more,
    },
    mtime,
  );

export const odtOf = (paragraphs) =>
  zipOf({
    mimetype: "application/vnd.oasis.opendocument.text",
    "content.xml": `<office:text>${paragraphs.map((text) => `<text:p>${text}</text:p>`).join("")}</office:text>`,
  });

const RIVERS = ["Aire", "Calder", "Derwent", "Ouse", "Wharfe"];

/** A header, and the readings from `from` to before `to`. */
export const readings = (to, from = 0) => [
  ["Station", "River", "Flow", "Nitrate"],
  ...Array.from({ length: to - from }, (_, at) => [
    `S${from + at}`,
    RIVERS[(from + at) % 5],
    10 + from + at,
    (from + at) / 4,
  ]),
];

export const withoutLast = (rows) => rows.map((row) => row.slice(0, -1));
export const csvOf = (rows) => `${rows.map((row) => row.join(",")).join("\n")}\n`;
export const recordsOf = ([header, ...rows]) =>
  rows.map((row) => Object.fromEntries(row.map((cell, at) => [header[at], cell])));

export const FORMATS = {
  csv: csvOf,
  xlsx: (rows) => workbookOf({ Readings: rows }),
  json: (rows) => JSON.stringify({ licence: "Open", results: recordsOf(rows) }),
};
