// A resource together with the settings that are in force for it.
import type { Rules } from "../judge/contract.ts";
import type { Focus } from "../page/page.ts";
import { idFrom } from "../ports/ids.ts";
import type { Table } from "../ports/table.ts";
import { type Collection, collections } from "./records/collection.ts";
import { type Resource, resources } from "./records/resource.ts";

export type Watched = Readonly<{
  resource: Resource;
  collection: Collection;
  rules: Rules;
  focus?: Focus;
  lens: string;
}>;

export function watchedOf(resource: Resource, collection: Collection): Watched {
  const { watch, ignore, sensitivity, phrases, silence } = { ...collection.watching, ...resource.watching };
  return {
    resource,
    collection,
    rules: { sensitivity, phrases, silence, threshold: collection.threshold },
    focus: watch || ignore ? { watch, ignore } : undefined,
    lens: idFrom(resource.url, watch ?? "", ignore ?? "").slice(0, 8),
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

/** Undefined once the resource or its collection is gone. */
export async function loadWatched(
  table: Table,
  resourceId: string,
  readCollection = collectionReader(table),
): Promise<Watched | undefined> {
  const resource = await resources.get(table, { id: resourceId });
  const collection = resource && (await readCollection(resource.collectionId));
  return resource && collection && !collection.deleting ? watchedOf(resource, collection) : undefined;
}
