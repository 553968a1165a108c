// Keeps the MARC records of a list that has been read, so that an export can give them back corrected.
import type { Ports } from "../../ports/ports.ts";
import { putEdition, putRecords } from "../../store/marc-records.ts";
import { defineJob } from "../jobs/job.ts";
import { type Gathered, gather, type Origin, type Staged, stagedRecords } from "./gather.ts";

/** Yields how many pages are kept. `from` is the last such number. */
export async function* keepRecords(
  ports: Ports,
  collectionId: string,
  source: string,
  { jobId, records }: Gathered,
  from = 0,
): AsyncGenerator<number> {
  if (!records) return;
  const edition = { collectionId, source, digest: records.digest };
  for (let page = from; page < records.pages; page++) {
    await putRecords(ports.blobs, edition, page, await stagedRecords(ports, jobId).get(page));
    yield page + 1;
  }
  await putEdition(ports, edition, records.pages);
}

export const KEEPING_NOTE = "Keeping the MARC records";

/** For `add`, which sends its links by themselves. As that only ever adds, the list's earlier records stay. */
export const keepRecordsJob = defineJob<Origin & Readonly<{ source: string }>, Staged & Readonly<{ kept?: number }>>({
  kind: "keep-records",
  async *run(home, { id, input, checkpoint, collectionId = "" }) {
    const list = yield* gather(home, id, input, checkpoint ?? { pages: 0 });
    for await (const kept of keepRecords(home, collectionId, input.source, list, checkpoint?.kept))
      yield { checkpoint: { pages: list.pages, kept }, note: KEEPING_NOTE };
    return { records: list.records?.count ?? 0 };
  },
});
