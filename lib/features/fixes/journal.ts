// A run is one use of `fix`. Its journal holds each page as it was, and is written before the page is.
import { DAY_MS, type Iso, iso } from "../../ports/clock.ts";
import { collect, take } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { everyItem, recordType } from "../../ports/records.ts";
import type { Query, Table } from "../../ports/table.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { collectionFolder, collectionPk } from "../../store/records/collection.ts";
import type { Page } from "./plan.ts";

export const KEPT_DAYS = 90;

/** One job's work on a run. It has no `endedAt` while it is under way, or if it was cut off. */
type Attempt = Readonly<{ jobId: string; by: string; startedAt: Iso; endedAt?: Iso }>;

export type RunId = Readonly<{ collectionId: string; number: number }>;

export type Run = RunId &
  Attempt &
  Readonly<{
    /** How many citations it mended. */
    fixed?: number;
    /** `left` counts those that are still mended, and `toRetry` those of them that another undo may reach. */
    undo?: Attempt & Readonly<{ undone?: number; left?: number; toRetry?: number }>;
  }>;

const PREFIX = "fix#";

export const runs = recordType<Run, RunId>(({ collectionId, number }) => ({
  pk: collectionPk(collectionId),
  sk: PREFIX + String(number).padStart(9, "0"),
}));

export const runsOf = (collectionId: string): Query => ({ pk: collectionPk(collectionId), prefix: PREFIX });

export const latestRun = async (table: Table, collectionId: string): Promise<Run | undefined> =>
  (await take(runs.all(table, { ...runsOf(collectionId), reverse: true, limit: 1 }), 1))[0];

export type JournalEntry = Readonly<{
  /** With only the citations that were mended. */
  page: Page;
  /** The page before the run touched it, in base64. */
  original: string;
  /** Of each state that the run has left the page in, or was about to. Undo touches the page in no other. */
  digests: readonly string[];
  /** False until the system has confirmed a write. */
  isWritten: boolean;
}>;

const folderOf = ({ collectionId, number }: RunId): string => `${collectionFolder(collectionId)}fixes/${number}/`;

export async function readEntry({ blobs }: Ports, run: RunId, pageId: string): Promise<JournalEntry | undefined> {
  const bytes = await blobs.get(folderOf(run) + pageId);
  return bytes && unpackJson(bytes);
}

export const writeEntry = async ({ blobs }: Ports, run: RunId, entry: JournalEntry): Promise<void> =>
  blobs.put(folderOf(run) + entry.page.id, await packJson(entry));

export const deleteEntries = ({ blobs }: Ports, run: RunId, pageIds: readonly string[]): Promise<void> =>
  blobs.deleteMany(pageIds.map((id) => folderOf(run) + id));

/** In order. A run has a bounded number of pages. */
export async function pageIdsOf({ blobs }: Ports, run: RunId): Promise<string[]> {
  const folder = folderOf(run);
  return (await collect(everyItem((cursor) => blobs.list(folder, cursor)))).map((key) => key.slice(folder.length));
}

/** The row goes last, since it names the journal, so this can be begun again. */
export async function forgetOldRuns(ports: Ports, collectionId: string): Promise<void> {
  const before = iso(ports.clock.nowMs() - KEPT_DAYS * DAY_MS);
  for await (const run of runs.all(ports.table, runsOf(collectionId))) {
    if (run.startedAt >= before) return;
    await deleteEntries(ports, run, await pageIdsOf(ports, run));
    await ports.table.delete(runs.key(run));
  }
}
