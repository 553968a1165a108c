// The order in which a collection's links are sampled.

import { idFrom } from "../../../ports/ids.ts";
import type { Entry } from "../../../store/catalogue.ts";

export type Drawn = Entry & Readonly<{ lot: string }>;

/**
 * By a hash of the address. Any start of this order is a random sample, the same links give the same one, and a job
 * that knows the last lot it reached can go on from there, whatever has been added or removed.
 */
export const inOrderOfLot = (entries: readonly Entry[]): Drawn[] =>
  entries.map((entry) => ({ ...entry, lot: idFrom("profile", entry.url) })).sort((a, b) => (a.lot < b.lot ? -1 : 1));
