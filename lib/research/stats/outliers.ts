// Two classic tests of whether the last value of a sample belongs with the rest.
import { indexOfMax, mean, standardDeviation } from "../../stats/descriptive.ts";
import { normalTail, studentTails } from "./distributions.ts";

/** How many standard deviations `value` lies above the sample's mean; 0 if the sample has no spread. */
export function standardScore(value: number, sample: readonly number[]): number {
  const centre = mean(sample);
  const deviation = standardDeviation(sample);
  // Equal values can show a spread of a few roundings.
  return deviation <= 1e-9 * Math.abs(centre) ? 0 : (value - centre) / deviation;
}

/** How many values as extreme as the last a normal sample of this size should hold. Chauvenet rejects below ½. */
export const chauvenetCount = (sample: readonly number[]): number =>
  sample.length * 2 * normalTail(Math.abs(standardScore(sample.at(-1) ?? 0, sample)));

/** The two-sided p-value of Grubbs's G in a sample of `size`, from t² = n(n − 2)G² / ((n − 1)² − nG²). */
export function grubbsP(g: number, size: number): number {
  if (size < 3) return 1;
  const t = Math.sqrt((size * (size - 2) * g * g) / Math.max(0, (size - 1) ** 2 - size * g * g));
  return Math.min(1, size * studentTails(t, size - 2));
}

/**
 * Grubbs's test, repeated: the most extreme value is removed for as long as its p-value is below `level`.
 * Gives the p-value of the last value at the point where it was removed or the test stopped.
 */
export function repeatedGrubbsP(sample: readonly number[], level: number): number {
  const centre = mean(sample);
  const extreme = indexOfMax(sample.map((value) => Math.abs(value - centre)));
  const pAt = (index: number): number => grubbsP(standardScore(sample[index] ?? 0, sample), sample.length);
  const last = sample.length - 1;
  return extreme === last || pAt(extreme) >= level ? pAt(last) : repeatedGrubbsP(sample.toSpliced(extreme, 1), level);
}
