// What is kept of a source between scans: what each of its pages cites, and the addresses that came of that.
import { hash } from "node:crypto";
import { batches } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { packPages, unpackPages } from "../../store/packing.ts";
import { collectionFolder } from "../../store/records/collection.ts";
import type { PageReport } from "./connectors/connector.ts";
import type { Source } from "./record.ts";

/** `isBroken` is for an address within the site that leads nowhere. One with a `problem` is as it is cited, and no link. */
export type CitedAddress = Readonly<{ url: string; title?: string; isBroken?: boolean; problem?: string }>;

/** A list of any length, which is read and written a part at a time. */
type KeptList<T> = Readonly<{
  read(): AsyncGenerator<T>;
  write(items: AsyncIterable<T>): Promise<void>;
  forget(): Promise<void>;
}>;

function keptList<T>({ blobs }: Ports, key: string, itemsPerPart: number): KeptList<T> {
  return {
    async *read() {
      const bytes = await blobs.stream(key);
      for await (const part of bytes ? unpackPages<T>(bytes) : []) yield* part;
    },
    write: (items) => blobs.put(key, packPages(batches(items, itemsPerPart))),
    forget: () => blobs.deleteMany([key]),
  };
}

export type Memory = Readonly<{ pages: KeptList<PageReport>; addresses: KeptList<CitedAddress> }>;

export function memoryOf(ports: Ports, { collectionId, id }: Pick<Source, "collectionId" | "id">): Memory {
  const folder = `${collectionFolder(collectionId)}sources/${id}/`;
  return { pages: keptList(ports, `${folder}pages`, 20), addresses: keptList(ports, `${folder}addresses`, 500) };
}

/** The version of each page as it was last scanned, by the page's key. It is empty for a page that has none. */
export async function knownVersions(
  ports: Ports,
  source: Pick<Source, "collectionId" | "id">,
): Promise<Map<string, string>> {
  const known = new Map<string, string>();
  for await (const { key, version = "" } of memoryOf(ports, source).pages.read()) known.set(key, version);
  return known;
}

/** A local file's version begins with this, so that `fix` can tell an edit from a file that was only touched. */
export const fileDigestOf = (bytes: Uint8Array): string => hash("sha256", bytes).slice(0, 16);
