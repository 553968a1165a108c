// Brings a collection's index of changes up to date. The sweep does this, and so does whoever is about to read it.
// Any number may do so at once, and any may be killed: a note is deleted only once its change is in the index.
import { type Clock, DAY_MS, iso, isoDay } from "../../ports/clock.ts";
import { chunks, mapLimited } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import { addressKeyOf } from "../../store/catalogue/lists.ts";
import { batchesOf } from "../../store/catalogue/read.ts";
import type { Collection } from "../../store/records/collection.ts";
import { type Compared, compareHistory, compareVisit, entryUnder } from "./compare.ts";
import { byDay, type Day, daysIn, type Entry, editDay, isValued, nameOfEntry, type Span, visitIdOf } from "./days.ts";
import { changeRecords, marks, type Note, notes, notesPks, progresses, saveProgress } from "./records.ts";
import { termsKeyOf } from "./terms.ts";

/** Each round writes the files of the days that it touches, so few large rounds are cheaper than many small ones. */
const NOTES_A_SHARD = 1000;
const LINKS_A_ROUND = 2000;
const MOST_ENTRIES_A_ROUND = 30_000;
const AT_ONCE = 16;
const READ_AT_ONCE = 500;
/** So many of a day's most notable changes outlast the visits that retention thins. */
export const KEPT_OF_AN_OLD_DAY = 20;

async function index(home: Home, collection: Collection, results: readonly Compared[]): Promise<void> {
  const [come, gone] = [byDay(results.flatMap((it) => it.entries)), byDay(results.flatMap((it) => it.superseded))];
  const ours = termsKeyOf(collection.terms);
  await mapLimited([...new Set([...come.keys(), ...gone.keys()])], 4, (day) =>
    editDay(home, { collectionId: collection.id, day }, ({ entries, termsKey }) => {
      const byName = new Map(entries.map((entry) => [nameOfEntry(entry), entry]));
      let differs = false;
      for (const entry of gone.get(day) ?? []) differs = byName.delete(nameOfEntry(entry)) || differs;
      for (const entry of come.get(day) ?? []) {
        const known = byName.get(nameOfEntry(entry));
        const merged = { ...entry, marks: known?.marks ? { ...entry.marks, ...known.marks } : entry.marks };
        differs ||= JSON.stringify(known) !== JSON.stringify(merged);
        byName.set(nameOfEntry(entry), merged);
      }
      const isUniform = entries.length === 0 || termsKey === ours;
      return differs ? { entries: [...byName.values()], termsKey: isUniform ? ours : undefined } : undefined;
    }),
  );
}

/** Works on the first of `items`, and on as many more as there is time and room for. Answers with those, in order. */
async function round<T>(
  home: Home,
  collection: Collection,
  items: readonly T[],
  deadlineMs: number,
  work: (item: T) => Promise<Compared>,
): Promise<T[]> {
  const results: Compared[] = [];
  let [begun, entries] = [0, 0];
  await mapLimited(items, AT_ONCE, async (item) => {
    if (item !== items[begun] || (begun > 0 && (isPast(home.clock, deadlineMs) || entries >= MOST_ENTRIES_A_ROUND)))
      return;
    begun++;
    const result = await work(item);
    results.push(result);
    entries += result.entries.length;
  });
  await index(home, collection, results);
  return items.slice(0, begun);
}

const isPast = (clock: Clock, deadlineMs: number): boolean => clock.nowMs() >= deadlineMs;

/** False if time ran out first. */
async function followNotes(home: Home, collection: Collection, deadlineMs: number): Promise<boolean> {
  const { table, clock } = home;
  const { terms = [] } = collection;
  async function follow({ resourceId, dueAt }: Note): Promise<Compared> {
    if (dueAt === undefined) return compareHistory(home, resourceId, terms);
    const entry = await compareVisit(home, { resourceId, dueAt }, terms);
    return { entries: entry ? [entry] : [], superseded: [] };
  }
  for (;;) {
    const pages = await Promise.all(
      notesPks(collection.id).map((pk) => notes.query(table, { pk, limit: NOTES_A_SHARD })),
    );
    const waiting = pages.flatMap(({ items }) => items);
    if (waiting.length === 0) return true;
    const done = await round(home, collection, waiting, deadlineMs, follow);
    await table.deleteMany(done.map(notes.key));
    if (done.length === waiting.length && pages.every(({ cursor }) => cursor === undefined)) return true;
    if (isPast(clock, deadlineMs)) return false;
  }
}

