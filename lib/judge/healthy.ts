// A visit whose content is normal, or has just become so. Its pace, or a missing phrase or anchor, may still be a problem.
import { anchorReason, checkAnchors } from "./anchors.ts";
import type { Judgement } from "./contract.ts";
import { hasPaceSettled, isPace, ruleOnProblem, ruleOnRecovery } from "./incident.ts";
import { checkPhrases, type PhraseCheck } from "./phrases.ts";
import { phraseReason, rushReason, silenceReason } from "./reasons.ts";
import {
  adoptPace,
  type ChangeSize,
  firstRhythm,
  type Rhythm,
  rushScore,
  silenceScore,
  updateRhythm,
} from "./rhythm.ts";
import type { Problem } from "./terms.ts";
import { CERTAIN, type Result, type StepInput, showsNoPage, toleranceOf, versionOf } from "./turn.ts";

type Pace = Judgement & Readonly<{ verdict: "too-slow" | "too-fast" }>;

/** Once its incident is open, a silence lasts until the next change, and a rush until its evidence has ebbed away. */
function oddPace({ track, observation, rules }: StepInput, rhythm: Rhythm): Pace | undefined {
  const open = track.incident?.problem;
  const [silence, rush] = [silenceScore(rhythm), rushScore(rhythm)];
  const isSilent = silence > toleranceOf(rules) || (open === "too-slow" && !rhythm.stir && rhythm.quietDays > 0);
  if (isSilent && rules.silence !== false) {
    return { verdict: "too-slow", score: Math.max(1, silence), reasons: [silenceReason(rhythm, observation.timeMs)] };
  }
  if (rush >= toleranceOf(rules) || (open === "too-fast" && rhythm.rush)) {
    return { verdict: "too-fast", score: Math.max(1, rush), reasons: [rushReason(rhythm)] };
  }
  return undefined;
}

function withPace(turn: StepInput, well: Result, rhythm: Rhythm): Result {
  const pace = oddPace(turn, rhythm);
  if (!pace) return well;
  const { incident } = turn.track;
  const { timeMs, accepted } = turn.observation;
  const trouble = { problem: pace.verdict };
  const adopted = { ...well, track: { ...well.track, rhythm: adoptPace(rhythm) } };
  // No alert on pace is raised at the visit that ends another incident, which may itself be why the pace was odd.
  if (accepted || (incident && !isPace(incident.problem))) return adopted;
  if (hasPaceSettled({ incident }, timeMs)) return { ...adopted, ruling: ruleOnRecovery({ incident }, "settled") };
  return {
    ...well,
    judgement: { ...well.judgement, ...pace },
    ruling: ruleOnProblem({ incident }, trouble, turn.observation),
  };
}

function phrasesAfter({ track, observation: { page, accepted }, rules }: StepInput): PhraseCheck | undefined {
  const check = page ? checkPhrases(page, rules.phrases, track.phrases) : track.phrases;
  return accepted && check?.missing !== undefined ? { ...check, waived: true } : check;
}

/** `stir` is absent if the page has not changed. */
export function stepHealthy(turn: StepInput, judgement: Judgement, changeSize?: ChangeSize): Result {
  const { track: before, observation, rules } = turn;
  const { timeMs, accepted, archived } = observation;
  const rhythm = before.rhythm ? updateRhythm(before.rhythm, timeMs, changeSize, archived) : firstRhythm(timeMs);
  const phrases = phrasesAfter(turn);
  // An outage that the curator called fine is tolerated only until the page is healthy again, so the next one is
  // reported.
  const tolerated = before.tolerated && showsNoPage(before.tolerated) ? undefined : before.tolerated;
  const { seen: anchors, gone } = checkAnchors(before.anchors, observation);
  const recovered = { good: versionOf(observation), odd: undefined, deniedSinceMs: undefined };
  const track = { ...before, ...recovered, rhythm, phrases, anchors, tolerated };
  const lacking = (problem: Problem, reason: string): Result => ({
    track,
    judgement: { ...judgement, verdict: "abnormal-content", score: CERTAIN, reasons: [reason] },
    ruling: ruleOnProblem(before, { problem }, observation),
  });
  if (phrases?.missing !== undefined && !phrases.waived) {
    return lacking("missing-phrase", phraseReason(rules.phrases?.[phrases.missing]));
  }
  if (gone !== undefined) return lacking("missing-anchor", anchorReason(gone));
  const ruling = ruleOnRecovery(before, accepted ? "settled" : "recovered");
  return withPace(turn, { track, judgement, ruling, good: true }, rhythm);
}
