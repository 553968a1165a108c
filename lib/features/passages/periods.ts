// The periods of Zhao and Hauff (2016), and the features from which a passage's period is told. Ages count back from
// the visit, so that a model does not grow old.
import { type Dateline, daysBetween, PLACES, type StatedDate } from "./datelines.ts";

/** The greatest age in days of each period but the last: a month, and one, three and six years. */
export const PERIOD_LIMITS_DAYS = [30, 365, 1095, 2190] as const;

/** The age in days that stands for "no date". A tree sets it apart with one split. */
const UNDATED = 99_999;

/**
 * One row for each passage. The dates of the whole page tell one that is still tended from one that was left years
 * ago, and those around a passage tell its older parts from its newer.
 */
export function periodFeatures(
  stated: readonly StatedDate[],
  datelines: readonly (readonly Dateline[])[],
  visitMs: number,
): number[][] {
  const ageOf = (date?: Readonly<{ timeMs: number }>): number => (date ? daysBetween(date.timeMs, visitMs) : UNDATED);
  const dates = stated.toSorted((a, b) => b.timeMs - a.timeMs);
  const ofPage = [
    dates[0],
    dates[Math.floor(dates.length / 2)],
    dates.at(-1),
    dates.find(({ precision }) => precision === "day"),
    dates.find(({ block }) => block === undefined),
  ].map(ageOf);
  return datelines.map((own) => [
    dates.length,
    ...ofPage,
    ...PLACES.map((wanted) => ageOf(own.find(({ place }) => place === wanted))),
  ]);
}
