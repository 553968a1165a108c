import fc from "fast-check";
import { expect, test } from "vitest";
import { innovationOf, predict, update } from "../../lib/stats/kalman.ts";

test.each([
  { name: "equal trust meets halfway", noise: 1, mean: 4, variance: 0.5 },
  { name: "a noisy reading counts less", noise: 7, mean: 1, variance: 0.875 },
])("$name", ({ noise, mean, variance }) => {
  expect(update({ mean: 0, variance: 1 }, 8, noise)).toEqual({ mean, variance });
});

test("an innovation is measured against the doubt in the level and the noise together", () => {
  const prior = predict({ mean: 1, variance: 4 }, 5);
  expect(prior).toEqual({ mean: 1, variance: 9 });
  expect(innovationOf(prior, 11, 16)).toBe(2);
});

test("a level that does not wander is estimated by the mean of its readings", () => {
  const estimate = [3, 5, 10].reduce((prior, reading) => update(prior, reading, 2), { mean: 6, variance: 2 });
  expect(estimate.mean).toBeCloseTo(6);
  expect(estimate.variance).toBeCloseTo(0.5);
});

test("the variance settles where the Riccati equation says, from any start", () => {
  const scale = fc.integer({ min: -2, max: 2 }).map((exponent) => 10 ** exponent);
  fc.assert(
    fc.property(scale, scale, scale, (start, q, r) => {
      let estimate = { mean: 0, variance: start };
      for (let step = 0; step < 2000; step++) estimate = update(predict(estimate, q), step % 7, r);
      expect(estimate.variance / ((Math.sqrt(q * q + 4 * q * r) - q) / 2)).toBeCloseTo(1);
    }),
    { seed: 1960, numRuns: 30 },
  );
});
