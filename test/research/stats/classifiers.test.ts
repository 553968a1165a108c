// The expected margins come from scikit-learn 1.9.1 and SciPy 1.18.1, by the call named in each row.
// A discriminant's direction w was taken from `coef_` and applied as w·(x − boundary) / (w·(μ₊ − μ₋)/2).
import { describe, expect, test } from "vitest";
import {
  diagonalDiscriminant,
  fisherDiscriminant,
  penalizedDiscriminant,
  spectralRegression,
} from "../../../lib/research/stats/discriminants.ts";
import { nearestNeighbours } from "../../../lib/research/stats/neighbours.ts";
import { principalComponents } from "../../../lib/research/stats/pca.ts";
import { gaussianKernel, kernelSvm, rampFeatures, rampSvm, tverskyKernel } from "../../../lib/research/stats/svm.ts";
import { dot } from "../../../lib/stats/vectors.ts";

const vectors = (text: string) => text.split(", ").map((vector) => vector.split(" ").map(Number));
const samplesOf = (positives: number[][], negatives: number[][]) => [
  ...positives.map((vector) => ({ vector, positive: true })),
  ...negatives.map((vector) => ({ vector, positive: false })),
];
const POSITIVES = vectors("3 1 2 0, 2.5 2 0 1, 1 0.5 1 3, 4 0 1 1");
const SAMPLES = samplesOf(POSITIVES, vectors("0 1 0 0, 0.5 0 1 1, -1 0.5 0 2, 1.5 1 1 0, 0 2 0.5 1, 2.5 1 1 0.5"));
const QUERIES = vectors("2 1 1 1, 0 0 0 1, 3 3 0 2");
const closeTo = (values: number[], digits: number) => values.map((value) => expect.closeTo(value, digits));

describe.each([
  { name: "linear SVM: SVC(kernel='linear')", train: kernelSvm(dot), margins: [0.40441, -2.43382, 2.88971] },
  { name: "Gaussian SVM: SVC(gamma=1/8)", train: kernelSvm(gaussianKernel(2)), margins: [-0.07153, -1.14759, 0.63829] },
  { name: "Tversky SVM: SVC(tanimoto)", train: kernelSvm(tverskyKernel(1, 1)), margins: [-0.06182, -0.77869, 0.48932] },
  { name: "ramp SVM: linear SVC on all 24 ramps", train: rampSvm(6), margins: [-0.69519, -2.22503, 2.01426] },
  { name: "FDA: LinearDiscriminantAnalysis", train: fisherDiscriminant, margins: [0.56508, -1.454, 2.80329] },
  { name: "SRDA: Ridge(alpha=1)", train: spectralRegression, margins: [0.35561, -1.56917, 2.37988] },
  { name: "PDA: PLSRegression(1)", train: penalizedDiscriminant(1), margins: [0.38776, -1.55329, 1.27664] },
  { name: "PDA: PLSRegression(3)", train: penalizedDiscriminant(3), margins: [0.34695, -1.56624, 2.62662] },
  { name: "DLDA: sums of norm.logpdf", train: diagonalDiscriminant, margins: [0.32465, -3.27377, 0.97627] },
  { name: "1 neighbour: by hand", train: nearestNeighbours(1), margins: [-1, -1, 1] },
])("$name", ({ train, margins }) => {
  test("gives the same margins", () => expect(QUERIES.map(train(SAMPLES))).toEqual(closeTo(margins, 2)));

  test.each([
    { name: "classes that coincide", samples: samplesOf(vectors("1 1, 1 1"), vectors("1 1, 1 1")) },
    { name: "a constant feature", samples: samplesOf(vectors("2 0, 3 0"), vectors("0 0, 1 0")) },
    { name: "one sample of each class", samples: samplesOf(vectors("2 1"), vectors("0 0")) },
  ])("stays finite with $name", ({ samples }) => expect(train(samples)([0, 0])).toSatisfy(Number.isFinite));
});

test.each([
  { count: 1, margin: 1 },
  { count: 2, margin: 0 },
  { count: 3, margin: -1 / 3 },
])("$count nearest neighbours vote $margin", ({ count, margin }) => {
  expect(nearestNeighbours(count)(samplesOf([[1], [9]], [[-3], [-2]]))([0])).toBeCloseTo(margin);
});

test("the ramp between 1 and -1 gives K(0.5, 2) = 0.5", () => {
  const features = rampFeatures(samplesOf([[1]], [[-1]]), 1);
  expect(dot(features([0.5]), features([2]))).toBe(0.5);
});

test.each([
  { name: "Tanimoto", alpha: 1, beta: 1, expected: 1 / 4 },
  { name: "Dice", alpha: 0.5, beta: 0.5, expected: 2 / 5 },
  { name: "containment", alpha: 1, beta: 0, expected: 1 / 3 },
])("on sets, Tversky's kernel is $name", ({ alpha, beta, expected }) => {
  expect(tverskyKernel(alpha, beta)([1, 1, 1, 0], [0, 0, 1, 1])).toBeCloseTo(expected);
});

test("principal components are those of PCA(2).fit_transform, and zero beyond the rank", () => {
  const products = POSITIVES.map((a) => POSITIVES.map((b) => dot(a, b)));
  const components = principalComponents(products, 5).map((series) =>
    series.map((value) => value * Math.sign(series[0])),
  );
  expect(components[0]).toEqual(closeTo([1.30221, -0.07464, -2.35486, 1.12728], 4));
  expect(components[1]).toEqual(closeTo([0.08569, -1.48454, 0.51672, 0.88214], 4));
  expect(components.slice(3).flat()).toEqual(Array(8).fill(0));
});
