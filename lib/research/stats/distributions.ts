// The tail probabilities that the significance tests need. The same four from @stdlib install over 200 packages.

/** ln Γ(x) for x > 0: Stirling's series, after Γ(x) = Γ(x + 1) / x has moved x to where the series is exact enough. */
function logGamma(x: number): number {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** Iₓ(a, b), by the continued fraction 26.5.8 of Abramowitz and Stegun (1964), summed from its far end. */
function incompleteBeta(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let fraction = 1;
  for (let m = Math.ceil(20 + 2 * Math.sqrt(a + b)); m >= 0; m--) {
    fraction = 1 - ((a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1)) / fraction;
    if (m > 0) fraction = 1 + (m * (b - m) * x) / ((a + 2 * m - 1) * (a + 2 * m)) / fraction;
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * fraction);
}

const normalDensity = (z: number): number => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** P(Z > z) for a standard normal Z, to within 10⁻⁷ (Abramowitz and Stegun, 26.2.17). */
export function normalTail(z: number): number {
  if (z < 0) return 1 - normalTail(-z);
  const t = 1 / (1 + 0.2316419 * z);
  return (
    normalDensity(z) * t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))))
  );
}

/** P(F > f) for Fisher's F. */
export const fisherTail = (f: number, betweenDegrees: number, withinDegrees: number): number =>
  incompleteBeta(withinDegrees / (withinDegrees + betweenDegrees * f), withinDegrees / 2, betweenDegrees / 2);

/** P(|T| > t) for Student's T, whose square follows F(1, degrees). */
export const studentTails = (t: number, degrees: number): number => fisherTail(t * t, 1, degrees);

/** Simpson's rule. */
function integral(height: (x: number) => number, from: number, to: number, steps: number): number {
  const width = (to - from) / steps;
  let total = height(from) + height(to);
  for (let step = 1; step < steps; step++) total += (step % 2 === 1 ? 4 : 2) * height(from + step * width);
  return (total * width) / 3;
}

/** P(Q > q) for the studentized range of `groups` means. */
export function studentizedRangeTail(q: number, groups: number, degrees: number): number {
  // The range of k normals is below w with probability k ∫ φ(z) (Φ(z + w) − Φ(z))ᵏ⁻¹ dz.
  const rangeBelow = (w: number): number =>
    groups * integral((z) => normalDensity(z) * (normalTail(z) - normalTail(z + w)) ** (groups - 1), -7, 7, 70);
  // That is averaged over the estimated deviation s = eᵘ, where u has a density proportional to exp(ν(u − e²ᵘ/2)).
  const density = (u: number): number => Math.exp(degrees * (u - Math.expm1(2 * u) / 2));
  const spread = 6 / Math.sqrt(2 * degrees);
  const over = (height: (u: number) => number): number => integral(height, -spread - 12 / degrees, spread, 100);
  return Math.max(0, 1 - over((u) => density(u) * rangeBelow(q * Math.exp(u))) / over(density));
}
