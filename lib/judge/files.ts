// Judges a data file by its sheets, columns, keys and number of rows. What the rows say may turn over freely.

import { lengthOf, nounsOf, withinOf } from "../page/files/compare.ts";
import { isUnnamed, missingFrom, pairTables, pathsIn } from "../page/files/structure.ts";
import type { FileFormat, Page, Table } from "../page/page.ts";
import { counted, grouped } from "../stats/figures.ts";
import type { Finding } from "./content/examine.ts";
import { CERTAIN } from "./turn.ts";

type TableMemory = Readonly<{
  name: string;
  /** As many as there is room for, and how many there are. */
  columns: readonly string[];
  width: number;
  /** How many of them have no name and hardly a value, as when someone has typed a note beside the table. */
  strays?: number;
  /** The indexes of those in which nearly every row has a value. */
  full: readonly number[];
  /** The numbers of rows of the last few versions, the latest last. */
  counts: readonly number[];
}>;

/** What the last good version was. A document has only its format. Plain JSON, with names of at most `NAME_ROOM_CHARS`. */
export type FileMemory = Readonly<{ format: FileFormat; tables?: readonly TableMemory[]; keys?: readonly string[] }>;

const NAME_ROOM_CHARS = 6000;
const MOST_TABLES = 50;
const VERSIONS_KEPT = 8;
const FULL_PERCENT = 90;
/** Fewer rows than this come and go by chance. */
const LEAST_ROWS_LOST = 5;
/** A file whose length has both risen and fallen by this factor is known to swing. */
const SWING = 1.25;
const MOST_NAMED = 4;
const STRAY_PERCENT = 25;
const ROWS_NEAR_HEADER = 20;

const straysIn = ({ columns, filled }: Table): number =>
  columns.filter((name, at) => isUnnamed(name) && (filled[at] ?? 0) <= STRAY_PERCENT).length;

export function rememberFile({ format, data }: Page, earlier?: FileMemory): FileMemory | undefined {
  if (!format || !data) return format && { format };
  let roomChars = NAME_ROOM_CHARS;
  const fits = (name: string): boolean => {
    roomChars -= name.length + 3;
    return roomChars > 0;
  };
  const kept = data.tables.slice(0, MOST_TABLES);
  const known = new Map(pairTables(earlier?.tables ?? [], kept).pairs.map(([old, now]) => [now, old]));
  const tables = kept.map((table): TableMemory => {
    const columns = table.columns.filter(fits);
    const full = columns.flatMap((_, at) => ((table.filled[at] ?? 0) >= FULL_PERCENT ? at : []));
    const counts = [...(known.get(table)?.counts ?? []), table.rowCount].slice(-VERSIONS_KEPT);
    return {
      name: table.name,
      columns,
      width: table.columns.length,
      strays: straysIn(table) || undefined,
      full,
      counts,
    };
  });
  return { format, tables, keys: data.keys?.filter(fits) };
}

const DATED =
  /\d+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t?ember|t|ober)?\b/gi;

/** In a rolling window of columns or sheets, each date that goes makes way for another. */
function withoutTurnover(lost: readonly string[], gained: readonly string[]): string[] {
  const shapeOf = (name: string): string => name.replace(DATED, "0");
  const shapes = gained.map(shapeOf);
  return lost.filter((name) => {
    const at = shapes.indexOf(shapeOf(name));
    if (at >= 0) shapes.splice(at, 1);
    return at < 0;
  });
}

function named(noun: string, names: readonly string[]): string {
  const quoted = names.slice(0, MOST_NAMED).map((name) => `“${name}”`);
  const more = names.length > MOST_NAMED ? [`${grouped(names.length - MOST_NAMED)} more`] : [];
  return `the ${noun}${names.length > 1 ? "s" : ""} ${new Intl.ListFormat("en-GB").format([...quoted, ...more])}`;
}

function columnLoss(old: TableMemory, now: Table, format: FileFormat): string | undefined {
  const [isJson, noun] = [format === "json", nounsOf(format).column];
  // One column is as likely a page of notes, whose first line is no header. An empty list has no keys to show.
  if ((old.width === 1 && !isJson) || now.columns.length === 0) return undefined;
  // Where there is no header, the first row may have been taken for one.
  if (now.rows?.includes(old.columns.join("\t"))) return undefined;
  const full = old.full.map((at) => old.columns[at] as string);
  // A record in JSON may leave out a key for which it has no value.
  const { width, strays = 0 } = old;
  const fewer = isJson ? 0 : width - strays - (now.columns.length - Math.min(strays, straysIn(now)));
  // Where a header has several rows, another of them may now be taken for it. A column with no name is only counted.
  const below =
    isJson || fewer > 0 ? [] : (now.rows ?? []).slice(0, ROWS_NEAR_HEADER).flatMap((row) => row.split("\t"));
  const names = isJson
    ? full
    : old.columns.filter((name) => !isUnnamed(name) && !below.includes(name.replace(/ \(\d+\)$/, "")));
  const missing = missingFrom(now.columns, names, isJson);
  const lost = withoutTurnover(missing, missingFrom(old.columns, now.columns));
  if (lost.length > 0) return named(noun, lost);
  if (fewer > 0) return `${grouped(fewer)} of its ${counted(width, noun)}`;
  const isLong = Math.min(now.rowCount, old.counts.at(-1) ?? 0) >= 2 * LEAST_ROWS_LOST;
  const emptied = now.columns.filter((name, at) => isLong && now.filled[at] === 0 && full.includes(name));
  return emptied.length > 0 ? `every value of ${named(noun, emptied)}` : undefined;
}

