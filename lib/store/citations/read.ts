// Reads a link's citations. While a link of format 1 holds them in its own row, that list counts and no other rows do.
import { batches, take } from "../../ports/many.ts";
import type { Paged, Table } from "../../ports/table.ts";
import {
  CITATION_PREFIX,
  type Citation,
  citationIdOf,
  citations,
  type StoredCitation,
  sourceIdOf,
} from "../records/citation.ts";
import { type Link, linkPk } from "../records/link.ts";
import { summaryOf } from "./summary.ts";

const PAGE_SIZE = 1000;

/** The rows that the citations in a link's own row become. */
export function inlineCitationsOf({ id: resourceId, citations: inline = [] }: Link): StoredCitation[] {
  const rows = inline.map((citation, at) => ({ ...citation, resourceId, id: citationIdOf(citation), order: at }));
  return [...new Map(rows.map((row) => [row.id, row])).values()];
}

/** `after` is a citation's id. Those that their source has dropped are left out, unless `withDropped` is set. */
type Selection = Readonly<{ source?: string; after?: string; withDropped?: boolean }>;

/** In order of id. */
export async function* citationsOf(
  table: Table,
  link: Link,
  { source, after = "", withDropped }: Selection = {},
): AsyncGenerator<StoredCitation> {
  const start = CITATION_PREFIX + (source === undefined ? "" : sourceIdOf(source));
  const from = after ? CITATION_PREFIX + after : start;
  const all = link.citations
    ? inlineCitationsOf(link).sort((a, b) => (a.id < b.id ? -1 : 1))
    : citations.all(table, { pk: linkPk(link.id), from, to: `${start}~`, limit: PAGE_SIZE });
  for await (const citation of all) {
    if (citation.droppedAt && !withDropped) continue;
    if (citation.id > after && (source === undefined || citation.source === source)) yield citation;
  }
}

const asAdded = (some: readonly StoredCitation[]): Citation[] =>
  [...some].sort((a, b) => a.order - b.order).map(({ resourceId: _, id: __, order: ___, ...citation }) => citation);

/** Every citation, a page at a time. Each page is in the order in which its citations were added. */
export async function* citationPages(table: Table, link: Link): AsyncGenerator<Citation[]> {
  for await (const some of batches(citationsOf(table, link), PAGE_SIZE)) yield asAdded(some);
}

/** The cursor is a citation's id, so it still holds when the link has been migrated in between. */
export async function pageOfCitations(
  table: Table,
  link: Link,
  { limit, cursor }: Readonly<{ limit: number; cursor?: string }>,
): Promise<Paged<Citation> & Readonly<{ total: number }>> {
  const found = await take(citationsOf(table, link, { after: cursor }), limit + 1);
  const page = found.slice(0, limit);
  return {
    items: asAdded(page),
    cursor: found.length > limit ? page.at(-1)?.id : undefined,
    total: summaryOf(link).count,
  };
}
