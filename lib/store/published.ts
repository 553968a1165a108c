// The scripts that a collection has published, which anyone may fetch. They go when the collection does.
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Blobs } from "../ports/blobs.ts";
import { collectionFolder } from "./records/collection.ts";

/** `name` ends with `.js`. */
export type PublishedScript = Readonly<{ collectionId: string; name: string }>;

export const publishedFolder = (collectionId: string): string => `${collectionFolder(collectionId)}published/`;

export const publishedKey = ({ collectionId, name }: PublishedScript): string =>
  `${publishedFolder(collectionId)}${name}.gz`;

/** It follows the setting `publishedUrl`. */
export const publishedPath = ({ collectionId, name }: PublishedScript): string => `/published/${collectionId}/${name}`;

/** It is stored as nearly every browser asks for it, so that serving it takes no work. */
export async function publishScript(blobs: Blobs, script: PublishedScript, text: string): Promise<void> {
  await blobs.put(publishedKey(script), await promisify(gzip)(text));
}
