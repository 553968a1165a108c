// Brings a collection into line with a list, without undoing what the curator has done.
import type { LinkEntry } from "../../formats/links/entry.ts";
import { isRetired } from "../../pipeline/curation/merging.ts";
import { setPaused } from "../../pipeline/curation/triage.ts";
import type { HashedIds, HashedSet } from "../../ports/hashed.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { type Added, addLinks } from "../../store/links.ts";
import { findByUrls } from "../../store/memberships.ts";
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
  /** In a dry run: the links that would take the address to which their page has moved. */
  moving: HashedSet;
}>;

const AT_ONCE = 16;
const REMOVED = "It was removed from the collection. Add it by itself to have it back.";

/** One row for each entry. */
export async function addEntries(importing: Importing, entries: readonly LinkEntry[]): Promise<ImportRow[]> {
  const { ports, collectionId, source, dryRun, by, moving } = importing;
  const urls = entries.flatMap(({ url }) => url ?? []);
  const known = [...(await linksAt(importing, urls))].map(([url, id]) => ({ url, id }));
  const found = await linkRecords.getMany(ports.table, known);
  // Null where the curator has removed the link, and nothing where it is new.
  const links = new Map(known.map(({ url }, at) => [url, found[at] ?? null]));
  const linkOf = ({ url }: LinkEntry): Link | null | undefined => links.get(url ?? "");

  const retired = [...links.values()].flatMap((link) => (link && isRetired(link) ? link : []));
  if (!dryRun) await mapLimited(retired, AT_ONCE, ({ id }) => setPaused(ports, id, false, { by }));

  const wanted = entries
    .filter((entry) => linkOf(entry) !== null)
    .map((entry) => ({ ...entry, url: linkOf(entry)?.url ?? entry.url }));
  const added = (await addLinks(ports, collectionId, wanted, { source, dryRun })).reverse();
  return entries.map((entry): ImportRow => {
    const { url = "", cited, title, where, warning } = entry;
    const link = linkOf(entry);
    const row = link === null ? undefined : added.pop();
    if (!row) return { url, title, where, outcome: "skipped", reason: REMOVED };
    if (entry.isInactive)
      return { url: cited, title, where, outcome: "skipped", reason: "The seed is inactive in Archive-It." };
    if (!link || row.url === url) return { ...row, reason: row.reason ?? warning };
    const reason = moving.has(link.id) ? `${row.url} has moved here, and will take this address.` : undefined;
    return { ...row, url, reason: reason ?? `It has been replaced with ${row.url}.` };
  });
}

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
