// Asks how unusual a change is for this page. A Kalman filter follows how far the page moves at each change.
import { type Estimate, innovationOf, predict, spreadOf, update } from "../../stats/kalman.ts";
import type { Readings } from "./identity.ts";

/** The readings that are followed. They are taken to be independent, so each has a filter of its own. */
export const SIGNALS = ["wording", "departure", "subject", "shrinkage", "linksGained"] as const;
export type Signal = (typeof SIGNALS)[number];

/** What is expected of one signal: x and P, the learnt R, and the last reading. */
export type Belief = Estimate & Readonly<{ noise: number; last: number }>;

/** Of pages in general: the mean of their levels, the variance between pages, and the variance within one. */
export type Priors = Readonly<Record<Signal, Omit<Belief, "last">>>;

export type Habit = Readonly<{
  changes: number;
  beliefs: Readonly<Record<Signal, Belief>>;
  /** Page's CUSUM of the departure's innovations. It grows while change after change leads further from the usual page. */
  drift: number;
}>;

/** In standard deviations. */
export type Innovations = Readonly<Record<Signal | "drift", number>>;

export const bySignal = <T>(make: (signal: Signal) => T): Record<Signal, T> =>
  Object.fromEntries(SIGNALS.map((signal) => [signal, make(signal)])) as Record<Signal, T>;

export const firstHabit = (priors: Priors): Habit => ({
  changes: 0,
  drift: 0,
  beliefs: bySignal((signal) => ({ ...priors[signal], last: 0 })),
});

/** A drift is reckoned over about the last ten changes. */
const DRIFT_KEPT = 0.9;
/** An innovation adds to a drift by what it has over the first, up to the second, so that no one jump makes a drift. */
const DRIFT_STEP = { least: 0.5, most: 2.5 };

/** How far each reading lies above what the page's habit predicted. */
export function innovationsOf({ beliefs, drift }: Habit, readings: Readings): Innovations {
  const each = bySignal((signal) => innovationOf(beliefs[signal], readings[signal], beliefs[signal].noise));
  const step = Math.min(each.departure, DRIFT_STEP.most) - DRIFT_STEP.least;
  return { ...each, drift: Math.max(0, DRIFT_KEPT * drift + step) };
}

/** Where nineteen readings in twenty are expected. */
export function bandOf(belief: Belief): Readonly<{ low: number; high: number }> {
  const margin = 2 * spreadOf(belief, belief.noise);
  return { low: belief.mean - margin, high: belief.mean + margin };
}

/** Q as a share of R. The gain settles near its square root, so a level follows about the last 20 changes. */
const STEP_SHARE = 0.002;
/** R is learnt from about this many changes, and the prior counts as a few of them. */
const NOISE_MEMORY = 30;
const PRIOR_CHANGES = 3;
/** A page that has never varied may still do so, by a third as much as most pages. */
const LEAST_NOISE_SHARE = 1 / 9;

/** The share of a page's habit that is still what pages in general do, and not what it has done itself. */
export const priorShareOf = ({ changes }: Habit): number => PRIOR_CHANGES / (PRIOR_CHANGES + changes);

/** Half the squared step between readings estimates R, and unlike the squared error it does not grow with a slow drift. */
function noiseAfter({ noise, last }: Belief, reading: number, changes: number, priorNoise: number): number {
  if (changes === 0) return noise;
  const gain = 1 / Math.min(NOISE_MEMORY, changes + PRIOR_CHANGES + 1);
  return Math.max(LEAST_NOISE_SHARE * priorNoise, noise + gain * ((reading - last) ** 2 / 2 - noise));
}

/** Four digits keep the stored model short. */
const rounded = (value: number): number => Number(value.toPrecision(4));

/** One turn of each filter. */
export function habitAfter(habit: Habit, readings: Readings, priors: Priors): Habit {
  const { changes, beliefs } = habit;
  const next = bySignal((signal) => {
    const [belief, reading] = [beliefs[signal], readings[signal]];
    // A reading far above its prediction is trusted less, as under Student's t, so a drift cannot pull the habit along.
    const distrust = 1 + Math.max(0, innovationOf(belief, reading, belief.noise)) ** 2;
    const { mean, variance } = update(predict(belief, STEP_SHARE * belief.noise), reading, distrust * belief.noise);
    const noise = noiseAfter(belief, reading, changes, priors[signal].noise);
    return { mean: rounded(mean) + 0, variance: rounded(variance), noise: rounded(noise), last: rounded(reading) + 0 };
  });
  return { changes: changes + 1, beliefs: next, drift: rounded(innovationsOf(habit, readings).drift) };
}
