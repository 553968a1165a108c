// What a page has usually had of one kind of thing, such as terms or addresses: a mean over time of its versions.
import { TERM_BITS, type Terms } from "./terms.ts";

/** One version's weightiest keys, in rising order of key. The weights were divided by `scale`, to make a vector of length 1. */
export type Weighted = Readonly<{ keys: Uint32Array; weights: Float32Array; scale: number }>;

/** A key's mean weight, and the share of the time for which the page had it. */
export type Usual = Readonly<{ key: number; weight: number; presence: number }>;

/**
 * Two words for each key. The first holds the key and its weight in the last version. The second holds its mean weight
 * and its presence in the versions before that. The last version joins the mean once it is known how long it stood.
 */
export type Profile = Uint32Array;

const LAST_BITS = 32 - TERM_BITS;
const LAST_SCALE = 2 ** LAST_BITS - 1;
const MEAN_SCALE = 2 ** 16 - 1;

/** The places of the `most` highest weights, in rising order. Ties go to the earlier place, so equal keys are sampled alike. */
function heaviest(weights: Float32Array, most: number): number[] {
  const least = weights.length > most ? (weights.toSorted()[weights.length - most] as number) : 0;
  let roomForTies = most;
  for (let place = 0; place < weights.length; place++) if ((weights[place] as number) > least) roomForTies--;
  const places: number[] = [];
  for (let place = 0; place < weights.length; place++) {
    const weight = weights[place] as number;
    if (weight > least || (weight === least && weight > 0 && roomForTies-- > 0)) places.push(place);
  }
  return places;
}

export function weighted(
  { keys, counts }: Terms,
  most: number,
  weigh: (key: number, count: number) => number,
): Weighted {
  const all = new Float32Array(keys.length);
  for (let at = 0; at < keys.length; at++) all[at] = weigh(keys[at] as number, counts[at] as number);
  const places = heaviest(all, most);
  const weights = places.map((place) => all[place] as number);
  const scale = Math.hypot(...weights);
  return {
    keys: new Uint32Array(places.map((place) => keys[place] as number)),
    weights: new Float32Array(weights.map((weight) => weight / scale)),
    scale,
  };
}

/** The mean of all versions so far, when `share` of the remembered time falls to the last. */
export function usualOf(profile: Profile, share: number): Usual[] {
  const usual: Usual[] = [];
  for (let at = 0; at < profile.length; at += 2) {
    const first = profile[at] as number;
    const second = profile[at + 1] as number;
    const last = (first & LAST_SCALE) / LAST_SCALE;
    usual.push({
      key: first >>> LAST_BITS,
      weight: ((1 - share) * (second >>> 16)) / MEAN_SCALE + share * last,
      presence: ((1 - share) * (second & MEAN_SCALE)) / MEAN_SCALE + (last > 0 ? share : 0),
    });
  }
  return usual;
}

/** Calls `visit` for each key that is usual, or is in the version, or both. */
function merge(usual: readonly Usual[], { keys, weights }: Weighted, visit: (usual: Usual, now: number) => void): void {
  let at = 0;
  const visitNewBefore = (limit: number): void => {
    for (; at < keys.length && (keys[at] as number) < limit; at++) {
      visit({ key: keys[at] as number, weight: 0, presence: 0 }, weights[at] as number);
    }
  };
  for (const entry of usual) {
    visitNewBefore(entry.key);
    visit(entry, keys[at] === entry.key ? (weights[at++] as number) : 0);
  }
  visitNewBefore(Infinity);
}

/** The profile whose last version is `version`. It keeps all of that one's keys, and the most usual others up to `most`. */
export function profileOf(usual: readonly Usual[], version: Weighted, most: number): Profile {
  const words: number[] = [];
  const ranks: number[] = [];
  merge(usual, version, ({ key, weight, presence }, now) => {
    words.push(
      (key << LAST_BITS) | Math.ceil(Math.min(1, now) * LAST_SCALE),
      (Math.round(weight * MEAN_SCALE) << 16) | Math.round(presence * MEAN_SCALE),
    );
    ranks.push(now > 0 ? 1 + now : weight);
  });
  const places = heaviest(new Float32Array(ranks), most);
  const profile = new Uint32Array(2 * places.length);
  for (let at = 0; at < profile.length; at++) profile[at] = words[2 * (places[at >> 1] as number) + (at & 1)] as number;
  return profile;
}

export function cosine(usual: readonly Usual[], version: Weighted): number {
  let [product, squares] = [0, 0];
  merge(usual, version, ({ weight }, now) => {
    product += weight * now;
    squares += weight ** 2;
  });
  return squares > 0 ? product / Math.sqrt(squares) : Number(version.keys.length === 0);
}
