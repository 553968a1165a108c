// Deletes what a deleted collection's jobs leave behind, which would otherwise stay for a week.

import { type Blobs, SCRATCH } from "../../ports/blobs.ts";
import { collect, mapLimited } from "../../ports/many.ts";
import { everyItem } from "../../ports/records.ts";
import type { Home } from "../../settings/home.ts";
import { stopJob } from "./job.ts";
import { jobs, jobsAt, jobsPk } from "./record.ts";

/** A job's files, and a collection's uploads, are in `scratch/<kind>/<id>`. */
export async function deleteScratchOf(blobs: Blobs, ids: ReadonlySet<string>): Promise<void> {
  let cursor: string | undefined;
  do {
    const page = await blobs.list(SCRATCH, cursor);
    await blobs.deleteMany(page.items.filter((key) => ids.has(key.split("/")[2] ?? "")));
    cursor = page.cursor;
  } while (cursor !== undefined);
}

/** The rows go last, since they name the files, so this can be begun again. */
export async function removeJobsOf(home: Home, collectionId: string): Promise<void> {
  const { table, blobs } = home;
  const listed = await collect(everyItem((cursor) => table.queryIndex("i2", { pk: jobsPk(collectionId), cursor })));
  const found = await jobsAt(table, listed);
  await mapLimited(found, 16, ({ id }) => stopJob(home, id));
  await deleteScratchOf(blobs, new Set([collectionId, ...found.map(({ id }) => id)]));
  await table.deleteMany(found.map(jobs.key));
}
