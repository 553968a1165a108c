// Dating the passages of a page that has no history, from their words and their neighbours alone.
import { DAY_MS, iso } from "../../ports/clock.ts";
import { indexOfMax, twoPlaces } from "../../stats/descriptive.ts";
import { featuresOf } from "./features.ts";
import { type PeriodModel, periodScores } from "./model.ts";
import type { Version } from "./observed.ts";
import { type DatedPassage, passagesOf } from "./passage.ts";
import weights from "./periods.weights.json" with { type: "json" };

const MODEL: PeriodModel = weights;

export function inferDates({ page, timeMs }: Version): DatedPassage[] {
  const passages = passagesOf(page);
  const scores = periodScores(MODEL, featuresOf(page, passages, timeMs));
  const daysBefore = (days: number): string => iso(timeMs - days * DAY_MS);
  return passages.map((passage, at) => {
    const own = scores[at] ?? [];
    const period = indexOfMax(own);
    // Ages were learnt from daily copies, so an age of n days means from n to n + 1.
    const [least = 0, most] = [period - 1, period]
      .map((one) => MODEL.limitsDays[one])
      .map((days) => (days === undefined ? undefined : days + 1));
    return {
      ...passage,
      firstSeen: daysBefore((least + (most ?? least)) / 2),
      method: "inferred",
      after: most === undefined ? undefined : daysBefore(most),
      by: daysBefore(least),
      confidence: twoPlaces(own[period] ?? 0),
    };
  });
}
