// Scores the rows of a span's changes, and puts them in order.
import { twoPlaces } from "../../stats/descriptive.ts";
import { type Entry, type Flags, nameOfEntry } from "./days.ts";
import { gather, type Member, type Members } from "./gathering.ts";
import { fileMove, type Measure, scoreOf, totalWeightOf } from "./score.ts";

export type Marked = Readonly<{ entry: Entry; key: number; flags: Flags }>;

export type Group = Readonly<{
  /** The least key of its edits, if several pages have them, and otherwise 0. */
  sharedKey: number;
  score: number;
  /** That of its latest member. */
  timeMs: number;
  /** Latest first. */
  members: readonly [Member, ...Member[]];
  pages: number;
  /** Latest first. `withMarks` fills them in. */
  marked: readonly Marked[];
}>;

/** A group keeps its id as further pages join it. */
export const idOfGroup = ({ sharedKey, members: [{ entry }] }: Group): string =>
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
    for (const { 4: more } of entry.measures) {
      if (!more) continue;
      if (more.shape !== undefined) tally(entry, more.shape);
      for (const term in more.terms) tally(entry, term);
      for (const kind in more.files) tally(entry, fileMove(kind));
    }
  }
  return ({ resourceId }, what) => tallies.get(what)?.get(resourceId)?.count ?? 0;
}

function withoutCounters(entries: readonly Entry[], recurrences: Recurrences): Member[] {
  const hasShape = (measure: Measure): boolean => measure[4]?.shape !== undefined;
  const changes = entries.map((entry): Member => {
    if (!entry.measures.some(hasShape)) return { entry, measures: entry.measures };
    const isCounter = ({ 4: more }: Measure): boolean =>
      more?.shape !== undefined && recurrences(entry, more.shape) >= CHANGES_OF_A_COUNTER;
    return { entry, measures: entry.measures.filter((measure) => !isCounter(measure)) };
  });
  return changes.filter(({ measures }) => measures.length > 0);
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

const byLink = (a: Member, b: Member): number => (a.entry.resourceId < b.entry.resourceId ? -1 : 1);
const latestFirst = (a: Member, b: Member): number => b.entry.timeMs - a.entry.timeMs || byLink(a, b);
const byRank = (a: Group, b: Group): number =>
  b.score - a.score || b.timeMs - a.timeMs || a.sharedKey - b.sharedKey || byLink(a.members[0], b.members[0]);

export const pagesIn = (members: readonly Member[]): number =>
  members.length === 1 ? 1 : new Set(members.map(({ entry }) => entry.resourceId)).size;

const UNMARKED: readonly Marked[] = [];

/** The most notable first. */
export function rank(entries: readonly Entry[]): Group[] {
  const [recurrences, habitAt] = [recurrencesIn(entries), withHindsight(entries)];
  function scoreOfMember({ entry, measures }: Member, pages: number): number {
    const { liveliness, surprise } = habitAt(entry);
    const share = measures === entry.measures ? 1 : totalWeightOf(measures) / (totalWeightOf(entry.measures) || 1);
    return scoreOf(measures, { liveliness, surprise, share, pages, recurs: (what) => recurrences(entry, what) > 1 });
  }
  function groupOf(members: Members): Group {
    const pages = pagesIn(members);
    let total = 0;
    for (const member of members) total += scoreOfMember(member, pages);
    const sharedKey = pages > 1 ? Math.min(...members.sort(latestFirst)[0].measures.map(({ 0: key }) => key)) : 0;
    const score = twoPlaces(total / members.length);
    return { sharedKey, score, timeMs: members[0].entry.timeMs, members, pages, marked: UNMARKED };
  }
  return gather(withoutCounters(entries, recurrences)).map(groupOf).sort(byRank);
}

/** Lays the marks that these entries have now over groups that may have been ranked before they were made. */
export function withMarks(groups: readonly Group[], entries: readonly Entry[]): readonly Group[] {
  const marked = entries.filter(({ marks }) => marks);
  if (marked.length === 0) return groups;
  const links = new Set(marked.map(({ resourceId }) => resourceId));
  const marksByName = new Map(marked.map((entry) => [nameOfEntry(entry), entry.marks]));
  const mayBeMarked = ({ entry }: Member): boolean => links.has(entry.resourceId);
  function marksOn({ entry, measures }: Member): Marked[] {
    const marks = marksByName.get(nameOfEntry(entry));
    return measures.flatMap(([key]) => (marks?.[key] ? { entry, key, flags: marks[key] } : []));
  }
  return groups.map((group) => {
    if (!group.members.some(mayBeMarked)) return group;
    const own = group.members.filter(mayBeMarked).flatMap(marksOn);
    return { ...group, marked: own.sort((a, b) => b.flags.at.localeCompare(a.flags.at)) };
  });
}
