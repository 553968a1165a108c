// Whether groups of measurements differ by more than chance.
import { mean, sum, variance } from "../../stats/descriptive.ts";
import { fisherTail, studentizedRangeTail } from "./distributions.ts";

type Groups = readonly (readonly number[])[];

export type Anova = Readonly<{ f: number; betweenDegrees: number; withinDegrees: number; p: number }>;

/** The pooled variance within the groups: MSE = Σ (nᵢ − 1) sᵢ² / (N − k). */
function within(groups: Groups): Readonly<{ meanSquare: number; degrees: number }> {
  const degrees = sum(groups.map((group) => group.length - 1));
  return { meanSquare: sum(groups.map((group) => (group.length - 1) * variance(group))) / degrees, degrees };
}

/** One-way analysis of variance. It needs two groups, and more measurements than groups. */
export function anova(groups: Groups): Anova {
  const { meanSquare, degrees } = within(groups);
  const overall = mean(groups.flat());
  const betweenDegrees = groups.length - 1;
  const between = sum(groups.map((group) => group.length * (mean(group) - overall) ** 2)) / betweenDegrees;
  const f = between < Number.EPSILON ? 0 : between / meanSquare;
  return { f, betweenDegrees, withinDegrees: degrees, p: fisherTail(f, betweenDegrees, degrees) };
}

/** Tukey's test, in Kramer's form for groups of unequal size: the p-value of the gap between two of the groups. */
export function tukey(groups: Groups, first: readonly number[], second: readonly number[]): number {
  const { meanSquare, degrees } = within(groups);
  const gap = Math.abs(mean(first) - mean(second));
  if (gap < Number.EPSILON) return 1;
  const q = gap / Math.sqrt((meanSquare / 2) * (1 / first.length + 1 / second.length));
  return studentizedRangeTail(q, groups.length, degrees);
}
