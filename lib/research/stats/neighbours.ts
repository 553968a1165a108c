// Nearest neighbours (Cover and Hart 1967).
import { mean } from "../../stats/descriptive.ts";
import { type Sample, squaredDistance, type Trainer, type Vector } from "../../stats/vectors.ts";

/** The `count` samples closest to `vector`, closest first. Of two as close, the later comes first. */
export function nearest(samples: readonly Sample[], vector: Vector, count: number): Sample[] {
  const closest: { sample: Sample; distance: number }[] = [];
  for (const sample of samples) {
    const distance = squaredDistance(sample.vector, vector);
    let place = closest.length;
    while (place > 0 && distance <= (closest[place - 1]?.distance ?? 0)) place--;
    if (place === count) continue;
    closest.splice(place, 0, { sample, distance });
    if (closest.length > count) closest.pop();
  }
  return closest.map(({ sample }) => sample);
}

/** The margin is the mean vote, from −1 to 1, so a tie is not positive. */
export const nearestNeighbours =
  (count: number): Trainer =>
  (samples) =>
  (vector) =>
    mean(nearest(samples, vector, count).map(({ positive }) => (positive ? 1 : -1)));
