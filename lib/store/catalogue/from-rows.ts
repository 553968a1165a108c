// Makes catalogue entries from the rows, which hold everything that a catalogue says.
import { chunks, mapLimited } from "../../ports/many.ts";
import type { Table } from "../../ports/table.ts";
import { collections } from "../records/collection.ts";
import { heads } from "../records/head.ts";
import { incidents } from "../records/incident.ts";
import { linkRecords } from "../records/link.ts";
import { visits } from "../records/visit.ts";
import { statusOf } from "../status.ts";
import { watchedOf } from "../watched.ts";
import { type Entry, listedLink } from "./entry.ts";

const LINKS_AT_ONCE = 100;

const byLink = <T extends { resourceId: string }>(records: readonly (T | undefined)[]): Map<string, T> =>
  new Map(records.flatMap((record) => (record ? [[record.resourceId, record]] : [])));

/** A link that has been removed is left out. */
export async function entriesFromRows(table: Table, collectionId: string, ids: readonly string[]): Promise<Entry[]> {
  const collection = ids.length > 0 ? await collections.get(table, { id: collectionId }) : undefined;
  if (!collection) return [];
  const entries = await mapLimited(chunks(ids, LINKS_AT_ONCE), 16, async (some) => {
    const [links, headOf] = await Promise.all([
      linkRecords.getMany(
        table,
        some.map((id) => ({ id })),
      ),
      heads
        .getMany(
          table,
          some.map((resourceId) => ({ resourceId })),
        )
        .then(byLink),
    ]);
    const found = [...headOf.values()];
    const visitsAt = (field: "cursor" | "goodAt") =>
      visits
        .getMany(
          table,
          found.flatMap(({ resourceId, [field]: dueAt }) => (dueAt ? { resourceId, dueAt } : [])),
        )
        .then(byLink);
    const [latestOf, goodOf, incidentOf] = await Promise.all([
      visitsAt("cursor"),
      visitsAt("goodAt"),
      incidents
        .getMany(
          table,
          found.flatMap(({ resourceId, incidentId: id }) => (id ? { resourceId, id } : [])),
        )
        .then(byLink),
    ]);
    return links.flatMap((link) => {
      if (!link) return [];
      const [{ id }, head, latest] = [link, headOf.get(link.id), latestOf.get(link.id)];
      const isCurrent = latest?.lens === watchedOf(link, collection).watchKey;
      const standing = head && statusOf(head, isCurrent ? latest : undefined, incidentOf.get(id));
      return { id, ...listedLink(link), standing, pageTitle: goodOf.get(id)?.title };
    });
  });
  return entries.flat();
}
