// An edition is the row that names a catalogue's present files. Each new one is written under a guard on the one before.
import type { Blobs } from "../../ports/blobs.ts";
import { RefusalError } from "../../ports/errors.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { everyItem, recordType } from "../../ports/records.ts";
import { fieldIs, type Write } from "../../ports/table.ts";
import type { MemberCursor } from "../memberships.ts";
import { collectionFolder, collectionPk, collections } from "../records/collection.ts";
import type { Entry } from "./entry.ts";
import { LAYOUT, LIST_NAMES, type ListName, linesOf } from "./lists.ts";
import { readManifest, writeManifest } from "./segments.ts";
import { SortedList } from "./sorted-list.ts";

/** The manifest of each list that is not empty. */
export type Manifests = Readonly<Partial<Record<ListName, string>>>;

/** The lists of some of a collection's links. A run of one level has about twice as many as one of the level below. */
export type Run = Readonly<{ level: number; manifests: Manifests }>;

export type Rebuild = Readonly<{
  afterGeneration: number;
  /** In the order in which their links were read. */
  runs: readonly Run[];
  /** How many links have been read, and where the next step reads on. The first step has no cursor. */
  links: number;
  cursor?: MemberCursor;
  /** Only merging is left. */
  isRead?: boolean;
}>;

export type Edition = Readonly<{
  collectionId: string;
  /** Goes up with each edition, and starts the name of every file that is written for it. Format 1 has none. */
  generation?: number;
  layout?: string;
  /** The one file of format 1. It is never read: the catalogue is built again from the rows. */
  blob?: string;
  /** Absent until the catalogue has been built. */
  manifests?: Manifests;
  /** A rebuild that is under way. Until it ends, readers go on using whatever can still be read of `manifests`. */
  rebuild?: Rebuild;
}>;

// Format 1 has its edition under the same key, so its functions cannot go on folding notes once this one is written.
const editions = recordType<Edition, Pick<Edition, "collectionId">>(({ collectionId }) => ({
  pk: collectionPk(collectionId),
  sk: "catalogue",
}));

/** The catalogue of a new collection. */
export const emptyEdition = (collectionId: string): Write => ({
  put: editions.toRow({ collectionId, generation: 0, layout: LAYOUT, manifests: {} }),
});

/** An edition that is missing or of another layout is given as one that has not been built. */
export async function readEdition({ table }: Ports, collectionId: string): Promise<Edition> {
  const stored = await editions.get(table, { collectionId });
  return stored?.layout === LAYOUT ? stored : { collectionId, generation: stored?.generation, blob: stored?.blob };
}

/** The entries that leave the catalogue, as they are stored, and those that enter it. A changed link is in both. */
export type Changes = Readonly<{ before: readonly Entry[]; after: readonly Entry[] }>;

export async function listOf(
  blobs: Blobs,
  manifests: Manifests,
  name: ListName,
  changes: Changes,
): Promise<SortedList> {
  const segments = await readManifest(blobs, manifests[name]);
  return new SortedList(blobs, segments, linesOf(name, changes.before), linesOf(name, changes.after));
}

const filesPrefix = (collectionId: string): string => `${collectionFolder(collectionId)}catalogue`;
const nextGeneration = ({ generation = 0 }: Edition): number => generation + 1;

/** How the name starts of each file that is written for the edition after this one. */
export const prefixAfter = (edition: Edition): string =>
  `${filesPrefix(edition.collectionId)}/${nextGeneration(edition)}-`;

/** Writes the files that the edition after `edition` needs, if it is to hold `manifests` with these changes. */
export async function writeLists(
  blobs: Blobs,
  edition: Edition,
  manifests: Manifests,
  changes: Changes,
): Promise<Manifests> {
  const prefix = prefixAfter(edition);
  const written = await mapLimited(LIST_NAMES, 1, async (name) => {
    const segments = await (await listOf(blobs, manifests, name, changes)).write(prefix);
    return [name, await writeManifest(blobs, prefix, segments)];
  });
  return Object.fromEntries(written);
}

/**
 * Deletes the files that this edition has replaced, those of writers that lost to it or were killed, and format 1's.
 * A file of a later generation belongs to a writer that may yet succeed.
 */
async function deleteUnusedFiles(
  blobs: Blobs,
  { collectionId, generation = 0, manifests, rebuild }: Edition,
): Promise<void> {
  const used = new Set<string>();
  const inUse = rebuild ? rebuild.runs.map((run) => run.manifests) : [manifests ?? {}];
  for (const manifest of inUse.flatMap((each) => Object.values(each))) {
    used.add(manifest);
    for (const { blob } of await readManifest(blobs, manifest)) used.add(blob);
  }
  const [prefix, unused] = [filesPrefix(collectionId), [] as string[]];
  for await (const blob of everyItem((cursor) => blobs.list(collectionFolder(collectionId), cursor))) {
    const writtenFor = Number(blob.slice(prefix.length).match(/^\/(\d+)-/)?.[1] ?? 0);
    const isReplaced = writtenFor <= generation && writtenFor > (rebuild?.afterGeneration ?? -1);
    if (blob.startsWith(prefix) && isReplaced && !used.has(blob)) unused.push(blob);
  }
  await blobs.deleteMany(unused);
}

/** Throws `GuardFailedError` if another edition has followed `before` meanwhile. */
export async function publish(
  { table, blobs }: Ports,
  before: Edition,
  content: Pick<Edition, "manifests" | "rebuild">,
): Promise<void> {
  const edition = { collectionId: before.collectionId, generation: nextGeneration(before), layout: LAYOUT, ...content };
  const collection = await collections.get(table, { id: edition.collectionId });
  if (!collection || collection.deleting) {
    await deleteUnusedFiles(blobs, { ...edition, manifests: {}, rebuild: undefined });
    throw new RefusalError("not-found", "That collection has been deleted.");
  }
  const editionUnchanged = { all: [fieldIs("generation", before.generation), fieldIs("blob", before.blob)] };
  await table.put(editions.toRow(edition), editionUnchanged);
  await deleteUnusedFiles(blobs, edition);
}
