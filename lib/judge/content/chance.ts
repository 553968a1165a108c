// The fitted model: from the filter's innovations and the signs of identity to the chance that a link has stopped
// serving its readers. It is a multinomial logistic regression, with one row of weights for each cause.
// scripts/train-judge.mjs fits it, and docs/researchers/judging.md says how.
import { sum } from "../../stats/descriptive.ts";
import shipped from "./chance.weights.json" with { type: "json" };
import { type Habit, type Innovations, innovationsOf, type Priors, priorShareOf } from "./habit.ts";
import type { Readings } from "./identity.ts";

export type Inputs = Readings &
  Readonly<Record<`unusual-${keyof Innovations}`, number>> &
  Readonly<{
    /** Until the filter has learnt whether a page is a feed, a crop of new links is the sign that it is one. */
    feed: number;
    /** A front page may be a few lines and still serve its readers, but a deep page was cited for its text. */
    deepBareness: number;
    /** The log odds that the strongest grave sign is grave. */
    sign: number;
  }>;
export type Input = keyof Inputs;

export const CAUSES = ["replaced", "topic", "emptied", "sign"] as const;
export type Cause = (typeof CAUSES)[number];

type Weights = Readonly<Partial<Record<Input, number>>>;

export type Fitted = Readonly<{
  priors: Priors;
  /** Each input's mean over harmless changes, from which its weight is reckoned. */
  centres: Weights;
  causes: Readonly<Record<Cause, Readonly<{ bias: number; weights: Weights }>>>;
}>;

export const FITTED: Fitted = shipped;

/** No sign at all counts as a very weak one. */
const WEAKEST_SIGN = 1e-6;

export function inputsOf(readings: Readings, habit: Habit, signStrength = 0): Inputs {
  const innovations = innovationsOf(habit, readings);
  // Innovations have heavy tails, which asinh draws in.
  const unusual = Object.entries(innovations).map(([signal, value]) => [`unusual-${signal}`, Math.asinh(value)]);
  const sign = Math.log((signStrength + WEAKEST_SIGN) / (1 - signStrength + WEAKEST_SIGN));
  return {
    ...readings,
    ...Object.fromEntries(unusual),
    feed: priorShareOf(habit) * readings.linksGained,
    deepBareness: readings.deep * readings.bareness,
    sign,
  };
}

/** What each of a cause's inputs adds to its log odds. */
export const contributionsTo = (cause: Cause, inputs: Inputs): (readonly [Input, number])[] =>
  (Object.entries(FITTED.causes[cause].weights) as [Input, number][]).map(([input, weight]) => [
    input,
    weight * (inputs[input] - (FITTED.centres[input] ?? 0)),
  ]);

/** The odds of each cause against a harmless change. */
export function oddsOf(inputs: Inputs): Record<Cause, number> {
  const odds = CAUSES.map((cause) => {
    const added = contributionsTo(cause, inputs).map(([, contribution]) => contribution);
    return [cause, Math.exp(FITTED.causes[cause].bias + sum(added))];
  });
  return Object.fromEntries(odds);
}

/** A miss costs a curator more than a false alarm does, so the limit of normal is a chance of one in four. */
export const LIMIT_ODDS = 1 / 3;
/** Makes the score 1.5 at a chance of nine in ten, and 0.8 at about one in twenty. */
const SCORE_POWER = Math.log(1.5) / Math.log(9 / LIMIT_ODDS);

/** The odds on a scale on which 1 is the limit of normal. */
export const scoreOf = (odds: number): number => (odds / LIMIT_ODDS) ** SCORE_POWER;
