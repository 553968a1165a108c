// Writes again the rows that follow from a link, for a store that was filled from a backup.
import { hostOf } from "../page/address.ts";
import { iso } from "../ports/clock.ts";
import { guardPassed } from "../ports/errors.ts";
import type { Ports } from "../ports/ports.ts";
import { rowAbsent } from "../ports/table.ts";
import { membershipOf } from "./memberships.ts";
import { dues } from "./records/due.ts";
import { removeLink } from "./removal.ts";
import { loadWatched } from "./watched.ts";

export async function reindex(ports: Ports, resourceId: string): Promise<void> {
  const { table, clock } = ports;
  const watched = await loadWatched(table, resourceId);
  // Its collection was being deleted, and the job that does that finds only the links that are indexed.
  if (!watched) return removeLink(ports, resourceId);
  const { collectionId, url, paused, watching } = watched.link;
  await table.put(membershipOf(watched.link));
  const due = {
    resourceId,
    collectionId,
    host: hostOf(url),
    dueAt: iso(clock.nowMs()),
    everyHours: watching?.everyHours,
  };
  if (!paused) await guardPassed(table.put(dues.toRow(due), rowAbsent));
}
