// The Kalman filter for a level that wanders and is read through noise (F = H = 1). Numbers that are taken to be
// independent each get a filter of their own, which is the same as one filter with diagonal matrices.

/** A Gaussian belief about the level: x and P. */
export type Estimate = Readonly<{ mean: number; variance: number }>;

/** P ← P + Q, where Q is the variance of the level's step between two readings. */
export const predict = ({ mean, variance }: Estimate, stepVariance: number): Estimate => ({
  mean,
  variance: variance + stepVariance,
});

/** √S = √(P + R): the standard deviation of the next reading around the prediction. */
export const spreadOf = ({ variance }: Estimate, readingVariance: number): number =>
  Math.sqrt(variance + readingVariance);

/** (z − x) / √S: by how many standard deviations a reading misses the prediction. */
export const innovationOf = (prior: Estimate, reading: number, readingVariance: number): number =>
  (reading - prior.mean) / spreadOf(prior, readingVariance);

/** K = P / (P + R), x ← x + K(z − x), P ← KR. R must be positive. */
export function update({ mean, variance }: Estimate, reading: number, readingVariance: number): Estimate {
  const gain = variance / (variance + readingVariance);
  return { mean: mean + gain * (reading - mean), variance: gain * readingVariance };
}
