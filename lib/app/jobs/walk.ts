// What the jobs that work through a collection's links share.

import { RefusalError } from "../../ports/errors.ts";
import { chunks } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import type { Entry } from "../../store/catalogue.ts";
import { findCollection } from "../../store/collections.ts";
import type { Collection } from "../../store/records/collection.ts";

export async function requireCollection({ table }: Home, id: string): Promise<Collection> {
  const collection = await findCollection(table, id);
  if (!collection) throw new RefusalError("not-found", "A collection that this needs has been deleted.");
  return collection;
}

type Batch = Readonly<{ some: Entry[]; last: string; progress: Readonly<{ done: number; total: number }> }>;

/** The links that come after a checkpoint's address, so many at a time. */
export function batchesOf(entries: readonly Entry[], after: string | undefined, size: number): Batch[] {
  const left = entries.filter(({ url }) => url > (after ?? ""));
  const skipped = entries.length - left.length;
  return chunks(left, size).map((some, index) => ({
    some,
    last: some.at(-1)?.url ?? "",
    progress: { done: skipped + index * size + some.length, total: entries.length },
  }));
}
