// What a curator decides about an incident, and how each decision is undone.
import { type Label, meansFine } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { idFrom } from "../../ports/ids.ts";
import type { Ports } from "../../ports/ports.ts";
import { type LinkState, requireLinkState, visitAt } from "../../store/link-state.ts";
import { type Incident, incidents, type Triage } from "../../store/records/incident.ts";
import type { Visit } from "../../store/records/visit.ts";
import { labelVisit } from "./labels.ts";
import {
  type Decider,
  type NewAddress,
  replaceUrl,
  restoreUrl,
  revise,
  setPaused,
  stoppedIncident,
  storeUnconfirmed,
  triaged,
  undone,
} from "./triage.ts";

/** It changes when an incident shows another page, is decided or closes, and comes back when a decision is undone. */
export const versionOf = ({ shownAt, triage, resolution }: Incident): string =>
  idFrom(shownAt, triage?.id ?? triage?.at ?? "", resolution ?? "").slice(0, 10);

const DECIDED: Readonly<Record<Triage["action"], string>> = {
  fine: "called it fine",
  problem: "called it a real problem",
  snooze: "snoozed it",
  replace: "replaced its link",
  stop: "stopped watching its link",
};

/** Tells someone who saw an earlier version of the incident what has become of it. */
export function changedSince({ triage, resolution }: Incident): RefusalError {
  const refusal = (message: string): RefusalError => new RefusalError("conflict", message);
  if (resolution === "recovered" || resolution === "settled")
    return refusal(`That incident is closed already: the page has ${resolution}.`);
  if (resolution)
    return refusal(`That incident is closed already${triage ? `: ${triage.by} ${DECIDED[triage.action]}` : ""}.`);
  if (triage) return refusal(`That incident has changed since you saw it: ${triage.by} ${DECIDED[triage.action]}.`);
  return refusal(
    "That incident has changed since you saw it: it shows another page, or a decision was undone. Look at it again.",
  );
}

export const showSamePage = (a: Visit, b: Visit): boolean =>
  a.fingerprint === b.fingerprint && a.assessment.condition === b.assessment.condition;

/** "Fine" is said of the page that the incident shows. The latest visit stands for it if it saw the same, which spares a replay. */
async function visitToAccept({ table }: Ports, { head, link }: LinkState, { shownAt }: Incident): Promise<Iso> {
  const [latest, shown] = await Promise.all([head.cursor, shownAt].map((at) => visitAt(table, link.id, at)));
  return latest && shown && latest.lens === head.lens && showSamePage(latest, shown) ? latest.dueAt : shownAt;
}

/** `label` says it more exactly, and `visitAt` names another visit that shows the problem. */
type Labelling = Readonly<{ action: "fine" | "problem"; label?: Label; visitAt?: Iso }>;

export type Decision =
  Labelling | Readonly<{ action: "stop" } | { action: "snooze"; until: Iso } | ({ action: "replace" } & NewAddress)>;

/** Changes the open incident, unless it has changed since `incident` was read. */
async function mark(ports: Ports, incident: Incident, change: (open: Incident) => Incident): Promise<void> {
  await revise(ports, incident.resourceId, async ({ incident: open }) => {
    if (open?.id === incident.id && versionOf(open) === versionOf(incident)) return { incident: change(open) };
    throw changedSince((await incidents.get(ports.table, incident)) ?? incident);
  });
}

async function label(ports: Ports, incident: Incident, decision: Labelling, decider: Decider): Promise<void> {
  const { resourceId } = incident;
  const { action } = decision;
  // The same decision comes again after a crash between its two writes.
  let labelledAt =
    decider.id !== undefined && incident.triage?.id === decider.id ? incident.triage.labelledAt : undefined;
  if (labelledAt === undefined) {
    const linkState = await requireLinkState(ports.table, resourceId);
    labelledAt =
      decision.visitAt ?? (action === "fine" ? await visitToAccept(ports, linkState, incident) : incident.shownAt);
    const details = { action, labelledAt, earlierLabel: (await visitAt(ports.table, resourceId, labelledAt))?.label };
    await mark(ports, incident, (open) => triaged(ports, open, details, decider));
  }
  await labelVisit(ports, { resourceId, dueAt: labelledAt }, { label: decision.label ?? action, by: decider.by });
}

