// Detectors that put a reading to a vote.

import type { Reading } from "../../judge/feedback.ts";
import { chunks } from "../../ports/many.ts";
import { mean, sum } from "../../stats/descriptive.ts";
import type { Detector, Example } from "./detector.ts";

const voteOf = (detector: Detector, reading: Reading): number => (detector.margin(reading) > 0 ? 1 : -1);

export const majority = (members: readonly Detector[]): Detector => ({
  margin: (reading) => mean(members.map((member) => voteOf(member, reading))),
  learn: (examples) => majority(members.map((member) => member.learn(examples))),
});

/** A member's record on examples that it had not yet learnt from. */
type Member = Readonly<{ detector: Detector; hits: number; mistakes: number }>;

/** Given many examples at once, the members are tested and then trained on this many at a time. */
const EXAMPLES_PER_ROUND = 25;

/**
 * The odds F1 / (1 − F1), smoothed. Accuracy would favour a member that never speaks, since most changes are normal.
 * With no record yet, all weigh the same.
 */
const weightOf = ({ hits, mistakes }: Member): number => (2 * hits + 1) / (mistakes + 1);

function afterRound({ detector, hits, mistakes }: Member, examples: readonly Example[]): Member {
  const right = examples.filter(({ reading, abnormal }) => detector.margin(reading) > 0 === abnormal);
  return {
    detector: detector.learn(examples),
    hits: hits + right.filter(({ abnormal }) => abnormal).length,
    mistakes: mistakes + examples.length - right.length,
  };
}

const byRecord = (members: readonly Member[]): Detector => ({
  margin: (reading) =>
    sum(members.map((member) => weightOf(member) * voteOf(member.detector, reading))) / sum(members.map(weightOf)),
  learn: (examples) =>
    byRecord(members.map((member) => chunks(examples, EXAMPLES_PER_ROUND).reduce(afterRound, member))),
});

/** The ensemble that the paper proposes: each vote counts for as much as its member has been right. */
export const weighted = (detectors: readonly Detector[]): Detector =>
  byRecord(detectors.map((detector) => ({ detector, hits: 0, mistakes: 0 })));
