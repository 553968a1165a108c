// Two ways to predict the next value of a series. Both take it for a level that wanders, seen through noise.
import { Matrix } from "ml-matrix";
import { mean, median, range } from "../../stats/descriptive.ts";
import { predict, update } from "../../stats/kalman.ts";
import { seededRandom } from "../../stats/random.ts";
import { dot, type Vector } from "../../stats/vectors.ts";
import { type Particles, resampled } from "../stats/particles.ts";

export type Filter = "kalman" | "particle";

const weightsByLength = new Map<number, Vector>();

/**
 * A Kalman filter's gains do not depend on its readings, so its prediction is a fixed weighted sum of them. Filtering
 * the unit vectors gives the weights. Only the ratio of the noises matters, and Q = R puts 62% on the latest reading.
 */
function kalmanWeights(length: number): Vector {
  const identity = Matrix.eye(length);
  let estimate = { mean: identity.getColumnVector(0), covariance: identity };
  for (let at = 1; at < length; at++) {
    estimate = update(predict(estimate, { noise: identity }), identity.getColumnVector(at), { noise: identity });
  }
  return estimate.mean.to1DArray();
}

function kalmanForecast(series: Vector): number {
  const weights = weightsByLength.get(series.length) ?? kalmanWeights(series.length);
  weightsByLength.set(series.length, weights);
  return dot(weights, series);
}

const PARTICLE_COUNT = 128;

/**
 * Both noises are Cauchy, as wide as the series' usual step. With such heavy tails a value that is odd only once moves
 * the level little, where it drags a Kalman filter along, and a jump that lasts is still followed.
 */
function particleForecast(series: Vector): number {
  const [first = 0, ...rest] = series;
  const steps = rest.map((value, at) => Math.abs(value - (series[at] ?? 0)));
  const width = (median(steps) || mean(steps)) / 2;
  if (width === 0) return first;
  const random = seededRandom(1);
  let particles: Particles = range(PARTICLE_COUNT).map(() => first);
  for (const value of rest) {
    const moved = particles.map((level) => level + width * Math.tan(Math.PI * (random() - 0.5)));
    particles = resampled(moved, (level) => -Math.log1p(((value - level) / width) ** 2), random);
  }
  return median(particles);
}

export const FORECASTS: Readonly<Record<Filter, (series: Vector) => number>> = {
  kalman: kalmanForecast,
  particle: particleForecast,
};