/** `incident` is the version that the decision is about. If it has changed since, the decision is refused. */
export async function decide(
  ports: Ports,
  incident: Incident,
  decision: Decision,
  decider: Decider,
): Promise<Incident> {
  const { resourceId } = incident;
  const isRepeat = decider.id !== undefined && incident.triage?.id === decider.id;
  if (incident.closedAt && !isRepeat) throw changedSince(incident);
  if (incident.unconfirmed && !isRepeat && (await storeUnconfirmed(ports, resourceId)).incident?.id !== incident.id)
    throw changedSince((await incidents.get(ports.table, incident)) ?? incident);
  if (decision.action === "replace") await replaceUrl(ports, resourceId, decision, decider);
  else if (decision.action === "stop") await setPaused(ports, resourceId, true, decider);
  else if (decision.action !== "snooze") await label(ports, incident, decision, decider);
  else if (!isRepeat) await mark(ports, incident, (open) => triaged(ports, open, decision, decider));
  return (await incidents.get(ports.table, incident)) ?? incident;
}

async function refuseIfOvertaken(ports: Ports, linkState: LinkState, incident: Incident): Promise<void> {
  if (linkState.incident && linkState.incident.id !== incident.id)
    throw new RefusalError("conflict", "The link has a newer incident. Decide that one instead.");
  const { paused, mergedInto } = linkState.link;
  const isItsMerging = mergedInto !== undefined && incident.triage?.action === "replace";
  if (paused && !isItsMerging && incident.closedAt && (await stoppedIncident(ports, linkState))?.id !== incident.id)
    throw new RefusalError("conflict", "The link has been paused since. Resume it first.");
  if (incident.triage?.action !== "replace" && linkState.link.url !== incident.url)
    throw new RefusalError("conflict", `The link has been given another address since: ${linkState.link.url}`);
}

/** Older records do not name the decision before the latest, but "a real problem" is known by its label. */
async function withEarlierProblem({ table }: Ports, incident: Incident): Promise<Incident> {
  const { resourceId, triage, shownAt } = incident;
  if (!triage || triage.id !== undefined || triage.labelledAt === shownAt) return incident;
  const { label } = (await visitAt(table, resourceId, shownAt)) ?? {};
  if (!label || meansFine(label.label)) return incident;
  const earlier = { action: "problem", by: label.by, at: label.at, labelledAt: shownAt } as const;
  return { ...incident, triage: { ...triage, earlier } };
}

/** Takes back the latest decision, and leaves the incident open, as it was before that. */
export async function undoDecision(ports: Ports, given: Incident, by: string): Promise<Incident> {
  const incident = await withEarlierProblem(ports, given);
  const { resourceId, triage, resolution } = incident;
  if (!triage || resolution === "recovered" || resolution === "settled") {
    throw new RefusalError("conflict", "No curator's decision stands on that incident, so there is nothing to undo.");
  }
  await refuseIfOvertaken(ports, await requireLinkState(ports.table, resourceId), incident);

  if (triage.action === "stop") await setPaused(ports, resourceId, false, { by });
  if (triage.action === "replace")
    await restoreUrl(ports, resourceId, { url: incident.url, newUrl: triage.url }, { by });
  if (triage.labelledAt) {
    const labelling = { label: undefined, by, ...triage.earlierLabel, lazily: true };
    await labelVisit(ports, { resourceId, dueAt: triage.labelledAt }, labelling);
  }
  const { incident: reopened } = await revise(ports, resourceId, async (linkState) => {
    await refuseIfOvertaken(ports, linkState, incident);
    // A visit may have moved the incident on meanwhile, and that is kept.
    const isMovedOn = linkState.incident !== undefined && linkState.incident.shownAt !== incident.shownAt;
    return { incident: isMovedOn ? undefined : undone(incident) };
  });
  return reopened ?? incident;
}
