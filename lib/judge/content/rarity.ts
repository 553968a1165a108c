// How much a term says about a page, from the share of pages in general that use it.
import packed from "./rarity.weights.json" with { type: "json" };
import { TERM_BITS } from "./terms.ts";

/** Commonness is stored in steps from 0, for a term that hardly any page uses, to this, for one that all do. */
export const COMMONNESS_STEPS = 15;

let commonness: Uint8Array | undefined;

/** The file has a list for each step, of the gaps between its terms' keys. */
function unpack(): Uint8Array {
  const table = new Uint8Array(2 ** TERM_BITS);
  for (const [step, gaps] of (packed as number[][]).entries()) {
    let key = 0;
    for (const gap of gaps) {
      key += gap;
      table[key] = step;
    }
  }
  return table;
}

/** The inverse document frequency, scaled to run from 0 to 1. */
export function rarityOf(key: number): number {
  commonness ??= unpack();
  return 1 - (commonness[key] as number) / COMMONNESS_STEPS;
}
