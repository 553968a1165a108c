// What is stored. All text is in the link's own partition, and goes when the link does. The collection's rows and
// files hold only ids and numbers, and can be made again from the links' rows.
import type { Iso } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import { shardOf } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import { type Query, rowExists, type Table } from "../../ports/table.ts";
import { collectionPk } from "../../store/records/collection.ts";
import { linkPk } from "../../store/records/link.ts";
import { type VisitId, visits } from "../../store/records/visit.ts";

/** How the page that a visit saw differs from the one before it. */
export type Change = VisitId &
  Readonly<{
    time: Iso;
    url: string;
    title?: string;
    /** The due time of the visit that saw the version before, and when that was made. */
    beforeAt: Iso;
    beforeTime: Iso;
    surprise: number;
    liveliness: number;
    /** Too few visits came before it to show the page's habit. */
    isEarly?: boolean;
    /** It is known from an archive's captures, which are never thinned. */
    isArchived?: boolean;
    languages: readonly string[];
    /** Its `Contents`, packed. */
    bytes: Uint8Array;
  }>;

export const changeRecords = recordType<Change, VisitId>(({ resourceId, dueAt }) => ({
  pk: linkPk(resourceId),
  sk: `change#${dueAt}`,
}));

export const changesOf = (resourceId: string): Query => ({ pk: linkPk(resourceId), prefix: "change#" });

/** Keeps retention from thinning the visits on both sides of a change, and so their snapshots. */
export async function keepVisitsOf(table: Table, { resourceId, dueAt, beforeAt }: Change): Promise<void> {
  for (const at of [beforeAt, dueAt])
    await guardPassed(table.update(visits.key({ resourceId, dueAt: at }), { set: { kept: true } }, rowExists));
}

/** One edit of one change. */
export type EditId = VisitId & Readonly<{ key: number }>;

/** A curator's word on a row. It is fixed to one of the row's edits, so it is found however the edits are grouped. */
export type Mark = EditId & Readonly<{ seen?: boolean; important?: boolean; note?: string; by: string; at: Iso }>;

export const marks = recordType<Mark, EditId>(({ resourceId, dueAt, key }) => ({
  pk: linkPk(resourceId),
  sk: `change-mark#${dueAt}#${key}`,
}));

export const marksOf = (resourceId: string): Query => ({ pk: linkPk(resourceId), prefix: "change-mark#" });

/** This partition and those of the notes are named in lib/store/removal.ts too. */
export const changesPk = (collectionId: string): string => `${collectionPk(collectionId)}#changes`;

/** Says that a visit has yet to be compared with the one before it or, with no `dueAt`, that a whole history has. */
export type Note = Readonly<{ collectionId: string; resourceId: string; dueAt?: Iso; revision: number; atMs: number }>;

const NOTE_SHARDS = 4;

export const notesPks = (collectionId: string): string[] =>
  Array.from({ length: NOTE_SHARDS }, (_, shard) => `${changesPk(collectionId)}#${shard}`);

export const notes = recordType<Note, Note>(({ collectionId, resourceId, dueAt = "all", revision }) => ({
  pk: `${changesPk(collectionId)}#${shardOf(resourceId, NOTE_SHARDS)}`,
  sk: `${resourceId}#${dueAt}#${revision}`,
}));

/** A collection that has none is from before changes were listed, so its links' histories have yet to be read. */
export type Progress = Readonly<{
  isScanned?: boolean;
  /** The last link whose history has been read. */
  scannedThrough?: string;
  /** The day on which old changes were last thinned. */
  thinnedOn?: string;
}>;

export const progresses = recordType<Progress & { collectionId: string }, { collectionId: string }>(
  ({ collectionId }) => ({
    pk: changesPk(collectionId),
    sk: "progress",
  }),
);

export async function saveProgress(table: Table, collectionId: string, progress: Progress): Promise<void> {
  const { pk, sk, ...set } = progresses.toRow({ collectionId, ...progress });
  await table.update({ pk, sk }, { set });
}
