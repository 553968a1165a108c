// Scores the rows of a span's changes, and puts them in order.
import { twoPlaces } from "../../stats/descriptive.ts";
import { type Entry, type Flags, nameOfEntry } from "./days.ts";
import { type Gathered, gather } from "./gathering.ts";
import { fileMove, scoreOf } from "./score.ts";

export type Marked = Readonly<{ entry: Entry; key: number; flags: Flags }>;

export type Group = Readonly<{
  /** The least key of its edits, if several pages have them, and otherwise 0. */
  sharedKey: number;
  score: number;
  /** That of its latest entry. */
  timeMs: number;
  /** Those of its edits. */
  keys: readonly number[];
  /** The changes that have those edits, latest first. */
  entries: readonly [Entry, ...Entry[]];
  pages: number;
  /** Latest first. `withMarks` fills them in. */
  marked: readonly Marked[];
}>;

/** A group keeps its id as further pages join it. */
export const idOfGroup = ({ sharedKey, entries: [entry] }: Group): string =>
  sharedKey ? `edit-${sharedKey.toString(36)}` : `${entry.resourceId}-${entry.dueAtMs.toString(36)}`;

/** A figure that has differed at so many visits is a counter. */
const CHANGES_OF_A_COUNTER = 3;

type Recurrences = (entry: Entry, what: string | number) => number;

/** How many of a page's changes have each shape of figures, and have moved each term and kind of file. */
function recurrencesIn(entries: readonly Entry[]): Recurrences {
  const tallies = new Map<string | number, Map<string, { count: number; last: Entry }>>();
  function tally(entry: Entry, what: string | number): void {
    if (!tallies.has(what)) tallies.set(what, new Map());
    const known = tallies.get(what)?.get(entry.resourceId);
    if (!known) tallies.get(what)?.set(entry.resourceId, { count: 1, last: entry });
    else if (known.last !== entry) {
      known.count++;
      known.last = entry;
    }
  }
  for (const entry of entries) {
    for (const more of entry.measures.particulars) {
      if (more.shape !== undefined) tally(entry, more.shape);
      for (const term in more.terms) tally(entry, term);
      for (const kind in more.files) tally(entry, fileMove(kind));
    }
  }
  return ({ resourceId }, what) => tallies.get(what)?.get(resourceId)?.count ?? 0;
}

function keysWithoutCounters(entry: Entry, recurrences: Recurrences): readonly number[] {
  let { keys } = entry.measures;
  for (const { key, shape } of entry.measures.particulars)
    if (shape !== undefined && recurrences(entry, shape) >= CHANGES_OF_A_COUNTER)
      keys = keys.filter((it) => it !== key);
  return keys;
}

/** On a page's first days nobody knew that it changes daily. By its latest change in the span, that may have shown. */
function withHindsight(entries: readonly Entry[]): (entry: Entry) => Pick<Entry, "liveliness" | "surprise"> {
  const early = new Set(entries.filter(({ isEarly }) => isEarly).map(({ resourceId }) => resourceId));
  if (early.size === 0) return (entry) => entry;
  const latest = new Map<string, Entry>();
  for (const entry of entries) {
    const { resourceId, timeMs } = entry;
    if (early.has(resourceId) && timeMs > (latest.get(resourceId)?.timeMs ?? 0)) latest.set(resourceId, entry);
  }
  return (entry) => {
    if (!entry.isEarly) return entry;
    const liveliness = Math.max(entry.liveliness, latest.get(entry.resourceId)?.liveliness ?? 0);
    // The filter was still expecting what most pages do.
    return { liveliness, surprise: entry.surprise * (1 - liveliness) };
  };
}

const byLink = (a: Entry, b: Entry): number => (a.resourceId < b.resourceId ? -1 : 1);
const latestFirst = (a: Entry, b: Entry): number => b.timeMs - a.timeMs || byLink(a, b);
const byRank = (a: Group, b: Group): number =>
  b.score - a.score || b.timeMs - a.timeMs || a.sharedKey - b.sharedKey || byLink(a.entries[0], b.entries[0]);

export const pagesIn = (entries: readonly Entry[]): number =>
  entries.length === 1 ? 1 : new Set(entries.map(({ resourceId }) => resourceId)).size;

const UNMARKED: readonly Marked[] = [];

/** The most notable first. */
export function rank(all: readonly Entry[]): Group[] {
  const [recurrences, habitAt] = [recurrencesIn(all), withHindsight(all)];
  function scoreOn(entry: Entry, keys: readonly number[], pages: number): number {
    const { liveliness, surprise } = habitAt(entry);
    const recurs = (what: string): boolean => recurrences(entry, what) > 1;
    return scoreOf(entry.measures, keys, { liveliness, surprise, pages, recurs });
  }
  function groupOf({ keys, entries }: Gathered): Group {
    const pages = pagesIn(entries);
    let total = 0;
    for (const entry of entries) total += scoreOn(entry, keys, pages);
    const sharedKey = pages > 1 ? Math.min(...keys) : 0;
    if (pages > 1) entries.sort(latestFirst);
    const score = twoPlaces(total / entries.length);
    return { sharedKey, score, timeMs: entries[0].timeMs, keys, entries, pages, marked: UNMARKED };
  }
  const listed = all.map((entry) => keysWithoutCounters(entry, recurrences));
  return gather(all, listed).map(groupOf).sort(byRank);
}

/** Lays the marks that these entries have now over groups that may have been ranked before they were made. */
export function withMarks(groups: readonly Group[], entries: readonly Entry[]): readonly Group[] {
  const marked = entries.filter(({ marks }) => marks);
  if (marked.length === 0) return groups;
  const links = new Set(marked.map(({ resourceId }) => resourceId));
  const marksByName = new Map(marked.map((entry) => [nameOfEntry(entry), entry.marks]));
  const mayBeMarked = ({ resourceId }: Entry): boolean => links.has(resourceId);
  function marksOn(entry: Entry, keys: readonly number[]): Marked[] {
    const marks = marksByName.get(nameOfEntry(entry));
    return keys.flatMap((key) => (marks?.[key] ? { entry, key, flags: marks[key] } : []));
  }
  return groups.map((group) => {
    if (!group.entries.some(mayBeMarked)) return group;
    const own = group.entries.filter(mayBeMarked).flatMap((entry) => marksOn(entry, group.keys));
    return { ...group, marked: own.sort((a, b) => b.flags.at.localeCompare(a.flags.at)) };
  });
}
