// Counts the links that each list cites, and those that two lists share. It is worked out from the citations, so it
// also knows the lists that came by `add` or from an earlier release.
import { masked } from "../../page/credentials.ts";
import { RefusalError } from "../../ports/errors.ts";
import { take } from "../../ports/many.ts";
import type { Table } from "../../ports/table.ts";
import { citationsOf } from "../../store/citations/read.ts";
import { summaryOf } from "../../store/citations/summary.ts";
import { isScanned } from "../../store/records/citation.ts";
import type { Link } from "../../store/records/link.ts";

/** By `sourceIdOf`. A scanned source has no name here, since no list can take its place. */
export type Census = Record<string, { name?: string; links: number; shared: Record<string, number> }>;

/** `shared` is how many of its links another list has too. */
export type Overlap = Readonly<{ name: string; links: number; shared: number }>;

/** Stands in `shared` for the list that is being imported. */
export const INCOMING = "incoming";

const MOST_COUNTED = 1000;
const MOST_SHOWN = 100;
const MOST_NAMED = 10;

async function listNameOf(table: Table, link: Link, sourceId: string): Promise<string | undefined> {
  // A citation's id begins with its source's.
  const [citation] = await take(citationsOf(table, link, { after: sourceId, withDropped: true }), 1);
  return citation && !isScanned(citation) ? citation.source : undefined;
}

export async function countLink(table: Table, census: Census, link: Link, isIncoming: boolean): Promise<void> {
  const { sourceIds = [] } = summaryOf(link);
  for (const id of sourceIds) {
    if (!census[id] && Object.keys(census).length === MOST_COUNTED) continue;
    census[id] ??= { name: await listNameOf(table, link, id), links: 0, shared: {} };
    const list = census[id];
    list.links++;
    for (const other of [...sourceIds, ...(isIncoming ? [INCOMING] : [])])
      if (other !== id) list.shared[other] = (list.shared[other] ?? 0) + 1;
  }
}

/** The lists, with what each shares with the list of this id. Those that share most come first. */
export function overlapsWith(census: Census, otherId: string): Overlap[] {
  return Object.entries(census)
    .flatMap(([id, { name, links, shared }]) =>
      name && id !== otherId ? { name, links, shared: shared[otherId] ?? 0 } : [],
    )
    .sort((a, b) => b.shared - a.shared || b.links - a.links)
    .slice(0, MOST_SHOWN);
}

/**
 * A later version of a list has most of its links, and has not grown beyond recognition. A supplement, which has a few
 * of a catalogue's links, must never be offered as replacing it.
 */
export const isLikelyReplaced = ({ links, shared }: Overlap, laterLinks: number): boolean =>
  2 * shared >= links && 4 * shared >= laterLinks;

/** A list's address is shown with its credentials masked, and may be named so. */
export const listNamed = (census: Census, shown: string): string | undefined =>
  Object.values(census).find(({ name }) => name !== undefined && (name === shown || masked(name) === shown))?.name;

export function requireList(census: Census, shown: string): string {
  const name = listNamed(census, shown);
  if (name !== undefined) return name;
  const names = overlapsWith(census, INCOMING).map((list) => `"${list.name}"`);
  const known = names.length > 0 ? `Its lists include ${names.slice(0, MOST_NAMED).join(", ")}.` : "It has no lists.";
  throw new RefusalError("not-found", `No link in the collection comes from a list named "${shown}". ${known}`);
}
