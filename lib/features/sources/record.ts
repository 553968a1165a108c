// A source is a site, system, file or folder whose pages cite links.
import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { collect } from "../../ports/many.ts";
import { recordType } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import { collectionPk } from "../../store/records/collection.ts";

/** A page or record that could not be read. Its citations stay as they were. */
export type Problem = Readonly<{ page: string; reason: string }>;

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
  failedPages: number;
  /** The first few. */
  problems: readonly Problem[];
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
  everyHours?: number;
  addedAt: Iso;
  addedBy: string;
  lastReading?: LastReading;
  /** Goes up with each write, which is guarded by it. */
  revision: number;
}>;

const PREFIX = "source#";

export const sourceIdFor = (key: string): string => idFrom(key).slice(0, 20);

export const sourceRecords = recordType<Source, Pick<Source, "collectionId" | "id">>(({ collectionId, id }) => ({
  pk: collectionPk(collectionId),
  sk: PREFIX + id,
}));

/** A collection has a bounded number of sources, so they can be held together. */
export const sourcesOf = (table: Table, collectionId: string): Promise<Source[]> =>
  collect(sourceRecords.all(table, { pk: collectionPk(collectionId), prefix: PREFIX }));
