// Makes, finds and edits collections.
import { iso } from "../ports/clock.ts";
import { RefusalError, untilUncontested } from "../ports/errors.ts";
import { newId } from "../ports/ids.ts";
import { collect } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { fieldIs, rowAbsent, type Table, type Write } from "../ports/table.ts";
import { emptyEdition } from "./catalogue/edition.ts";
import { COLLECTIONS_PK, type Collection, collectionNames, collections } from "./records/collection.ts";

/** By id, or by name in any case. One that is being deleted is not found. */
export async function findCollection(table: Table, idOrName: string): Promise<Collection | undefined> {
  const byId = /^[0-9a-f]{20}$/.test(idOrName) ? await collections.get(table, { id: idOrName }) : undefined;
  const named = byId ? undefined : await collectionNames.get(table, { name: idOrName.trim() });
  const collection = byId ?? (named && (await collections.get(table, { id: named.collectionId })));
  return collection?.deleting ? undefined : collection;
}

export async function allCollections(table: Table): Promise<Collection[]> {
  const all = await collect(collections.all(table, { pk: COLLECTIONS_PK }));
  return all.filter(({ deleting }) => !deleting).sort((a, b) => a.name.localeCompare(b.name));
}

async function save(table: Table, before: Collection | undefined, after: Collection): Promise<Collection> {
  const writes: Write[] = [{ put: collections.toRow(after), guard: fieldIs("revision", before?.revision) }];
  const [oldName, newName] = [before, after].map((it) => (it && !it.deleting ? collectionNames.key(it) : undefined));
  if (oldName?.pk !== newName?.pk) {
    if (newName && (await table.get(newName))) {
      throw new RefusalError("conflict", `There is a collection named "${after.name}" already.`);
    }
    if (newName)
      writes.push({ put: collectionNames.toRow({ name: after.name, collectionId: after.id }), guard: rowAbsent });
    if (oldName) writes.push({ delete: oldName });
  }
  if (!before) writes.push(emptyEdition(after.id));
  await table.transact(writes);
  return after;
}

export function newCollection(
  { table, clock }: Ports,
  fields: Pick<Collection, "name"> & Partial<Pick<Collection, "description" | "watching" | "ignoreRobots" | "madeBy">>,
): Promise<Collection> {
  const collection = {
    ...fields,
    watching: fields.watching ?? {},
    id: newId(),
    createdAt: iso(clock.nowMs()),
    revision: 1,
  };
  return untilUncontested(() => save(table, undefined, collection));
}

/** Applies `edit` to the collection as it stands. */
export function editCollection(
  table: Table,
  id: string,
  edit: (collection: Collection) => Collection,
): Promise<Collection> {
  return untilUncontested(async () => {
    const before = await collections.get(table, { id });
    if (!before) throw new RefusalError("not-found", "That collection has been deleted.");
    return save(table, before, { ...edit(before), revision: before.revision + 1 });
  });
}

/** Hides a collection, frees its name and ends its visits. Doing it again, or once it is gone, changes nothing. */
export function markDeleting(table: Table, id: string): Promise<void> {
  return untilUncontested(async () => {
    const before = await collections.get(table, { id });
    if (before && !before.deleting)
      await save(table, before, { ...before, deleting: true, revision: before.revision + 1 });
  });
}
