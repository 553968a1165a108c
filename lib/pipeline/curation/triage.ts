// Replacing and pausing a link, both of which close its incident, and taking either back, which opens it again.
import { isAddress } from "../../page/credentials.ts";
import { iso } from "../../ports/clock.ts";
import { RefusalError, untilUncontested } from "../../ports/errors.ts";
import { newId } from "../../ports/ids.ts";
import { collect } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { commit, type Entries, type Ledger, requireLedger, visitAt } from "../../store/ledger.ts";
import { editResource } from "../../store/links.ts";
import {
  INCIDENT_PREFIX,
  type Incident,
  incidents,
  type Resolution,
  type Triage,
} from "../../store/records/incident.ts";
import { type Resource, resourcePk } from "../../store/records/resource.ts";
import { relearn } from "../relearn.ts";

/** How many decisions on one incident can be undone in turn. */
const MOST_DECISIONS = 8;

/** `id` names a decision that covers many links, so that it can be repeated without harm, and undone as one. */
export type Decider = Readonly<{ by: string; id?: string }>;

type Revision = Pick<Entries, "incident" | "head">;

/** Commits a change of incident or head that no visit brought. */
export function revise(
  { table }: Ports,
  resourceId: string,
  change: (ledger: Ledger) => Revision | Promise<Revision>,
): Promise<Ledger> {
  return untilUncontested(async () => {
    const ledger = await requireLedger(table, resourceId);
    const revision = await change(ledger);
    if (!revision.incident && !revision.head) return ledger;
    const latest = await visitAt(table, resourceId, ledger.head.cursor);
    return commit(table, ledger, { ...revision, visit: latest?.lens === ledger.lens ? latest : undefined });
  });
}

const RESOLVES: Partial<Record<Triage["action"], Resolution>> = { fine: "fine", replace: "replaced", stop: "stopped" };

const latestOf = (triage: Triage | undefined, count: number): Triage | undefined =>
  triage && count > 0 ? { ...triage, earlier: latestOf(triage.earlier, count - 1) } : undefined;

/** The incident after a decision, which remembers the one before it. */
export function triaged(
  { clock }: Ports,
  incident: Incident,
  details: Omit<Triage, "by" | "at">,
  { by, id = newId() }: Decider,
): Incident {
  const at = iso(clock.nowMs());
  const resolution = RESOLVES[details.action];
  const triage = latestOf({ ...details, id, by, at, earlier: incident.triage }, MOST_DECISIONS);
  return { ...incident, triage, resolution, closedAt: resolution && at };
}

/** The incident as it was before its latest decision. */
export const undone = (incident: Incident): Incident => ({
  ...incident,
  triage: incident.triage?.earlier,
  closedAt: undefined,
  resolution: undefined,
});

/** The last incident of the link's present address to have closed. */
async function lastClosed({ table }: Ports, { resource }: Ledger): Promise<Incident | undefined> {
  const all = await collect(incidents.all(table, { pk: resourcePk(resource.id), prefix: INCIDENT_PREFIX }));
  const closed = all.filter(({ url, closedAt }) => closedAt && url === resource.url);
  return closed.sort((a, b) => Date.parse(a.closedAt ?? "") - Date.parse(b.closedAt ?? "")).at(-1);
}

/** The incident that a pause closed, if the link has not been visited since. */
export async function stoppedIncident(ports: Ports, ledger: Ledger): Promise<Incident | undefined> {
  const last = await lastClosed(ports, ledger);
  return last?.resolution === "stopped" && (last.closedAt ?? "") >= (ledger.head.lastVisitAt ?? "") ? last : undefined;
}

/** Closes the incident of the address that a link has left. Nothing is known yet of the page at the new one. */
function leaveAddress(ports: Ports, { id, url }: Resource, decider: Decider): Promise<Ledger> {
  return revise(ports, id, ({ incident }) => ({
    head: { condition: undefined, verdict: undefined },
    incident: incident && triaged(ports, incident, { action: "replace", url }, decider),
  }));
}

export type NewAddress = Pick<Resource, "url" | "anchor">;

/** Gives a resource a new address, and closes its incident. Its history stays, but the new page's habit is learnt afresh. */
export async function replaceUrl(
  ports: Ports,
  resourceId: string,
  { url, anchor }: NewAddress,
  decider: Decider,
): Promise<Resource> {
  const resource = await editResource(ports, resourceId, (before) => {
    if (isAddress(before.url, url)) throw new RefusalError("invalid", "That is the address that the link has already.");
    const formerUrls = [...(before.formerUrls ?? []), before.url];
    const details = { anchor: before.anchor, reregisteredAt: before.reregisteredAt };
    const formerDetails = [...(before.formerDetails ?? []), details];
    return { ...before, url, anchor, formerUrls, formerDetails, reregisteredAt: undefined };
  });
  await leaveAddress(ports, resource, decider);
  return resource;
}

const allButLast = <T>(items: readonly T[]): T[] | undefined => (items.length > 1 ? items.slice(0, -1) : undefined);

/** Takes back the replacement of `url` by `newUrl`, unless the link has been given yet another address since. */
export async function restoreUrl(
  ports: Ports,
  resourceId: string,
  { url, newUrl }: Readonly<{ url: string; newUrl?: string }>,
  decider: Decider,
): Promise<void> {
  const resource = await editResource(ports, resourceId, (before) => {
    const { formerUrls = [], formerDetails = [] } = before;
    if (before.url === url) throw new RefusalError("conflict", "The link has its old address already.");
    if (formerUrls.at(-1) !== url || before.url !== (newUrl ?? before.url))
      throw new RefusalError("conflict", `The link has been given another address since: ${before.url}`);
    const { anchor, reregisteredAt } = formerDetails.at(-1) ?? {};
    const former = { formerUrls: allButLast(formerUrls), formerDetails: allButLast(formerDetails) };
    return { ...before, ...former, url, anchor, reregisteredAt };
  });
  await leaveAddress(ports, resource, decider);
  const { head, lens } = await revise(ports, resourceId, async (ledger) => {
    const [last, latest] = await Promise.all([
      lastClosed(ports, ledger),
      visitAt(ports.table, resourceId, ledger.head.cursor),
    ]);
    const judged = latest?.lens === ledger.lens ? latest.judged : undefined;
    const reopened = last?.resolution === "replaced" ? undone(last) : undefined;
    return {
      head: { condition: judged?.condition, verdict: judged?.verdict },
      incident: reopened && resource.paused ? triaged(ports, reopened, { action: "stop" }, decider) : reopened,
    };
  });
  if (head.lens !== undefined && head.lens !== lens) await relearn(ports, resourceId);
}

/** A paused link is not visited, and its incident is closed. Resuming it opens that incident again. */
export async function setPaused(
  ports: Ports,
  resourceId: string,
  paused: boolean,
  decider: Decider,
): Promise<Resource> {
  const resource = await editResource(ports, resourceId, (before) =>
    Boolean(before.paused) === paused ? before : { ...before, paused: paused || undefined, pauseId: decider.id },
  );
  await revise(ports, resourceId, async (ledger) => {
    const { incident } = ledger;
    if (paused) return { incident: incident && triaged(ports, incident, { action: "stop" }, decider) };
    const stopped = incident ? undefined : await stoppedIncident(ports, ledger);
    return { incident: stopped && undone(stopped) };
  });
  return resource;
}
