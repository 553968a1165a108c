// A collection's changes are indexed by day, so that a week is a few reads however many pages have changed.
// A day's entries are in order of score, so a long span reads only the start of each day.
import { type Iso, iso, isoDay } from "../../ports/clock.ts";
import { GuardFailedError, guardPassed, untilUncontested } from "../../ports/errors.ts";
import { newId } from "../../ports/ids.ts";
import { chunks, collect, groupBy } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { everyItem, recordType } from "../../ports/records.ts";
import { fieldIs, type Table } from "../../ports/table.ts";
import { packJson, packPages, unpackJson, unpackPages } from "../../store/packing.ts";
import { collectionFolder } from "../../store/records/collection.ts";
import type { VisitId } from "../../store/records/visit.ts";
import type { Measures } from "./measures.ts";
import { changesPk, type Mark, saveProgress } from "./records.ts";

export type Flags = Pick<Mark, "seen" | "important" | "at"> & Readonly<{ hasNote?: boolean }>;

export const flagsOf = ({ seen, important, note, at }: Mark): Flags => ({
  seen,
  important,
  hasNote: Boolean(note),
  at,
});

/** All that ranking needs of one change. */
export type Entry = Readonly<{
  resourceId: string;
  dueAtMs: number;
  timeMs: number;
  surprise: number;
  liveliness: number;
  isEarly?: boolean;
  isArchived?: boolean;
  /** As it would score if no other page had its edits. */
  score: number;
  measures: Measures;
  /** By the key of the edit that each is fixed to. */
  marks?: Readonly<Record<number, Flags>>;
}>;

export const visitIdOf = ({ resourceId, dueAtMs }: Entry): VisitId => ({ resourceId, dueAt: iso(dueAtMs) });
export const nameOfEntry = ({ resourceId, dueAtMs }: Pick<Entry, "resourceId" | "dueAtMs">): string =>
  `${resourceId} ${dueAtMs}`;
export const byDay = <T extends Pick<Entry, "timeMs">>(entries: readonly T[]): Map<string, T[]> =>
  groupBy(entries, ({ timeMs }) => isoDay(timeMs));

export const isValued = ({ marks }: Entry): boolean =>
  marks !== undefined && Object.values(marks).some(({ important, hasNote }) => important || hasNote);

type DayId = Readonly<{ collectionId: string; day: string }>;

export type Day = DayId &
  Readonly<{
    /** It is new at each write, which is guarded by it, and it names the file. */
    version: string;
    /** If only marks have been written since, the version that last changed anything else. */
    rankedAs?: string;
    count: number;
    /** Of the terms that all its entries have been searched for. Absent if they differ in that. */
    termsKey?: string;
    isThinned?: boolean;
    /** A few entries are kept here, and more in a file. */
    bytes?: Uint8Array;
  }>;

const days = recordType<Day, DayId>(({ collectionId, day }) => ({ pk: changesPk(collectionId), sk: `day#${day}` }));

/** From `since` up to, but not including, `until`. */
export type Span = Readonly<{ since: Iso; until?: Iso }>;

/** Latest first. */
export const daysIn = (table: Table, collectionId: string, { since, until = "9" }: Span): Promise<Day[]> =>
  collect(
    days.all(table, {
      pk: changesPk(collectionId),
      from: `day#${since.slice(0, 10)}`,
      to: `day#${until}`,
      reverse: true,
    }),
  );

const MOST_IN_THE_ROW = 20;
const ENTRIES_A_PAGE = 250;

const folderOf = ({ collectionId, day }: DayId): string => `${collectionFolder(collectionId)}changes/${day}/`;
const revisionOf = (version = "0"): number => Number.parseInt(version, 10);

/** Undefined if the file is missing or damaged. */
async function readFile({ blobs }: Ports, day: Day, most: number): Promise<Entry[] | undefined> {
  const stream = await blobs.stream(folderOf(day) + day.version);
  const entries: Entry[] = [];
  try {
    for await (const page of stream ? unpackPages<Entry>(stream) : []) if (entries.push(...page) >= most) break;
  } catch (error) {
    const isDamage = error instanceof SyntaxError || /^(Z_|ERR__)/.test(`${(error as NodeJS.ErrnoException).code}`);
    if (!isDamage) throw error;
  }
  return entries.length >= most ? entries.slice(0, most) : undefined;
}

/**
 * The day's first entries. Throws `GuardFailedError` if it has been written again meanwhile. A file that is lost, as
 * one can be in a backup that was made while it was replaced, is made again from the links' rows.
 */
export async function entriesOf(ports: Ports, day: Day, most = day.count): Promise<Entry[]> {
  const { table, log } = ports;
  const entries = await (day.bytes ? unpackJson<Entry[]>(day.bytes) : readFile(ports, day, Math.min(most, day.count)));
  if (entries) return entries.slice(0, most);
  if ((await days.get(table, day))?.version === day.version) {
    log.warn(`The index of the changes of ${day.day} is missing or damaged, and will be made again.`);
    await saveProgress(table, day.collectionId, { isScanned: false, scannedThrough: undefined });
    await guardPassed(table.delete(days.key(day), fieldIs("version", day.version)));
  }
  throw new GuardFailedError("The day's changes have been written again.");
}

export type DayContents = Pick<Day, "termsKey" | "isThinned" | "rankedAs"> & Readonly<{ entries: readonly Entry[] }>;

async function save({ table, blobs }: Ports, id: DayId, before: Day | undefined, contents: DayContents): Promise<void> {
  const { entries: unsorted, termsKey, isThinned, rankedAs } = contents;
  const entries = unsorted.toSorted((a, b) => Number(isValued(b)) - Number(isValued(a)) || b.score - a.score);
  const version = `${revisionOf(before?.version) + 1}-${newId()}`;
  const bytes = entries.length <= MOST_IN_THE_ROW ? await packJson(entries) : undefined;
  async function* pages(): AsyncGenerator<Entry[]> {
    yield* chunks(entries, ENTRIES_A_PAGE);
  }
  if (!bytes) await blobs.put(folderOf(id) + version, packPages(pages()));
  const day = { ...id, version, rankedAs, count: entries.length, termsKey, isThinned, bytes };
  await table.put(days.toRow(day), fieldIs("version", before?.version));
  if (bytes && (!before || before.bytes)) return;

  // A later revision may be another writer's, who has already read this one.
  const files = await collect(everyItem((cursor) => blobs.list(folderOf(id), cursor)));
  const names = files.map((file) => file.slice(folderOf(id).length));
  const outdated = names.filter((name) => name !== version && revisionOf(name) <= revisionOf(version));
  await blobs.deleteMany(outdated.map((name) => folderOf(id) + name));
}

/**
 * `edit` is called again if another writer gets in between. It answers with nothing to leave the day as it is, and
 * keeps `rankedAs` only if it changes nothing but marks.
 */
export function editDay(
  ports: Ports,
  { collectionId, day }: DayId,
  edit: (contents: DayContents) => DayContents | undefined | Promise<DayContents | undefined>,
): Promise<void> {
  const id = { collectionId, day };
  return untilUncontested(async () => {
    const before = await days.get(ports.table, id);
    const entries = before ? await entriesOf(ports, before) : [];
    const { termsKey, isThinned, version, rankedAs = version } = before ?? {};
    const edited = await edit({ entries, termsKey, isThinned, rankedAs });
    if (edited) await save(ports, id, before, edited);
  });
}
