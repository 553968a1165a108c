// What the jobs that work through a collection's links share.

import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import { findCollection } from "../../store/collections.ts";
import type { Collection } from "../../store/records/collection.ts";

export async function requireCollection({ table }: Home, id: string): Promise<Collection> {
  const collection = await findCollection(table, id);
  if (!collection) throw new RefusalError("not-found", "A collection that this needs has been deleted.");
  return collection;
}
