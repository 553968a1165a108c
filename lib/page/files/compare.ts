// Two versions of a data file, by their sheets, columns, keys and rows. The order of these does not matter.
import { counted, grouped } from "../../stats/figures.ts";
import { type FileFormat, type Page, ROW_TAG, type Table } from "../page.ts";
import { identityOf, missingFrom, pairTables, pathsIn } from "./structure.ts";

type Cells = readonly string[];

/** A sheet, list, column or key that only one version has. `isLine` marks a key outside the tables, which is a line of text too. */
export type Part = Readonly<{
  change: "removed" | "added";
  what: string;
  name: string;
  within: string;
  isLine?: true;
  values(): Cells;
}>;

/** The rows of one table that differ, in the columns that both versions have. Their cells are parted by tabs. */
export type RowChanges = Readonly<{
  /** Such as ` in the sheet “Sites”`. It is empty for a file's only table. */
  within: string;
  before: Table;
  after: Table;
  columns: Cells;
  removed: readonly string[];
  added: readonly string[];
  edited: readonly (readonly [before: string, after: string])[];
}>;

export type DataChanges = Readonly<{ parts: readonly Part[]; tables: readonly RowChanges[] }>;

export const nounsOf = (format?: FileFormat): Readonly<Record<"table" | "column", string>> =>
  format === "json" ? { table: "list", column: "key" } : { table: "sheet", column: "column" };

export const withinOf = (format: FileFormat | undefined, name: string, tableCount: number): string =>
  name && tableCount > 1 ? ` in the ${nounsOf(format).table} “${name}”` : "";

/** What a data file says outside its tables, which is compared as any text is. */
export const notesOf = <P extends Pick<Page, "blocks">>(page: P): P => ({
  ...page,
  blocks: page.blocks.filter(({ tag }) => tag !== ROW_TAG),
  cutShort: undefined,
});

function inColumns({ columns, rows = [] }: Table, wanted: Cells): readonly string[] {
  if (columns.join("\t") === wanted.join("\t")) return rows;
  const places = new Map(columns.map((column, at) => [identityOf(column), at]));
  const picked = wanted.map((column) => places.get(identityOf(column)) ?? -1);
  return rows.map((row) => {
    const cells = row.split("\t");
    return picked.map((at) => cells[at]).join("\t");
  });
}

function without(rows: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const row of others) left.set(row, (left.get(row) ?? 0) + 1);
  return rows.filter((row) => {
    const count = left.get(row) ?? 0;
    left.set(row, count - 1);
    return count <= 0;
  });
}

const MOST_KEY_COLUMNS = 3;

/** A row is known by its first cells, as few as tell the rows of each version apart. */
function rowKeyFor(width: number, ...versions: readonly (readonly string[])[]): ((row: string) => string) | undefined {
  for (let count = 1; count <= Math.min(MOST_KEY_COLUMNS, width - 1); count++) {
    const keyOf = (row: string): string => row.split("\t", count).join("\t");
    if (versions.every((rows) => new Set(rows.map(keyOf)).size === rows.length)) return keyOf;
  }
  return undefined;
}

function rowChanges(before: Table, after: Table, within: string): RowChanges {
  const lost = new Set(missingFrom(after.columns, before.columns));
  const columns = before.columns.filter((column) => !lost.has(column));
  const about = { within, before, after, columns };
  if (!before.rows || !after.rows) return { ...about, removed: [], added: [], edited: [] };
  if (columns.length === 0) return { ...about, removed: before.rows, added: after.rows, edited: [] };
  const [old, now] = [inColumns(before, columns), inColumns(after, columns)];
  const [went, came] = [without(old, now), without(now, old)];
  const keyOf = went.length > 0 && came.length > 0 ? rowKeyFor(columns.length, old, now) : undefined;
  if (!keyOf) return { ...about, removed: went, added: came, edited: [] };
  const [goneByKey, comeByKey] = [went, came].map((rows) => new Map(rows.map((row) => [keyOf(row), row])));
  return {
    ...about,
    removed: went.filter((row) => !comeByKey?.has(keyOf(row))),
    added: came.filter((row) => !goneByKey?.has(keyOf(row))),
    edited: went.flatMap((row) => {
      const next = comeByKey?.get(keyOf(row));
      return next === undefined ? [] : [[row, next] as const];
    }),
  };
}

