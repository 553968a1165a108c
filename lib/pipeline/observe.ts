// Turns a visit into what the judge's step takes, and its outcome into what a visit keeps.
import type { Observation } from "../judge/contract.ts";
import type { Outcome } from "../judge/step.ts";
import { meansFine } from "../judge/terms.ts";
import type { Link } from "../store/records/link.ts";
import type { Advice, Judged, Visit } from "../store/records/visit.ts";

/** As much of a visit as the judge is told. A capture that is only replayed has no more. */
export type Sighting = Pick<
  Visit,
  "time" | "exchange" | "assessment" | "title" | "fingerprint" | "archive" | "label" | "anchors" | "denied" | "rendered"
>;

export function observationOf(
  sighting: Sighting,
  advice?: Advice,
  { title, reregisteredAt }: Pick<Link, "title" | "reregisteredAt"> = {},
): Observation {
  const { time, exchange, assessment, fingerprint, anchors, denied, rendered, archive, label } = sighting;
  return {
    ...assessment,
    ...advice,
    timeMs: Date.parse(time),
    url: exchange.url,
    citedTitle: title,
    fingerprint,
    anchors,
    denied,
    rendered,
    archived: archive !== undefined,
    accepted: label !== undefined && meansFine(label.label),
    reregisteredAtMs: reregisteredAt !== undefined && reregisteredAt <= time ? Date.parse(reregisteredAt) : undefined,
  };
}

export function judgedOf(outcome: Omit<Outcome, "model">, advice?: Advice): Judged {
  const { condition, reasons, judgement, event } = outcome;
  return { ...judgement, condition, reasons: [...reasons, ...judgement.reasons], event: event?.type, advice };
}
