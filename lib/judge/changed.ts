// A visit that found a page other than the last good one.
import type { Page } from "../page/page.ts";
import { HOUR_MS } from "../ports/clock.ts";
import { examine, type Lately } from "./content/examine.ts";
import type { Cause, Finding } from "./content/findings.ts";
import { leaving, switchForm, withoutStaleForm } from "./content/forms.ts";
import type { Model } from "./content/model.ts";
import type { Judgement } from "./contract.ts";
import { healthy } from "./healthy.ts";
import { cleared, isPace, lastedBeforeAdding, type Trouble, troubled } from "./incident.ts";
import { changeReason, findingReason } from "./reasons.ts";
import { gapDaysOf, isRushed } from "./rhythm.ts";
import type { Track } from "./track.ts";
import { type Result, type Turn, toleranceOf, unwatched, versionOf } from "./turn.ts";

/** A score from which a finding is beyond doubt. */
const CLEAR_SCORE = 1.5;
/** What one thin or unusual edition of a lively page can look like. */
const PASSING: readonly Cause[] = ["topic", "drift", "rewritten", "emptied"];

const LIVELY_GAP_DAYS = 3;
/** Until the next day's edition is surely out. */
const EDITION_HOURS = 30;
/** A weekend. A longer wait would keep a real takeover from the curator for too long. */
const MOST_LAPSE_HOURS = 66;

const verdictOf = ({ cause }: Finding): "topic-shift" | "abnormal-content" =>
  cause === "topic" || cause === "drift" ? "topic-shift" : "abnormal-content";

/** An hour later a daily page still shows the same odd edition, so a doubtful finding on one waits for the next. */
function patienceHours({ track: { rhythm, lapseHours = 0 } }: Turn, { cause, score }: Finding): number {
  if (!PASSING.includes(cause)) return 0;
  if (lapseHours > 0) return Math.min(MOST_LAPSE_HOURS, lapseHours + EDITION_HOURS);
  const isLively = rhythm !== undefined && gapDaysOf(rhythm) <= LIVELY_GAP_DAYS;
  return isLively && (score < CLEAR_SCORE || cause === "emptied") ? EDITION_HOURS : 0;
}

const troubleOf = (turn: Turn, finding: Finding): Trouble => ({
  problem: verdictOf(finding),
  patienceMs: patienceHours(turn, finding) * HOUR_MS,
});

/** To recover, a page must come well within its limit. One that hovers around it is still wrong. */
const TO_RECOVER = 0.8;

function isAbnormal({ track, observation, rules }: Turn, { cause, score }: Finding): boolean {
  if (cause === "opinion") return observation.opinion?.abnormal ?? true;
  if (PASSING.includes(cause) && score <= (track.pardoned ?? 0)) return false;
  // The first change under a new owner needs only half the evidence.
  const hasNewOwner = (observation.reregisteredAtMs ?? 0) > (track.rhythm?.changedMs ?? Infinity);
  const isOpen = track.odd !== undefined && track.incident !== undefined;
  return score > (rules.threshold ?? 1) * toleranceOf(rules) * (hasNewOwner ? 0.5 : isOpen ? TO_RECOVER : 1);
}

const becomesNormal = ({ track, observation }: Turn, { score }: Finding): boolean =>
  observation.accepted || (score < CLEAR_SCORE && lastedBeforeAdding(track, observation));

/** The finding on this very page at an earlier visit, if it still stands. Once reported, it stands however the limits move. */
export function standingFinding(turn: Turn): Finding | undefined {
  const { odd, incident } = turn.track;
  const isRepeat = odd !== undefined && odd.version === versionOf(turn.observation);
  return isRepeat && !becomesNormal(turn, odd) && (incident?.page || isAbnormal(turn, odd)) ? odd : undefined;
}

export function abnormal(turn: Turn, finding: Finding, change?: Judgement["change"]): Result {
  const { opinion } = turn.observation;
  const reason = finding.cause === "opinion" && opinion ? opinion.reason : findingReason(finding);
  return {
    track: { ...unwatched(turn), odd: { ...finding, version: versionOf(turn.observation) } },
    judgement: { verdict: verdictOf(finding), score: finding.score, reasons: [reason], change },
    ruling: troubled(turn.track, troubleOf(turn, finding), turn.observation),
  };
}

/** A score this high is no quirk of a page, even if the page recovers. */
const MOST_PARDONED = 2;
/** On a page that changes less often, a scare that passed was more likely a fault that someone put right. */
const LONGEST_GAP_FOR_QUIRKS_DAYS = 10;

/** A page that looked abnormal, and then moved on as if nothing had happened, is given more time and room after that. */
function afterScare(turn: Turn): Turn {
  const { odd, suspicion, incident, rhythm, lapseHours = 0, pardoned } = turn.track;
  const sinceMs = (incident ?? suspicion)?.sinceMs;
  if (!odd || !PASSING.includes(odd.cause) || sinceMs === undefined) return turn;
  if (!rhythm || gapDaysOf(rhythm) > LONGEST_GAP_FOR_QUIRKS_DAYS) return turn;
  const hours = Math.min(MOST_LAPSE_HOURS, Math.round((turn.observation.timeMs - sinceMs) / HOUR_MS));
  const wasFalseAlarm = incident !== undefined && odd.score < MOST_PARDONED;
  const lessons = {
    lapseHours: Math.max(lapseHours, hours),
    pardoned: wasFalseAlarm ? Math.min(MOST_PARDONED, Math.ceil(12 * odd.score) / 10) : pardoned,
  };
  return { ...turn, track: { ...turn.track, ...lessons } };
}

/** Time under suspicion is not credited to the last good version, or waiting alone would change a verdict. */
const latelyOf = ({ rhythm, incident, suspicion }: Track): Lately => ({
  rushed: isRushed(rhythm),
  awaySinceMs: (incident && !isPace(incident.problem) ? incident : suspicion)?.sinceMs,
});

export function changed(turn: Turn, stored: Model, page: Page): Result {
  const { track, observation } = turn;
  const model = withoutStaleForm(stored, observation.timeMs);
  const lately = latelyOf(track);
  const { finding, change, stir, learnt, relearnt } = examine(model, page, observation, lately);
  const normal = (reason: string): Judgement => ({
    verdict: "normal-change",
    score: finding.score,
    reasons: [reason],
    change,
  });
  if (!isAbnormal(turn, finding)) {
    return { ...healthy(afterScare(turn), normal(changeReason(change)), stir), model: learnt() };
  }
  const leftMs = lately.awaySinceMs ?? observation.timeMs;
  const switched = switchForm(model, page, observation, leftMs);
  if (switched) {
    const judgement = normal("The page has gone back to a form that it had before, and a curator has allowed it both.");
    return { ...healthy(turn, judgement, "slight"), model: switched };
  }
  if (!becomesNormal(turn, finding)) return abnormal(turn, finding, change);
  if (!observation.accepted) {
    const lasted = healthy(turn, normal("The change had lasted before the link was added."), "slight");
    return { ...lasted, ruling: cleared(track, "settled"), model: relearnt() };
  }
  // A quirk that the curator calls fine joins the page's habit. Starting afresh would make its next ordinary day an alarm.
  const excused = afterScare(turn);
  const isQuirk = PASSING.includes(finding.cause) && finding.score <= (excused.track.pardoned ?? 0);
  return {
    ...healthy(excused, normal("A curator has called this change fine."), "slight"),
    model: isQuirk ? learnt() : leaving(model, leftMs, relearnt()),
  };
}
