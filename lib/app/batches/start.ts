// Starts a batch, within the request or as a job.

import { SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { collect } from "../../ports/many.ts";
import { collections } from "../../store/records/collection.ts";
import { type JobView, jobViewOf, startJob } from "../jobs/job.ts";
import { isUnderWay, jobs } from "../jobs/record.ts";
import { runJob } from "../jobs/run.ts";
import type { Context } from "../operation.ts";
import { type Batch, type Draft, storeBatch, type Target } from "./record.ts";
import { type BatchRow, batchJob, runBatch } from "./run.ts";

type Asked = Omit<Draft, "by">;

async function store({ home, actor }: Context, asked: Asked, targets: readonly Target[]): Promise<Batch> {
  if (targets.some(({ collectionId }) => collectionId)) return storeBatch(home, { ...asked, by: actor.name }, targets);
  const reason = targets[0]?.reason;
  throw reason
    ? new RefusalError("not-found", reason)
    : new RefusalError("conflict", "Nothing matches any more, so nothing was changed.");
}

/** For the few links that one request may name. */
export async function doBatch(
  context: Context,
  asked: Asked,
  targets: readonly Target[],
): Promise<{ batchId: string; rows: BatchRow[] }> {
  const batch = await store(context, asked, targets);
  const rows = (await collect(runBatch(context.home, batch))).flatMap((stride) => stride.rows);
  const order = targets.map(({ id }) => id);
  return { batchId: batch.id, rows: rows.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id)) };
}

/** Most batches are small, and are over before the request is answered. */
const WITHIN_REQUEST_MS = 2 * SECOND_MS;

/**
 * A batch within one collection runs as a job of that collection. The job of one that spans several belongs to whoever
 * started it.
 */
export async function startBatchJob(
  context: Context,
  batch: Batch,
  undoing?: Readonly<{ by: string; at: string }>,
): Promise<JobView> {
  const { home, actor, wakeJobs } = context;
  const [only, ...others] = batch.collectionIds;
  const collection = only && others.length === 0 ? await collections.get(home.table, { id: only }) : undefined;
  const key = undoing ? `undo ${batch.id}` : batch.id;
  const started = await startJob({ home, actor, collection }, batchJob, { batchId: batch.id, undoing }, { key });
  await runJob(home, started.id, { deadlineMs: home.clock.nowMs() + WITHIN_REQUEST_MS });
  const job = await jobs.get(home.table, started);
  if (isUnderWay(job)) await wakeJobs?.();
  return job ? jobViewOf(job) : started;
}

export async function startBatch(context: Context, asked: Asked, targets: readonly Target[]): Promise<JobView> {
  return startBatchJob(context, await store(context, asked, targets));
}
