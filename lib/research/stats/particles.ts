// The bootstrap particle filter (Gordon, Salmond and Smith 1993) over one number. Unlike a Kalman filter, it allows
// noise of any shape.
import { sum } from "../../stats/descriptive.ts";
import type { Random } from "../../stats/random.ts";

/** Equally likely guesses at the state. Their mean is the estimate. */
export type Particles = readonly number[];

/**
 * Weighs each particle by the likelihood of what was observed, and draws as many again by systematic resampling:
 * the cumulative weights are read at (u + i)/N for a single random u.
 */
export function resampled(particles: Particles, logLikelihood: (state: number) => number, random: Random): Particles {
  const logWeights = particles.map(logLikelihood);
  // Relative to the best, so that an observation far from every particle cannot round all weights to 0.
  const best = Math.max(...logWeights);
  const weights = logWeights.map((logWeight) => Math.exp(logWeight - best));
  const spacing = sum(weights) / particles.length;
  const offset = random();
  let index = 0;
  let cumulative = weights[0] ?? 0;
  return particles.map((_, draw) => {
    while (cumulative <= (offset + draw) * spacing && index < particles.length - 1) cumulative += weights[++index] ?? 0;
    return particles[index] ?? 0;
  });
}
