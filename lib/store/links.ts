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
import { rowAbsent, TABLE_LIMITS, type Table, type Write } from "../ports/table.ts";
import { noteLink, notePrefixFor } from "./catalogue/notes.ts";
import { Catalogue } from "./catalogue/open.ts";
import { linksShownAs } from "./catalogue/read.ts";
import { citingSteps, MOST_CITATION_BYTES, putCitedLink, putLink, withCitationRows } from "./citations/write.ts";
import { leavingWrites, presentAddresses } from "./former-addresses.ts";
import { endMembership, findByUrls, membershipOf } from "./memberships.ts";
import type { Citation } from "./records/citation.ts";
import { dues } from "./records/due.ts";
import { type Link, linkRecords } from "./records/link.ts";
import { addressDigest } from "./schedule.ts";

export const LINK_LIMITS = {
  urlChars: 4000,
  titleChars: 500,
  notesChars: 4000,
  tags: 50,
  tagChars: 100,
  ownerChars: 254,
};
/** With this much, the row of a link is still well within the table's limit. */
const MOST_FORMER_BYTES = 300_000;
const LINKS_AT_A_TIME = 10;

export type Added = Readonly<{
  /** As cited, if it is invalid. */
  url: string;
  title?: string;
  outcome: "added" | "duplicate" | "invalid";
  where: string;
  /** Why it is invalid, or which link it stands for. */
  reason?: string;
  /** Absent for an invalid link, and for a new one in a dry run. */
  id?: string;
}>;

export type AddOptions = Readonly<{ dryRun?: boolean; source?: string }>;

const clip = (text: string | undefined, chars: number): string | undefined => (text ? shorten(text, chars) : undefined);

export const citationOf = (entry: LinkEntry, source: string | undefined): Citation => ({
  cited: entry.cited,
  baseUrl: entry.baseUrl,
  source,
  ...entry.citedBy,
  title: clip(entry.citedBy?.title, LINK_LIMITS.titleChars),
  owner: clip(entry.owner, LINK_LIMITS.ownerChars),
  ownerEmail: clip(entry.ownerEmail, LINK_LIMITS.ownerChars),
  text: clip(entry.text, LINK_LIMITS.titleChars),
  sentence: clip(entry.sentence, LINK_LIMITS.titleChars),
  editUrl: entry.editUrl,
  isPublic: entry.isPublic,
  citedAt: entry.citedAt,
});

const bytesOf = (value: object): number => Buffer.byteLength(JSON.stringify(value));

function problemOf(entry: LinkEntry, source: string | undefined): string | undefined {
  const { url, problem } = entry;
  if (url === undefined) return problem ?? "This is not a web address.";
  if (url.length > LINK_LIMITS.urlChars) return `The address is longer than ${LINK_LIMITS.urlChars} characters.`;
  return bytesOf(citationOf(entry, source)) > MOST_CITATION_BYTES
    ? `The citation is longer than ${MOST_CITATION_BYTES} bytes.`
    : undefined;
}

function newLink(collectionId: string, url: string, entries: readonly LinkEntry[], nowMs: number): Link {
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
    addedAt: iso(nowMs),
    notePrefix: notePrefixFor(url),
    revision: 0,
  };
}

