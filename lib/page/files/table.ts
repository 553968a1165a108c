// From rows of cells to a table: which row is the header, and what stands above it.

import { MAX_COLUMNS, MAX_DATA_CELLS } from "../limits.ts";
import type { Table } from "../page.ts";
import { shorten, squeeze } from "../text.ts";
import { tableTooLarge } from "./csv.ts";
import { identityOf } from "./structure.ts";

type Cells = readonly string[];

/** What a data file holds. `notes` are its lines outside any table. */
export type Found = Readonly<{ tables: readonly Table[]; notes: readonly string[]; keys?: readonly string[] }>;

const NAME_CHARS = 80;
const ROWS_SEARCHED = 20;
/** A title or a note above the header fills less of the table's width than this. */
const HEADER_SHARE = 0.6;

export const nameOf = (text: string): string => shorten(squeeze(text), NAME_CHARS).toWellFormed();

function distinct(names: Cells): string[] {
  const counts = new Map<string, number>();
  return names.map((given, at) => {
    const name = nameOf(given) || `Column ${at + 1}`;
    const count = (counts.get(identityOf(name)) ?? 0) + 1;
    counts.set(identityOf(name), count);
    return count > 1 ? `${name} (${count})` : name;
  });
}

/** A row may have fewer cells than there are columns. */
export function tableOf(name: string, columns: Cells, rows: readonly Cells[]): Table {
  const counts = columns.map(() => 0);
  for (const cells of rows) {
    cells.forEach((cell, at) => {
      if (cell) counts[at] = (counts[at] ?? 0) + 1;
    });
  }
  const fits = rows.length * columns.length <= MAX_DATA_CELLS;
  return {
    name,
    columns: distinct(columns),
    filled: counts.map((count) => Math.ceil((100 * count) / Math.max(1, rows.length))),
    rowCount: rows.length,
    rows: fits ? rows.map((cells) => columns.map((_, at) => squeeze(cells[at] ?? "")).join("\t")) : undefined,
  };
}

function figureKindOf(cell = ""): string | undefined {
  if (/^(?:19|20)\d\d$/.test(cell)) return "year";
  if (/^\d{1,4}([/.-])\d{1,2}\1\d{1,4}|^\d{4}-\d\d$/.test(cell)) return "date";
  return /^[-+$€£]?\d[\d.,: %]{0,30}$/.test(cell) ? "number" : undefined;
}

/** A figure of the kind that stands below it speaks against a header. Another kind, or a word above figures, speaks for one. */
function isHeader(cells: Cells, below: readonly Cells[]): boolean {
  const votesAgainst = cells.flatMap((cell, at) => {
    const kind = figureKindOf(cell);
    const isMostly = (test: (other?: string) => boolean): boolean =>
      below.filter((row) => test(figureKindOf(row[at]))).length * 2 > below.length;
    if (kind) return [isMostly((other) => other === kind)];
    return cell && isMostly(Boolean) ? [false] : [];
  });
  return votesAgainst.filter(Boolean).length * 2 < Math.max(1, votesAgainst.length);
}

const filledIn = (cells: Cells): number => cells.filter(Boolean).length;

/** The rows are not empty. */
export function readSheet(name: string, all: readonly Cells[]): Found {
  const top = all.slice(0, ROWS_SEARCHED);
  const widest = Math.max(...top.map(filledIn));
  const start = top.findIndex((cells) => filledIn(cells) >= HEADER_SHARE * widest);
  const header = isHeader(top[start] ?? [], top.slice(start + 1)) ? top[start] : undefined;
  const used = new Set<number>();
  for (const cells of all.slice(start)) for (let at = 0; at < cells.length; at++) if (cells[at]) used.add(at);
  const places = [...used].sort((a, b) => a - b);
  const width = (places.at(-1) ?? -1) + 1;
  if (width > MAX_COLUMNS) throw tableTooLarge();
  const fits = all.length * places.length <= MAX_DATA_CELLS;
  // A margin of empty columns is no part of the table.
  const narrowed = (cells: Cells): Cells =>
    fits && places.length < width ? places.map((at) => cells[at] ?? "") : cells.slice(0, width);
  const columns = narrowed(Array.from({ length: width }, (_, at) => header?.[at] ?? ""));
  return {
    tables: [tableOf(name, columns, all.slice(header ? start + 1 : start).map(narrowed))],
    notes: top.slice(0, start).map((cells) => cells.filter(Boolean).join(" ")),
  };
}
