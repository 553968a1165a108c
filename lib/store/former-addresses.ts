// Finds a link by an address that it has left, so that a list or page which still cites that one does not bring it back.
import { idFrom } from "../ports/ids.ts";
import { recordType } from "../ports/records.ts";
import type { Table, Write } from "../ports/table.ts";
import { findByUrls } from "./memberships.ts";
import { collectionPk } from "./records/collection.ts";
import { type Link, linkRecords } from "./records/link.ts";

type FormerAddress = Readonly<{ collectionId: string; urlHash: string; resourceId: string }>;

const pkOf = (collectionId: string, digit: string): string => `${collectionPk(collectionId)}#former#${digit}`;

/** The first digit of the address's hash chooses one of 16 shards, since a rewrite can move a whole collection. */
const formerAddresses = recordType<FormerAddress, Omit<FormerAddress, "resourceId">>(({ collectionId, urlHash }) => ({
  pk: pkOf(collectionId, urlHash.charAt(0)),
  sk: urlHash,
}));

export const formerAddressPks = (collectionId: string): string[] =>
  [..."0123456789abcdef"].map((digit) => pkOf(collectionId, digit));

const idOf = (collectionId: string, url: string): Omit<FormerAddress, "resourceId"> => ({
  collectionId,
  urlHash: idFrom(url),
});

const rowOf = ({ id, collectionId }: Link, url: string): ReturnType<typeof formerAddresses.toRow> =>
  formerAddresses.toRow({ ...idOf(collectionId, url), resourceId: id });

/** The write that goes with a change of address. Undoing a replacement leaves no former address, and needs none. */
export const leavingWrites = (before: Link, after: Link): Write[] =>
  before.url !== after.url && after.formerUrls?.includes(before.url) ? [{ put: rowOf(after, before.url) }] : [];

/** For a link of format 1, whose former addresses were only in its own row. */
export async function indexFormerAddresses(table: Table, link: Link): Promise<void> {
  for (const url of link.formerUrls ?? []) await table.put(rowOf(link, url));
}

/** Frees the former addresses of a link that is being removed, unless another link has left them since. */
export async function forgetFormerAddresses(table: Table, { id, collectionId, formerUrls = [] }: Link): Promise<void> {
  if (formerUrls.length === 0) return;
  const ids = [...new Set(formerUrls)].map((url) => idOf(collectionId, url));
  const rows = await formerAddresses.getMany(table, ids);
  await table.deleteMany(rows.flatMap((row) => (row?.resourceId === id ? formerAddresses.key(row) : [])));
}

/** The link that last left each of these addresses. The link's own row has the last word, as a row here can be stale. */
export async function findByFormerUrls(
  table: Table,
  collectionId: string,
  urls: readonly string[],
): Promise<(Link | undefined)[]> {
  const rows = await formerAddresses.getMany(
    table,
    urls.map((url) => idOf(collectionId, url)),
  );
  const ids = new Set(rows.flatMap((row) => row?.resourceId ?? []));
  const links = await linkRecords.getMany(
    table,
    [...ids].map((id) => ({ id })),
  );
  const byId = new Map(links.map((link) => [link?.id, link]));
  return urls.map((url, at) => {
    const link = byId.get(rows[at]?.resourceId);
    return link?.formerUrls?.includes(url) ? link : undefined;
  });
}

/** The present address of each of these that no link has, but that one has left. */
export async function presentAddresses(
  table: Table,
  collectionId: string,
  urls: readonly string[],
): Promise<Map<string, string>> {
  const links = await findByFormerUrls(table, collectionId, urls);
  const left = urls.flatMap((url, at): [string, string][] => (links[at] ? [[url, links[at].url]] : []));
  const leftUrls = left.map(([url]) => url);
  const holders = left.length > 0 ? await findByUrls(table, collectionId, leftUrls) : [];
  return new Map(left.filter((_, at) => holders[at] === undefined));
}
