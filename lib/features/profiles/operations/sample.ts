// The order in which a collection's links are sampled.

import { idFrom } from "../../../ports/ids.ts";
import { lowest } from "../../../ports/many.ts";
import type { Entry } from "../../../store/catalogue/entry.ts";
import { SAMPLE_SIZE } from "../../../store/catalogue/read.ts";

export type Drawn = Entry & Readonly<{ lot: string }>;

/**
 * Orders links by a hash of their address. Any start of that order is a random sample, and the same links always give
 * the same one. A job can resume from the last hash that it reached, whatever has been added or removed.
 */
export async function inOrderOfLot(entries: AsyncIterable<Entry>): Promise<Drawn[]> {
  const lotOf = ({ url }: Entry): string => idFrom("profile", url);
  return (await lowest(entries, SAMPLE_SIZE, lotOf)).map((entry) => ({ ...entry, lot: lotOf(entry) }));
}
