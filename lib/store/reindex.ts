// Writes again the rows that follow from a resource, for a store that was filled from a backup.
import { hostOf } from "../page/address.ts";
import { iso } from "../ports/clock.ts";
import { won } from "../ports/errors.ts";
import type { Ports } from "../ports/ports.ts";
import { rowAbsent } from "../ports/table.ts";
import { noteLink, notePageTitle, noteStanding } from "./catalogue.ts";
import { loadLedger, standingOf, visitAt } from "./ledger.ts";
import { dues } from "./records/due.ts";
import { membershipId, memberships } from "./records/resource.ts";
import { removeResource } from "./removal.ts";

export async function reindex(ports: Ports, resourceId: string): Promise<void> {
  const { table, clock } = ports;
  const ledger = await loadLedger(table, resourceId);
  // Its collection was being deleted, and the job that does that finds only the links that are indexed.
  if (!ledger) return removeResource(ports, resourceId);
  const { resource, head, incident, lens } = ledger;
  const { collectionId, url, paused, watching } = resource;
  const [latest, good] = await Promise.all([head.cursor, head.goodAt].map((at) => visitAt(table, resourceId, at)));
  await table.transact([
    { put: memberships.toRow({ ...membershipId(collectionId, url), resourceId }) },
    noteLink(resource),
    noteStanding(resource, standingOf(head, latest?.lens === lens ? latest : undefined, incident)),
    ...(good?.title ? [notePageTitle(resource, good.title)] : []),
  ]);
  const due = {
    resourceId,
    collectionId,
    host: hostOf(url),
    dueAt: iso(clock.nowMs()),
    everyHours: watching?.everyHours,
  };
  if (!paused) await won(table.put(dues.toRow(due), rowAbsent));
}
