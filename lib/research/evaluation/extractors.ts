// The paper's feature selection: every set of extractors under every detector, and whether the differences are real.

import { PAPER_EXTRACTORS } from "../../page/features.ts";
import { groupBy } from "../../ports/many.ts";
import { mean, range } from "../../stats/descriptive.ts";
import { PAPER_DETECTORS } from "../reference/names.ts";
import type { PaperExtractor } from "../reference/sketch.ts";
import { type Anova, anova, tukey } from "../stats/significance.ts";
import { type LabelledVisit, type Result, tryDetectors } from "./trial.ts";

/** All 63 that are not empty. */
export const EXTRACTOR_SETS: readonly (readonly PaperExtractor[])[] = range(2 ** PAPER_EXTRACTORS.length - 1).map(
  (set) => PAPER_EXTRACTORS.filter((_, bit) => (set + 1) & (1 << bit)),
);

/** `extractors` are joined by `+`. */
export type SetResult = Result & Readonly<{ extractors: string }>;

export const trySet = (visits: readonly LabelledVisit[], extractors: readonly PaperExtractor[]): SetResult[] =>
  tryDetectors(visits, PAPER_DETECTORS, extractors).map((result) => ({ ...result, extractors: extractors.join("+") }));

/** The rows of every set, after those of the detectors that were tried only as they stand. */
export const withEverySet = (
  results: readonly Result[],
  bySet: readonly SetResult[],
): (Result & Partial<SetResult>)[] => [
  ...results.filter(({ detector }) => !bySet.some((tried) => tried.detector === detector)),
  ...bySet,
];

/** `p` is that of Tukey's test against the best group. */
export type Group = Readonly<{ name: string; values: readonly number[]; mean: number; p: number }>;

export type Comparison = Readonly<{
  factor: "extractors" | "detector";
  measure: "f1" | "accuracy";
  anova: Anova;
  /** Best first. */
  groups: readonly Group[];
}>;

export const SIGNIFICANCE = 0.05;

function compare(
  results: readonly SetResult[],
  factor: Comparison["factor"],
  measure: Comparison["measure"],
): Comparison {
  const groups = [...groupBy(results, (result) => result[factor])]
    .map(([name, members]) => ({ name, values: members.map((result) => result[measure]) }))
    .map((group) => ({ ...group, mean: mean(group.values) }))
    .sort((a, b) => b.mean - a.mean);
  const all = groups.map(({ values }) => values);
  return {
    factor,
    measure,
    anova: anova(all),
    groups: groups.map((group) => ({ ...group, p: tukey(all, all[0] ?? [], group.values) })),
  };
}

export const comparisonsOf = (results: readonly SetResult[]): Comparison[] =>
  (["extractors", "detector"] as const).flatMap((factor) => [
    compare(results, factor, "f1"),
    compare(results, factor, "accuracy"),
  ]);

export const titleOf = ({ factor, measure }: Comparison): string =>
  `${measure === "f1" ? "F1" : "Accuracy"} by ${factor === "detector" ? "detector" : "set of extractors"}`;

export function findingOf({ anova: { f, betweenDegrees, withinDegrees, p }, groups }: Comparison): string {
  const worse = groups.filter((group) => group.p < SIGNIFICANCE).length;
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  return (
    `ANOVA gives F(${betweenDegrees}, ${withinDegrees}) = ${f.toFixed(2)}, ${chance}. ` +
    `The best is ${groups[0]?.name}, with a mean of ${groups[0]?.mean.toFixed(3)}. ` +
    `Tukey's test finds ${worse} of the other ${groups.length - 1} worse at p < ${SIGNIFICANCE}.`
  );
}
