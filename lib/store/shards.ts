// A list that any number of processes may write to at once is spread over a few partitions, and merged when it is read.
import { RefusalError } from "../ports/errors.ts";
import { shardOf } from "../ports/ids.ts";
import type { Paged, Query } from "../ports/table.ts";

/** Stored in keys, so it cannot change without a migration. */
const SHARDS = 4;

/** The partition of the list in which the row with this id is written. */
export const shardPk = (list: string, id: string): string => `${list}#${shardOf(id, SHARDS)}`;

/** Every partition of the list. The first is the only one that format 1 had, and its rows are read where they are. */
export const shardPks = (list: string): string[] => [
  list,
  ...Array.from({ length: SHARDS }, (_, shard) => `${list}#${shard}`),
];

/** For each shard, the table's cursor, or the sort key to start from if it has none yet, or null once it is read. */
type Places = readonly (Pick<Query, "cursor" | "to"> | null)[];

function placesIn(cursor: string): Places {
  try {
    const places: Places = JSON.parse(Buffer.from(cursor, "base64url").toString());
    const isPlace = (place: Places[number]) => place === null || typeof (place.cursor ?? place.to) === "string";
    if (places.length === SHARDS + 1 && places.every(isPlace)) return places;
  } catch {
    // It is refused below, like any other that this list did not give.
  }
  throw new RefusalError("invalid", "That cursor is not from this list. Start again from the first page.");
}

/** A page of a sharded list, in descending order of its sort key. `read` queries the table or an index. */
export async function latestInShards<T>(
  list: string,
  { limit, cursor }: Readonly<{ limit: number; cursor?: string }>,
  read: (query: Query) => Promise<Paged<T>>,
  sortKeyOf: (item: T) => string,
): Promise<Paged<T>> {
  const pks = shardPks(list);
  const places = cursor === undefined ? pks.map(() => ({}) as Places[number]) : placesIn(cursor);
  const latestFirst = (a: T, b: T): number => Number(sortKeyOf(a) < sortKeyOf(b)) - Number(sortKeyOf(a) > sortKeyOf(b));
  async function readShard(at: number, most: number): Promise<Paged<T>> {
    const place = places[at];
    if (!place) return { items: [] };
    const start = place.cursor === undefined ? { to: place.to } : { cursor: place.cursor };
    return read({ ...start, pk: pks[at] as string, reverse: true, limit: most });
  }

  const whole = await Promise.all(pks.map((_, at) => readShard(at, limit)));
  const wanted = new Set(
    whole
      .flatMap(({ items }) => items)
      .sort(latestFirst)
      .slice(0, limit),
  );
  // Index keys may be equal, so only the table's own cursor can mark a place. Reading just the wanted rows gives one.
  const pages = await Promise.all(
    whole.map((page, at) => {
      const count = page.items.filter((item) => wanted.has(item)).length;
      if (count === page.items.length) return page;
      return count > 0 ? readShard(at, count) : undefined;
    }),
  );
  const items = pages.flatMap((page) => page?.items ?? []).sort(latestFirst);
  const last = items.at(-1);
  const next: Places = pages.map((page, at) => {
    if (page) return page.cursor === undefined ? null : { cursor: page.cursor };
    return { cursor: places[at]?.cursor, to: last && sortKeyOf(last) };
  });
  return { items, cursor: next.some(Boolean) ? Buffer.from(JSON.stringify(next)).toString("base64url") : undefined };
}
