// The order in which a collection's links are sampled.

import { idFrom } from "../../../ports/ids.ts";
import type { Entry } from "../../../store/catalogue.ts";

export type Drawn = Entry & Readonly<{ lot: string }>;

/**
 * Orders links by a hash of their address. Any start of that order is a random sample, and the same links always give
 * the same one. A job can resume from the last hash that it reached, whatever has been added or removed.
 */
export const inOrderOfLot = (entries: readonly Entry[]): Drawn[] =>
  entries.map((entry) => ({ ...entry, lot: idFrom("profile", entry.url) })).sort((a, b) => (a.lot < b.lot ? -1 : 1));