/** Reads the history of every link, once. False if time ran out first. */
async function scanHistories(home: Home, collection: Collection, deadlineMs: number): Promise<boolean> {
  const { table, clock } = home;
  const { id: collectionId, terms = [] } = collection;
  const progress = await progresses.get(table, { collectionId });
  if (progress?.isScanned) return true;
  for await (const { some } of batchesOf(home, collectionId, LINKS_A_ROUND, { after: progress?.scannedThrough })) {
    for (let left = some.slice(); left.length > 0; ) {
      const done = await round(home, collection, left, deadlineMs, ({ id }) => compareHistory(home, id, terms));
      await saveProgress(table, collectionId, { scannedThrough: addressKeyOf(done.at(-1) ?? some[0]) });
      if (isPast(clock, deadlineMs)) return false;
      left = left.slice(done.length);
    }
  }
  await saveProgress(table, collectionId, { isScanned: true, scannedThrough: undefined });
  return true;
}

/** Makes a day's entries afresh from the links' rows. That counts the present terms, and drops the links that are gone. */
function renewDay(home: Home, { terms = [] }: Collection, day: Pick<Day, "collectionId" | "day">): Promise<void> {
  return editDay(home, day, async ({ entries, isThinned }) => {
    const renewed: Entry[] = [];
    for (const some of chunks(entries, READ_AT_ONCE)) {
      const stored = await changeRecords.getMany(home.table, some.map(visitIdOf));
      await mapLimited([...stored.entries()], AT_ONCE, async ([at, change]) => {
        if (change) renewed.push({ ...(await entryUnder(home, change, terms)), marks: some[at]?.marks });
      });
    }
    return { entries: renewed, termsKey: termsKeyOf(terms), isThinned };
  });
}

/** Takes out of a day the entries whose changes are no longer stored. With `suspects`, only those are looked for. */
export function dropGone(
  home: Home,
  day: Pick<Day, "collectionId" | "day">,
  suspects?: readonly Entry[],
): Promise<void> {
  return editDay(home, day, async ({ entries, termsKey, isThinned }) => {
    const gone = new Set<string>();
    for (const some of chunks([...new Set(suspects ?? entries)], READ_AT_ONCE)) {
      const stored = await changeRecords.getMany(home.table, some.map(visitIdOf));
      for (const entry of some.filter((_, at) => !stored[at])) gone.add(nameOfEntry(entry));
    }
    return { entries: entries.filter((entry) => !gone.has(nameOfEntry(entry))), termsKey, isThinned };
  });
}

export type Deadlines = Readonly<{
  /** For the visits that have been made since the last update. */
  deadlineMs: number;
  /** For older histories and new terms, which can be far more work. The default is the same. */
  backlogDeadlineMs?: number;
}>;

/** Answers with whether the span's changes are now all in the index, under the present terms. It always gets further. */
export async function updateChanges(
  home: Home,
  collection: Collection,
  span: Span,
  deadlines: Deadlines,
): Promise<boolean> {
  const { deadlineMs, backlogDeadlineMs = deadlineMs } = deadlines;
  if (!(await followNotes(home, collection, deadlineMs))) return false;
  if (!(await scanHistories(home, collection, backlogDeadlineMs))) return false;
  const ours = termsKeyOf(collection.terms);
  const stale = (await daysIn(home.table, collection.id, span)).filter(({ termsKey }) => termsKey !== ours);
  for (const day of stale) {
    await renewDay(home, collection, day);
    if (day !== stale.at(-1) && isPast(home.clock, backlogDeadlineMs)) return false;
  }
  return true;
}

function thinDay(home: Home, day: Day): Promise<void> {
  return editDay(home, day, async ({ entries, termsKey }) => {
    const plain = entries.filter((entry) => !isValued(entry) && !entry.isArchived);
    const surplus = new Set(plain.slice(KEPT_OF_AN_OLD_DAY));
    const keys = [...surplus].flatMap((entry) => [
      changeRecords.key(visitIdOf(entry)),
      ...Object.keys(entry.marks ?? {}).map((key) => marks.key({ ...visitIdOf(entry), key: Number(key) })),
    ]);
    // The rows go first: once its entry is gone, nothing would name one that was left behind.
    await home.table.deleteMany(keys);
    return { entries: entries.filter((entry) => !surplus.has(entry)), termsKey, isThinned: true };
  });
}

/** Once a day, thins the days that have become older than the visits that are kept whole. */
export async function thinChanges(home: Home, { id: collectionId }: Collection, deadlineMs: number): Promise<void> {
  const { table, clock, settings } = home;
  const [today, untilMs] = [isoDay(clock.nowMs()), clock.nowMs() - (settings.keepDays + 1) * DAY_MS];
  if (untilMs < 0 || (await progresses.get(table, { collectionId }))?.thinnedOn === today) return;
  for (const day of await daysIn(table, collectionId, { since: "0", until: iso(untilMs) })) {
    if (day.isThinned || day.count <= KEPT_OF_AN_OLD_DAY) continue;
    if (isPast(clock, deadlineMs)) return;
    await thinDay(home, day);
  }
  await saveProgress(table, collectionId, { thinnedOn: today });
}
