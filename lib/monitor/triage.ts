// What a curator decides about an incident, and how each decision is undone.

import { meansFine } from "../judge/terms.ts";
import { isAddress } from "../page/credentials.ts";
import { type Iso, iso } from "../ports/clock.ts";
import { RefusalError, untilUncontested } from "../ports/errors.ts";
import type { Ports } from "../ports/ports.ts";
import { labelVisit } from "./labels.ts";
import { commit, type Ledger, requireLedger, visitAt } from "./ledger.ts";
import { editResource } from "./links.ts";
import type { Head } from "./records/head.ts";
import { type Incident, incidents, type Triage } from "./records/incident.ts";
import type { Resource } from "./records/resource.ts";

const MOST_FORMER_URLS = 20;

/** Commits a change of incident or head that no visit brought. */
function revise(
  { table }: Ports,
  resourceId: string,
  change: (ledger: Ledger) => { incident?: Incident; head?: Partial<Head> },
): Promise<Ledger> {
  return untilUncontested(async () => {
    const ledger = await requireLedger(table, resourceId);
    const latest = await visitAt(table, resourceId, ledger.head.cursor);
    return commit(table, ledger, { ...change(ledger), visit: latest?.lens === ledger.lens ? latest : undefined });
  });
}

const triageOf = ({ clock }: Ports, action: Triage["action"], by: string): Triage => ({
  action,
  by,
  at: iso(clock.nowMs()),
});

const UNSEEN = { condition: undefined, verdict: undefined };

/** Gives a resource a new address, and closes its incident. Its history stays, but the new page's habit is learnt afresh. */
export async function replaceUrl(ports: Ports, resourceId: string, url: string, by: string): Promise<Resource> {
  const resource = await editResource(ports, resourceId, (before) => {
    if (isAddress(before.url, url)) throw new RefusalError("invalid", "That is the address that the link has already.");
    const formerUrls = [...(before.formerUrls ?? []), before.url].slice(-MOST_FORMER_URLS);
    return { ...before, url, formerUrls, reregisteredAt: undefined };
  });
  const triage = triageOf(ports, "replace", by);
  await revise(ports, resourceId, ({ incident }) => ({
    head: UNSEEN,
    incident: incident && { ...incident, triage, closedAt: triage.at, resolution: "replaced" },
  }));
  return resource;
}

/** A paused link is not visited, and its incident is closed. If it is still wrong when resumed, a new one opens. */
export async function setPaused(ports: Ports, resourceId: string, paused: boolean, by: string): Promise<Resource> {
  const resource = await editResource(ports, resourceId, (before) => ({ ...before, paused: paused || undefined }));
  if (paused && (await requireLedger(ports.table, resourceId)).incident) {
    const triage = triageOf(ports, "stop", by);
    await revise(ports, resourceId, ({ incident }) => ({
      incident: incident && { ...incident, triage, closedAt: triage.at, resolution: "stopped" },
    }));
  }
  return resource;
}

/** The latest visit shows the page's present state, unless it failed to bring the page that the incident is about. */
async function presentVisitAt({ table }: Ports, { head, resource }: Ledger, incident: Incident): Promise<Iso> {
  const [latest, shown] = await Promise.all(
    [head.cursor, incident.shownAt].map((at) => visitAt(table, resource.id, at)),
  );
  return latest && (latest.fingerprint !== undefined || shown?.fingerprint === undefined)
    ? latest.dueAt
    : incident.shownAt;
}

export type Decision = Readonly<
  { action: "fine" | "problem" | "stop" } | { action: "snooze"; until: Iso } | { action: "replace"; url: string }
>;

export async function decide(ports: Ports, incident: Incident, decision: Decision, by: string): Promise<Incident> {
  const { table } = ports;
  const { resourceId } = incident;
  const ledger = await requireLedger(table, resourceId);
  if (ledger.incident?.id !== incident.id) throw new RefusalError("conflict", "That incident is closed already.");
  const triage = triageOf(ports, decision.action, by);
  const mark = (change: Partial<Incident>): Promise<unknown> =>
    revise(ports, resourceId, (now) => ({
      incident: now.incident?.id === incident.id ? { ...now.incident, ...change } : undefined,
    }));

  if (decision.action === "replace") await replaceUrl(ports, resourceId, decision.url, by);
  else if (decision.action === "stop") await setPaused(ports, resourceId, true, by);
  else if (decision.action === "snooze") await mark({ triage: { ...triage, until: decision.until } });
  else {
    const fine = decision.action === "fine";
    const labelledAt = fine ? await presentVisitAt(ports, ledger, incident) : incident.shownAt;
    await mark({ triage: { ...triage, labelledAt }, ...(fine && { closedAt: triage.at, resolution: "fine" }) });
    await labelVisit(ports, { resourceId, dueAt: labelledAt }, { label: decision.action, by });
  }
  return (await incidents.get(table, incident)) ?? incident;
}

/** Takes back the latest decision, and leaves the incident open. */
export async function undoDecision(ports: Ports, incident: Incident, by: string): Promise<Incident> {
  const { resourceId, triage, closedAt, resolution } = incident;
  if (!triage || resolution === "recovered" || resolution === "settled") {
    throw new RefusalError("conflict", "No curator's decision stands on that incident, so there is nothing to undo.");
  }
  const refuseIfOvertaken = ({ incident: open }: Ledger): void => {
    if (closedAt && open) throw new RefusalError("conflict", "The link has a newer incident. Decide that one instead.");
  };
  refuseIfOvertaken(await requireLedger(ports.table, resourceId));

  if (triage.action === "stop") await setPaused(ports, resourceId, false, by);
  if (triage.action === "replace") {
    await editResource(ports, resourceId, (before) => {
      const at = before.formerUrls?.lastIndexOf(incident.url) ?? -1;
      return { ...before, url: incident.url, formerUrls: at > 0 ? before.formerUrls?.slice(0, at) : undefined };
    });
  }
  if (triage.labelledAt)
    await labelVisit(ports, { resourceId, dueAt: triage.labelledAt }, { label: undefined, by, lazily: true });

  const shown = await visitAt(ports.table, resourceId, incident.shownAt);
  // An earlier "a real problem" still stands, as its label does.
  const { label } = shown ?? {};
  const earlier: Triage | undefined =
    label && !meansFine(label.label)
      ? { action: "problem", by: label.by, at: label.at, labelledAt: incident.shownAt }
      : undefined;
  const reopened = { ...incident, triage: earlier, closedAt: undefined, resolution: undefined };
  await revise(ports, resourceId, (ledger) => {
    refuseIfOvertaken(ledger);
    const head =
      triage.action === "replace" ? { condition: shown?.judged?.condition, verdict: shown?.judged?.verdict } : {};
    return { incident: reopened, head };
  });
  return reopened;
}
