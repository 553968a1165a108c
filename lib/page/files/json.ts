// JSON and JSON Lines as tables and keys. Each list is a table, and every value outside a list is a line of text.
import { RefusalError } from "../../ports/errors.ts";
import { MAX_DATA_CELLS, MAX_JSON_KEYS, MAX_TABLES } from "../limits.ts";
import type { Table } from "../page.ts";
import { type Found, nameOf, readSheet, tableOf } from "./table.ts";

type Fields = Readonly<Record<string, unknown>>;

/** What lies deeper is one value. */
const MOST_DEPTH = 6;
const MOST_NAMED_KEYS = 50;
/** A double cannot hold these, and two ids that differ in their last digit would seem the same. */
const LONG_INTEGER = /(?<=": ?)-?\d{16,40}(?=\s*[,}])/g;

const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** An object whose keys are dates, ids or a long list of names is a table, and its keys are data. */
function isMap(record: Fields): boolean {
  const [keys, types] = [Object.keys(record), new Set(Object.values(record).map((value) => typeof value))];
  if (keys.length > MOST_NAMED_KEYS) return types.size === 1;
  return keys.length > 0 && keys.every((key) => /^\d|\d{4}/.test(key));
}

const sortedEntries = (record: Fields): [string, unknown][] =>
  Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));

function textOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return JSON.stringify(value, (_, inner) => (isRecord(inner) ? Object.fromEntries(sortedEntries(inner)) : inner));
}

const joined = (path: string, key: string): string => (path ? `${path}.${nameOf(key)}` : nameOf(key));
const tooLarge = (): RefusalError => new RefusalError("too-large", "The JSON has too many keys.");

/** A row is its key in a map, if it has one, and its value. */
function tableOfRecords(name: string, records: readonly (readonly [string | undefined, unknown])[]): Table {
  const columns = new Map<string, number>();
  const rows = records.map(([key, record]) => {
    const cells: string[] = [];
    function add(path: string, value: unknown, depth: number): void {
      if (isRecord(value) && depth < MOST_DEPTH && (depth === 0 || (!isMap(value) && Object.keys(value).length > 0))) {
        for (const [inner, each] of Object.entries(value)) add(joined(path, inner), each, depth + 1);
        return;
      }
      const column = path || "value";
      if (!columns.has(column)) columns.set(column, columns.size);
      if (columns.size > MAX_JSON_KEYS || columns.size * records.length > MAX_DATA_CELLS) throw tooLarge();
      cells[columns.get(column) ?? 0] = textOf(value);
    }
    if (key !== undefined) add("(key)", key, 1);
    add("", record, 0);
    return cells;
  });
  return tableOf(name, [...columns.keys()], rows);
}

function parsed(text: string): unknown {
  const exact = text.replace(LONG_INTEGER, '"$&"');
  const readers = [
    () => JSON.parse(exact),
    () => JSON.parse(text),
    () => exact.split("\n").flatMap((line) => (line.trim() ? [JSON.parse(line)] : [])),
  ];
  for (const read of readers) {
    try {
      return read();
    } catch {
      // The next reader may know it.
    }
  }
  return undefined;
}

const holdsRecords = (value: unknown): boolean => Array.isArray(value) && isRecord(value[0]);
const isFlat = (row: unknown): row is unknown[] =>
  Array.isArray(row) && row.every((cell) => typeof cell !== "object" || cell === null);

/** Undefined for what is not JSON. */
export function readJson(text: string): Found | undefined {
  const root = parsed(text);
  if (root === undefined) return undefined;
  const found = { tables: [] as Table[], notes: [] as string[], keys: [] as string[] };

  function addList(path: string, list: readonly unknown[], depth: number): void {
    const [first, second] = list;
    // Some services answer with a pair of paging details and records, or wrap their records in a list of one.
    if (list.length === 2 && isRecord(first) && holdsRecords(second)) {
      walk(joined(path, "[0]"), first, depth + 1);
      walk(joined(path, "[1]"), second, depth + 1);
    } else if (list.length === 1 && path && isRecord(first) && Object.values(first).some(holdsRecords)) {
      walk(path, first, depth + 1);
    } else if (list.length > 0 && list.every(isFlat)) {
      found.tables.push(
        ...readSheet(
          path,
          list.map((row) => row.map(textOf)),
        ).tables,
      );
    } else {
      found.tables.push(
        tableOfRecords(
          path,
          list.map((value) => [undefined, value]),
        ),
      );
    }
  }
  function walk(path: string, value: unknown, depth: number): void {
    const isOpen = depth < MOST_DEPTH;
    if (isOpen && Array.isArray(value)) addList(path, value, depth);
    else if (isOpen && isRecord(value) && isMap(value)) found.tables.push(tableOfRecords(path, Object.entries(value)));
    else if (isOpen && isRecord(value) && (depth === 0 || Object.keys(value).length > 0)) {
      for (const [key, inner] of sortedEntries(value)) walk(joined(path, key), inner, depth + 1);
    } else {
      found.keys.push(path);
      found.notes.push(`${path}: ${textOf(value)}`);
    }
    if (found.keys.length > MAX_JSON_KEYS || found.tables.length > MAX_TABLES) throw tooLarge();
  }
  walk("", root, 0);
  return found;
}
