// Deals with the citations that a list has dropped, and with those of a list that it replaces.

import { standsInForCited } from "../../pipeline/curation/merging.ts";
import { setPaused } from "../../pipeline/curation/triage.ts";
import { batches, mapLimited } from "../../ports/many.ts";
import { citationsOf } from "../../store/citations/read.ts";
import { summaryOf } from "../../store/citations/summary.ts";
import { dropCitations } from "../../store/citations/write.ts";
import { addLinks } from "../../store/links.ts";
import { isScanned, type StoredCitation } from "../../store/records/citation.ts";
import { type Link, linkRecords } from "../../store/records/link.ts";
import type { Importing, ImportRow } from "./reconcile.ts";

export type Reviewing = Pick<Importing, "ports" | "collectionId" | "dryRun" | "retire" | "by"> &
  Readonly<{ source: string; replaced?: string }>;

/** What the list cites now. A dry run has not stored the citations that it has gained, so `cites` asks the list itself. */
export type Listed = Readonly<{ hasCitation(id: string): boolean; cites(link: Link): Promise<boolean> }>;

export type ReviewRow = ImportRow & Readonly<{ outcome: "uncited" | "retired" }>;

const AT_ONCE = 16;

/** Gives the replaced list's citations of a link to its successor, whose next import can then still retire the link. */
async function handOver({ ports, collectionId, source }: Reviewing, link: Link, replaced: string): Promise<void> {
  for await (const some of batches(citationsOf(ports.table, link, { source: replaced }), 500)) {
    const entries = some.map(({ cited, owner, citedAt, recordId, title, url }) => ({
      ...{ where: "", url: link.url, cited, owner, citedAt },
      citedBy: { recordId, title, url },
    }));
    await addLinks(ports, collectionId, entries, { source });
  }
}

async function reviewLink(reviewing: Reviewing, link: Link, listed?: Listed): Promise<ReviewRow[]> {
  const { ports, source, replaced, dryRun, retire, by } = reviewing;
  const isStale = (citation: StoredCitation): boolean =>
    !isScanned(citation) && (citation.source === replaced || !listed?.hasCitation(citation.id));
  const sources = [listed ? source : [], replaced ?? []].flat();
  let stale = 0;
  for (const one of sources)
    for await (const citation of citationsOf(ports.table, link, { source: one })) if (isStale(citation)) stale++;
  if (stale === 0) return [];
  const { id, url, title } = link;
  const isCited =
    summaryOf(link).count > stale || (await listed?.cites(link)) || (await standsInForCited(ports.table, link));
  if (!dryRun && (isCited || retire)) {
    if (!isCited) await setPaused(ports, id, true, { by });
    for (const one of sources) await dropCitations(ports.table, id, one, isStale);
  } else if (!dryRun && replaced !== undefined) {
    await handOver(reviewing, link, replaced);
    await dropCitations(ports.table, id, replaced, isStale);
  }
  return isCited
    ? []
    : [{ id, url, title, outcome: retire ? "retired" : "uncited", reason: "The list no longer cites it." }];
}

/**
 * Forgets the stale citations of these links. A link that would be left with none keeps them and is reported, until
 * the curator asks for it to be retired. Without `listed`, only those of the replaced list are stale.
 */
export async function dropStaleCitations(
  reviewing: Reviewing,
  ids: readonly string[],
  listed?: Listed,
): Promise<ReviewRow[]> {
  const found = await linkRecords.getMany(
    reviewing.ports.table,
    ids.map((id) => ({ id })),
  );
  return (await mapLimited(found, AT_ONCE, async (link) => (link ? reviewLink(reviewing, link, listed) : []))).flat();
}
