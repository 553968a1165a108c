// Four ways to find the one direction that best separates two classes.
import { Matrix, solve } from "ml-matrix";
import { sum } from "../../stats/descriptive.ts";
import {
  type Classifier,
  centroid,
  dot,
  minus,
  type Sample,
  scaled,
  type Trainer,
  type Vector,
  vectorsOf,
} from "../../stats/vectors.ts";

type Classes = Readonly<{
  /** μ₊ − μ₋, and the point halfway between them. */
  gap: Vector;
  midpoint: Vector;
  overall: Vector;
  /** n₊ / n₋ */
  odds: number;
  /** The scatter XᵀX of the samples about their own class's mean, and about the overall mean. */
  within: Matrix;
  total: Matrix;
  /** Xᵀθ for centred X and the class scores θ₊ = √(n₋/n₊), θ₋ = −√(n₊/n₋). It comes to √(n₊n₋)(μ₊ − μ₋). */
  response: Vector;
}>;

function scatter(vectors: readonly Vector[]): Matrix {
  const centre = centroid(vectors);
  const centred = new Matrix(vectors.map((vector) => [...minus(vector, centre)]));
  return centred.transpose().mmul(centred);
}

function classesOf(samples: readonly Sample[]): Classes {
  const [positives, negatives] = [vectorsOf(samples, true), vectorsOf(samples, false)];
  const all = [...positives, ...negatives];
  const gap = minus(centroid(positives), centroid(negatives));
  return {
    gap,
    midpoint: centroid([centroid(positives), centroid(negatives)]),
    overall: centroid(all),
    odds: positives.length / negatives.length,
    within: scatter(positives).add(scatter(negatives)),
    total: scatter(all),
    response: scaled(gap, Math.sqrt(positives.length * negatives.length)),
  };
}

/** (A + λI)⁻¹b */
const ridge = (a: Matrix, lambda: number, b: Vector): Vector =>
  solve(Matrix.eye(a.rows, a.rows, lambda).add(a), Matrix.columnVector([...b])).to1DArray();

/** Scaled so that the classes' means lie 2 apart, like the edges of an SVM's margin. */
function along(direction: Vector, gap: Vector, boundary: Vector): Classifier {
  const halfGap = dot(direction, gap) / 2;
  return (vector) => (halfGap > 0 ? dot(direction, minus(vector, boundary)) / halfGap : 0);
}

/** Fisher's discriminant, w = (S_within + λI)⁻¹(μ₊ − μ₋), cut at the overall mean. */
export const fisherDiscriminant: Trainer = (samples) => {
  const { within, gap, overall } = classesOf(samples);
  return along(ridge(within, 0.001, gap), gap, overall);
};

/** Spectral regression (Cai, He and Han 2008). Two classes have one response, so it is a ridge regression with α = 1. */
export const spectralRegression: Trainer = (samples) => {
  const { total, response, gap, midpoint } = classesOf(samples);
  return along(ridge(total, 1, response), gap, midpoint);
};

/**
 * Penalized discriminant analysis by partial least squares (Ghosh 2003): the least-squares β within the span of
 * s, As, … A^(regressions − 1)s, for A = XᵀX and s = Xᵀθ. That is what as many steps of conjugate gradients give.
 */
export const penalizedDiscriminant =
  (regressions: number): Trainer =>
  (samples) => {
    const { total, response, gap, midpoint } = classesOf(samples);
    let [beta, residual, heading] = [scaled(response, 0), response, response];
    for (let step = 0; step < regressions && dot(residual, residual) > 1e-18; step++) {
      const image = total.to2DArray().map((row) => dot(row, heading));
      const before = dot(residual, residual);
      const length = before / dot(heading, image);
      beta = minus(beta, scaled(heading, -length));
      residual = minus(residual, scaled(image, length));
      heading = minus(residual, scaled(heading, -dot(residual, residual) / before));
    }
    return along(beta, gap, midpoint);
  };

/** Diagonal linear discriminant analysis. The margin is the log odds, for independent features of pooled variance. */
export const diagonalDiscriminant: Trainer = (samples) => {
  const { within, gap, midpoint, odds } = classesOf(samples);
  const variances = within.diag().map((squares) => squares / Math.max(1, samples.length - 2));
  // The floor lets a feature that is constant within each class decide, and one that is constant throughout do nothing.
  const floor = 1e-9 * (sum(variances) || 1);
  const direction = gap.map((difference, at) => difference / Math.max(variances[at] ?? 0, floor));
  return (vector) => dot(direction, minus(vector, midpoint)) + Math.log(odds);
};
