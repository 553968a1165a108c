// Labels on visits and incidents, which the judge learns from.

import { z } from "zod";
import { LABELS, type Label, meansFine } from "../judge/terms.ts";
import { decide, showSamePage, undoDecision } from "../pipeline/curation/decisions.ts";
import { labelVisit as setLabel } from "../pipeline/curation/labels.ts";
import { spelledOut } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { collect } from "../ports/many.ts";
import { requireLinkState, visitAt } from "../store/link-state.ts";
import { INCIDENT_PREFIX, type Incident, incidents } from "../store/records/incident.ts";
import { linkPk } from "../store/records/link.ts";
import { publicIdOf, type Visit } from "../store/records/visit.ts";
import { recordActivity } from "./activity.ts";
import { requireIncident } from "./incidents.ts";
import { type OnLink, onLink } from "./operation.ts";
import { requireVisit, type VisitView, visitView, visitViewOf } from "./visits.ts";

const label = z
  .enum(LABELS)
  .describe("`fine`, `normal-change` and `no-change` make the page as it was seen the new normal.");

const recordLabel = (context: OnLink, what: string, label: Label | undefined, incidentId?: string): Promise<void> =>
  recordActivity(context, label ? `labelled ${what} ${label}` : `took the label off ${what}`, {
    resourceId: context.link.id,
    incidentId,
  });

const decisionFor = (label: Label) => ({ action: meansFine(label) ? "fine" : "problem", label }) as const;

/** The decision that a label on this visit made, if it still stands. */
async function decisionOn({ home }: OnLink, { resourceId, dueAt }: Visit): Promise<Incident | undefined> {
  const all = await collect(incidents.all(home.table, { pk: linkPk(resourceId), prefix: INCIDENT_PREFIX }));
  return all.find(({ triage, resolution = "fine" }) => triage?.labelledAt === dueAt && resolution === "fine");
}

/** The open incident that this label decides. Any visit since it began can confirm it, but only the page that it shows closes it. */
async function incidentDecidedBy({ home }: OnLink, visit: Visit, label: Label): Promise<Incident | undefined> {
  const { incident } = await requireLinkState(home.table, visit.resourceId);
  if (!incident || visit.time < incident.since) return undefined;
  const shown = await visitAt(home.table, visit.resourceId, incident.shownAt);
  return !meansFine(label) || (shown && showSamePage(shown, visit)) ? incident : undefined;
}

async function relabelVisit(context: OnLink, id: string, label: Label | undefined): Promise<VisitView> {
  const { home, actor } = context;
  const by = actor.name;
  const visit = await requireVisit(context, id);
  if (!label && !visit.label)
    throw new RefusalError("conflict", "That visit has no label, so there is nothing to undo.");
  const [decided, { incident: open, link }] = await Promise.all([
    decisionOn(context, visit),
    requireLinkState(home.table, visit.resourceId),
  ]);
  if (decided?.url === link.url && (open ?? decided).id === decided.id) await undoDecision(home, decided, by);
  const incident = label && (await incidentDecidedBy(context, visit, label));
  if (incident) await decide(home, incident, { ...decisionFor(label), visitAt: visit.dueAt }, { by });
  else await setLabel(home, visit, { label, by });
  await recordLabel(context, `the visit of ${spelledOut(visit.time)} to ${link.url}`, label, incident?.id);
  return visitViewOf(await requireVisit(context, id));
}

export const labelVisit = onLink({
  method: "PUT",
  path: "/visits/{id}/label",
  summary: "Say what a visit really was, so that the collection's detector learns from it",
  needs: "curator",
  input: { label },
  output: visitView,
  run: (context, { id, label }) => relabelVisit(context, id, label),
});

export const unlabelVisit = onLink({
  method: "DELETE",
  path: "/visits/{id}/label",
  summary: "Take the label off a visit, with all that it taught",
  needs: "curator",
  input: {},
  output: visitView,
  run: (context, { id }) => relabelVisit(context, id, undefined),
});

/** An open incident is decided by its label, and one that a label closed is opened again first. Others stay closed. */
async function redecide({ home, actor }: OnLink, incident: Incident, label: Label | undefined): Promise<Incident> {
  const decided = incident.triage?.labelledAt !== undefined && (incident.resolution ?? "fine") === "fine";
  const undecided = decided ? await undoDecision(home, incident, actor.name) : incident;
  if (!label || undecided.closedAt) return undecided;
  return decide(home, undecided, decisionFor(label), { by: actor.name });
}

async function relabelIncident(context: OnLink, id: string, label: Label | undefined): Promise<VisitView> {
  const visitOf = ({ resourceId, triage, shownAt }: Incident) =>
    requireVisit(context, publicIdOf({ resourceId, dueAt: triage?.labelledAt ?? shownAt }));
  const before = await requireIncident(context, id);
  if (!label && !(await visitOf(before)).label) {
    throw new RefusalError("conflict", "That incident has no label, so there is nothing to undo.");
  }
  const after = await redecide(context, before, label);
  const shown = await visitOf(label ? after : before);
  const visit =
    shown.label?.label === label ? shown : await setLabel(context.home, shown, { label, by: context.actor.name });
  await recordLabel(context, `the incident of ${before.url}`, label, id);
  return visitViewOf(visit);
}

export const labelIncident = onLink({
  method: "PUT",
  path: "/incidents/{id}/label",
  summary: "Label the visit that shows an incident. An open one is closed as fine, or confirmed as a real problem",
  needs: "curator",
  input: { label },
  output: visitView,
  run: (context, { id, label }) => relabelIncident(context, id, label),
});

export const unlabelIncident = onLink({
  method: "DELETE",
  path: "/incidents/{id}/label",
  summary: "Take the label off an incident, and open it again if the label closed it",
  needs: "curator",
  input: {},
  output: visitView,
  run: (context, { id }) => relabelIncident(context, id, undefined),
});
