// How alike two texts are, by the runs of words that they share (Broder 1997).
import { hashOfPair, scanWords } from "./tokens.ts";

export type Shingles = ReadonlySet<number>;

/** A hash of every run of `width` words. A text with fewer words than that is one shingle. */
export function shinglesOf(text: string, width = 3): Set<number> {
  const hashes: number[] = [];
  scanWords(text, (hash) => hashes.push(hash));
  const shingles = new Set<number>();
  const run = Math.min(width, hashes.length);
  for (let start = 0; run > 0 && start + run <= hashes.length; start++) {
    let shingle = 0;
    for (let at = start; at < start + run; at++) shingle = hashOfPair(shingle, hashes[at] as number);
    shingles.add(shingle);
  }
  return shingles;
}

function countShared(a: Iterable<number>, b: Shingles): number {
  let shared = 0;
  for (const shingle of a) if (b.has(shingle)) shared++;
  return shared;
}

/** |A ∩ B| / |A ∪ B|, or 0 when there are no words to compare. */
export function resemblance(a: Shingles, b: Shingles): number {
  const shared = countShared(a, b);
  return shared && shared / (a.size + b.size - shared);
}

/** |A ∩ B| / |A|: how much of `part` is found in `whole`. */
export const containment = (part: Shingles, whole: Shingles): number =>
  part.size && countShared(part, whole) / part.size;

/** With k shingles kept, an estimate r has the standard error √(r(1 − r)/k): under 0.03 at r = 0.9. */
const SKETCH_SIZE = 128;

/** The smallest shingles: a sample that is small enough to store, and is drawn alike from every text. */
export const sketchOf = (shingles: Iterable<number>): number[] => [
  ...Int32Array.from(shingles).sort().subarray(0, SKETCH_SIZE),
];

/** Estimates `resemblance` from two sketches. It is exact for short texts. */
export function sketchResemblance(a: readonly number[], b: readonly number[]): number {
  const sample = sketchOf(new Set([...a, ...b]));
  const [inA, inB] = [new Set(a), new Set(b)];
  return sample.length && sample.filter((shingle) => inA.has(shingle) && inB.has(shingle)).length / sample.length;
}

/** With one word in ten changed, two texts still have about this resemblance. */
export const SAME_RESEMBLANCE = 0.5;
/** Sibling pages of one site can be half alike, so a page under another title must be much more so. */
