// The error of a figure that comes from a simple random sample, at 95% confidence.
import { median, range, standardDeviation } from "../../stats/descriptive.ts";

export const Z = 1.96;

/** The share of the usual variance that is left when the sample is a large part of the whole. 0 for a census. */
export const unseenShare = (sample: number, population: number): number =>
  population > sample ? 1 - sample / population : 0;

/** The further end of Wilson's interval, which is still wide when all or none of a small sample were hits. */
export function marginOfRate(rate: number, sample: number, unseen: number): number | undefined {
  if (unseen === 0) return undefined;
  const spread = (Z * Z * unseen) / sample;
  const centre = (rate + spread / 2) / (1 + spread);
  return Math.abs(centre - rate) + Math.sqrt(spread * rate * (1 - rate) + spread ** 2 / 4) / (1 + spread);
}

const GROUPS = 20;
/** Student's t for 19 degrees of freedom. */
const T = 2.093;

/**
 * By the method of random groups: the medians of parts of the sample scatter as the whole's would, times √parts.
 * A page's values stay together, since they are not independent. The pages must come in random order.
 */
export function marginOfMedian(valuesByPage: readonly (readonly number[])[], unseen: number): number | undefined {
  if (unseen === 0) return undefined;
  const groups = Math.min(GROUPS, valuesByPage.length);
  const medians = range(groups).map((group) => median(valuesByPage.filter((_, at) => at % groups === group).flat()));
  return T * standardDeviation(medians) * Math.sqrt(unseen / groups);
}
