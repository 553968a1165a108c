// Makes rows of a span's changes, and puts them in order. The edits that several pages have in common make one row,
// and what is left of each page's change makes another.
import { hashOfPair } from "../../page/tokens.ts";
import { twoPlaces } from "../../stats/descriptive.ts";
import type { Entry, Flags } from "./days.ts";
import { fileMove, type Measure, scoreOf, totalWeightOf } from "./score.ts";

/** The part of one change that belongs to a group. */
export type Member = Readonly<{ entry: Entry; measures: readonly Measure[] }>;

export type Marked = Readonly<{ entry: Entry; key: number; flags: Flags }>;

export type Group = Readonly<{
  id: string;
  score: number;
  /** That of its latest member. */
  timeMs: number;
  /** Latest first. */
  members: readonly [Member, ...Member[]];
  pages: number;
  /** Latest first. */
  marked: readonly Marked[];
}>;

/** A figure that has differed at so many visits is a counter. */
const CHANGES_OF_A_COUNTER = 3;

/** How many of a page's changes have each shape of figures, and have moved each term and kind of file. */
function recurrencesIn(entries: readonly Entry[]): (entry: Entry, what: string | number) => number {
  const counts = new Map<string, number>();
  const nameOf = ({ resourceId }: Entry, what: string | number): string => `${resourceId} ${what}`;
  for (const entry of entries) {
    let all: Set<string | number> | undefined;
    for (const { 4: more } of entry.measures) {
      if (!more) continue;
      all ??= new Set();
      for (const what of [more.shape, ...Object.keys(more.terms ?? {}), ...Object.keys(more.files ?? {}).map(fileMove)])
        if (what !== undefined) all.add(what);
    }
    for (const what of all ?? []) counts.set(nameOf(entry, what), (counts.get(nameOf(entry, what)) ?? 0) + 1);
  }
  return (entry, what) => counts.get(nameOf(entry, what)) ?? 0;
}

/** Nearly all keys occur once. Sorting finds the others far sooner than a map of them all would. */
function repeatedKeysIn(members: readonly Member[]): Set<number> {
  const keys = new Float64Array(members.reduce((count, { measures }) => count + measures.length, 0));
  let at = 0;
  for (const { measures } of members) for (const measure of measures) keys[at++] = measure[0];
  return new Set(keys.sort().filter((key, place) => key === keys[place + 1]));
}

/** Names the set of changes that have each edit, for the edits that more than one page has. */
function companiesIn(members: readonly Member[]): Map<number, number> {
  const repeated = repeatedKeysIn(members);
  const firsts = new Map<number, number>();
  const hashes = new Map<number, number>();
  const shared = new Set<number>();
  members.forEach(({ entry, measures }, at) => {
    for (const { 0: key } of measures) {
      if (!repeated.has(key)) continue;
      const first = firsts.get(key);
      if (first === undefined) {
        firsts.set(key, at);
        continue;
      }
      hashes.set(key, hashOfPair(hashes.get(key) ?? 0, at));
      if (members[first]?.entry.resourceId !== entry.resourceId) shared.add(key);
    }
  });
  return new Map([...shared].map((key) => [key, (firsts.get(key) ?? 0) * 2 ** 32 + ((hashes.get(key) ?? 0) >>> 0)]));
}

type Members = [Member, ...Member[]];

function gather(members: readonly Member[]): Members[] {
  const companies = companiesIn(members);
  const own: Members[] = [];
  const common = new Map<number, Members>();
  for (const member of members) {
    if (!member.measures.some(({ 0: key }) => companies.has(key))) {
      own.push([member]);
      continue;
    }
    const parts = new Map<number | undefined, Measure[]>();
    for (const measure of member.measures) {
      const company = companies.get(measure[0]);
      if (!parts.get(company)?.push(measure)) parts.set(company, [measure]);
    }
    for (const [company, measures] of parts) {
      const part = { entry: member.entry, measures };
      if (company === undefined) own.push([part]);
      else if (!common.get(company)?.push(part)) common.set(company, [part]);
    }
  }
  return [...own, ...common.values()];
}

const UNMARKED: readonly Marked[] = [];

function markedIn(members: readonly Member[]): readonly Marked[] {
  if (!members.some(({ entry }) => entry.marks)) return UNMARKED;
  const marked = members.flatMap(({ entry, measures }) =>
    measures.flatMap(([key]) => (entry.marks?.[key] ? { entry, key, flags: entry.marks[key] } : [])),
  );
  return marked.sort((a, b) => b.flags.at.localeCompare(a.flags.at));
}

/** A group keeps its id as further pages join it. */
function idOf([{ entry, measures }, another]: Members): string {
  if (another) return `edit-${Math.min(...measures.map(([key]) => key)).toString(36)}`;
  return `${entry.resourceId}-${entry.dueAtMs.toString(36)}`;
}

const byRank = (a: Group, b: Group): number => b.score - a.score || b.timeMs - a.timeMs || (a.id < b.id ? -1 : 1);

/** On a page's first days nobody knew that it changes daily. By its latest change in the span, that may have shown. */
function withHindsight(entries: readonly Entry[]): (entry: Entry) => Pick<Entry, "liveliness" | "surprise"> {
  const early = new Set(entries.filter(({ isEarly }) => isEarly).map(({ resourceId }) => resourceId));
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

/** The most notable first. */
export function rank(entries: readonly Entry[]): Group[] {
  const [recurrences, habitAt] = [recurrencesIn(entries), withHindsight(entries)];
  const members = entries.flatMap((entry) => {
    const isCounter = ({ 4: more }: Measure): boolean =>
      more?.shape !== undefined && recurrences(entry, more.shape) >= CHANGES_OF_A_COUNTER;
    const measures = entry.measures.some(isCounter) ? entry.measures.filter((it) => !isCounter(it)) : entry.measures;
    return measures.length > 0 ? { entry, measures } : [];
  });
  const groups = gather(members).map((all): Group => {
    const pages = all.length === 1 ? 1 : new Set(all.map(({ entry }) => entry.resourceId)).size;
    let total = 0;
    for (const { entry, measures } of all) {
      const { liveliness, surprise } = habitAt(entry);
      const share = totalWeightOf(measures) / (totalWeightOf(entry.measures) || 1);
      total += scoreOf(measures, {
        liveliness,
        surprise,
        share,
        pages,
        recurs: (term) => recurrences(entry, term) > 1,
      });
    }
    if (all.length > 1)
      all.sort((a, b) => b.entry.timeMs - a.entry.timeMs || (a.entry.resourceId < b.entry.resourceId ? -1 : 1));
    return {
      id: idOf(all),
      score: twoPlaces(total / all.length),
      timeMs: all[0].entry.timeMs,
      members: all,
      pages,
      marked: markedIn(all),
    };
  });
  return groups.sort(byRank);
}
