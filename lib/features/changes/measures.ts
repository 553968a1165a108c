// All that ranking needs of a change's edits. Those that have one key are measured together.
import type { FileKind } from "./edits/edit.ts";
import type { TermMoves } from "./terms.ts";

/** What only a few edits have. */
export type Particulars = Readonly<{
  key: number;
  /** How many links to each kind of file were lost and gained. */
  files?: Readonly<Partial<Record<FileKind, readonly [lost: number, gained: number]>>>;
  terms?: TermMoves;
  /** The terms moved within a sentence that stayed. */
  isReworded?: boolean;
  /** It may be a counter. This is the key of the words around the figures. */
  shape?: number;
}>;

/** A week has hundreds of thousands of keys. Lists of plain numbers are read far faster than an object for each. */
export type Measures = Readonly<{
  keys: readonly number[];
  /** One for each key. */
  weights: readonly number[];
  particulars: readonly Particulars[];
}>;

export const NO_MEASURES: Measures = { keys: [], weights: [], particulars: [] };

/** The weight of the edits that have these keys. */
export function weightAt({ keys, weights }: Measures, wanted = keys): number {
  let total = 0;
  for (let at = 0; at < keys.length; at++)
    if (wanted === keys || wanted.includes(keys[at] as number)) total += weights[at] as number;
  return total;
}

export const particularsAt = ({ keys, particulars }: Measures, wanted: readonly number[]): readonly Particulars[] =>
  wanted === keys || particulars.length === 0 ? particulars : particulars.filter(({ key }) => wanted.includes(key));

/** A term that left one sentence for another has not moved at all. */
export function netTerms(moves: readonly Pick<Particulars, "terms">[]): [term: string, by: number][] {
  const net: [string, number][] = [];
  for (const { terms } of moves) {
    for (const term in terms) {
      const by = terms[term] as number;
      const known = net.find((move) => move[0] === term);
      if (known) known[1] += by;
      else net.push([term, by]);
    }
  }
  return net.filter((move) => move[1] !== 0);
}
