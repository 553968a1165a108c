// A visit that brought no healthy page: it failed, was turned away, or found something that is wrong on its face.
import type { Judgement } from "./contract.ts";
import { cleared, excused, isPace, type Ruling, troubled } from "./incident.ts";
import { type Condition, groupOf } from "./terms.ts";
import type { Track } from "./track.ts";
import { CERTAIN, type Result, type Turn, unwatched } from "./turn.ts";

const isFailure = (condition: Condition | undefined): boolean =>
  condition !== undefined && groupOf(condition) === "failed";

/** Problems that it takes a page to clear. A host of which only the status is asked sends none. */
const needsPageToClear = ({ odd, incident, phrases }: Track): boolean =>
  odd !== undefined || isPace(incident?.problem) || (phrases?.missing !== undefined && !phrases.waived);

function rulingOn({ track, observation }: Turn, condition: Condition): Ruling {
  const unmoved = { suspicion: track.suspicion, incident: track.incident };
  if (observation.accepted) return cleared(track, "settled");
  if (observation.excused) return excused(track);
  if (condition === "ok") return needsPageToClear(track) ? unmoved : cleared(track, "recovered");
  if (groupOf(condition) === "cannot-tell" || (isFailure(condition) && isFailure(track.tolerated))) return unmoved;
  return troubled(track, { problem: condition }, observation);
}

function judgementOn({ observation }: Turn, condition: Condition, isFirst: boolean): Judgement {
  if (observation.excused)
    return { verdict: "not-judged", score: 0, reasons: ["Our own network was down at the time."] };
  if (groupOf(condition) !== "wrong" && groupOf(condition) !== "not-cited") {
    return { verdict: "not-judged", score: 0, reasons: [] };
  }
  const verdict = condition === "off-topic" ? "topic-shift" : "abnormal-content";
  // The condition's own reasons say what is wrong.
  return { verdict: isFirst ? "first-visit" : verdict, score: CERTAIN, reasons: [] };
}

export const unwell = (turn: Turn, condition: Condition, isFirst: boolean): Result => ({
  track: unwatched(turn),
  judgement: judgementOn(turn, condition, isFirst),
  ruling: rulingOn(turn, condition),
});
