// What a collection's labels teach its detector. Every rule here assumes that some of the labels are wrong.
import { groupBy } from "../ports/many.ts";
import type { Detector } from "../research/reference/detector.ts";
import type { Reading } from "../research/reference/pipeline.ts";
import { indexOfMax, range } from "../stats/descriptive.ts";
import type { Observation } from "./contract.ts";

/** One labelled visit, as the detectors saw it. */
export type Lesson = Readonly<{
  /** Labelling a visit again replaces its lesson. */
  id: string;
  resourceId: string;
  abnormal: boolean;
  /** The default judge's score, if the visit was judged against the page's habit. */
  score?: number;
  reading?: Reading;
}>;

const MOST_LESSONS = 200;
/** One odd page, however often it is labelled, must not set the standard for the others. */
const MOST_LESSONS_PER_PAGE = 3;

/** Lessons run from old to new. Without `lesson`, the one with this id is forgotten. */
export const withLesson = (lessons: readonly Lesson[], id: string, lesson?: Lesson): Lesson[] =>
  [...lessons.filter((other) => other.id !== id), ...(lesson ? [lesson] : [])].slice(-MOST_LESSONS);

function latestOfEachPage(lessons: readonly Lesson[]): Lesson[] {
  const byPage = [...groupBy(lessons, ({ resourceId }) => resourceId).values()];
  const kept = new Set(byPage.flatMap((ofPage) => ofPage.slice(-MOST_LESSONS_PER_PAGE)));
  return lessons.filter((lesson) => kept.has(lesson));
}

/** 0.8 to 1.5. A change that scores higher is reported whatever the labels say, and one that scores lower is not. */
const THRESHOLDS = range(15).map((step) => (16 + step) / 20);
/** A miss costs a curator more than a false alarm does. */
const COST_OF_A_MISS = 2;
/** Leaving the default costs as much as one false alarm for each tenth, so a label or two move it little. */
const COST_PER_UNIT_MOVED = 10;

/** The threshold that would have served the labelled visits best. With no lessons it is 1. */
export function learnThreshold(lessons: readonly Lesson[]): number {
  const scored = latestOfEachPage(lessons.filter(({ score }) => score !== undefined));
  function costOf(threshold: number): number {
    const wrong = scored.filter(({ abnormal, score = 0 }) => score > threshold !== abnormal);
    const misses = wrong.filter(({ abnormal }) => abnormal).length;
    return COST_OF_A_MISS * misses + (wrong.length - misses) + COST_PER_UNIT_MOVED * Math.abs(threshold - 1);
  }
  return THRESHOLDS[indexOfMax(THRESHOLDS.map((threshold) => -costOf(threshold)))] ?? 1;
}

/** Some of the paper's detectors are blinded by a single wrong label, so an error this far out is always abnormal. */
const UNDENIABLE_DEVIATIONS = 8;

/** What a reference detector, taught by the lessons, makes of a reading. It has no opinion of a page too new to have a usual error. */
export function opinionOf(untaught: Detector, lessons: readonly Lesson[], reading: Reading): Observation["opinion"] {
  if (reading.errors.length === 0) return undefined;
  const examples = latestOfEachPage(lessons.filter((lesson) => lesson.reading)).flatMap(({ reading, abnormal }) =>
    reading ? [{ reading, abnormal }] : [],
  );
  const { standardized } = reading;
  const margin = Math.max(untaught.learn(examples).margin(reading), standardized - UNDENIABLE_DEVIATIONS);
  const distance = `${Math.abs(standardized).toFixed(1)} standard deviations ${standardized < 0 ? "less" : "more"}`;
  return {
    abnormal: margin > 0,
    // A margin of 0 is the limit of normal, which a score puts at 1.
    score: Number((2 / (1 + Math.exp(-margin))).toFixed(2)),
    reason: `The page strayed from its prediction by ${distance} than it usually does.`,
  };
}
