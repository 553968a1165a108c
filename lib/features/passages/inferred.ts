// Dating the passages of a page that has no history, from the dates that the page itself states.
import { iso } from "../../ports/clock.ts";
import { twoPlaces } from "../../stats/descriptive.ts";
import weights from "./dating.weights.json" with { type: "json" };
import { type DatingModel, dateOf, evidenceOf } from "./model.ts";
import type { Version } from "./observed.ts";
import { type DatedPassage, passagesOf } from "./passage.ts";

const MODEL: DatingModel = weights;

export function inferDates({ page, timeMs }: Version): DatedPassage[] {
  const dates = evidenceOf(page, timeMs).map((evidence) => dateOf(MODEL, evidence));
  return passagesOf(page).map((passage, at) => {
    const date = dates[at];
    if (!date) return { ...passage, method: "unknown", by: iso(timeMs) };
    return {
      ...passage,
      firstSeen: iso(date.timeMs),
      method: "inferred",
      after: date.afterMs === undefined ? undefined : iso(date.afterMs),
      by: iso(date.byMs),
      confidence: twoPlaces(date.chance),
    };
  });
}
