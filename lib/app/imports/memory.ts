// Which link each address of a list became when it was last imported. This is how a later import tells a new address
// from one that the curator has since replaced or removed, and finds the links that the list has dropped.
import { createHash } from "node:crypto";
import { HashedSet } from "../../ports/hashed.ts";
import { idFrom } from "../../ports/ids.ts";
import type { Ports } from "../../ports/ports.ts";
import { forgetRecords } from "../../store/marc-records.ts";
import { packPages, unpackPages } from "../../store/packing.ts";
import { collectionFolder } from "../../store/records/collection.ts";
import { importedLists } from "../../store/records/list.ts";

export type Remembered = readonly [url: string, linkId: string];
/** A page at a time, since a list may have millions of addresses. */
export type Memory = AsyncIterable<readonly Remembered[]>;

const memoryKey = (collectionId: string, source: string): string =>
  `${collectionFolder(collectionId)}imports/${idFrom(source)}`;

export const remember = ({ blobs }: Ports, collectionId: string, source: string, memory: Memory): Promise<void> =>
  blobs.put(memoryKey(collectionId, source), packPages(memory));

export const isRemembered = async ({ blobs }: Ports, collectionId: string, source: string): Promise<boolean> =>
  (await blobs.sizeBytes(memoryKey(collectionId, source))) !== undefined;

export async function* recall({ blobs }: Ports, collectionId: string, source: string): Memory {
  const bytes = await blobs.stream(memoryKey(collectionId, source));
  if (bytes) yield* unpackPages<Remembered>(bytes);
}

/** Changes when an import of the list brings other links than the last. */
export async function editionOf({ blobs }: Ports, collectionId: string, source: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of (await blobs.stream(memoryKey(collectionId, source))) ?? []) hash.update(piece);
  return hash.digest("hex").slice(0, 32);
}

export async function* distinctIds(memory: Memory): AsyncGenerator<string> {
  const seen = new HashedSet();
  for await (const page of memory) for (const [, id] of page) if (seen.add(id)) yield id;
}

/** For a list that another has replaced. */
export async function forgetList({ table, blobs }: Ports, collectionId: string, source: string): Promise<void> {
  await blobs.deleteMany([memoryKey(collectionId, source)]);
  await forgetRecords(blobs, collectionId, source);
  await table.delete(importedLists.key({ collectionId, name: source }));
}
