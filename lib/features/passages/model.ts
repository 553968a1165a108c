// Two random forests estimate when a passage appeared: one picks its dateline, and the other its period of years.
import type { Page } from "../../page/page.ts";
import { DAY_MS } from "../../ports/clock.ts";
import { clamp, indexOfMax } from "../../stats/descriptive.ts";
import { type Forest, forestProbabilities } from "../../stats/forest.ts";
import { type Dateline, datelinesOf, statedDates } from "./datelines.ts";
import { passagesOf } from "./passage.ts";
import { PERIOD_LIMITS_DAYS, periodFeatures } from "./periods.ts";

/** A date is given only if it is right four times in five. */
export const LEAST_CHANCE = 0.8;

/** The log odds of being right are `slope` times the log odds of the forest's vote, plus `intercept`. */
type Calibrated = Readonly<{ forest: Forest; slope: number; intercept: number }>;

export type DatingModel = Readonly<{ datelines: Calibrated; periods: Calibrated }>;

/** What the two forests see of one passage. */
export type Evidence = Readonly<{ visitMs: number; datelines: readonly Dateline[]; features: readonly number[] }>;

/** The passage appeared between `afterMs` and `byMs`, or at any time up to `byMs` if there is no start. */
export type Estimate = Readonly<{ timeMs: number; afterMs?: number; byMs: number; logOdds: number }>;

export function evidenceOf(page: Page, visitMs: number): Evidence[] {
  const stated = statedDates(page, visitMs);
  const datelines = datelinesOf(page, passagesOf(page), stated, visitMs);
  const rows = periodFeatures(stated, datelines, visitMs);
  return datelines.map((own, at) => ({ visitMs, datelines: own, features: rows[at] ?? [] }));
}

function logOddsOf(vote: number): number {
  const share = clamp(vote, 0.01, 0.99);
  return Math.log(share / (1 - share));
}

export function likeliestDateline(forest: Forest, { datelines }: Evidence): Estimate | undefined {
  const votes = datelines.map(({ features }) => forestProbabilities(forest, features)[1] ?? 0);
  const best = datelines[indexOfMax(votes)];
  return best && { ...best, logOdds: logOddsOf(Math.max(...votes)) };
}

/** The likeliest two neighbouring periods, since one alone is never right often enough on other sites. */
export function likeliestPeriods(forest: Forest, { features, visitMs }: Evidence): Estimate {
  const votes = forestProbabilities(forest, features);
  const pairs = PERIOD_LIMITS_DAYS.map((_, at) => (votes[at] ?? 0) + (votes[at + 1] ?? 0));
  const newer = indexOfMax(pairs);
  const byMs = visitMs - (PERIOD_LIMITS_DAYS[newer - 1] ?? 0) * DAY_MS;
  const mostDays = PERIOD_LIMITS_DAYS[newer + 1];
  const afterMs = mostDays && visitMs - mostDays * DAY_MS;
  return { timeMs: ((afterMs ?? byMs) + byMs) / 2, afterMs, byMs, logOdds: logOddsOf(Math.max(...pairs)) };
}

export type Dating = Estimate & Readonly<{ basis: keyof DatingModel; chance: number }>;

/** The passage's dateline if that is likely enough, or else its periods if they are. */
export function dateOf(model: DatingModel, evidence: Evidence): Dating | undefined {
  const stages = [
    ["datelines", likeliestDateline],
    ["periods", likeliestPeriods],
  ] as const;
  for (const [basis, likeliest] of stages) {
    const { forest, slope, intercept } = model[basis];
    const estimate = likeliest(forest, evidence);
    const chance = estimate ? 1 / (1 + Math.exp(-slope * estimate.logOdds - intercept)) : 0;
    if (estimate && chance >= LEAST_CHANCE) return { ...estimate, basis, chance };
  }
  return undefined;
}
