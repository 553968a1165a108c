// What is remembered of a page's content: enough to tell whether a later version is still the same resource.
import { DAY_MS } from "../../ports/clock.ts";
import { clamp } from "../../stats/descriptive.ts";
import { errorRateOf, type KeySet, withKeys } from "./key-set.ts";
import { type Profile, profileOf, type Usual, usualOf, type Weighted, weighted } from "./profile.ts";
import { rarityOf } from "./rarity.ts";
import type { Sketch } from "./sketch.ts";

const byRarity = (key: number, count: number): number => (1 + Math.log(count)) * rarityOf(key);
/** What a text is mostly about shows in the words that it repeats, even if many other pages use them. */
export const byFrequency = (key: number, count: number): number => count * Math.sqrt(rarityOf(key));
const alike = (): number => 1;

/** How many keys are taken from one version, how many are remembered from all, and what each weighs. */
export const PARTS = {
  prose: { taken: 120, remembered: 160, weigh: byRarity },
  subject: { taken: 24, remembered: 32, weigh: byFrequency },
  labels: { taken: 32, remembered: 40, weigh: alike },
  addresses: { taken: 32, remembered: 40, weigh: alike },
  title: { taken: 8, remembered: 10, weigh: byRarity },
  name: { taken: 10, remembered: 12, weigh: byRarity },
};

export type Part = keyof typeof PARTS;
export const PART_NAMES = Object.keys(PARTS) as readonly Part[];

const byPart = <T>(make: (part: Part) => T): Record<Part, T> =>
  Object.fromEntries(PART_NAMES.map((part) => [part, make(part)])) as Record<Part, T>;

export type Memory = Readonly<Record<Part, Profile>> &
  Readonly<{
    /** For how many days the versions before the last stood, and the mean log of their lengths. */
    pastDays: number;
    pastSize: number;
    /** When the last good version was first seen, the log of its length, its 3-grams and all its terms. */
    sinceMs: number;
    size: number;
    wording: Uint8Array;
    terms: KeySet;
    /** The domains that the page has linked to. */
    domains: KeySet;
  }>;

/** The page as it has usually been, with each version weighed by how long it stood. */
export type Past = Readonly<Record<Part, readonly Usual[]>> & Readonly<{ days: number; size: number }>;

/** Long enough that a month's drift cannot carry the memory along with it. */
const MEMORY_DAYS = 120;
/** Versions that follow one another within minutes still count for something. */
const LEAST_STANDING_DAYS = 0.1;
const TERM_BYTES = 640;
const DOMAIN_BYTES = 256;
/** A set of domains that errs more often than this starts again from the present version. */
const MOST_ERROR_RATE = 0.03;

/** A few words more or less on a tiny page are nothing. */
export const sizeOf = ({ length }: Sketch): number => Math.log(10 + length);

type Weights = Readonly<Record<Part, Weighted>>;

const weighed = new WeakMap<Sketch, Weights>();

/** A version is weighed once, to be compared and then remembered. */
export function weightsOf(sketch: Sketch): Weights {
  const weights =
    weighed.get(sketch) ??
    byPart((part) => weighted(sketch[part === "subject" ? "prose" : part], PARTS[part].taken, PARTS[part].weigh));
  weighed.set(sketch, weights);
  return weights;
}

/** `untilMs` is when the last good version stopped being served. */
export function pastOf(memory: Memory, untilMs: number): Past {
  const { pastDays, pastSize, sinceMs, size } = memory;
  const stoodDays = clamp((untilMs - sinceMs) / DAY_MS, LEAST_STANDING_DAYS, MEMORY_DAYS);
  const share = stoodDays / (pastDays + stoodDays);
  return {
    ...byPart((part) => usualOf(memory[part], share)),
    days: Math.min(MEMORY_DAYS, pastDays + stoodDays),
    size: pastSize + share * (size - pastSize),
  };
}

const NO_PAST: Past = { ...byPart(() => []), days: 0, size: 0 };

/** The memory once the version in `sketch` has become the last good one. */
export function memoryOf(sketch: Sketch, timeMs: number, past: Past = NO_PAST, domains?: KeySet): Memory {
  const known = domains && errorRateOf(domains) < MOST_ERROR_RATE ? domains : new Uint8Array(DOMAIN_BYTES);
  return {
    ...byPart((part) => profileOf(past[part], weightsOf(sketch)[part], PARTS[part].remembered)),
    pastDays: Math.fround(past.days),
    pastSize: Math.fround(past.size),
    sinceMs: timeMs,
    size: Math.fround(sizeOf(sketch)),
    wording: sketch.wording,
    terms: [sketch.prose, sketch.labels, sketch.title].reduce<KeySet>(
      (set, { keys }) => withKeys(set, keys),
      new Uint8Array(TERM_BYTES),
    ),
    domains: withKeys(known, sketch.domains),
  };
}