/** The writes that turn `before` into `after`, with the rows that follow from a link. */
function writesFor(before: Link | undefined, after: Link, nowMs: number): Write[] {
  const { id: resourceId, collectionId, url, paused, watching } = after;
  const writes: Write[] = [putLink(before, after), noteLink(before, after)];
  const moved = before?.url !== url;
  if (moved) writes.push({ put: membershipOf(after), guard: rowAbsent });
  const everyHours = watching?.everyHours;
  if (paused) writes.push({ delete: dues.key({ resourceId }) });
  else if (moved || before.paused || !isDeepStrictEqual(before.watching, watching)) {
    const place = { host: hostOf(url), address: addressDigest(url) };
    writes.push({ put: dues.toRow({ resourceId, collectionId, ...place, dueAt: iso(nowMs), everyHours }) });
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

/** Commits each group of writes whole, and as many groups together as a transaction takes. */
async function commitGroups(table: Table, groups: readonly (readonly Write[])[]): Promise<void> {
  let [writes, bytes]: [Write[], number] = [[], 0];
  for (const group of groups) {
    const groupBytes = bytesOf(group);
    const isFull =
      writes.length + group.length > TABLE_LIMITS.transactionWrites ||
      bytes + groupBytes > TABLE_LIMITS.transactionBytes;
    if (isFull) await table.transact(writes);
    [writes, bytes] = isFull ? [[...group], groupBytes] : [[...writes, ...group], bytes + groupBytes];
  }
  if (writes.length > 0) await table.transact(writes);
}

/**
 * One answer for each entry, in order. A link that is there already gains the new citations. So does one that has left
 * the address which a source cites, while an address that a curator adds by itself makes a link of its own.
 */
export async function addLinks(
  ports: Ports,
  collectionId: string,
  entries: readonly LinkEntry[],
  options: AddOptions = {},
): Promise<Added[]> {
  const urls = options.source === undefined ? [] : [...new Set(entries.flatMap(({ url }) => url ?? []))];
  const present = await presentAddresses(ports.table, collectionId, urls);
  const readdressed = entries.map((entry) => ({ ...entry, url: present.get(entry.url ?? "") ?? entry.url }));
  return (await addAsAddressed(ports, collectionId, readdressed, options)).map((row, at) => {
    const { url = "" } = entries[at] ?? {};
    return present.has(url) && row.id ? { ...row, url, reason: `It has been replaced with ${row.url}.` } : row;
  });
}

async function addAsAddressed(
  ports: Ports,
  collectionId: string,
  entries: readonly LinkEntry[],
  { dryRun, source }: AddOptions,
): Promise<Added[]> {
  const { table, clock } = ports;
  const problems = entries.map((entry) => problemOf(entry, source));
  const byUrl = groupBy(
    entries.filter((_, at) => !problems[at]),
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
    if (dryRun) {
      for (const [i, url] of urls.entries()) stored.set(url, { id: ids[i], isNew: ids[i] === undefined });
      return;
    }
    const known = await linkRecords.getMany(
      table,
      ids.flatMap((id) => (id ? { id } : [])),
    );
    const stepsByLink = await mapLimited(urls, LINKS_AT_A_TIME, async (url) => {
      const cited = byUrl.get(url) ?? [];
      const found = known.find((link) => link?.url === url);
      const link = found ? await withCitationRows(table, found) : newLink(collectionId, url, cited, clock.nowMs());
      // A link that an earlier try has made is still new.
      if (stored.get(url)?.id !== link.id) stored.set(url, { id: link.id, isNew: !found });
      const citations = cited.map((entry) => citationOf(entry, source));
      return (await citingSteps(table, link, citations)).map(({ before, after, writes }) => [
        ...(before.revision === 0 ? writesFor(undefined, after, clock.nowMs()) : putCitedLink(before, after)),
        ...writes,
      ]);
    });
    // A transaction can write a link only once, so its later steps each take their own.
    await commitGroups(
      table,
      stepsByLink.flatMap((steps) => steps.slice(0, 1)),
    );
    for (const writes of stepsByLink.flatMap((steps) => steps.slice(1))) await table.transact(writes);
  }
  await mapLimited(chunks([...byUrl.keys()], LINKS_AT_A_TIME), 16, (urls) => untilUncontested(() => addSome(urls)));

  return entries.map((entry, at) => {
    const { url = "", cited, title, where } = entry;
    const result = problems[at] ? undefined : stored.get(url);
    if (!result) return { url: cited, title, outcome: "invalid", where, reason: problems[at] ?? NEEDS_WHOLE_ADDRESS };
    const outcome = result.isNew && byUrl.get(url)?.[0] === entry ? "added" : "duplicate";
    return { url, title, outcome, where, id: result.id };
  });
}

export class AddressTakenError extends RefusalError {
  readonly holderId: string;

  constructor(url: string, holderId: string) {
    super("conflict", `${url} is in this collection already. Remove one of the two links.`);
    this.holderId = holderId;
  }
}

/** Applies `edit` to the link as it stands. A new address, new settings or an end to a pause bring a visit forward. */
export function editLink({ table, clock }: Ports, id: string, edit: (link: Link) => Link): Promise<Link> {
  return untilUncontested(async () => {
    const before = await linkRecords.get(table, { id });
    if (!before) throw new RefusalError("not-found", "That link has been removed.");
    const edited = edit(before);
    const url = edited.url === before.url ? before.url : withCredentialsOf(before.url, edited.url);
    if (url === undefined) throw new RefusalError("invalid", NEEDS_WHOLE_ADDRESS);
    const after = { ...edited, url, revision: before.revision + 1 };
    if (bytesOf([after.formerUrls, after.formerDetails]) > MOST_FORMER_BYTES)
      throw new RefusalError("too-large", "This link has no room for another former address. Add a new link instead.");
    const [holderId] = after.url === before.url ? [] : await findByUrls(table, after.collectionId, [after.url]);
    if (holderId) throw new AddressTakenError(after.url, holderId);
    const freed = after.url === before.url ? [] : await endMembership(table, before);
    await table.transact([...writesFor(before, after, clock.nowMs()), ...freed, ...leavingWrites(before, after)]);
    return after;
  });
}
