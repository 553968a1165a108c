// A host's rule can forbid keeping copies, so that a replay has no page to judge. What the judge made of the page is
// kept in its place: the outcome as it was, and the outcome if a curator calls the page fine.
import type { Observation, Rules } from "../judge/contract.ts";
import { ruleOnProblem } from "../judge/incident.ts";
import { decodeModel, encodeModel, type Outcome, type State, step } from "../judge/step.ts";
import type { Blobs } from "../ports/blobs.ts";
import { packJson, unlessDamaged, unpackJson } from "../store/packing.ts";
import type { Visit } from "../store/records/visit.ts";
import { outcomesKey } from "../store/snapshots.ts";

type StoredOutcome = Omit<Outcome, "model"> & Readonly<{ model?: string }>;

/** `comparedWith` is the version of the last good page at that time. */
type Outcomes = Readonly<{ comparedWith?: string; asJudged: StoredOutcome; ifFine?: StoredOutcome }>;

const stored = ({ model, ...outcome }: Outcome): StoredOutcome => ({
  ...outcome,
  model: model && Buffer.from(encodeModel(model)).toString("base64"),
});

/** Takes the judge's step over a visit whose snapshot will not be kept, and stores its outcomes. */
export async function stepAndStore(
  blobs: Blobs,
  visit: Visit,
  state: State,
  observation: Observation,
  rules: Rules,
): Promise<Outcome> {
  const outcome = step(state, observation, rules);
  const needsNoDecision = outcome.good && !outcome.event;
  const ifFine = needsNoDecision ? undefined : stored(step(state, { ...observation, accepted: true }, rules));
  const outcomes: Outcomes = { comparedWith: state.track?.good, asJudged: stored(outcome), ifFine };
  await blobs.put(outcomesKey(visit), await packJson(outcomes));
  return outcome;
}

/** Replays a visit whose page is needed and cannot be had. */
export async function stepWithoutPage(
  blobs: Blobs,
  visit: Visit,
  state: State,
  observation: Observation,
  rules: Rules,
): Promise<Outcome> {
  const unseen = step(state, { ...observation, fingerprint: undefined }, rules);
  const bytes = visit.fleeting && (await blobs.get(outcomesKey(visit)));
  const outcomes = bytes && (await unlessDamaged(unpackJson<Outcomes>(bytes)));
  if (!outcomes) return unseen;

  const { comparedWith, asJudged, ifFine = asJudged } = outcomes;
  if (observation.accepted || (state.track?.good ?? comparedWith) === comparedWith) {
    const { model, ...outcome } = observation.accepted ? ifFine : asJudged;
    return { ...outcome, model: model === undefined ? undefined : decodeModel(Buffer.from(model, "base64")) };
  }
  // A label has made another page the last good one since. A page that was wrong is suspect until it is seen again.
  if (asJudged.good || unseen.track.incident) return unseen;
  const { suspicion, confirmAtMs } = ruleOnProblem({}, { problem: "abnormal-content" }, observation);
  return { ...unseen, track: { ...unseen.track, suspicion }, confirmAtMs };
}
