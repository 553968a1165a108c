// The questions that are asked of a collection's links. None of them holds the whole collection in memory.
import { masked } from "../../page/credentials.ts";
import { batches, lowest } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { type Health, type Totals, totalsFrom } from "../health.ts";
import type { Entry } from "./entry.ts";
import { addressKeyOf, entryOf } from "./lists.ts";
import { Catalogue } from "./open.ts";
import type { Search } from "./search.ts";
import { type Selection, sumOf } from "./sorted-list.ts";

/** `after` is the `addressKeyOf` a link, and leaves out all the links up to that one. */
export type LinkFilter = Search & Readonly<{ health?: Health; after?: string }>;

export function selectionOf({ q, host, owner, tag, health, after }: LinkFilter): Selection {
  // The checkpoint of a job of format 1 is a bare address, which sorts just before that link's key.
  return { q, host, owner, tag, facet: health, after: after && !after.includes(" ") ? `${masked(after)} ~` : after };
}

export async function totalsOf(ports: Ports, collectionId: string): Promise<Totals> {
  return totalsFrom(await new Catalogue(ports, collectionId).count("links"));
}

/** `unconfirmed` counts what the first check found that nobody has decided on, and `moves` the pages that have moved. */
export type Figures = Readonly<{ totals: Totals; unconfirmed: number; moves: number }>;

export async function figuresOf(ports: Ports, collectionId: string): Promise<Figures> {
  const catalogue = new Catalogue(ports, collectionId);
  const totals = totalsFrom(await catalogue.count("links"));
  const { unconfirmed = 0 } = await catalogue.count("incidents");
  return { totals, unconfirmed, moves: sumOf(await catalogue.count("moves")) };
}

export async function countLinks(ports: Ports, collectionId: string, filter: LinkFilter = {}): Promise<number> {
  return sumOf(await new Catalogue(ports, collectionId).count("links", selectionOf(filter)));
}

/** In order of address. */
export async function* linksOf(ports: Ports, collectionId: string, filter: LinkFilter = {}): AsyncGenerator<Entry> {
  for await (const line of new Catalogue(ports, collectionId).lines("links", selectionOf(filter))) yield entryOf(line);
}

/** Work that must see many links together, such as a distribution, takes a random sample of this size from a larger collection. */
export const SAMPLE_SIZE = 100_000;

/** Every link, or a sample of them, in order of address. Ids are random, so the lowest make a fair sample. */
export async function sampleOf(ports: Ports, collectionId: string): Promise<Entry[]> {
  const sample = await lowest(linksOf(ports, collectionId), SAMPLE_SIZE, ({ id }) => id);
  return sample.sort((a, b) => (a.url < b.url ? -1 : 1));
}

/** `last` is what a job keeps in its checkpoint, and gives as `after` to go on. */
export type LinkBatch = Readonly<{
  some: [Entry, ...Entry[]];
  last: string;
  progress: Readonly<{ done: number; total: number }>;
}>;

/** The links in order of address, so many at a time. */
export async function* batchesOf(
  ports: Ports,
  collectionId: string,
  size: number,
  filter: LinkFilter = {},
): AsyncGenerator<LinkBatch> {
  const [catalogue, selection] = [new Catalogue(ports, collectionId), selectionOf(filter)];
  const total = sumOf(await catalogue.count("links", { ...selection, after: undefined }));
  let done = total - sumOf(await catalogue.count("links", selection));
  for await (const lines of batches(catalogue.lines("links", selection), size)) {
    const some = lines.map(entryOf) as LinkBatch["some"];
    done += some.length;
    yield { some, last: addressKeyOf(some.at(-1) as Entry), progress: { done, total: Math.max(done, total) } };
  }
}

/** The links whose address is shown as this one is. Two may differ only in a credential, which is masked. */
export async function linksShownAs(catalogue: Catalogue, url: string, filter: LinkFilter = {}): Promise<Entry[]> {
  const [start, found] = [`${masked(url)} `, [] as Entry[]];
  for await (const line of catalogue.lines("links", { ...selectionOf(filter), after: start })) {
    if (!line.key.startsWith(start)) break;
    found.push(entryOf(line));
  }
  return found;
}
