// Adds links to a collection, and edits them.

import { isDeepStrictEqual } from "node:util";
import type { LinkEntry } from "../formats/links/entry.ts";
import { hostOf } from "../page/address.ts";
import { isMasked, masked, NEEDS_WHOLE_ADDRESS, withCredentialsOf } from "../page/credentials.ts";
import { shorten } from "../page/text.ts";
import { iso } from "../ports/clock.ts";
import { RefusalError, untilUncontested } from "../ports/errors.ts";
import { newId } from "../ports/ids.ts";
import { chunks, groupBy, mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { fieldIs, rowAbsent, type Write } from "../ports/table.ts";
import { noteLink } from "./catalogue/notes.ts";
import { Catalogue } from "./catalogue/open.ts";
import { linksShownAs } from "./catalogue/read.ts";
import { endMembership, findByUrls, membershipOf } from "./memberships.ts";
import { dues } from "./records/due.ts";
import { type Citation, type Resource, resources } from "./records/resource.ts";

export const LINK_LIMITS = {
  urlChars: 4000,
  titleChars: 500,
  notesChars: 4000,
  tags: 50,
  tagChars: 100,
  ownerChars: 254,
};
/** Ten resources of this size fit one transaction. */
const MOST_CITATION_BYTES = 300_000;
const LINKS_PER_TRANSACTION = 10;

export type Added = Readonly<{
  /** As cited, if it is invalid. */
  url: string;
  title?: string;
  outcome: "added" | "duplicate" | "invalid";
  where: string;
  /** Why it is invalid. */
  reason?: string;
  /** Absent for an invalid link, and for a new one in a dry run. */
  id?: string;
}>;

export type AddOptions = Readonly<{ dryRun?: boolean; source?: string }>;

const clip = (text: string | undefined, chars: number): string | undefined => (text ? shorten(text, chars) : undefined);

function problemOf({ url, problem }: LinkEntry): string | undefined {
  if (url === undefined) return problem ?? "This is not a web address.";
  return url.length > LINK_LIMITS.urlChars
    ? `The address is longer than ${LINK_LIMITS.urlChars} characters.`
    : undefined;
}

const sameCitation = (a: Citation, b: Citation): boolean =>
  a.cited === b.cited && a.source === b.source && a.recordId === b.recordId && a.url === b.url && a.title === b.title;

/** Adds the citations that are new. What the curator can edit is left as it is. */
function cite(
  known: readonly Citation[],
  entries: readonly LinkEntry[],
  source: string | undefined,
): readonly Citation[] {
  const citations = [...known];
  let bytes = Buffer.byteLength(JSON.stringify(known));
  for (const { cited, citedBy, citedAt } of entries) {
    const citation = { cited, source, ...citedBy, title: clip(citedBy?.title, LINK_LIMITS.titleChars), citedAt };
    if (citations.some((other) => sameCitation(other, citation))) continue;
    bytes += Buffer.byteLength(JSON.stringify(citation));
    if (bytes > MOST_CITATION_BYTES) break;
    citations.push(citation);
  }
  return citations;
}

function newResource(collectionId: string, url: string, entries: readonly LinkEntry[], nowMs: number): Resource {
  const first = (field: "title" | "notes" | "owner"): string | undefined =>
    entries.find((entry) => entry[field])?.[field];
  const tags = new Set(entries.flatMap((entry) => entry.tags ?? []).map((tag) => shorten(tag, LINK_LIMITS.tagChars)));
  return {
    id: newId(),
    collectionId,
    url,
    title: clip(first("title"), LINK_LIMITS.titleChars),
    notes: clip(first("notes"), LINK_LIMITS.notesChars),
    owner: clip(first("owner"), LINK_LIMITS.ownerChars),
    tags: tags.size > 0 ? [...tags].slice(0, LINK_LIMITS.tags) : undefined,
    citations: [],
    addedAt: iso(nowMs),
    revision: 1,
  };
}

/** The writes that turn `before` into `after`, with the rows that follow from a resource. */
function writesFor(before: Resource | undefined, after: Resource, nowMs: number): Write[] {
  const { id: resourceId, collectionId, url, paused, watching } = after;
  const writes: Write[] = [
    { put: resources.toRow(after), guard: fieldIs("revision", before?.revision) },
    noteLink(before, after),
  ];
  const moved = before?.url !== url;
  if (moved) writes.push({ put: membershipOf(after), guard: rowAbsent });
  const everyHours = watching?.everyHours;
  if (paused) writes.push({ delete: dues.key({ resourceId }) });
  else if (moved || before.paused || !isDeepStrictEqual(before.watching, watching)) {
    writes.push({ put: dues.toRow({ resourceId, collectionId, host: hostOf(url), dueAt: iso(nowMs), everyHours }) });
  }
  return writes;
}

/** The ids of the links that are shown under each of these addresses that is masked. Two links may be shown alike. */
async function findByMasked(
  ports: Ports,
  collectionId: string,
  urls: readonly string[],
): Promise<Map<string, string[]>> {
  const catalogue = new Catalogue(ports, collectionId);
  const found = await mapLimited([...new Set(urls.filter(isMasked))], 8, async (url) => {
    const alike = (await linksShownAs(catalogue, url)).filter((entry) => masked(entry.url) === url);
    return [url, alike.map(({ id }) => id)] as [string, string[]];
  });
  return new Map(found);
}

/** The id of the link that someone means by an address, whole or masked. */
export async function findByAddress(ports: Ports, collectionId: string, url: string): Promise<string | undefined> {
  const ids =
    (await findByMasked(ports, collectionId, [url])).get(url) ?? (await findByUrls(ports.table, collectionId, [url]));
  if (ids.length > 1) throw new RefusalError("conflict", `Several links are shown as ${url}. ${NEEDS_WHOLE_ADDRESS}`);
  return ids[0];
}

/** One answer for each entry, in order. A link that is there already gains the new citations. */
export async function addLinks(
  ports: Ports,
  collectionId: string,
  entries: readonly LinkEntry[],
  { dryRun, source }: AddOptions = {},
): Promise<Added[]> {
  const { table, clock } = ports;
  const byUrl = groupBy(
    entries.filter((entry) => !problemOf(entry)),
    (entry) => entry.url ?? "",
  );
  const stored = new Map<string, { id?: string; isNew: boolean }>();
  // A masked address, as in a report that is imported again, can name a link but never make one.
  for (const [url, [id]] of await findByMasked(ports, collectionId, [...byUrl.keys()])) {
    byUrl.delete(url);
    if (id) stored.set(url, { id, isNew: false });
  }

  async function addSome(urls: string[]): Promise<void> {
    const ids = await findByUrls(table, collectionId, urls);
    const known = dryRun
      ? []
      : await resources.getMany(
          table,
          ids.flatMap((id) => (id ? { id } : [])),
        );
    const writes = urls.flatMap((url, i) => {
      stored.set(url, { id: ids[i], isNew: ids[i] === undefined });
      if (dryRun) return [];
      const cited = byUrl.get(url) ?? [];
      const before = known.find((resource) => resource?.url === url);
      const resource = before ?? newResource(collectionId, url, cited, clock.nowMs());
      stored.set(url, { id: resource.id, isNew: !before });
      const citations = cite(resource.citations, cited, source);
      if (before?.citations.length === citations.length) return [];
      return writesFor(before, { ...resource, citations, revision: (before?.revision ?? 0) + 1 }, clock.nowMs());
    });
    if (writes.length > 0) await table.transact(writes);
  }
  await mapLimited(chunks([...byUrl.keys()], LINKS_PER_TRANSACTION), 16, (urls) =>
    untilUncontested(() => addSome(urls)),
  );

  return entries.map((entry) => {
    const { url = "", cited, title, where } = entry;
    const result = stored.get(url);
    if (!result)
      return { url: cited, title, outcome: "invalid", where, reason: problemOf(entry) ?? NEEDS_WHOLE_ADDRESS };
    const outcome = result.isNew && byUrl.get(url)?.[0] === entry ? "added" : "duplicate";
    return { url, title, outcome, where, id: result.id };
  });
}

/** Applies `edit` to the resource as it stands. A new address, new settings or an end to a pause bring a visit forward. */
export function editResource(
  { table, clock }: Ports,
  id: string,
  edit: (resource: Resource) => Resource,
): Promise<Resource> {
  return untilUncontested(async () => {
    const before = await resources.get(table, { id });
    if (!before) throw new RefusalError("not-found", "That link has been removed.");
    const edited = edit(before);
    const url = edited.url === before.url ? before.url : withCredentialsOf(before.url, edited.url);
    if (url === undefined) throw new RefusalError("invalid", NEEDS_WHOLE_ADDRESS);
    const after = { ...edited, url, revision: before.revision + 1 };
    if (after.url !== before.url && (await findByUrls(table, after.collectionId, [after.url]))[0]) {
      throw new RefusalError("conflict", `${after.url} is in this collection already. Remove one of the two links.`);
    }
    const freed = after.url === before.url ? [] : await endMembership(table, before);
    await table.transact([...writesFor(before, after, clock.nowMs()), ...freed]);
    return after;
  });
}
