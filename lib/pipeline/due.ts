// Finds the links that are due. The index has a link under its due time, or under its time of day if it repeats daily.
// Dispatch keeps one cursor for all the daily ones, so sending their visits writes none of their rows.
import { DAY_MS, iso } from "../ports/clock.ts";
import { guardPassed } from "../ports/errors.ts";
import { batches } from "../ports/many.ts";
import { everyItem } from "../ports/records.ts";
import { type IndexEntry, type Key, type Query, rowAbsent, type Table } from "../ports/table.ts";
import { DAILY, DUE_SHARDS, type Due, dailyCursors, dueIndexKey, dues } from "../store/records/due.ts";
import { linkRecords } from "../store/records/link.ts";
import { addressDigest } from "../store/schedule.ts";

const PAGE_SIZE = 50;
const DATE_CHARS = "yyyy-mm-ddT".length;

/** The index lags, so the rows themselves decide. */
async function rowsOf(table: Table, entries: readonly IndexEntry[]): Promise<Due[]> {
  const keys = new Map<string, Key>(entries.map(({ pk, sk }) => [pk, { pk, sk }]));
  const found = (await table.getMany([...keys.values()])).flatMap((row) => (row ? dues.fromRow(row) : []));
  return withAddresses(table, found);
}

/** Adds the digest of the address to rows that lack it, as those of format 1 do. It is stored with the next due time. */
export async function withAddresses(table: Table, found: readonly Due[]): Promise<Due[]> {
  const lacking = found.flatMap(({ address, resourceId }) => (address === undefined ? { id: resourceId } : []));
  const links = await linkRecords.getMany(table, lacking);
  const digests = new Map(links.flatMap((link) => (link ? [[link.id, addressDigest(link.url)]] : [])));
  return found.map((due) => ({ ...due, address: due.address ?? digests.get(due.resourceId) }));
}

export const byDueTime = (a: Due, b: Due): number => Date.parse(a.dueAt) - Date.parse(b.dueAt);

/** Pages of what is due once, by `untilMs`. They come from every shard in turn, so the longest overdue come first. */
export async function* duePages(table: Table, untilMs: number): AsyncGenerator<Due[]> {
  const to = iso(untilMs);
  let shards: { pk: string; cursor?: string }[] = DUE_SHARDS.map((pk) => ({ pk }));
  while (shards.length > 0) {
    const pages = await Promise.all(shards.map((shard) => table.queryIndex("i1", { ...shard, to, limit: PAGE_SIZE })));
    shards = shards.map(({ pk }, i) => ({ pk, cursor: pages[i]?.cursor })).filter(({ cursor }) => cursor !== undefined);
    const entries = pages.flatMap(({ items }) => items);
    const page = (await rowsOf(table, entries)).filter(({ dueAt, daily }) => !daily && dueAt <= to);
    if (page.length > 0) yield page.sort(byDueTime);
  }
}

/** This is short only when there are no more, which is not true of the table's own pages. */
async function firstEntries(table: Table, query: Query): Promise<IndexEntry[]> {
  const entries = everyItem((cursor) => table.queryIndex("i1", { ...query, limit: PAGE_SIZE, cursor }));
  for await (const some of batches(entries, PAGE_SIZE)) return some;
  return [];
}

/** `reached` is where the daily cursor should stand once this page, and those before it, have been dealt with. */
export type DuePage = Readonly<{ dues: Due[]; reached?: string }>;

/** Pages of the daily links between the cursor and `untilMs`, each with the time at which it is due in that span. */
async function* dailyPages(table: Table, untilMs: number): AsyncGenerator<DuePage> {
  const end = `${iso(untilMs)}#~`;
  // However long dispatch has been stopped, each link is owed only one visit.
  const dayBefore = `${iso(untilMs - DAY_MS)}#~`;
  const stored = (await dailyCursors.get(table, {}))?.reached ?? "";
  for (let reached = stored > dayBefore ? stored : dayBefore; reached < end; ) {
    const date = reached.slice(0, DATE_CHARS);
    const from = DAILY + reached.slice(DATE_CHARS);
    const endOfDay = `${DAILY}~`;
    const to = end.startsWith(date) ? DAILY + end.slice(DATE_CHARS) : endOfDay;
    const pages = await Promise.all(DUE_SHARDS.map((pk) => firstEntries(table, { pk, from, to })));
    // A shard whose page is full may hold more, so nothing past that page's end is taken from any shard.
    const [last = to] = pages.flatMap((page) => page[PAGE_SIZE - 1]?.indexSk ?? []).sort();
    const isInPage = (key: string): boolean => key > from && key <= last;
    const entries = pages.flat().filter(({ indexSk }) => isInPage(indexSk));
    const found = (await rowsOf(table, entries)).flatMap((due) => {
      const dueAt = date + due.dueAt.slice(DATE_CHARS);
      return isInPage(dueIndexKey(due)) && dueAt >= due.dueAt ? { ...due, dueAt } : [];
    });
    const nextDate = iso(Date.parse(`${date}00:00Z`) + DAY_MS).slice(0, DATE_CHARS);
    reached = last === endOfDay ? nextDate : date + last.slice(DAILY.length);
    yield { dues: found, reached };
  }
}

/** Pages of both kinds of link together, so that a backlog of one kind does not starve the other. */
export async function* allDuePages(table: Table, untilMs: number): AsyncGenerator<DuePage> {
  const [once, daily] = [duePages(table, untilMs), dailyPages(table, untilMs)];
  for (;;) {
    const [first, second] = await Promise.all([once.next(), daily.next()]);
    if (first.done && second.done) return;
    yield { dues: [...(first.value ?? []), ...(second.value?.dues ?? [])], reached: second.value?.reached };
  }
}

/** Joins the next pages, at least one, until there are no more or they hold enough links. */
export async function gather(
  pages: AsyncGenerator<DuePage>,
  isEnough: (links: number) => boolean,
): Promise<DuePage & Readonly<{ isLast: boolean }>> {
  const found: Due[] = [];
  let reached: string | undefined;
  do {
    const { done, value } = await pages.next();
    if (done) return { dues: found, reached, isLast: true };
    found.push(...value.dues);
    reached = value.reached ?? reached;
  } while (!isEnough(found.length));
  return { dues: found, reached, isLast: false };
}

/** The cursor never goes back, even if a slow round ends after a later one. */
export async function moveDailyCursor(table: Table, reached: string): Promise<void> {
  const isBehind = { field: "reached", op: "lt", value: reached } as const;
  await guardPassed(table.put(dailyCursors.toRow({ reached }), { any: [rowAbsent, isBehind] }));
}
