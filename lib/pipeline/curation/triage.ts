// Replacing and pausing a link, both of which close its incident, and taking either back, which opens it again.
import { isAddress } from "../../page/credentials.ts";
import { iso } from "../../ports/clock.ts";
import { RefusalError, untilUncontested } from "../../ports/errors.ts";
import { newId } from "../../ports/ids.ts";
import { collect } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { permalinksLeadingTo } from "../../store/citations/permalinks.ts";
import { asReplaced } from "../../store/citations/state.ts";
import { commit, type Entries, type LinkState, requireLinkState, visitAt } from "../../store/link-state.ts";
import { AddressTakenError, editLink } from "../../store/links.ts";
import {
  INCIDENT_PREFIX,
  type Incident,
  incidents,
  type Resolution,
  type Triage,
} from "../../store/records/incident.ts";
import { type Link, linkPk, linkRecords } from "../../store/records/link.ts";
import { makeDue } from "../../store/schedule.ts";
import { unconfirmedIncidentOf } from "../../store/unconfirmed.ts";
import { relearn } from "../relearn.ts";
import { isRetired, merge, passOnAddress, unmerged } from "./merging.ts";

/** How many decisions on one incident can be undone in turn. */
const MOST_DECISIONS = 8;

/** `id` names a decision that covers many links, so that it can be repeated without harm, and undone as one. */
export type Decider = Readonly<{ by: string; id?: string }>;

type Revision = Pick<Entries, "incident" | "head">;

/** Commits a change of incident or head that no visit brought. */
export function revise(
  { table }: Ports,
  resourceId: string,
  change: (linkState: LinkState) => Revision | Promise<Revision>,
): Promise<LinkState> {
  return untilUncontested(async () => {
    const linkState = await requireLinkState(table, resourceId);
    const revision = await change(linkState);
    if (!revision.incident && !revision.head) return linkState;
    const latest = await visitAt(table, resourceId, linkState.head.cursor);
    return commit(table, linkState, { ...revision, visit: latest?.lens === linkState.watchKey ? latest : undefined });
  });
}

