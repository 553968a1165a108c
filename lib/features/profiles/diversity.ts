// Content diversity: 0 for a collection of duplicates, and 1 for one whose pages have nothing in common.
import { clamp, mean, variance } from "../../stats/descriptive.ts";
import { normalized, type SparseVector } from "../../stats/sparse.ts";
import type { Measure } from "./profile.ts";
import { Z } from "./sampling.ts";
import type { Text } from "./topics.ts";

type Similarity = (dot: number, sizeA: number, sizeB: number) => number;
type Postings = Readonly<{ pages: number[]; weights: number[] }>;

/** Adds one term's part of the dot products between a page and all those before it. */
function addProducts(dots: Float64Array, { pages, weights }: Postings, weight: number): void {
  for (let at = 0; at < pages.length; at++) {
    const other = pages[at] as number;
    dots[other] = (dots[other] as number) + weight * (weights[at] as number);
  }
}

/** Each page's mean squared similarity to the others. An inverted index spares the terms that a pair does not share. */
function meanSquares<T>(items: readonly T[], vectorOf: (item: T) => SparseVector, similarity: Similarity): number[] {
  const index = new Map<string, Postings>();
  const totals = new Float64Array(items.length);
  const sizes: number[] = [];
  items.forEach((item, page) => {
    const vector = vectorOf(item);
    const dots = new Float64Array(page);
    for (const [term, weight] of vector) {
      const postings = index.get(term) ?? { pages: [], weights: [] };
      addProducts(dots, postings, weight);
      if (postings.pages.push(page) === 1) index.set(term, postings);
      postings.weights.push(weight);
    }
    sizes.forEach((size, other) => {
      const square = similarity(dots[other] as number, vector.size, size) ** 2;
      totals[page] = (totals[page] as number) + square;
      totals[other] = (totals[other] as number) + square;
    });
    sizes.push(vector.size);
  });
  return Array.from(totals, (total) => total / (items.length - 1));
}

/**
 * d = 1 − ‖N∘D‖ / ‖N∘O‖, where N masks the diagonal: one less the root mean square of the pairs' similarities.
 * That mean is a U-statistic, whose variance is 4 Var(a page's mean) / n.
 */
function diversityOf(squares: readonly number[], unseen: number): Measure {
  const root = (square: number): number => Math.sqrt(clamp(square, 0, 1));
  const centre = mean(squares);
  const error = Z * Math.sqrt((4 * variance(squares) * unseen) / squares.length);
  const margin = Math.max(root(centre) - root(centre - error), root(centre + error) - root(centre));
  return { value: 1 - root(centre), margin: unseen > 0 ? margin : undefined };
}

/** By the cosines of the rows of the document-term matrix, in TF-IDF. `unseen` is the share that was not sampled. */
export function contentDiversity(texts: readonly Text[], unseen = 0): Measure {
  if (texts.length < 2) return { missing: "Fewer than two stored pages have text." };
  const pagesWith = new Map<string, number>();
  for (const text of texts)
    for (const word of new Set(text.flat())) pagesWith.set(word, (pagesWith.get(word) ?? 0) + 1);
  // With the 1 added, a word that is on every page still counts, or duplicates would have nothing in common.
  const rarityOf = (word: string): number => 1 + Math.log((1 + texts.length) / (1 + (pagesWith.get(word) ?? 0)));
  function rowOf(text: Text): SparseVector {
    const row = new Map<string, number>();
    for (const word of text.flat()) row.set(word, (row.get(word) ?? 0) + rarityOf(word));
    return normalized(row);
  }
  const squares = meanSquares(texts, rowOf, (cosine) => cosine);
  return diversityOf(squares, unseen);
}

const JACCARD_WEIGHT = 0.4;
const LEAST_TO_BE_SIMILAR = 0.27;

/** The paper's equation 1: two sets are similar if α·Jaccard + (1 − α)·overlap ≥ β. */
export const jaccardOverlap: Similarity = (shared, sizeA, sizeB) => {
  const [jaccard, overlap] = [shared / (sizeA + sizeB - shared), shared / Math.min(sizeA, sizeB)];
  return Number(JACCARD_WEIGHT * jaccard + (1 - JACCARD_WEIGHT) * overlap >= LEAST_TO_BE_SIMILAR);
};

/** A page with no entities is left out, since it is neither like nor unlike another. */
export function entityDiversity(sets: readonly (readonly string[])[], unseen = 0): Measure {
  const named = sets.filter(({ length }) => length > 0);
  if (named.length < 2) return { missing: "Fewer than two stored pages have names in them." };
  const vectorOf = (entities: readonly string[]): SparseVector => new Map(entities.map((entity) => [entity, 1]));
  return diversityOf(meanSquares(named, vectorOf, jaccardOverlap), unseen);
}
