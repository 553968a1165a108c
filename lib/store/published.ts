// The scripts that a collection has published, which anyone may fetch. They go when the collection does.
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { Blobs } from "../ports/blobs.ts";
import { collectionFolder } from "./records/collection.ts";

/** `name` ends with `.js`. */
export type PublishedScript = Readonly<{ collectionId: string; name: string }>;

/** On AWS, the function that serves them may read only this folder. */
export const publishedKey = ({ collectionId, name }: PublishedScript): string =>
  `${collectionFolder(collectionId)}published/${name}.gz`;

/** It follows the setting `publishedUrl`. */
export const publishedPath = ({ collectionId, name }: PublishedScript): string => `/published/${collectionId}/${name}`;

export async function readPublished(blobs: Blobs, script: PublishedScript): Promise<string | undefined> {
  const packed = await blobs.get(publishedKey(script));
  return packed && (await promisify(gunzip)(packed)).toString();
}

/** It is stored as nearly every browser asks for it, so that serving it takes no work. */
export async function publishScript(blobs: Blobs, script: PublishedScript, text: string): Promise<void> {
  await blobs.put(publishedKey(script), await promisify(gzip)(text));
}
