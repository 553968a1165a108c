// Deletes a link or a collection, with everything that was stored for it.

import type { Blobs } from "../ports/blobs.ts";
import { untilUncontested } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { recordType } from "../ports/records.ts";
import { fieldIs, type Table } from "../ports/table.ts";
import { noteRemoval, notesPks, unshardedNotesPk } from "./catalogue/notes.ts";
import { forgetFormerAddresses, formerAddressPks } from "./former-addresses.ts";
import { endMembership, membershipPks } from "./memberships.ts";
import { type Collection, collectionFolder, collectionPk, collections } from "./records/collection.ts";
import { dues } from "./records/due.ts";
import { linkFolder, linkPk, linkRecords } from "./records/link.ts";
import { shardPks } from "./shards.ts";

const PAGE_SIZE = 500;

/** Wakes analyze, which finds the link gone and finishes a removal that was cut off. It goes with the rest. */
const removals = recordType<{ id: string }, { id: string }>(
  ({ id }) => ({ pk: linkPk(id), sk: "removed" }),
  () => ({ wakes: "analyze" }),
);

async function emptyPartition(table: Table, pk: string): Promise<void> {
  for (let more = true; more; ) {
    const { items, cursor } = await table.query({ pk, limit: PAGE_SIZE });
    await table.deleteMany(items.map(({ sk }) => ({ pk, sk })));
    more = cursor !== undefined;
  }
}

async function emptyFolder(blobs: Blobs, folder: string): Promise<void> {
  for (let more = true; more; ) {
    const { items, cursor } = await blobs.list(folder);
    await blobs.deleteMany(items);
    more = cursor !== undefined;
  }
}

async function purge({ table, blobs }: Ports, resourceId: string): Promise<void> {
  await Promise.all([emptyFolder(blobs, linkFolder(resourceId)), emptyPartition(table, linkPk(resourceId))]);
}

/** Clears away what is left of a link that is gone, such as what a visit that was under way has stored. */
export async function purgeIfRemoved(ports: Ports, resourceId: string): Promise<void> {
  if (!(await linkRecords.get(ports.table, { id: resourceId }))) await purge(ports, resourceId);
}

export async function removeLink(ports: Ports, id: string): Promise<void> {
  await untilUncontested(async () => {
    const link = await linkRecords.get(ports.table, { id });
    if (!link) return;
    await ports.table.transact([
      { delete: linkRecords.key(link), guard: fieldIs("revision", link.revision) },
      ...(await endMembership(ports.table, link)),
      { delete: dues.key({ resourceId: id }) },
      noteRemoval(link),
      { put: removals.toRow({ id }) },
    ]);
    await forgetFormerAddresses(ports.table, link);
  });
  await purge(ports, id);
}

/** Deletes a collection that is marked `deleting`, a page at a time, and yields how many links each page held. It can be begun again. */
export async function* removeCollection(ports: Ports, { id }: Pick<Collection, "id">): AsyncGenerator<number> {
  const { table, blobs } = ports;
  for (const pk of membershipPks(id)) {
    for (let more = true; more; ) {
      const { items, cursor } = await table.query({ pk, limit: PAGE_SIZE });
      await mapLimited(items, 100, ({ resourceId }) => purge(ports, String(resourceId)));
      await table.deleteMany(items.map(({ sk }) => ({ pk, sk })));
      more = cursor !== undefined;
      if (items.length > 0) yield items.length;
    }
  }
  await emptyFolder(blobs, collectionFolder(id));
  for (const pk of [
    ...formerAddressPks(id),
    ...notesPks(id),
    unshardedNotesPk(id),
    ...SIDE_PARTITIONS.map((name) => `${collectionPk(id)}#${name}`),
    collectionPk(id),
  ]) {
    await emptyPartition(table, pk);
  }
  await table.delete(collections.key({ id }));
}

/** Kinds of a collection's rows that can be so many that each has a partition of its own, `c#<id>#<name>`. */
const SIDE_PARTITIONS = [
  ...["changes", "changes#0", "changes#1", "changes#2", "changes#3"],
  ...shardPks("activity"),
  "suggestions",
  "found",
  "leads",
  "strays",
];
