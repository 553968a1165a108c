// The judge's findings as sentences for a librarian.
import { DAY_MS, isoDay } from "../ports/clock.ts";
import type { Judgement } from "./contract.ts";
import { gapBeforeSilenceDays, gapDaysOf, type Rhythm } from "./rhythm.ts";

function every(days: number): string {
  if (days < 1.5) return "every day";
  if (days < 6.5) return `about every ${Math.round(days)} days`;
  if (days < 10.5) return "about once a week";
  if (days < 25) return `about every ${Math.round(days / 7)} weeks`;
  return days < 45 ? "about once a month" : `about every ${Math.round(days / 30)} months`;
}

const LEAST_DAYS_TO_DESCRIBE = 5;

export function rhythmInWords(rhythm: Rhythm | undefined): string {
  if (!rhythm || rhythm.beats < 2 || rhythm.days < LEAST_DAYS_TO_DESCRIBE) {
    return "It has not been watched long enough to know how often it changes.";
  }
  if (rhythm.changes < 1.5) return rhythm.longestDays === 0 ? "It has not been seen to change." : "It seldom changes.";
  if (rhythm.resting) return `It used to change ${every(gapBeforeSilenceDays(rhythm))}, but has gone quiet.`;
  const atEveryVisit = rhythm.changes > 0.9 * rhythm.beats && gapDaysOf(rhythm) >= 1.5;
  return atEveryVisit
    ? `It has changed at nearly every visit, so at least ${every(gapDaysOf(rhythm))}.`
    : `It usually changes ${every(gapBeforeSilenceDays(rhythm))}.`;
}

export const silenceReason = (rhythm: Rhythm, timeMs: number): string =>
  `No new text for ${Math.round((timeMs - rhythm.changedMs) / DAY_MS)} days; it usually changes ${every(gapBeforeSilenceDays(rhythm))}.`;

export function rushReason({ rush }: Rhythm): string {
  const habit = rush && rush.gapDays < 365 ? `usually changes ${every(rush.gapDays)}` : "hardly ever changes";
  return `It has changed ${rush?.changes} times in ${rush?.days} days; it ${habit}.`;
}

export const phraseReason = (phrase: string | undefined): string => `The phrase “${phrase}” is not on the page.`;

export const registrationReason = (timeMs: number): string =>
  `Its domain was registered anew on ${isoDay(timeMs)}, so it may have another owner.`;

export function changeReason(change: Judgement["change"]): string {
  if (!change) return "It has changed.";
  const percent = Math.round(100 * change.observed);
  return percent === 0
    ? "Something small has changed: a few words, a link or a picture."
    : `About ${percent}% of its wording has changed.`;
}
