// Brings a collection into line with a list, without undoing what the curator has done.
import type { LinkEntry } from "../../formats/links/entry.ts";
import { setPaused } from "../../pipeline/curation/triage.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { type Added, addLinks, editResource } from "../../store/links.ts";
import { findByUrls } from "../../store/memberships.ts";
import { type Citation, type Resource, resources } from "../../store/records/resource.ts";
import type { Memory } from "./memory.ts";

export type ImportRow = Omit<Added, "outcome" | "where"> &
  Readonly<{ outcome: Added["outcome"] | "skipped" | "uncited" | "retired"; where?: string }>;

export type Importing = Readonly<{
  ports: Ports;
  collectionId: string;
  source?: string;
  dryRun?: boolean;
  retire?: boolean;
  by: string;
  memory: Memory;
}>;

const AT_ONCE = 16;

/** One row for each entry. */
export async function addEntries(importing: Importing, entries: readonly LinkEntry[]): Promise<ImportRow[]> {
  const { ports, collectionId, source, dryRun, by } = importing;
  const known = [...(await linksCitedBy(importing, entries))].map(([url, id]) => ({ url, id }));
  const found = await resources.getMany(ports.table, known);
  // Null where the curator has removed the link, and nothing where it is new.
  const links = new Map(known.map(({ url }, at) => [url, found[at] ?? null]));
  const linkOf = ({ url }: LinkEntry): Resource | null | undefined => links.get(url ?? "");

  // Only retiring leaves a link with no citation.
  const retired = [...links.values()].flatMap((link) => (link?.paused && link.citations.length === 0 ? link : []));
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

const citationName = ({ cited, recordId, title, url }: Citation): string => [cited, recordId, title, url].join("\n");

/** What a list cites: each citation by its name, and each link by its id. */
export type Cited = Readonly<{ citations: ReadonlySet<string>; ids: ReadonlySet<string> }>;

export const citedIn = (entries: readonly LinkEntry[], links: Memory): Cited => ({
  citations: new Set(entries.map(({ cited, citedBy }) => citationName({ cited, ...citedBy }))),
  ids: new Set(links.values()),
});

/** The link that each address stands for: the one that has it now, or else the one that had it. */
export async function linksCitedBy(
  { ports, collectionId, memory }: Importing,
  entries: readonly LinkEntry[],
): Promise<Memory> {
  const urls = [...new Set(entries.flatMap(({ url }) => url ?? []))];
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
  importing: Importing,
  ids: readonly string[],
  cited: Cited,
): Promise<ImportRow[]> {
  const { ports, source, dryRun, retire, by } = importing;
  const standing = ({ citations }: Resource): Citation[] =>
    citations.filter((citation) => citation.source !== source || cited.citations.has(citationName(citation)));
  const found = await resources.getMany(
    ports.table,
    ids.map((id) => ({ id })),
  );
  const stale = found.flatMap((link) => (link && standing(link).length < link.citations.length ? link : []));

  const rows = await mapLimited(stale, AT_ONCE, async (link): Promise<ImportRow[]> => {
    const { id, url, title } = link;
    const isCited = standing(link).length > 0 || cited.ids.has(id);
    if (!dryRun && (isCited || retire)) {
      if (!isCited) await setPaused(ports, id, true, { by });
      await editResource(ports, id, (before) => ({ ...before, citations: standing(before) }));
    }
    return isCited
      ? []
      : [{ id, url, title, outcome: retire ? "retired" : "uncited", reason: "The list no longer cites it." }];
  });
  return rows.flat();
}
