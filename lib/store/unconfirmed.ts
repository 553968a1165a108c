// What the first check finds is shown as an incident before a later visit has confirmed it. It is made up from the
// link's head when it is asked for, so a failure that passes leaves nothing behind.
import type { Table } from "../ports/table.ts";
import { inboxItemOf } from "./catalogue/entry.ts";
import { type LinkState, loadLinkState, visitAt } from "./link-state.ts";
import { type Incident, incidents } from "./records/incident.ts";
import { parsePublicId } from "./records/visit.ts";
import { statusOf } from "./status.ts";

/** Undefined for a link with an open incident in its rows. */
export async function unconfirmedIncidentOf(
  table: Table,
  { link, head, incident }: LinkState,
): Promise<Incident | undefined> {
  const item = incident ? undefined : inboxItemOf({ ...link, standing: statusOf(head, undefined, undefined) });
  const shown = item && (await visitAt(table, link.id, head.cursor));
  if (!item || !shown) return undefined;
  const { id, problem, since } = item;
  return {
    ...{ id, collectionId: link.collectionId, resourceId: link.id, url: link.url, problem, since, openedAt: since },
    ...{ reasons: shown.judged?.reasons ?? [], goodAt: head.goodAt, shownAt: shown.dueAt, unconfirmed: true },
  };
}

/** An id that was given out before a problem was confirmed goes on naming its incident. */
export async function findIncident(table: Table, id: string): Promise<Incident | undefined> {
  const { resourceId, dueAt: since } = parsePublicId(id) ?? {};
  if (!resourceId) return undefined;
  const stored = await incidents.get(table, { resourceId, id });
  if (stored && !(stored.unconfirmed && stored.closedAt)) return stored;
  const linkState = await loadLinkState(table, resourceId);
  const open = linkState && (linkState.incident ?? (await unconfirmedIncidentOf(table, linkState)));
  return open?.since === since ? open : stored;
}
