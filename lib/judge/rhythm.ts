// How often a page changes, and whether it has fallen silent or sped up. It counts in beats of a day or more,
// so that confirming visits and repeated runs weigh no more than one visit a day would.
import { DAY_MS, HOUR_MS } from "../ports/clock.ts";
import { twoPlaces } from "../stats/descriptive.ts";

/**
 * A `slight` change, such as one figure, breaks a silence but is no sign of a rush.
 * An `eroding` one leaves the page without more of its standing words than it is used to lacking.
 */
export type ChangeSize = "slight" | "substantial" | "eroding";

/** A run of changes that is being weighed against the habit from before it began. */
type Rush = Readonly<{
  /** The log of how much likelier the run is from a daily page than from this one (Page's CUSUM). */
  evidence: number;
  /** The habit before the run: the chance of a change in one beat, and the days between changes. */
  chance: number;
  gapDays: number;
  changes: number;
  days: number;
  /** Its last change was `eroding`. */
  eroding?: true;
}>;

export type Rhythm = Readonly<{
  /**
   * When the present beat began, and what has happened in it. A beat is the time between two visits about a day or more
   * apart, so that frequent visits count as one.
   */
  beatMs: number;
  stir?: ChangeSize;
  /** Counts that fade: beats, those with a change, and the days they covered. */
  beats: number;
  changes: number;
  days: number;
  changedMs: number;
  /** The present silence and the longest one, counting only the time for which the page was watched. */
  quietDays: number;
  longestDays: number;
  /** The present silence has been taken as normal. */
  resting?: true;
  rush?: Rush;
}>;

/** Under a day, so that daily visits which come a little early still count. */
const SHORTEST_BEAT_MS = 20 * HOUR_MS;
/**
 * The counts are multiplied by this at each change, so the usual pace is that of about the last 60 changes, however
 * long they took.
 */
const KEPT_PER_CHANGE = 1 - 1 / 60;
/**
 * The remembered longest silence shrinks by this factor each day. That is slow enough for last year's summer break
 * still to make this year's normal.
 */
const LONGEST_KEPT_PER_DAY = 0.999;
/** Between an archive's captures that are further apart, a page may have changed and changed back. */
const LONGEST_ARCHIVED_GAP_DAYS = 8;

/**
 * A page is expected to keep changing only after this many changes, or after fewer if they came at regular intervals.
 */
const CHANGES_FOR_A_HABIT = 14;
const CHANGES_FOR_A_REGULAR_HABIT = 7;
/**
 * A silence shorter than this is never reported, so that a daily page can take a week's holiday with both its weekends.
 */
const LEAST_SILENCE_DAYS = 10;

const LEAST_BEATS_BEFORE_A_RUSH = 21;
const CHANCE_IN_A_RUSH = 0.85;
/** Edits come in clusters, so even a page that never changes is granted this chance. It makes a rush six changes long. */
const LEAST_CHANCE = 0.125;
/** A page that changes at more than a third of its beats has no room to triple its pace. */
const MOST_CHANCE = 1 / 3;
const EVIDENCE_OF_A_RUSH = 10;

export const firstRhythm = (timeMs: number): Rhythm => ({
  beatMs: timeMs,
  beats: 0,
  changes: 0,
  days: 0,
  changedMs: timeMs,
  quietDays: 0,
  longestDays: 0,
});

/** Cho and Garcia-Molina (2003): λ = −ln((n − X + ½) / (n + ½)) / I, which allows for changes missed between visits. */
export const rateOf = ({ beats, changes, days }: Rhythm): number =>
  changes === 0 ? 0 : (Math.log((beats + 0.5) / (beats - changes + 0.5)) * beats) / days;

/** The usual time between the changes that visits find. Infinite if they have found none. */
export const gapDaysOf = ({ changes, days }: Rhythm): number => (changes < 0.5 ? Infinity : days / changes);

function weighRush(rhythm: Rhythm, changeSize: ChangeSize | undefined, days: number): Rush | undefined {
  const changed = changeSize !== undefined && changeSize !== "slight";
  if (!rhythm.rush && (!changed || rhythm.beats < LEAST_BEATS_BEFORE_A_RUSH)) return undefined;
  const rush = rhythm.rush ?? {
    evidence: 0,
    chance: twoPlaces(rhythm.changes / rhythm.beats),
    gapDays: Math.min(999, Math.round(gapDaysOf(rhythm))),
    changes: 0,
    days: 0,
  };
  // When visits grow sparser, more of them find a change; when they grow denser, the old ones had missed some.
  const chance = Math.max(LEAST_CHANCE, rush.chance, Math.min(1, days / rush.gapDays));
  if (chance > MOST_CHANCE) return undefined;
  // A slight change tells against a rush, but less than none at all.
  const odds = changed ? CHANCE_IN_A_RUSH / chance : (changeSize ? 0.5 : 1 - CHANCE_IN_A_RUSH) / (1 - chance);
  const evidence = twoPlaces(Math.min(1.5 * EVIDENCE_OF_A_RUSH, rush.evidence + Math.log(odds)));
  if (evidence <= 0) return undefined;
  const eroding = (changed ? changeSize === "eroding" : rush.eroding) || undefined;
  return { ...rush, evidence, eroding, changes: rush.changes + Number(changed), days: Math.round(rush.days + days) };
}

