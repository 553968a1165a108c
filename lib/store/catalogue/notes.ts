// A note tells the catalogue of a change to one link. It is written in the transaction that makes the change.

import { masked } from "../../page/credentials.ts";
import { guardPassed } from "../../ports/errors.ts";
import { newId, shardOf } from "../../ports/ids.ts";
import { mapLimited } from "../../ports/many.ts";
import { recordType } from "../../ports/records.ts";
import { fieldIs, type Key, type Table, type Write } from "../../ports/table.ts";
import { collectionPk } from "../records/collection.ts";
import type { Link } from "../records/link.ts";
import { type LinkStatus, type ListedLink, listedLink } from "./entry.ts";

export type Note = Readonly<{
  collectionId: string;
  resourceId: string;
  notePrefix?: string;
  /** A later note on the same part overwrites this one. */
  part: "link" | "standing" | "title";
  /** Tells a note from the one that overwrote it while it was being folded in. */
  stamp: string;
  /** The link's address before the change, by which its entry is found quickly. A note of format 1 has none. */
  url?: string;
  /** The link has just been added, so it is not worth searching for if it is not at that address. */
  isNew?: boolean;
  /** A note on the link without this says that the link was removed. */
  link?: ListedLink;
  standing?: LinkStatus;
  pageTitle?: string;
}>;

/** Stored in keys. Every reader asks each shard, so there are only enough for 2,000 changes a second. */
const SHARDS = 4;

/** Format 1 kept all of a collection's notes here, and its functions go on doing so for a moment during an upgrade. */
export const unshardedNotesPk = (collectionId: string): string => `${collectionPk(collectionId)}#notes`;

export const notesPks = (collectionId: string): string[] =>
  Array.from({ length: SHARDS }, (_, shard) => `${unshardedNotesPk(collectionId)}#${shard}`);

/**
 * Notes are read in the order of their links' first addresses, which is nearly that of the catalogue. So each step of a
 * long fold rewrites a few neighbouring segments, where in the order of ids it would rewrite them all.
 */
export const notePrefixFor = (url: string): string => `${masked(url).slice(0, 200)} `;

// "link" sorts first, so a new link's entry exists by the time its other parts are laid over it.
const notes = recordType<Note, Pick<Note, "collectionId" | "resourceId" | "notePrefix" | "part">>((note) => ({
  pk: `${unshardedNotesPk(note.collectionId)}#${shardOf(note.resourceId, SHARDS)}`,
  sk: `${note.notePrefix ?? ""}${note.resourceId}#${note.part}`,
}));

function note(
  { id, collectionId, notePrefix, url }: Link,
  content: Omit<Note, "collectionId" | "resourceId" | "stamp">,
): Write {
  return { put: notes.toRow({ collectionId, resourceId: id, notePrefix, stamp: newId(), url, ...content }) };
}

export const noteLink = (before: Link | undefined, after: Link): Write =>
  note(before ?? after, { part: "link", link: listedLink(after), isNew: before ? undefined : true });

export const noteRemoval = (link: Link): Write => note(link, { part: "link" });

export const noteStatus = (link: Link, standing: LinkStatus): Write => note(link, { part: "standing", standing });

export const notePageTitle = (link: Link, pageTitle: string): Write => note(link, { part: "title", pageTitle });

/** An import or a first pass leaves more notes than should be held at once. */
export const FOLD_STEP = { notesOfAShard: 5000 };

export type PendingNotes = Readonly<{
  notes: readonly (Note & Readonly<{ key: Key }>)[];
  /** False if more were waiting than were read. */
  isAll: boolean;
}>;

export async function pendingNotes(table: Table, pks: readonly string[]): Promise<PendingNotes> {
  const shards = await mapLimited(pks, pks.length, async (pk) => {
    const found: PendingNotes["notes"][number][] = [];
    for await (const each of notes.all(table, { pk })) {
      if (found.push({ ...each, key: { pk, sk: notes.key(each).sk } }) === FOLD_STEP.notesOfAShard) break;
    }
    return found;
  });
  return { notes: shards.flat(), isAll: shards.every(({ length }) => length < FOLD_STEP.notesOfAShard) };
}

/** Deletes notes that have been folded in, except those that were overwritten meanwhile. */
export async function deleteNotes(table: Table, folded: PendingNotes): Promise<void> {
  await mapLimited(folded.notes, 200, ({ key, stamp }) => guardPassed(table.delete(key, fieldIs("stamp", stamp))));
}
