// Which link each address of a list became when it was last imported. This is how a later import tells a new address
// from one that the curator has since replaced or removed, and finds the links that the list has dropped.
import { readAddress } from "../../formats/links/address.ts";
import { hashOf } from "../../page/fingerprint.ts";
import { idFrom } from "../../ports/ids.ts";
import { batches } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { collectionFolder } from "../../store/records/collection.ts";
import { resources } from "../../store/records/resource.ts";

/** Resource ids by address. */
export type Memory = ReadonlyMap<string, string>;

const memoryKey = (collectionId: string, source: string): string =>
  `${collectionFolder(collectionId)}imports/${idFrom(source)}`;

export async function remember({ blobs }: Ports, collectionId: string, source: string, memory: Memory): Promise<void> {
  await blobs.put(memoryKey(collectionId, source), await packJson([...memory]));
}

/** Changes when an import of the list brings other links than the last. */
export async function editionOf({ blobs }: Ports, collectionId: string, source: string): Promise<string> {
  return hashOf((await blobs.get(memoryKey(collectionId, source))) ?? "");
}

/** The first import of a list learns from the links themselves, since `add` may have brought the same list in. */
export async function recall(ports: Ports, collectionId: string, source: string | undefined): Promise<Memory> {
  const bytes = source && (await ports.blobs.get(memoryKey(collectionId, source)));
  if (bytes) return new Map(await unpackJson<[string, string][]>(bytes));
  const memory = new Map<string, string>();
  for await (const entries of batches(linksOf(ports, collectionId), 2000)) {
    for (const resource of await resources.getMany(ports.table, entries)) {
      if (!resource) continue;
      const cited = resource.citations.filter((citation) => source && citation.source === source);
      const urls = [...(resource.formerUrls ?? []), ...cited.map((citation) => readAddress(citation.cited).url)];
      for (const url of urls) memory.set(url ?? resource.url, resource.id);
    }
  }
  return memory;
}
