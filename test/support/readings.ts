import type { Reading } from "../../lib/judge/feedback.ts";

/** A reading of a page whose earlier errors were 10 ± 1, with its latest that many deviations from the mean. */
export function readingAt(deviations: number): Reading {
  const similarity = Math.abs(deviations) > 4 ? 0.1 : 0.95;
  return {
    standardized: deviations,
    components: [1 + deviations / 10, 0.2, 0.1],
    errors: [9, 11, 9, 11, 9, 11, 9, 11, 10, 10 + deviations],
    cosineToFirst: similarity,
    cosineToPrevious: similarity,
  };
}
