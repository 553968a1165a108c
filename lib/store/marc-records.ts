// The MARC records that lists have brought, kept whole so that they can be given back corrected. The records of one
// file are an edition. It is stored in pages, and counts from the moment at which its index is written.
import type { MarcRecord } from "../formats/links/entry.ts";
import type { Blobs } from "../ports/blobs.ts";
import { type Iso, iso } from "../ports/clock.ts";
import { idFrom } from "../ports/ids.ts";
import { chunks, collect, mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { everyItem } from "../ports/records.ts";
import { packJson, unpackJson } from "./packing.ts";
import { collectionFolder } from "./records/collection.ts";

export type Edition = Readonly<{
  collectionId: string;
  /** The list's name, which is empty for pasted text. */
  source: string;
  /** A hash of its records, so that a file which is imported twice is kept once. */
  digest: string;
}>;

export type KeptEdition = Edition & Readonly<{ pages: number; keptAt: Iso }>;

const indexFolder = (collectionId: string): string => `${collectionFolder(collectionId)}marc/index/`;
const pageFolder = (collectionId: string): string => `${collectionFolder(collectionId)}marc/pages/`;

const indexKey = ({ collectionId, source, digest }: Edition): string =>
  `${indexFolder(collectionId)}${idFrom(source)}/${digest}`;
const pageKey = ({ collectionId, source, digest }: Edition, page: number): string =>
  `${pageFolder(collectionId)}${idFrom(source)}/${digest}/${page}`;

const keysIn = (blobs: Blobs, folder: string): Promise<string[]> =>
  collect(everyItem((cursor) => blobs.list(folder, cursor)));

export const digestOf = (records: readonly MarcRecord[]): string =>
  records.reduce((before, { binary, cited }) => idFrom(before, binary ?? cited.join(" ")), "");

export const putRecords = async (
  blobs: Blobs,
  edition: Edition,
  page: number,
  records: readonly MarcRecord[],
): Promise<void> => blobs.put(pageKey(edition, page), await packJson(records));

/** Undefined if the list has been imported again meanwhile. */
export async function recordsOf(blobs: Blobs, edition: Edition, page: number): Promise<MarcRecord[] | undefined> {
  const bytes = await blobs.get(pageKey(edition, page));
  return bytes && unpackJson(bytes);
}

export const putEdition = async ({ blobs, clock }: Ports, edition: Edition, pages: number): Promise<void> =>
  blobs.put(indexKey(edition), await packJson({ ...edition, pages, keptAt: iso(clock.nowMs()) }));

/** The latest first. */
export async function editionsOf(blobs: Blobs, collectionId: string): Promise<KeptEdition[]> {
  const found = await mapLimited(await keysIn(blobs, indexFolder(collectionId)), 16, async (key) => {
    const bytes = await blobs.get(key);
    return bytes ? [await unpackJson<KeptEdition>(bytes)] : [];
  });
  return found.flat().sort((a, b) => Date.parse(b.keptAt) - Date.parse(a.keptAt));
}

/** Deletes a list's editions but the one with this digest, and the pages of any that was never finished. */
export async function forgetRecords(
  blobs: Blobs,
  collectionId: string,
  source: string,
  digest?: string,
): Promise<void> {
  for (const folder of [indexFolder(collectionId), pageFolder(collectionId)].map((all) => `${all}${idFrom(source)}/`)) {
    const keys = await keysIn(blobs, folder);
    const stale = keys.filter((key) => key.slice(folder.length).split("/")[0] !== digest);
    if (stale.length > 0) await blobs.deleteMany(stale);
  }
}

const RECORDS_IN_A_PAGE = 5000;

/** For a list that is read whole. Its records, if it has any, take the place of those that it had. */
export async function keepOnly(
  ports: Ports,
  collectionId: string,
  source: string,
  records: readonly MarcRecord[],
): Promise<void> {
  const [edition, pages] = [{ collectionId, source, digest: digestOf(records) }, chunks(records, RECORDS_IN_A_PAGE)];
  for (const [number, page] of pages.entries()) await putRecords(ports.blobs, edition, number, page);
  if (pages.length > 0) await putEdition(ports, edition, pages.length);
  await forgetRecords(ports.blobs, collectionId, source, edition.digest);
}