/** A file is held to its recent peak, so that a loss in steps adds up. One that swings is held to its low point. */
function rowLoss({ counts }: TableMemory, now: Pick<Table, "rowCount" | "hasMoreRows">): string | undefined {
  const steps = counts.slice(1).map((count, at) => (count + 1) / ((counts[at] as number) + 1));
  const swings = steps.some((step) => step >= SWING) && steps.some((step) => step <= 1 / SWING);
  const usual = swings ? Math.min(...counts) : Math.max(...counts);
  if (now.hasMoreRows || now.rowCount * 2 >= usual || usual - now.rowCount < LEAST_ROWS_LOST) return undefined;
  return `has ${lengthOf(now)}, where it had ${swings ? "at least " : ""}${grouped(usual)}`;
}

/** Sentences on what a data file has lost. There are none if it has only grown or turned over. */
export function lossesOf({ format, tables = [], keys = [] }: FileMemory, { data }: Page): string[] {
  if (!data) return [`It was ${format === "json" ? "data in JSON" : "a table"}, and can no longer be read as data.`];
  const { pairs, gone, come } = pairTables(tables, data.tables);
  const paths = pathsIn(data.tables, data.keys);
  const namesOf = (some: readonly Readonly<{ name: string }>[]): string[] => some.map(({ name }) => name);
  // A sheet may be renamed, but a list is found only by its key.
  const isJson = format === "json";
  const goneNames = isJson ? missingFrom(paths, namesOf(tables), true) : namesOf(gone);
  const newNames = isJson ? missingFrom(namesOf(tables), namesOf(data.tables)) : namesOf(come);
  const lostTables = withoutTurnover(goneNames, newNames).map((name) => name || "(unnamed)");
  const nulled = gone.filter(({ name }) => data.keys?.some((key) => `${name}.`.startsWith(`${key}.`)));
  const compared = [
    ...pairs.filter(([old, now]) => !isJson || old.name === now.name),
    ...nulled.map((old) => [old, { name: old.name, columns: [], filled: [], rowCount: 0 }] as const),
  ];
  const lostKeys = withoutTurnover(missingFrom(paths, keys, true), missingFrom(keys, data.keys ?? []));
  return [
    lostTables.length > 0 && `It has lost ${named(nounsOf(format).table, lostTables)}.`,
    ...compared.flatMap(([old, now]) => {
      const [columns, rows] = [columnLoss(old, now, format), rowLoss(old, now)];
      const within = withinOf(format, now.name, tables.length);
      return [columns && `It has lost ${columns}${within}.`, rows && `Most of its rows${within} are gone: it ${rows}.`];
    }),
    lostKeys.length > 0 && `It has lost ${named("key", lostKeys)}.`,
  ].filter((sentence) => typeof sentence === "string");
}

type Known = Readonly<{ isFile: boolean; file?: FileMemory }>;

/** The last good version was known only by its bytes, so this is the first that can be learnt from. */
export const isFirstReading = ({ isFile, file }: Known, { format, kind }: Page): boolean =>
  isFile && !file && format !== undefined && kind !== "other";

/** A file that has only outgrown what is read has lost nothing that is known of. */
export const hasOutgrown = ({ file }: Known, { kind, data, unread, cutShort }: Page): boolean =>
  file !== undefined &&
  !data &&
  (kind === "other" || file.tables !== undefined) &&
  kind !== "html" &&
  Boolean(unread || cutShort);

const MOST_SENTENCES = 3;

/** The finding on a file whose text is not what it is judged by. Undefined for any other page. */
export function fileFinding(model: Known, page: Page): Finding | undefined {
  const unharmed = { cause: "data", score: 0, reason: "The file has changed." } as const;
  if (isFirstReading(model, page) || hasOutgrown(model, page)) return unharmed;
  if (!model.file?.tables) return undefined;
  const losses = lossesOf(model.file, page);
  const reason = losses.slice(0, MOST_SENTENCES).join(" ");
  return reason
    ? { cause: "data", score: CERTAIN, reason, gutted: true }
    : { ...unharmed, reason: "Its data has changed, but it has kept its shape." };
}
