// The detectors that keep a number or two: the paper's heuristics, its outlier tests and its cosine baselines.
import { indexOfMax, range } from "../../stats/descriptive.ts";
import { chauvenetCount, repeatedGrubbsP } from "../stats/outliers.ts";
import { type Detector, type Example, fixed } from "./detector.ts";

/** How many standard deviations below and above its mean an error may lie. */
type Bounds = Readonly<{ below: number; above: number }>;

/** Gives one bound's new place, after it misjudged an error `distance` from the mean. */
type Correction = (bound: number, distance: number, abnormal: boolean) => number;

function bounded(correction: Correction, bounds: Bounds = { below: 2, above: 2 }): Detector {
  function corrected(before: Bounds, { reading, abnormal }: Example): Bounds {
    const side = reading.standardized < 0 ? "below" : "above";
    const distance = Math.abs(reading.standardized);
    // A reading of exactly 0 is from a page too new to standardize, and says nothing of either bound.
    if (distance === 0 || distance > before[side] === abnormal) return before;
    return { ...before, [side]: Math.max(0, correction(before[side], distance, abnormal)) };
  }
  return {
    margin: ({ standardized }) => Math.max(standardized - bounds.above, -standardized - bounds.below),
    learn: (examples) => bounded(correction, examples.reduce(corrected, bounds)),
  };
}

/** The paper gives neither the size of a step nor how far "just inside" is. */
const STEP = 0.1;
const JUST = 0.01;

export const staticBounds = bounded((bound) => bound);
export const constantStep = bounded((bound, _, abnormal) => (abnormal ? bound - STEP : bound + STEP));
export const limits = bounded((_, distance, abnormal) => (abnormal ? distance - JUST : distance + JUST));

/** 0 where a probability equals its level, and never beyond ±1. */
const marginBelow = (level: number, probability: number): number => (level - probability) / (level + probability);

const GRUBBS_LEVEL = 0.05;

export const chauvenet = fixed(({ errors }) => (errors.length === 0 ? -1 : marginBelow(0.5, chauvenetCount(errors))));
export const grubbs = fixed(({ errors }) => marginBelow(GRUBBS_LEVEL, repeatedGrubbsP(errors, GRUBBS_LEVEL)));

/** The paper tries the levels 0, 0.1 … 1 and reports the best. Here the best so far is used, starting from 0.5. */
const LEVELS = range(11)
  .map((tenths) => tenths / 10)
  .sort((a, b) => Math.abs(a - 0.5) - Math.abs(b - 0.5));

type Tally = Readonly<{ level: number; hits: number; mistakes: number }>;

/** Abnormal when the similarity falls below a level. */
export function cosineBaseline(
  measure: "cosineToFirst" | "cosineToPrevious",
  tallies: readonly Tally[] = LEVELS.map((level) => ({ level, hits: 0, mistakes: 0 })),
): Detector {
  function counted({ level, hits, mistakes }: Tally, { reading, abnormal }: Example): Tally {
    const flagged = reading[measure] < level;
    return { level, hits: hits + Number(flagged && abnormal), mistakes: mistakes + Number(flagged !== abnormal) };
  }
  // F1, with one hit granted so that fewer mistakes win before anything abnormal has been seen.
  const best = indexOfMax(tallies.map(({ hits, mistakes }) => (2 * hits + 2) / (2 * hits + 2 + mistakes)));
  return {
    margin: (reading) => (tallies[best]?.level ?? 0) - reading[measure],
    learn: (examples) =>
      cosineBaseline(
        measure,
        tallies.map((tally) => examples.reduce(counted, tally)),
      ),
  };
}
