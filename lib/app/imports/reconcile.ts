// Brings a collection into line with a list, without undoing what the curator has done.
import type { LinkEntry } from "../../formats/links/entry.ts";
import { setPaused } from "../../pipeline/curation/triage.ts";
import type { HashedIds, HashedSet } from "../../ports/hashed.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { citationsOf } from "../../store/citations/read.ts";
import { summaryOf } from "../../store/citations/summary.ts";
import { dropCitations } from "../../store/citations/write.ts";
import { type Added, addLinks } from "../../store/links.ts";
import { findByUrls } from "../../store/memberships.ts";
import type { StoredCitation } from "../../store/records/citation.ts";
import { type Link, linkRecords } from "../../store/records/link.ts";

export type ImportRow = Omit<Added, "outcome" | "where"> &
  Readonly<{ outcome: Added["outcome"] | "skipped" | "uncited" | "retired"; where?: string }>;

export type Importing = Readonly<{
  ports: Ports;
  collectionId: string;
  source?: string;
  dryRun?: boolean;
  retire?: boolean;
  by: string;
  /** The link that each address became in the last import. */
  memory: HashedIds;
}>;

const AT_ONCE = 16;

/** One row for each entry. */
export async function addEntries(importing: Importing, entries: readonly LinkEntry[]): Promise<ImportRow[]> {
  const { ports, collectionId, source, dryRun, by } = importing;
  const urls = entries.flatMap(({ url }) => url ?? []);
  const known = [...(await linksAt(importing, urls))].map(([url, id]) => ({ url, id }));
  const found = await linkRecords.getMany(ports.table, known);
  // Null where the curator has removed the link, and nothing where it is new.
  const links = new Map(known.map(({ url }, at) => [url, found[at] ?? null]));
  const linkOf = ({ url }: LinkEntry): Link | null | undefined => links.get(url ?? "");

  // Only retiring leaves a link with no citation.
  const retired = [...links.values()].flatMap((link) => (link?.paused && summaryOf(link).count === 0 ? link : []));
  if (!dryRun) await mapLimited(retired, AT_ONCE, ({ id }) => setPaused(ports, id, false, { by }));

  const wanted = entries
    .filter((entry) => linkOf(entry) !== null)
    .map((entry) => ({ ...entry, url: linkOf(entry)?.url ?? entry.url }));
  const added = (await addLinks(ports, collectionId, wanted, { source, dryRun })).reverse();
  return entries.map((entry): ImportRow => {
    const { url = "", title, where } = entry;
    const row = linkOf(entry) === null ? undefined : added.pop();
    if (!row)
      return {
        url,
        title,
        where,
        outcome: "skipped",
        reason: "It was removed from the collection. Add it by itself to have it back.",
      };
    return linkOf(entry) && row.url !== url ? { ...row, url, reason: `It has been replaced with ${row.url}.` } : row;
  });
}

/** What a list cites: each address, and each citation by its id. */
export type Cited = Readonly<{ urls: HashedSet; citations: HashedSet }>;

/** The id of the link that each address stands for: the one that has it now, or else the one that had it. */
export async function linksAt(
  { ports, collectionId, memory }: Importing,
  addresses: readonly string[],
): Promise<Map<string, string>> {
  const urls = [...new Set(addresses)];
  const present = await findByUrls(ports.table, collectionId, urls);
  const links = new Map<string, string>();
  for (const [at, url] of urls.entries()) {
    const id = present[at] ?? memory.get(url);
    if (id) links.set(url, id);
  }
  return links;
}

/**
 * Forgets the citations that the list has dropped. A link that would be left with none keeps them and is reported,
 * until the curator asks for it to be retired.
 */
export async function dropStaleCitations(
  importing: Importing & Readonly<{ source: string }>,
  ids: readonly string[],
  cited: Cited,
): Promise<ImportRow[]> {
  const { ports, source, dryRun, retire, by } = importing;
  const isStale = ({ id }: StoredCitation): boolean => !cited.citations.has(id);
  /** A dry run has not stored the citations that the list has gained, so the list itself is asked. */
  async function isListed({ id, url, formerUrls = [] }: Link): Promise<boolean> {
    const listed = [url, ...formerUrls].filter((address) => cited.urls.has(address));
    return listed.length > 0 && [...(await linksAt(importing, listed)).values()].includes(id);
  }
  const found = await linkRecords.getMany(
    ports.table,
    ids.map((id) => ({ id })),
  );

  const rows = await mapLimited(found, AT_ONCE, async (link): Promise<ImportRow[]> => {
    if (!link) return [];
    let stale = 0;
    for await (const citation of citationsOf(ports.table, link, { source })) if (isStale(citation)) stale++;
    if (stale === 0) return [];
    const { id, url, title } = link;
    const isCited = summaryOf(link).count > stale || (await isListed(link));
    if (!dryRun && (isCited || retire)) {
      if (!isCited) await setPaused(ports, id, true, { by });
      await dropCitations(ports.table, id, source, isStale);
    }
    return isCited
      ? []
      : [{ id, url, title, outcome: retire ? "retired" : "uncited", reason: "The list no longer cites it." }];
  });
  return rows.flat();
}
