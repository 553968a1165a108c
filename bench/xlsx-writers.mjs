// Writes a report of 100,000 rows with our XLSX writer or with a library's. Run `npm run build` first. Linux only.
// npm install --no-save exceljs write-excel-file
// node --import ./bench/lib/usage.mjs bench/xlsx-writers.mjs ours|exceljs|write-excel-file FILE
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { writeXlsx } from "../dist/lib/formats/xlsx-write.js";

const ROWS = 100_000;
const columns = Array.from({ length: 16 }, (_, at) => ({ heading: `Column ${at}`, widthChars: 20 }));

/** Like an export, it waits for the store after each batch. */
async function* rows() {
  for (let row = 0; row < ROWS; row++) {
    if (row % 500 === 0) await nextTurn();
    const address = `https://host${row % 997}.example.org/guides/${row}`;
    const time = new Date(1.7e12 + row * 1000).toISOString();
    const visit = [
      "problem",
      "ok",
      "not-found",
      time,
      `The server answered 404 for page ${row}.`,
      404,
      `${address}/new`,
    ];
    yield [address, `Guide number ${row}`, ...visit, time, row % 50, "Map desk", "maps", "", `b${row}`, `id${row}`];
  }
}

const WRITERS = {
  ours: (file) => pipeline(writeXlsx(columns, rows()), createWriteStream(file)),
  async exceljs(filename) {
    const { default: excel } = await import("exceljs");
    const book = new excel.stream.xlsx.WorkbookWriter({ filename, useStyles: true, useSharedStrings: false });
    const sheet = book.addWorksheet("Links");
    sheet.columns = columns.map(({ heading }) => ({ header: heading, style: { numFmt: "@" } }));
    for await (const cells of rows()) sheet.addRow(cells).commit();
    await book.commit();
  },
  // It takes all the rows at once.
  async "write-excel-file"(file) {
    const { default: write } = await import("write-excel-file/node");
    const all = [];
    for await (const cells of rows()) all.push(cells);
    await write(all).toFile(file);
  },
};

const [writer, file] = process.argv.slice(2);
await WRITERS[writer](file);
