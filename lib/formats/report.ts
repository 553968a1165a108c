// Rows as a file for people or for programs, written as a stream.
import { printableJson } from "../page/text.ts";
import { type CellValue, csvLine } from "./csv.ts";
import type { SheetColumn } from "./xlsx-write.ts";

export const TABLE_FORMATS = ["csv", "xlsx", "json"] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

export type Field = CellValue | readonly string[];
/** A table's columns in order, by the field of a row that each shows. JSON uses the field's name. */
export type Columns<Row> = Readonly<Record<keyof Row, SheetColumn>>;

const FLUSH_CHARS = 64 * 1024;

export async function* writeTable<Row extends Partial<Record<keyof Row, Field>>>(
  format: TableFormat,
  columns: Columns<Row>,
  rows: AsyncIterable<Row> | Iterable<Row>,
): AsyncGenerator<Uint8Array> {
  const fields = Object.keys(columns) as (keyof Row & string)[];
  const sheetColumns = fields.map((field) => columns[field]);
  async function* cells(): AsyncGenerator<CellValue[]> {
    for await (const row of rows) yield fields.map((field) => cellOf(row[field]));
  }
  async function* csv(): AsyncGenerator<string> {
    // Without the mark, Excel reads UTF-8 as a legacy encoding.
    yield `\ufeff${csvLine(sheetColumns.map(({ heading }) => heading))}`;
    for await (const row of cells()) yield csvLine(row);
  }
  async function* json(): AsyncGenerator<string> {
    let count = 0;
    for await (const row of rows) yield `${count++ === 0 ? "[" : ","}\n${printableJson(row, fields)}`;
    yield count === 0 ? "[]\n" : "\n]\n";
  }
  if (format === "xlsx") yield* (await import("./xlsx-write.ts")).writeXlsx(sheetColumns, cells());
  else yield* batched(format === "csv" ? csv() : json());
}

const cellOf = (field: Field): CellValue => (typeof field === "object" ? field?.join("; ") : field);

async function* batched(pieces: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  let text = "";
  for await (const piece of pieces) {
    text += piece;
    if (text.length < FLUSH_CHARS) continue;
    yield Buffer.from(text);
    text = "";
  }
  yield Buffer.from(text);
}
