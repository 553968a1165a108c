// A membership keeps an address unique in its collection. Together they list the collection's links, and its catalogue
// is rebuilt from them. Format 1 kept them in one partition, which is consulted for as long as any are left in it.
import { guardPassed } from "../ports/errors.ts";
import { idFrom } from "../ports/ids.ts";
import { chunks, mapLimited } from "../ports/many.ts";
import { recordType } from "../ports/records.ts";
import { fieldIs, type Key, rowAbsent, type Table, type Write } from "../ports/table.ts";
import { collectionPk } from "./records/collection.ts";
import type { Link } from "./records/link.ts";

type Membership = Readonly<{ collectionId: string; urlHash: string; resourceId: string }>;
type MembershipId = Omit<Membership, "resourceId">;

const unshardedPk = (collectionId: string): string => `${collectionPk(collectionId)}#urls`;
const unshardedKey = ({ collectionId, urlHash }: MembershipId): Key => ({ pk: unshardedPk(collectionId), sk: urlHash });

/** The first digit of the address's hash chooses one of 16 shards. */
const memberships = recordType<Membership, MembershipId>(({ collectionId, urlHash }) => ({
  pk: `${unshardedPk(collectionId)}#${urlHash[0]}`,
  sk: urlHash,
}));

/** Whoever reads them in this order sees a membership that is being moved to its shard at least once. */
export const membershipPks = (collectionId: string): string[] => [
  unshardedPk(collectionId),
  ...[..."0123456789abcdef"].map((digit) => `${unshardedPk(collectionId)}#${digit}`),
];

const idOf = (collectionId: string, url: string): MembershipId => ({ collectionId, urlHash: idFrom(url) });

/** The ids of the links that have these addresses. */
export async function findByUrls(
  table: Table,
  collectionId: string,
  urls: readonly string[],
): Promise<(string | undefined)[]> {
  const ids = urls.map((url) => idOf(collectionId, url));
  const hasUnsharded = (await table.query({ pk: unshardedPk(collectionId), limit: 1 })).items.length > 0;
  const unsharded = hasUnsharded ? await table.getMany(ids.map(unshardedKey)) : [];
  const sharded = await memberships.getMany(table, ids);
  return sharded.map((found, i) => found?.resourceId ?? (unsharded[i]?.resourceId as string | undefined));
}

export const membershipOf = ({ id, collectionId, url }: Link): ReturnType<typeof memberships.toRow> =>
  memberships.toRow({ ...idOf(collectionId, url), resourceId: id });

/** The writes that free a link's address. They fail if its membership is moved to its shard meanwhile. */
export async function endMembership(table: Table, { id, collectionId, url }: Link): Promise<Write[]> {
  for (const keyOf of [unshardedKey, memberships.key]) {
    const key = keyOf(idOf(collectionId, url));
    if ((await table.get(key))?.resourceId === id) return [{ delete: key, guard: fieldIs("resourceId", id) }];
  }
  return [];
}

export type MemberCursor = Readonly<{ partition: number; after?: string }>;

/** About what share of the links comes before a cursor. They are read in order of hash, and hashes are spread evenly. */
export function shareBefore({ partition, after }: MemberCursor): number {
  return after ? Number.parseInt(after.slice(0, 4), 16) / 0x10000 : Math.max(0, partition - 1) / 16;
}

const PAGE_SIZE = 1000;

/** The ids of up to `most` of a collection's links, in no useful order. Only the last page has no cursor. */
export async function memberIds(
  table: Table,
  collectionId: string,
  most: number,
  from: MemberCursor = { partition: 0 },
): Promise<Readonly<{ ids: string[]; cursor?: MemberCursor }>> {
  const [pks, ids] = [membershipPks(collectionId), [] as string[]];
  let { partition, after } = from;
  for (let pk = pks[partition]; pk !== undefined; pk = pks[partition]) {
    if (ids.length >= most) return { ids, cursor: { partition, after } };
    const limit = Math.min(PAGE_SIZE, most - ids.length);
    const { items, cursor } = await memberships.query(table, { pk, from: after && `${after}~`, limit });
    ids.push(...items.map(({ resourceId }) => resourceId));
    [partition, after] =
      cursor === undefined ? [partition + 1, undefined] : [partition, items.at(-1)?.urlHash ?? after];
  }
  return { ids };
}

const MOVES_PER_TRANSACTION = 25;

const moveOf = (membership: Membership): Write[] => [
  { delete: unshardedKey(membership), guard: fieldIs("resourceId", membership.resourceId) },
  { put: memberships.toRow(membership), guard: rowAbsent },
];

/**
 * Moves the memberships of format 1 to their shards, and yields how many each page held. One that cannot be moved was
 * ended meanwhile, or its address was added by both versions at once during the upgrade. It then stays, and is still read.
 */
export async function* shardMemberships(table: Table, collectionId: string): AsyncGenerator<number> {
  let cursor: string | undefined;
  do {
    const page = await memberships.query(table, { pk: unshardedPk(collectionId), limit: PAGE_SIZE, cursor });
    await mapLimited(chunks(page.items, MOVES_PER_TRANSACTION), 8, async (some) => {
      if (await guardPassed(table.transact(some.flatMap(moveOf)))) return;
      for (const membership of some) await guardPassed(table.transact(moveOf(membership)));
    });
    cursor = page.cursor;
    yield page.items.length;
  } while (cursor !== undefined);
}
