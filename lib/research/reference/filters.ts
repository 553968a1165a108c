// Two ways to predict the next value of a series. Both take it for a level that wanders, seen through noise.
import { mean, median, range } from "../../stats/descriptive.ts";
import { type Estimate, predict, update } from "../../stats/kalman.ts";
import { seededRandom } from "../../stats/random.ts";
import type { Vector } from "../../stats/vectors.ts";
import { type Particles, resampled } from "../stats/particles.ts";

export type Filter = "kalman" | "particle";

/** Only the ratio of the noises matters, and Q = R puts 62% of the weight on the latest reading. */
function kalmanForecast([first = 0, ...rest]: Vector): number {
  const start: Estimate = { mean: first, variance: 1 };
  return rest.reduce((estimate, value) => update(predict(estimate, 1), value, 1), start).mean;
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
