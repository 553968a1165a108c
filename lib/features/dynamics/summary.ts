// A collection's dynamics, from those of its pages.

import { isRelevant } from "../../judge/relevance.ts";
import { mean, median, range } from "../../stats/descriptive.ts";
import type { Rates } from "./page.ts";
import { type Life, type Survival, survivalOf } from "./survival.ts";

export type Spread = Readonly<{ pages: number; mean: number; median: number }>;

/** Of a measure from 0 to 1: how many pages are at each end, and in each tenth (whose upper edge belongs to it). */
export type Distribution = Spread & Readonly<{ atZero: number; atOne: number; tenths: readonly number[] }>;

const LINK_RATES = ["newLinks", "newRelevantLinks", "goneLinks", "goneRelevantLinks"] as const;

/** A measure that no page has is absent. */
export type Summary = Partial<
  Record<(typeof LINK_RATES)[number] | "linksScored" | "changeRateOnTopic" | "changeRateOffTopic", Spread>
> &
  Readonly<{ links: number; changeRate?: Distribution; stability?: Distribution; survival: Survival }>;

const spreadOf = (values: readonly number[]): Spread | undefined =>
  values.length === 0 ? undefined : { pages: values.length, mean: mean(values), median: median(values) };

function distributionOf(values: readonly number[]): Distribution | undefined {
  const spread = spreadOf(values);
  const count = (matches: (value: number) => boolean): number => values.filter(matches).length;
  // Without the allowance 3 / 10, which is not exact in binary, could fall into the fourth tenth.
  const tenthOf = (value: number): number => Math.max(0, Math.ceil(10 * value - 1e-9) - 1);
  const tenths = range(10).map((tenth) => count((value) => tenthOf(value) === tenth));
  return spread && { ...spread, tenths, atZero: count((value) => value === 0), atOne: count((value) => value === 1) };
}

export function summarize(pages: readonly Readonly<{ rates: Rates; life?: Life }>[]): Summary {
  const valuesOf = (name: keyof Rates, some = pages): number[] => some.flatMap(({ rates }) => rates[name] ?? []);
  const side = (wanted: boolean): typeof pages =>
    pages.filter(({ rates: { relevance } }) => relevance !== undefined && isRelevant(relevance) === wanted);
  return {
    links: pages.length,
    changeRate: distributionOf(valuesOf("changeRate")),
    changeRateOnTopic: spreadOf(valuesOf("changeRate", side(true))),
    changeRateOffTopic: spreadOf(valuesOf("changeRate", side(false))),
    stability: distributionOf(valuesOf("stability")),
    ...Object.fromEntries([...LINK_RATES, "linksScored" as const].map((name) => [name, spreadOf(valuesOf(name))])),
    survival: survivalOf(pages.flatMap(({ life }) => life ?? [])),
  };
}