/** The rhythm after a visit that found the page healthy. */
export function updateRhythm(rhythm: Rhythm, timeMs: number, found: ChangeSize | undefined, archived = false): Rhythm {
  const changeSize = found === "slight" ? (rhythm.stir ?? found) : (found ?? rhythm.stir);
  const changedMs = found ? timeMs : rhythm.changedMs;
  if (timeMs - rhythm.beatMs < SHORTEST_BEAT_MS) return { ...rhythm, stir: changeSize, changedMs };

  const days = (timeMs - rhythm.beatMs) / DAY_MS;
  // One long gap between visits is an outage of ours, and counts little. Several in a row are a new schedule.
  const counted = rhythm.beats === 0 ? days : Math.min(days, (2 * rhythm.days) / rhythm.beats);
  const watched = archived && days > LONGEST_ARCHIVED_GAP_DAYS ? 0 : counted;
  const quietDays = rhythm.quietDays + watched;
  const kept = changeSize ? KEPT_PER_CHANGE : 1;
  return {
    beatMs: timeMs,
    beats: twoPlaces(rhythm.beats * kept + 1),
    changes: twoPlaces(rhythm.changes * kept + (changeSize ? 1 : 0)),
    days: twoPlaces(rhythm.days * kept + counted),
    changedMs,
    quietDays: changeSize ? 0 : twoPlaces(quietDays),
    longestDays: changeSize
      ? twoPlaces(Math.max(quietDays, rhythm.longestDays * LONGEST_KEPT_PER_DAY ** quietDays))
      : rhythm.longestDays,
    resting: changeSize ? undefined : rhythm.resting,
    rush: weighRush(rhythm, changeSize, days),
  };
}

/** The rhythm after a visit that did not: the time since the last beat is not counted. */
export const skipTime = (rhythm: Rhythm, timeMs: number): Rhythm => ({
  ...rhythm,
  beatMs: Math.max(timeMs, rhythm.beatMs),
});

/** The usual gap, leaving out the present silence, which would otherwise excuse itself. */
export const gapBeforeSilenceDays = (rhythm: Rhythm): number =>
  gapDaysOf({ ...rhythm, days: Math.max(rhythm.changes, rhythm.days - rhythm.quietDays) });

/** The present silence, as a share of the longest that is normal. */
export function silenceScore(rhythm: Rhythm): number {
  const gapDays = gapBeforeSilenceDays(rhythm);
  const isRegular = rhythm.longestDays <= 1.6 * gapDays;
  const hasHabit = rhythm.changes >= (isRegular ? CHANGES_FOR_A_REGULAR_HABIT : CHANGES_FOR_A_HABIT);
  if (!hasHabit || rhythm.stir || rhythm.resting) return 0;
  // Of gaps that come at random, one in 400 is six times the mean. The longest so far allows for weekends and terms.
  return rhythm.quietDays / Math.max(LEAST_SILENCE_DAYS, 2.2 * rhythm.longestDays, (isRegular ? 4 : 6) * gapDays);
}

export const isRushed = (rhythm: Rhythm | undefined): boolean => (rhythm?.rush?.evidence ?? 0) >= EVIDENCE_OF_A_RUSH;

/** A rush that eats away at the text may be a drift off topic, which is the graver news. It gets this long to show itself. */
const CHANGES_TO_TELL_A_DRIFT = 28;

export function rushScore({ rush }: Rhythm): number {
  if (!rush || (rush.eroding && rush.changes < CHANGES_TO_TELL_A_DRIFT)) return 0;
  return rush.evidence / EVIDENCE_OF_A_RUSH;
}

/** Takes the present rush or silence as the habit. */
export function adoptPace(rhythm: Rhythm): Rhythm {
  const { rush } = rhythm;
  if (!rush) return { ...rhythm, resting: true };
  const beats = Math.max(rush.changes, twoPlaces((rush.days * rhythm.beats) / rhythm.days));
  return { ...rhythm, beats, changes: rush.changes, days: rush.days, rush: undefined };
}
