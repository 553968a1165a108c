// Prints rows as JSON lines, CSV or a table.
import { printableJson } from "../../page/text.ts";
import type { Terminal } from "../terminal.ts";
import type { ProgressBar } from "./progress.ts";

export type Format = "table" | "jsonl" | "csv";

type Field<Row> = keyof Row & string;

/** JSON lines hold the whole row. CSV has the columns, and so has a table, less those marked `csvOnly`. */
export type Columns<Row> = readonly (
  | Field<Row>
  | Readonly<{ name: Field<Row> | (string & {}); value?: (row: Row) => unknown; csvOnly?: boolean }>
)[];

export type RowWriter<Row> = Readonly<{ write(row: Row): void; end(): void }>;

/** A table is held until its columns can be measured, so longer output is printed as several. */
const MOST_ROWS_IN_A_TABLE = 20_000;

function textOf(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (Array.isArray(value)) return value.map(textOf).join(value.every((item) => /[.!?”"]$/.test(item)) ? " " : "; ");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function tableText(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "";
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  return textOf(value).replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d):[\d.]+Z$/, "$1 $2Z");
}

export async function rowWriter<Row extends object>(
  format: Format,
  given: Columns<Row>,
  { stdout }: Terminal,
  progress: ProgressBar,
): Promise<RowWriter<Row>> {
  const print = (text: string): void => {
    if (stdout.isTTY) progress.clear();
    stdout.write(text);
  };
  if (format === "jsonl") return { write: (row) => print(`${printableJson(row)}\n`), end() {} };

  const columns = given
    .map((column) => (typeof column === "string" ? { name: column } : column))
    .filter((column) => format === "csv" || !("csvOnly" in column && column.csvOnly));
  const names = columns.map(({ name }) => name);
  const valuesOf = (row: Row): unknown[] =>
    columns.map((column) => ("value" in column && column.value ? column.value(row) : row[column.name as Field<Row>]));
  if (format === "csv") {
    const { csvLine } = await import("../../formats/csv.ts");
    print(csvLine(names));
    return {
      write: (row) => print(csvLine(valuesOf(row).map((value) => (typeof value === "number" ? value : textOf(value))))),
      end() {},
    };
  }

  const { drawTable } = await import("./table.ts");
  const lines: string[][] = [];
  function end(): void {
    if (lines.length > 0) print(drawTable(names, lines.splice(0), stdout.isTTY ? stdout.columns : undefined));
  }
  return {
    write(row) {
      if (lines.push(valuesOf(row).map(tableText)) === MOST_ROWS_IN_A_TABLE) end();
    },
    end,
  };
}
