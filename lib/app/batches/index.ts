// Undoing a decision on many links, and repeating it in other collections.
import { iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { jobView, jobViewOf, keyedJobId } from "../jobs/job.ts";
import { isUnderWay, jobs } from "../jobs/record.ts";
import { onOwn } from "../operation.ts";
import { batchId, requireBatch } from "./find.ts";
import { canBeUndone } from "./record.ts";
import { batchJob } from "./run.ts";
import { startBatchJob } from "./start.ts";

export * from "./elsewhere.ts";
export { batchJob };

export const undoBatch = onOwn({
  method: "POST",
  path: "/batches/{id}/undo",
  summary: "Take back a decision on many links, except where someone has decided otherwise since",
  status: 202,
  needs: "curator",
  input: { id: batchId },
  output: jobView,
  async run(context, { id }) {
    const { home, actor } = context;
    const batch = await requireBatch(context, id);
    if (!canBeUndone(batch)) {
      const why = batch.undoneBy ? `has been undone already, by ${batch.undoneBy}` : "cannot be undone";
      throw new RefusalError("conflict", `That decision ${why}.`);
    }
    const collectionId = batch.collectionIds.length === 1 ? batch.collectionIds[0] : undefined;
    // A rewrite has the id of its own job.
    const ids = [keyedJobId(batchJob, collectionId, `undo ${id}`), keyedJobId(batchJob, collectionId, id), id];
    const [undoing, ...doing] = await jobs.getMany(
      home.table,
      ids.map((each) => ({ id: each })),
    );
    if (undoing && isUnderWay(undoing)) return jobViewOf(undoing);
    if (doing.some(isUnderWay))
      throw new RefusalError("conflict", "That decision is still being carried out. Undo it once it is done.");
    return startBatchJob(context, batch, { by: actor.name, at: iso(home.clock.nowMs()) });
  },
});
