// A source is a site, system, file or folder whose pages cite links.

import type { Iso } from "../../ports/clock.ts";
import { untilUncontested } from "../../ports/errors.ts";
import { idFrom } from "../../ports/ids.ts";
import { collect } from "../../ports/many.ts";
import { recordType } from "../../ports/records.ts";
import { type Fields, fieldIs, type Table } from "../../ports/table.ts";
import { collectionPk } from "../../store/records/collection.ts";
import { LINKED_FILES } from "./linked-files.ts";

/** A page or record that could not be read. Its citations stay as they were. */
export type Problem = Readonly<{ page: string; reason: string }>;

/** Another source, with how many links it has, and how many of them this one shares. */
export type EarlierSource = Readonly<{ id: string; name: string; links: number; shared: number }>;

/** What the last scan that ran to its end found. */
export type LastReading = Readonly<{
  at: Iso;
  /** How many pages, records or files the source has, and how many of them were new, changed or gone. */
  pages: number;
  changedPages: number;
  links: number;
  citations: number;
  added: number;
  retired: number;
  /** How many addresses within the site lead nowhere. */
  broken: number;
  /** How many links are mistyped, or lead to no file of their folder, and the first few of them. */
  invalid?: number;
  invalidLinks?: readonly Readonly<{ cited: string; reason: string }>[];
  failedPages: number;
  /** The first few. */
  problems: readonly Problem[];
  /** From the first scan of a file or folder that seems to be a later version of another. */
  likelyReplaces?: EarlierSource;
}>;

export type Source = Readonly<{
  collectionId: string;
  /** From `sourceIdFor`. */
  id: string;
  /** What its citations have as their `source`: its address without a password, its whole path, or an upload's name. */
  key: string;
  /** What people call it. */
  name: string;
  /** Its connector's name. */
  kind: string;
  /** The address that its connector reads, such as that of an API. Absent for a file or folder. */
  url?: string;
  /** A file or folder on the machine whose command line scanned it. Only the command line may open it. */
  path?: string;
  /** What its connector noted when it recognized the source, and at the end of the last scan. */
  options?: Fields;
  memo?: Fields;
  everyHours?: number;
  addedAt: Iso;
  addedBy: string;
  lastReading?: LastReading;
  /** Goes up with each write, which is guarded by it. */
  revision: number;
}>;

/** It can be read again without an upload or the command line. */
export const isFetchable = ({ url, kind }: Source): boolean => url !== undefined || kind === LINKED_FILES;

const PREFIX = "source#";

export const sourceIdFor = (key: string): string => idFrom(key).slice(0, 20);

export const sourceRecords = recordType<Source, Pick<Source, "collectionId" | "id">>(({ collectionId, id }) => ({
  pk: collectionPk(collectionId),
  sk: PREFIX + id,
}));

/** A collection has a bounded number of sources, so they can be held together. */
export const sourcesOf = (table: Table, collectionId: string): Promise<Source[]> =>
  collect(sourceRecords.all(table, { pk: collectionPk(collectionId), prefix: PREFIX }));

/** Stores what `edit` makes of the source as it stands, unless that is nothing. */
export function editSource<Edited extends Omit<Source, "revision"> | undefined>(
  table: Table,
  id: Pick<Source, "collectionId" | "id">,
  edit: (source: Source | undefined) => Edited,
): Promise<Edited> {
  return untilUncontested(async () => {
    const before = await sourceRecords.get(table, id);
    const after = edit(before);
    if (after)
      await table.put(
        sourceRecords.toRow({ ...after, revision: (before?.revision ?? 0) + 1 }),
        fieldIs("revision", before?.revision),
      );
    return after;
  });
}
