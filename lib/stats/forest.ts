// Asks a random forest (Breiman 2001) for class probabilities. scripts/lib/forest-training.mjs grows the forests.
import { sum } from "./descriptive.ts";

/**
 * Nodes in depth-first order. A split is `feature, threshold, length of the left branch`, and values up to the threshold
 * go left. A leaf is `-1` and then the percentage of each class.
 */
type Tree = readonly number[];

/** Plain JSON. */
export type Forest = Readonly<{ classCount: number; trees: readonly Tree[] }>;

export const LEAF = -1;

/** The probability of each class: the mean over the leaves that the row reaches. */
export function forestProbabilities({ classCount, trees }: Forest, row: ArrayLike<number>): number[] {
  const votes = new Array<number>(classCount).fill(0);
  for (const tree of trees) {
    let at = 0;
    for (let feature = tree[0] ?? LEAF; feature !== LEAF; feature = tree[at] ?? LEAF) {
      at += (row[feature] ?? 0) <= (tree[at + 1] ?? 0) ? 3 : 3 + (tree[at + 2] ?? 0);
    }
    for (let value = 0; value < classCount; value++) votes[value] = (votes[value] ?? 0) + (tree[at + 1 + value] ?? 0);
  }
  const total = sum(votes) || 1;
  return votes.map((vote) => vote / total);
}
