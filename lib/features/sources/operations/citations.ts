// Where a collection's links are cited, in order of their addresses.
import { z } from "zod";
import { time, typedUrl } from "../../../app/fields.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { pageInput, pageOf } from "../../../app/paging.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { batches, mapLimited, take } from "../../../ports/many.ts";
import type { Paged, Table } from "../../../ports/table.ts";
import { addressKeyOf } from "../../../store/catalogue/lists.ts";
import { linksOf } from "../../../store/catalogue/read.ts";
import { citationsOf } from "../../../store/citations/read.ts";
import { CITATION_STATES, citationStateOf, newAddressFor } from "../../../store/citations/state.ts";
import { mayBeCitedBy } from "../../../store/citations/summary.ts";
import { findByFormerUrls } from "../../../store/former-addresses.ts";
import { findByAddress } from "../../../store/links.ts";
import type { StoredCitation } from "../../../store/records/citation.ts";
import { isReaddressed, type Link, linkRecords } from "../../../store/records/link.ts";
import { sourcesOf } from "../record.ts";
import { matchingSources } from "./sources.ts";

const text = z.string().nullable();
const citationRow = z
  .object({
    url: z.string().describe("The address that is watched."),
    citedAs: z.string().describe("The address as the source has it."),
    citedBy: text.describe("The title of the citing page or record."),
    citingUrl: text,
    text: text.describe("The link's words."),
    owner: text,
    state: z.enum(CITATION_STATES),
    newUrl: text.describe("What a citation that is `to-fix` should read."),
    sentence: text,
    editUrl: text,
    recordId: text,
    source: text,
    droppedAt: time.nullable(),
    resourceId: z.string(),
  })
  .meta({ id: "CitationRow" });
export type CitationRow = z.infer<typeof citationRow>;

const rowOf = (link: Link, citation: StoredCitation): CitationRow => ({
  url: link.url,
  citedAs: citation.cited,
  citedBy: citation.title ?? null,
  citingUrl: citation.url ?? null,
  text: citation.text ?? null,
  owner: citation.owner ?? null,
  state: citationStateOf(link, citation),
  newUrl: (citation.droppedAt ? undefined : newAddressFor(link, citation)) ?? null,
  sentence: citation.sentence ?? null,
  editUrl: citation.editUrl ?? null,
  recordId: citation.recordId ?? null,
  source: citation.source ?? null,
  droppedAt: citation.droppedAt ?? null,
  resourceId: link.id,
});

const LINKS_AT_A_TIME = 100;
/** A request looks at no more links than this, so a rare kind of citation may come after a page with none. */
const MOST_LINKS_SEARCHED = 10_000;

type Filter = Readonly<{ source?: string; state?: CitationRow["state"] }>;
/** All links up to `after` are done, and of the one that has `linkId` the citations up to `citationId`. */
type Place = Readonly<{ after?: string; linkId?: string; citationId?: string }>;
type Found = Readonly<{ row: CitationRow; citationId: string }>;

const cursorAt = (place: Place): string => Buffer.from(new URLSearchParams(place).toString()).toString("base64url");
const placeAt = (cursor = ""): Place =>
  Object.fromEntries(new URLSearchParams(Buffer.from(cursor, "base64url").toString()));

async function* rowsOfLink(table: Table, link: Link, { source, state }: Filter, from: Place): AsyncGenerator<Found> {
  if (source !== undefined && !mayBeCitedBy(link, source)) return;
  if (state === "to-fix" && !isReaddressed(link)) return;
  const after = from.linkId === link.id ? from.citationId : undefined;
  for await (const citation of citationsOf(table, link, { source, after, withDropped: true })) {
    const row = rowOf(link, citation);
    if ((state ?? row.state) === row.state) yield { row, citationId: citation.id };
  }
}

async function pageOfRows(
  table: Table,
  listed: AsyncIterable<Pick<Link, "id" | "url">> | Link[],
  filter: Filter,
  from: Place,
  limit: number,
): Promise<Paged<CitationRow>> {
  const items: CitationRow[] = [];
  let [after, searched, last] = [from.after ?? "", 0, from];
  for await (const some of batches(listed, LINKS_AT_A_TIME)) {
    const room = limit + 1 - items.length;
    const found = await mapLimited(await linkRecords.getMany(table, some), 16, async (link) =>
      link ? take(rowsOfLink(table, link, filter, from), room) : [],
    );
    for (const [at, entry] of some.entries()) {
      for (const { row, citationId } of found[at] ?? []) {
        if (items.length === limit) return { items, cursor: cursorAt(last) };
        items.push(row);
        last = { after, linkId: entry.id, citationId };
      }
      after = addressKeyOf(entry);
    }
    searched += some.length;
    if (searched >= MOST_LINKS_SEARCHED) return { items, cursor: cursorAt({ after }) };
  }
  return { items };
}

async function linkAt({ home, collection }: InCollection, typed: string): Promise<Link> {
  const url = typedUrl(typed);
  const id = await findByAddress(home, collection.id, url);
  const link = id
    ? await linkRecords.get(home.table, { id })
    : (await findByFormerUrls(home.table, collection.id, [url]))[0];
  if (!link) throw new RefusalError("not-found", `${url} is not in the collection "${collection.name}".`);
  return link;
}

export const listCitations = onCollection({
  method: "GET",
  path: "/collections/{id}/citations",
  summary: "List where a collection's links are cited. A page may be short, or empty, and still have a cursor",
  needs: "viewer",
  input: {
    ...pageInput,
    url: z.string().max(8000).optional().describe("Only those of the link that has, or had, this address."),
    source: z.string().max(4000).optional().describe("A source's id, name or location, or an imported list's name."),
    state: z.enum(CITATION_STATES).optional(),
    q: z.string().max(200).optional().describe("Words in the link's address or title."),
  },
  output: pageOf(citationRow),
  async run(context, { url, source: wanted, state, q, limit, cursor }) {
    const { home, collection } = context;
    const from = placeAt(cursor);
    const source = wanted && (matchingSources(await sourcesOf(home.table, collection.id), wanted)[0]?.key ?? wanted);
    const listed =
      url === undefined
        ? linksOf(home, collection.id, { q, after: from.after || undefined })
        : [await linkAt(context, url)];
    return pageOfRows(home.table, listed, { source, state }, from, limit);
  },
});
