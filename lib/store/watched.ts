// A link together with the settings that are in force for it.
import type { Rules } from "../judge/contract.ts";
import type { Focus } from "../page/page.ts";
import { idFrom } from "../ports/ids.ts";
import type { Table } from "../ports/table.ts";
import { type Collection, collections } from "./records/collection.ts";
import { type Link, linkRecords } from "./records/link.ts";

export type Watched = Readonly<{
  link: Link;
  collection: Collection;
  rules: Rules;
  focus?: Focus;
  watchKey: string;
}>;

export function watchedOf(link: Link, collection: Collection): Watched {
  const { watch, ignore, sensitivity, phrases, silence } = { ...collection.watching, ...link.watching };
  return {
    link,
    collection,
    rules: { sensitivity, phrases, silence, threshold: collection.threshold },
    focus: watch || ignore ? { watch, ignore } : undefined,
    watchKey: idFrom(link.url, watch ?? "", ignore ?? "").slice(0, 8),
  };
}

export type CollectionReader = (id: string) => Promise<Collection | undefined>;

/** Reads each collection once. For work that starts together, so that none of it sees an old one. */
export function collectionReader(table: Table): CollectionReader {
  const known = new Map<string, Promise<Collection | undefined>>();
  return (id) => {
    const collection = known.get(id) ?? collections.get(table, { id });
    known.set(id, collection);
    return collection;
  };
}

/** Undefined once the link or its collection is gone. */
export async function loadWatched(
  table: Table,
  resourceId: string,
  readCollection = collectionReader(table),
): Promise<Watched | undefined> {
  const link = await linkRecords.get(table, { id: resourceId });
  const collection = link && (await readCollection(link.collectionId));
  return link && collection && !collection.deleting ? watchedOf(link, collection) : undefined;
}
