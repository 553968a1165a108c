// Tests a detector on each visit and then trains it on that visit's label, as Bogen, Furuta and Shipman (2012) do.

import type { Reading } from "../../judge/feedback.ts";
import { PAPER_EXTRACTORS } from "../../page/features.ts";
import { groupBy } from "../../ports/many.ts";
import { type Confusion, confusionOf, type Scores, scoresOf } from "../../stats/scores.ts";
import type { Detector } from "../reference/detector.ts";
import { DETECTORS, filterOf } from "../reference/detectors.ts";
import type { DetectorName } from "../reference/names.ts";
import { type Setup, stepPipeline, type Track } from "../reference/pipeline.ts";
import type { PaperExtractor, Sketch } from "../reference/sketch.ts";

export type LabelledVisit = Readonly<{
  url: string;
  timeMs: number;
  abnormal: boolean;
  /** The page, if it differs from the last one seen. */
  page: Sketch | "unchanged" | "absent";
}>;

export type Result = Readonly<{ detector: string }> & Scores & Confusion;

export function resultOf(detector: string, outcomes: Parameters<typeof confusionOf>[0]): Result {
  const confusion = confusionOf(outcomes);
  return { detector, ...scoresOf(confusion), ...confusion };
}

function readingsOf(visits: readonly LabelledVisit[], setup: Setup): (Reading | undefined)[] {
  const tracks = new Map<string, Track>();
  return visits.map(({ url, page }) => {
    if (typeof page === "string") return undefined;
    const { track, reading } = stepPipeline(tracks.get(url), page, setup);
    tracks.set(url, track);
    return reading;
  });
}

/** An unchanged page gets the answer that it got before, and a visit that brought no page is called normal. */
function* testThenTrain(
  untaught: Detector,
  visits: readonly LabelledVisit[],
  readings: readonly (Reading | undefined)[],
): Generator<{ actual: boolean; predicted: boolean }> {
  let detector = untaught;
  const answers = new Map<string, boolean>();
  for (const [index, { url, page, abnormal }] of visits.entries()) {
    const reading = readings[index];
    if (reading) {
      answers.set(url, detector.margin(reading) > 0);
      detector = detector.learn([{ reading, abnormal }]);
    }
    yield { actual: abnormal, predicted: page !== "absent" && answers.get(url) === true };
  }
}

/** `visits` are in order of time. One detector serves all the pages, as it would a collection. */
export function tryDetectors(
  visits: readonly LabelledVisit[],
  names: readonly DetectorName[],
  extractors: readonly PaperExtractor[] = PAPER_EXTRACTORS,
): Result[] {
  return [...groupBy(names, filterOf)].flatMap(([filter, ofFilter]) => {
    const readings = readingsOf(visits, { extractors, filter });
    return ofFilter.map((name) => resultOf(name, testThenTrain(DETECTORS[name], visits, readings)));
  });
}
