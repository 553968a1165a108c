// A soft-margin support vector machine (Cortes and Vapnik 1995) for a few hundred samples, with four kernels.
import { sum } from "../../stats/descriptive.ts";
import {
  dot,
  minus,
  type Sample,
  scaled,
  squaredDistance,
  type Trainer,
  type Vector,
  vectorsOf,
} from "../../stats/vectors.ts";
import { nearest } from "./neighbours.ts";

export type Kernel = (a: Vector, b: Vector) => number;

export const gaussianKernel =
  (sigma: number): Kernel =>
  (a, b) =>
    Math.exp(-squaredDistance(a, b) / (2 * sigma * sigma));

/**
 * Tversky's (1977) ratio of what two vectors share to what either has alone. Only with α = β is it symmetric, as an
 * SVM needs. Two zero vectors are alike.
 */
export const tverskyKernel =
  (alpha: number, beta: number): Kernel =>
  (a, b) => {
    const shared = dot(a, b);
    const whole = alpha * dot(a, a) + beta * dot(b, b) + (1 - alpha - beta) * shared;
    return whole === 0 ? 1 : shared / whole;
  };

/**
 * The features whose dot product is the terminated ramp kernel (Merler and Jurman 2006). Each pair of a positive p and a
 * negative q gives r(x) = clamp(w·x + b, −1, 1), with w = 2(p − q)/‖p − q‖² and b = 1 − w·p, so r(p) = 1 and r(q) = −1.
 */
export function rampFeatures(samples: readonly Sample[], pairsPerPositive: number): (vector: Vector) => Vector {
  const negatives = samples.filter(({ positive }) => !positive);
  const ramps = vectorsOf(samples, true).flatMap((p) =>
    nearest(negatives, p, pairsPerPositive).flatMap(({ vector: q }) => {
      const distance = squaredDistance(p, q);
      if (distance === 0) return [];
      const w = scaled(minus(p, q), 2 / distance);
      return [{ w, b: 1 - dot(w, p) }];
    }),
  );
  return (vector) => ramps.map(({ w, b }) => Math.max(-1, Math.min(1, dot(w, vector) + b)));
}

export const kernelSvm =
  (kernel: Kernel, cost = 1): Trainer =>
  (samples) => {
    const { supports, bias } = solve(samples, kernel, cost);
    return (vector) => sum(supports.map((support) => support.weight * kernel(support.vector, vector))) + bias;
  };

/** `pairsPerPositive` bounds the work: each positive sample is paired only with that many nearest negatives. */
export const rampSvm =
  (pairsPerPositive: number, cost = 1): Trainer =>
  (samples) => {
    const featuresOf = rampFeatures(samples, pairsPerPositive);
    const mapped = samples.map(({ vector, positive }) => ({ vector: featuresOf(vector), positive }));
    const { supports, bias } = solve(mapped, dot, cost);
    // The machine is linear in the ramps, so its support vectors add up to one weight for each.
    const weights = (mapped[0]?.vector ?? []).map((_, ramp) =>
      sum(supports.map(({ vector, weight }) => weight * (vector[ramp] ?? 0))),
    );
    return (vector) => dot(weights, featuresOf(vector)) + bias;
  };

/** `weight` is yα, between `low` and `high`. `slope` is y − Σ weightⱼ K(xⱼ, x): what raising the weight would gain. */
type Point = {
  vector: Vector;
  row: Float64Array;
  index: number;
  weight: number;
  low: number;
  high: number;
  slope: number;
};

const TOLERANCE = 1e-3;
const MAX_STEPS_PER_SAMPLE = 20;

/** Sequential minimal optimization of the dual, always on the pair that most violates it (Keerthi et al. 2001). */
function solve(samples: readonly Sample[], kernel: Kernel, cost: number): { supports: Point[]; bias: number } {
  const points = samples.map(({ vector, positive }, index): Point => {
    const [low, high] = positive ? [0, cost] : [-cost, 0];
    return { vector, row: new Float64Array(samples.length), index, weight: 0, low, high, slope: positive ? 1 : -1 };
  });
  for (const a of points) {
    for (const b of points.slice(a.index)) a.row[b.index] = b.row[a.index] = kernel(a.vector, b.vector);
  }

  let bias = 0;
  for (let step = 0; step < MAX_STEPS_PER_SAMPLE * points.length; step++) {
    let up: Point | undefined;
    let down: Point | undefined;
    for (const point of points) {
      if (point.weight < point.high && (!up || point.slope > up.slope)) up = point;
      if (point.weight > point.low && (!down || point.slope < down.slope)) down = point;
    }
    if (!up || !down) break;
    bias = (up.slope + down.slope) / 2;
    if (up.slope - down.slope < TOLERANCE) break;
    shift(points, up, down);
  }
  return { supports: points.filter(({ weight }) => weight !== 0), bias };
}

/** Moves weight from one point to another, which keeps Σ yα = 0. */
function shift(points: readonly Point[], up: Point, down: Point): void {
  const curvature = (up.row[up.index] ?? 0) + (down.row[down.index] ?? 0) - 2 * (up.row[down.index] ?? 0);
  const best = (up.slope - down.slope) / Math.max(curvature, 1e-12);
  const amount = Math.min(best, up.high - up.weight, down.weight - down.low);
  up.weight += amount;
  down.weight -= amount;
  for (const point of points) point.slope -= amount * ((up.row[point.index] ?? 0) - (down.row[point.index] ?? 0));
}