/** Gives what the first check found a row, so that a decision can be kept on it. */
export function storeUnconfirmed(ports: Ports, resourceId: string): Promise<LinkState> {
  return revise(ports, resourceId, async (linkState) => ({
    incident: await unconfirmedIncidentOf(ports.table, linkState),
  }));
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
async function lastClosed({ table }: Ports, { link }: LinkState): Promise<Incident | undefined> {
  const all = await collect(incidents.all(table, { pk: linkPk(link.id), prefix: INCIDENT_PREFIX }));
  const closed = all.filter(({ url, closedAt }) => closedAt && url === link.url);
  return closed.sort((a, b) => Date.parse(a.closedAt ?? "") - Date.parse(b.closedAt ?? "")).at(-1);
}

/** The incident that a pause closed, if the link has not been visited since. */
export async function stoppedIncident(ports: Ports, linkState: LinkState): Promise<Incident | undefined> {
  const last = await lastClosed(ports, linkState);
  return last?.resolution === "stopped" && (last.closedAt ?? "") >= (linkState.head.lastVisitAt ?? "")
    ? last
    : undefined;
}

/** Closes the incident of the address that a link has left. Nothing is known yet of the page at the new one. */
function leaveAddress(ports: Ports, { id, url }: Link, decider: Decider): Promise<LinkState> {
  return revise(ports, id, ({ incident }) => ({
    head: { condition: undefined, verdict: undefined },
    incident: incident && triaged(ports, incident, { action: "replace", url }, decider),
  }));
}

export type NewAddress = Pick<Link, "url" | "anchor">;

/** Where only some of the cited anchors have gone, a new one takes the place of those alone. */
async function anchorsToKeep({ table }: Ports, { link, head }: LinkState): Promise<Link["keptAnchors"]> {
  const seen = Object.entries((await visitAt(table, link.id, head.cursor))?.anchors ?? {});
  const present = seen.flatMap(([anchor, isThere]) => (isThere ? `#${anchor}` : []));
  if (present.length === seen.length) return link.keptAnchors;
  return link.anchor && !link.keptAnchors ? undefined : ["", ...present];
}

/** Whether this is the link's own address, with no other anchor. */
export const isPresentAddress = (link: Link, { url, anchor = link.anchor }: NewAddress): boolean =>
  isAddress(link.url, url) && anchor === link.anchor;

/**
 * Gives a link a new address or a new anchor, and closes its incident. Its history stays, but a new page's habit is
 * learnt afresh. If another link of its collection has that address, it is merged into that one.
 */
export async function replaceUrl(
  ports: Ports,
  resourceId: string,
  address: NewAddress,
  decider: Decider,
): Promise<Link> {
  const linkState = await storeUnconfirmed(ports, resourceId);
  const isSamePage = isAddress(linkState.link.url, address.url);
  const keptAnchors = isSamePage ? await anchorsToKeep(ports, linkState) : undefined;
  const left = [...(linkState.link.formerUrls ?? []), linkState.link.url];
  const keptPermalinks = await permalinksLeadingTo(ports.table, { id: resourceId, url: address.url, formerUrls: left });
  const link = await editLink(ports, resourceId, (before) => {
    if (isPresentAddress(before, address))
      throw new RefusalError("invalid", "That is the address that the link has already.");
    const { anchor, reregisteredAt } = before;
    const details = { anchor, keptAnchors: before.keptAnchors, keptPermalinks: before.keptPermalinks, reregisteredAt };
    return {
      ...unmerged(before),
      url: address.url,
      anchor: address.anchor,
      keptAnchors,
      keptPermalinks,
      formerUrls: [...(before.formerUrls ?? []), before.url],
      formerDetails: [...(before.formerDetails ?? []), details],
      reregisteredAt: isSamePage ? reregisteredAt : undefined,
    };
  }).catch(async (error) => {
    if (!(error instanceof AddressTakenError)) throw error;
    const holder = await linkRecords.get(ports.table, { id: error.holderId });
    if (holder && isRetired(holder) && !isRetired(linkState.link))
      await setPaused(ports, holder.id, false, { by: decider.by });
    return merge(ports, resourceId, error.holderId, address.anchor);
  });
  await leaveAddress(ports, asReplaced(link), decider);
  await passOnAddress(ports, linkState.link, link);
  if (isSamePage) await makeDue(ports, [resourceId]);
  return link;
}

const allButLast = <T>(items: readonly T[]): T[] | undefined => (items.length > 1 ? items.slice(0, -1) : undefined);

/** Takes back the replacement of `url` by `newUrl`, unless the link has been given yet another address since. */
export async function restoreUrl(
  ports: Ports,
  resourceId: string,
  { url, newUrl }: Readonly<{ url: string; newUrl?: string }>,
  decider: Decider,
): Promise<void> {
  const { link: replaced } = await requireLinkState(ports.table, resourceId);
  const link = await editLink(ports, resourceId, (before) => {
    const { formerUrls = [], formerDetails = [], mergedInto } = before;
    const chosenUrl = mergedInto?.chosenUrl ?? mergedInto?.url;
    if (mergedInto && before.url === url && chosenUrl === (newUrl ?? chosenUrl)) return unmerged(before);
    // The former address is the present one where only the anchor was replaced.
    if (!mergedInto && before.url === url && (newUrl !== url || formerUrls.at(-1) !== url))
      throw new RefusalError("conflict", "The link has its old address already.");
    if (mergedInto || formerUrls.at(-1) !== url || before.url !== (newUrl ?? before.url))
      throw new RefusalError("conflict", `The link has been given another address since: ${asReplaced(before).url}`);
    const { anchor, keptAnchors, keptPermalinks, reregisteredAt } = formerDetails.at(-1) ?? {};
    const former = { formerUrls: allButLast(formerUrls), formerDetails: allButLast(formerDetails) };
    return { ...before, ...former, url, anchor, keptAnchors, keptPermalinks, reregisteredAt };
  });
  await leaveAddress(ports, link, decider);
  await passOnAddress(ports, replaced, link);
  const { head, watchKey } = await revise(ports, resourceId, async (linkState) => {
    const [last, latest] = await Promise.all([
      lastClosed(ports, linkState),
      visitAt(ports.table, resourceId, linkState.head.cursor),
    ]);
    const judged = latest?.lens === linkState.watchKey ? latest.judged : undefined;
    const reopened = last?.resolution === "replaced" ? undone(last) : undefined;
    return {
      head: { condition: judged?.condition, verdict: judged?.verdict },
      incident: reopened && link.paused ? triaged(ports, reopened, { action: "stop" }, decider) : reopened,
    };
  });
  if (head.lens !== undefined && head.lens !== watchKey) await relearn(ports, resourceId);
}

/** For a curator who resumes one link by itself, which takes back its merging, if it has one. */
export async function endMerging(ports: Ports, resourceId: string, decider: Decider): Promise<void> {
  const link = await linkRecords.get(ports.table, { id: resourceId });
  if (link?.mergedInto) await restoreUrl(ports, resourceId, { url: link.url }, decider);
}

/** A paused link is not visited, and its incident is closed. Resuming it opens that again. A merged one stays paused. */
export async function setPaused(ports: Ports, resourceId: string, paused: boolean, decider: Decider): Promise<Link> {
  const link = await editLink(ports, resourceId, (before) => {
    if (before.mergedInto && !paused)
      throw new RefusalError(
        "conflict",
        `${before.url} has been replaced with ${before.mergedInto.url}. To take that back, resume it by itself.`,
      );
    return Boolean(before.paused) === paused ? before : { ...before, paused: paused || undefined, pauseId: decider.id };
  });
  await revise(ports, resourceId, async (linkState) => {
    const { incident } = linkState;
    if (paused) return { incident: incident && triaged(ports, incident, { action: "stop" }, decider) };
    const stopped = incident ? undefined : await stoppedIncident(ports, linkState);
    return { incident: stopped && undone(stopped) };
  });
  return link;
}