/** A table that was paired by its columns has a new name, and so has a column that is only spelt otherwise. */
function renamingsOf(before: Table, after: Table, nouns: ReturnType<typeof nounsOf>): Part[] {
  const spellings = new Map(after.columns.map((column) => [identityOf(column), column]));
  const names = [
    [nouns.table, before.name, after.name] as const,
    ...before.columns.map((old) => [nouns.column, old, spellings.get(identityOf(old)) ?? old] as const),
  ];
  return names.flatMap(([noun, old, name]): Part[] =>
    old === name
      ? []
      : [{ change: "added", what: "new name", name, within: ` for the ${noun} “${old}”`, values: () => [] }],
  );
}

type Version = Pick<Page, "data" | "format">;

export function compareData(before: Version, after: Version): DataChanges {
  const [old = [], now = []] = [before.data?.tables, after.data?.tables];
  const { pairs, gone, come } = pairTables(old, now);
  const nouns = nounsOf(before.format);
  const withinFor = ({ name }: Table): string => withinOf(before.format, name, Math.max(old.length, now.length));
  const wholes = (tables: readonly Table[], change: Part["change"]): Part[] =>
    tables.map(({ name, columns, rows = [] }) => ({
      change,
      what: nouns.table,
      name,
      within: "",
      values: () => [...columns, ...rows],
    }));
  // An empty list in JSON does not say what keys its records would have.
  const columnsOnlyIn = (table: Table, other: Table, change: Part["change"]): Part[] =>
    (other.columns.length > 0 ? missingFrom(other.columns, table.columns) : []).map((name) => ({
      ...{ change, what: nouns.column, name, within: withinFor(table) },
      values: () => [...new Set(inColumns(table, [name]))].filter(Boolean),
    }));
  const keysOnlyIn = (one: Version, other: Version, change: Part["change"]): Part[] =>
    missingFrom(pathsIn(other.data?.tables ?? [], other.data?.keys), one.data?.keys ?? [], true).map((name) => ({
      ...{ change, what: "key", name, within: "" },
      isLine: true,
      values: () => [],
    }));
  return {
    parts: [
      ...wholes(gone, "removed"),
      ...pairs.flatMap(([was, is]) => columnsOnlyIn(was, is, "removed")),
      ...keysOnlyIn(before, after, "removed"),
      ...wholes(come, "added"),
      ...pairs.flatMap(([was, is]) => columnsOnlyIn(is, was, "added")),
      ...keysOnlyIn(after, before, "added"),
      ...pairs.flatMap(([was, is]) => renamingsOf(was, is, nouns)),
    ],
    tables: pairs.map(([was, is]) => rowChanges(was, is, withinFor(is))),
  };
}

/** Such as `the column “Flow” in the sheet “Sites”`. */
export const partInWords = ({ what, name, within }: Part): string => `the ${what}${name ? ` “${name}”` : ""}${within}`;

export const lengthOf = ({ rowCount, hasMoreRows }: Pick<Table, "rowCount" | "hasMoreRows">): string =>
  `${hasMoreRows ? "over " : ""}${counted(rowCount, "row")}`;

/** Such as "Removed 40 rows and added 2: 62 rows in place of 100". Undefined when no row is known to differ. */
export function rowsInWords({ within, before, after, removed, added, edited }: RowChanges): string | undefined {
  const counts = Object.entries({ removed, added, changed: edited }).filter(([, rows]) => rows.length > 0);
  const did = counts.map(([verb, { length }], at) => `${verb} ${at === 0 ? counted(length, "row") : grouped(length)}`);
  const isOtherLength = before.rowCount !== after.rowCount && !(before.hasMoreRows && after.hasMoreRows);
  const lengths = `${lengthOf(after)} in place of ${lengthOf(before).replace(/ rows?$/, "")}`;
  if (did.length === 0) return isOtherLength ? `There are ${lengths}${within}` : undefined;
  const listed = new Intl.ListFormat("en-GB").format(did).replace(/^./, (first) => first.toUpperCase());
  return `${listed}${within}${isOtherLength ? `: ${lengths}` : ""}`;
}

/** A row with its columns' names, where they are known. */
export const rowInWords = (row: string, columns: Cells): string =>
  row
    .split("\t")
    .flatMap((cell, at) => (cell ? `${columns[at] ? `${columns[at]}: ` : ""}${cell}` : []))
    .join(" | ");
