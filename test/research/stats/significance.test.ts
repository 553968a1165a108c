// Unless a row says otherwise, the expected values come from scipy.stats 1.18.1, by the function that it names.
import { expect, test } from "vitest";
import {
  fisherTail,
  normalTail,
  studentizedRangeTail,
  studentTails,
} from "../../../lib/research/stats/distributions.ts";
import { chauvenetCount, grubbsP, repeatedGrubbsP, standardScore } from "../../../lib/research/stats/outliers.ts";
import { resampled } from "../../../lib/research/stats/particles.ts";
import { anova, tukey } from "../../../lib/research/stats/significance.ts";
import { mean, range } from "../../../lib/stats/descriptive.ts";
import { gaussian, seededRandom } from "../../../lib/stats/random.ts";

const A = [24.5, 23.5, 26.4, 27.1, 29.9];
const B = [28.4, 34.2, 29.5, 32.2];
const C = [26.1, 28.3, 24.3, 26.2, 27.8, 25];
const [ONES, TWOS] = [Array(2).fill(1), Array(2).fill(2)];

test.each([
  { name: "norm.sf", actual: normalTail(1.96), expected: 0.025 },
  { name: "norm.sf below the mean", actual: normalTail(-0.5), expected: 0.69146 },
  { name: "2 t.sf", actual: studentTails(2.5, 7), expected: 0.040992 },
  { name: "2 t.sf with one degree", actual: studentTails(0.3, 1), expected: 0.814453 },
  { name: "f.sf", actual: fisherTail(3.2, 4, 20), expected: 0.034832 },
  { name: "f.sf with many degrees", actual: fisherTail(1.3, 62, 1008), expected: 0.063368 },
  { name: "studentized_range.sf", actual: studentizedRangeTail(3.877, 3, 10), expected: 0.049987 },
  { name: "studentized_range.sf of 63", actual: studentizedRangeTail(5, 63, 1008), expected: 0.288178 },
  { name: "studentized_range.sf, two degrees", actual: studentizedRangeTail(6, 4, 2), expected: 0.124489 },
  { name: "studentized_range.sf, one degree", actual: studentizedRangeTail(2, 2, 1), expected: 0.391827 },
  { name: "f_oneway's F", actual: anova([A, B, C]).f, expected: 7.051377 },
  { name: "f_oneway's p", actual: anova([A, B, C]).p, expected: 0.00944 },
  { name: "tukey_hsd", actual: tukey([A, B, C], A, B), expected: 0.01708 },
  { name: "tukey_hsd of other sizes", actual: tukey([A, B, C], B, C), expected: 0.01362 },
  { name: "by reason: equal constant groups do not differ", actual: anova([ONES, ONES]).p, expected: 1 },
  { name: "by reason: unequal constant groups do", actual: anova([ONES, TWOS]).p, expected: 0 },
  { name: "by reason: so says Tukey's test", actual: tukey([ONES, TWOS], ONES, TWOS), expected: 0 },
  { name: "Chauvenet, by zscore and norm.sf", actual: chauvenetCount([9, 10, 10, 10, 11, 50]), expected: 0.248274 },
  { name: "Grubbs's table: 2.290 for ten values", actual: grubbsP(2.29, 10), expected: 0.05 },
  { name: "by reason: rounding is not spread", actual: standardScore(5, [0.1, 0.1, 0.1]), expected: 0 },
])("$name", ({ actual, expected }) => expect(actual).toBeCloseTo(expected, 4));

test.each([
  { name: "the only outlier", tail: [30], rejected: true },
  { name: "an outlier hidden by a greater one", tail: [500, 30], rejected: true },
  { name: "an ordinary value after an outlier", tail: [500, 11], rejected: false },
])("Grubbs's test, repeated, on $name", ({ tail, rejected }) => {
  expect(repeatedGrubbsP([9, 10, 11, 10, 9, 11, 10, 12, ...tail], 0.05) < 0.05).toBe(rejected);
});

test("systematic resampling reads weights 0.5, 0, 0.25, 0.25 at 1/8, 3/8, 5/8 and 7/8", () => {
  const logLikelihood = (state: number) => Math.log([2, 0, 1, 1][state]) - 5000;
  expect(resampled([0, 1, 2, 3], logLikelihood, () => 0.5)).toEqual([0, 0, 2, 3]);
});

test("with Gaussian noise, particles reach the exact posterior: N(0, 1) and a reading of 2 ± 1 give 1", () => {
  const random = seededRandom(1);
  const prior = range(5000).map(() => gaussian(random));
  expect(mean(resampled(prior, (state) => -((state - 2) ** 2) / 2, random))).toBeCloseTo(1, 1);
});
