// A version of a page as the paper's six extractors see it, cut down to a fixed size.
import { extract, type Features, PAPER_EXTRACTORS } from "../../page/features.ts";
import type { Page } from "../../page/page.ts";
import { hashOf } from "../../page/tokens.ts";
import { chunks } from "../../ports/many.ts";
import type { SparseVector } from "../../stats/sparse.ts";

export type PaperExtractor = (typeof PAPER_EXTRACTORS)[number];

/** For each extractor, numbers that each hold a hashed key and, in the low byte, its value on a logarithmic scale. */
export type Sketch = Readonly<Record<PaperExtractor, readonly number[]>>;

/** How many keys are kept: the most frequent, with ties settled by hash so that two versions choose alike. */
const MOST_KEYS = { bigrams: 48, trigrams: 48, terms: 96, readability: 3, punctuation: 16, structure: 32 } as const;

/** The steps are 3% apart, and the top one stands for a count of about 3,000. */
const LEVELS_PER_UNIT = 32;
const TOP_LEVEL = 255;

const keyOf = (entry: number): number => entry >> 8;
const weightOf = (entry: number): number => (entry & TOP_LEVEL) / LEVELS_PER_UNIT;

function strongest(features: Features, extractor: PaperExtractor): number[] {
  const ranked = new Uint32Array(features.size);
  let at = 0;
  for (const [key, value] of features) {
    const level = Math.min(TOP_LEVEL, Math.round(Math.log1p(Math.max(0, value)) * LEVELS_PER_UNIT));
    ranked[at++] = (level << 24) | (hashOf(key) >>> 10);
  }
  const kept = ranked.sort().subarray(-MOST_KEYS[extractor]);
  return Array.from(kept, (rank) => ((rank & 0xffffff) << 8) | (rank >>> 24)).sort((a, b) => a - b);
}

export const sketchOf = (page: Page): Sketch =>
  Object.fromEntries(
    PAPER_EXTRACTORS.map((extractor) => [extractor, strongest(extract(extractor, page), extractor)] as const),
  ) as Record<PaperExtractor, number[]>;

/** Each extractor's values are scaled by its number of keys, so that the long ones do not drown the short. */
export function vectorOf(sketch: Sketch, extractors: readonly PaperExtractor[]): SparseVector<number> {
  const vector = new Map<number, number>();
  extractors.forEach((extractor, place) => {
    const scale = 1 / Math.sqrt(MOST_KEYS[extractor]);
    for (const entry of sketch[extractor]) vector.set(keyOf(entry) * 8 + place, weightOf(entry) * scale);
  });
  return vector;
}

/** The inner product of every pair of vectors, over the keys that at least `leastVersions` of them have. */
export function productsOfCommonKeys(vectors: readonly SparseVector<number>[], leastVersions: number): number[][] {
  const size = vectors.length;
  const columns = new Map<number, { version: number; value: number }[]>();
  vectors.forEach((vector, version) => {
    vector.forEach((value, key) => {
      const column = columns.get(key);
      if (column) column.push({ version, value });
      else columns.set(key, [{ version, value }]);
    });
  });
  const products = new Float64Array(size * size);
  for (const column of columns.values()) {
    if (column.length < leastVersions) continue;
    for (const a of column) {
      for (const b of column) {
        const cell = a.version * size + b.version;
        products[cell] = (products[cell] ?? 0) + a.value * b.value;
      }
    }
  }
  return chunks([...products], size);
}
