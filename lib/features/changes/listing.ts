// Reads a span's changes from the index, ranked and filtered.
import { DAY_MS, HOUR_MS, iso } from "../../ports/clock.ts";
import { untilUncontested } from "../../ports/errors.ts";
import { idFrom } from "../../ports/ids.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import { sum } from "../../stats/descriptive.ts";
import { Recent } from "../../store/catalogue/cache.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import type { Search } from "../../store/catalogue/search.ts";
import type { Collection } from "../../store/records/collection.ts";
import { type Day, daysIn, type Entry, entriesOf, type Span } from "./days.ts";
import { netTerms, particularsAt } from "./measures.ts";
import { type Group, idOfGroup, pagesIn, rank, withMarks } from "./ranking.ts";
import { updateChanges } from "./update.ts";

/** Of a span with more changes, each day's most notable are ranked, in proportion. */
export const MOST_RANKED = 100_000;

/** It begins on the hour, so that one ranking serves the requests of that hour. */
export const lastWeek = (untilMs: number): Span => ({
  since: iso(Math.floor((untilMs - 7 * DAY_MS) / HOUR_MS) * HOUR_MS),
});

export const STATES = ["unseen", "seen", "important"] as const;

export type Filter = Search & Readonly<{ state?: (typeof STATES)[number]; term?: string; group?: string }>;

type Ranking = Readonly<{
  groups: readonly Group[];
  /** How many of the span's changes were past the limit. */
  leftOut: number;
}>;

type Listing = Ranking & Readonly<{ isUpToDate: boolean }>;

/** Each page of a list, and each mark, would otherwise rank the whole span again. */
const rankings = new Recent<readonly Group[]>(1);

/** What the last ranking was made of. A mark changes one day, and the others need not be read again. */
let lastRead = new Map<string, readonly Entry[]>();

async function rankDays(home: Home, days: readonly Day[], { since, until }: Span): Promise<Ranking> {
  const total = sum(days.map(({ count }) => count));
  const share = Math.min(1, MOST_RANKED / total);
  const parts = await mapLimited(days, 8, async (day) => {
    const most = Math.ceil(share * day.count);
    const name = `${day.version} ${most}`;
    return [name, lastRead.get(name) ?? (await entriesOf(home, day, most))] as const;
  });
  lastRead = new Map(parts);
  const read = ([] as Entry[]).concat(...lastRead.values());
  const [sinceMs, untilMs] = [Date.parse(since), until === undefined ? Infinity : Date.parse(until)];
  const key = idFrom(since, until ?? "", days.map(({ version, rankedAs = version }) => rankedAs).join());
  const groups =
    rankings.get(key) ?? rankings.set(key, rank(read.filter(({ timeMs }) => timeMs >= sinceMs && timeMs < untilMs)));
  return { groups: withMarks(groups, read), leftOut: total - read.length };
}

/** A day's file that turns out to be lost starts this afresh, and the update then makes it again. */
function rankSpan(home: Home, collection: Collection, span: Span, patienceMs: number): Promise<Listing> {
  const deadlineMs = home.clock.nowMs() + patienceMs;
  return untilUncontested(async () => {
    const isUpToDate = await updateChanges(home, collection, span, { deadlineMs });
    const days = await daysIn(home.table, collection.id, span);
    return { ...(await rankDays(home, days, span)), isUpToDate };
  });
}

function isInState({ marked: { 0: latest } }: Group, state: Filter["state"]): boolean {
  if (state === "important") return latest?.flags.important === true;
  return state === undefined || (latest?.flags.seen === true) === (state === "seen");
}

const movesTerm = ({ keys, entries: [{ measures }] }: Group, term: string): boolean =>
  netTerms(particularsAt(measures, keys)).some(([moved]) => moved.toLowerCase() === term.toLowerCase());

/** Each group keeps only its entries whose links the search finds. */
async function onLinks(home: Home, collectionId: string, groups: readonly Group[], search: Search): Promise<Group[]> {
  const changed = new Set<string>();
  for (const { entries } of groups) for (const entry of entries) changed.add(entry.resourceId);
  const found = new Set<string>();
  for await (const { id } of linksOf(home, collectionId, search)) if (changed.has(id)) found.add(id);
  const isFound = (entry: Entry): boolean => found.has(entry.resourceId);
  return groups
    .filter(({ entries }) => entries.some(isFound))
    .map((group) => {
      const entries = group.entries.filter(isFound) as [Entry, ...Entry[]];
      return { ...group, entries, pages: pagesIn(entries) };
    });
}

/** A list stays quick even when much is left to compare. */
const PATIENCE_MS = 300;

export async function listGroups(
  home: Home,
  collection: Collection,
  span: Span,
  filter: Filter = {},
  patienceMs = PATIENCE_MS,
): Promise<Listing> {
  const { state, term, group, q, host, owner, tag } = filter;
  const listing = await rankSpan(home, collection, span, patienceMs);
  const wanted = listing.groups.filter(
    (each) => isInState(each, state) && (!group || idOfGroup(each) === group) && (!term || movesTerm(each, term)),
  );
  const isSearch = q || host || owner || tag;
  return {
    ...listing,
    groups: isSearch ? await onLinks(home, collection.id, wanted, { q, host, owner, tag }) : wanted,
  };
}
