// Turns an SVM's margins into log odds. Both ways look at the margins of pages that the SVM was not trained on.
import { clamp, median, quantile } from "../../../stats/descriptive.ts";
import { chanceOf } from "./model.ts";

/** log odds = slope · (margin − edge) */
export type Scale = Readonly<{ slope: number; edge: number }>;

const NEWTON_STEPS = 30;
/** Keeps the slope positive when the two sides cannot be told apart. */
const LEAST_SLOPE = 0.01;

/** Platt's (1999) logistic fit with his softened targets. The sides weigh the same, since their sizes are arbitrary. */
export function scaleBetween(on: readonly number[], off: readonly number[]): Scale {
  const points = [
    ...on.map((margin) => ({ margin, target: (on.length + 1) / (on.length + 2), weight: 1 / on.length })),
    ...off.map((margin) => ({ margin, target: 1 / (off.length + 2), weight: 1 / off.length })),
  ];
  // log odds = a · margin + b
  let [a, b] = [0, 0];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [ga, gb, haa, hab, hbb] = [0, 0, 1e-6, 0, 1e-6];
    for (const { margin, target, weight } of points) {
      const chance = chanceOf(a * margin + b);
      const [error, curve] = [weight * (chance - target), weight * chance * (1 - chance)];
      [ga, gb] = [ga + error * margin, gb + error];
      [haa, hab, hbb] = [haa + curve * margin ** 2, hab + curve * margin, hbb + curve];
    }
    const determinant = haa * hbb - hab ** 2;
    [a, b] = [a - (hbb * ga - hab * gb) / determinant, b - (haa * gb - hab * ga) / determinant];
  }
  return a > LEAST_SLOPE ? { slope: a, edge: -b / a } : { slope: LEAST_SLOPE, edge: 0 };
}

/** The edge lies this many times as far below the members' median as their lower quartile does. */
const REACH = 1.8;
/** As shares of the median's margin. */
const EDGES = { lowest: 0.2, highest: 0.75 };
/**
 * These log odds are a chance of 95%. The scale gives them for the median member, or against a page with none of the
 * topic's terms, whichever is nearer the edge.
 */
const SURE_LOG_ODDS = 3;

/**
 * Stand-ins are far easier to tell from a topic than real pages on the next one, so the SVM's own edge would let in
 * too much. The members set it instead: close around a narrow collection, and wide around a broad one.
 * Margins are measured from that of an empty page.
 */
export function scaleAround(members: readonly number[]): Scale {
  const typical = Math.max(median(members), 1e-3);
  const share = clamp(1 - REACH * (1 - quantile(members, 0.25) / typical), EDGES.lowest, EDGES.highest);
  return { slope: SURE_LOG_ODDS / (Math.min(share, 1 - share) * typical), edge: share * typical };
}
