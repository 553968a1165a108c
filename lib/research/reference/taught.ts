// A reference detector's opinion, once a collection's labels have taught it.
import type { Observation } from "../../judge/contract.ts";
import { type Lesson, latestOfEachPage, type Reading } from "../../judge/feedback.ts";
import type { Detector } from "./detector.ts";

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
