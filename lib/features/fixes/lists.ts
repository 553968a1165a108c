// A record that came in a list is never read again by a scan, so its citation is changed here when the record is.
import { iso } from "../../ports/clock.ts";
import type { Ports } from "../../ports/ports.ts";
import { reviseCitations } from "../../store/citations/write.ts";
import { addLinks } from "../../store/links.ts";
import { type Citation, citationIdOf, type StoredCitation } from "../../store/records/citation.ts";
import { linkRecords } from "../../store/records/link.ts";

/** Puts one address in the place of another in a list's citation. The new is added first, so this can be begun again. */
export async function recite(ports: Ports, citation: StoredCitation, from: string, to: string): Promise<void> {
  const { resourceId, source = "", recordId, title, url } = citation;
  const link = await linkRecords.get(ports.table, { id: resourceId });
  if (!link) return;
  const entry = { ...citation, where: "Koha", cited: to, url: link.url, citedBy: { recordId, title, url } };
  await addLinks(ports, link.collectionId, [entry], { source });
  const idWith = (cited: Citation["cited"]): string => citationIdOf({ ...citation, cited });
  const mendedAt = to === citation.cited ? citation.mendedAt : iso(ports.clock.nowMs());
  await reviseCitations(ports.table, resourceId, source, (stored) => {
    if (stored.id === idWith(from)) return undefined;
    return stored.id === idWith(to) && stored.mendedAt !== mendedAt ? { ...stored, mendedAt } : stored;
  });
}
