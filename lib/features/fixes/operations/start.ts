// Starts a preview, a fix or an undo. The command line calls these itself, since it alone may reach files.
import { type JobView, keyedJobId, startJob, stopJob } from "../../../app/jobs/job.ts";
import { confirmationOf } from "../../../app/jobs/latest.ts";
import { jobs } from "../../../app/jobs/record.ts";
import type { InCollection } from "../../../app/operation.ts";
import { iso } from "../../../ports/clock.ts";
import { RefusalError, untilUncontested } from "../../../ports/errors.ts";
import { newId } from "../../../ports/ids.ts";
import { fieldIs, rowAbsent, rowExists } from "../../../ports/table.ts";
import { KEPT_DAYS, latestRun, type Run, runs, runsOf } from "../journal.ts";
import { lastPreviews, PREVIEW_GOOD_FOR_MS } from "../previews.ts";
import { type FixInput, type FixResult, fixJob, undoFixJob } from "./jobs.ts";

type Options = Readonly<{ dryRun?: boolean; withFiles?: boolean }>;

async function previewOf({ home, collection }: InCollection, id: string | undefined): Promise<FixInput["preview"]> {
  const job = id === undefined ? undefined : await jobs.get(home.table, { id });
  if (job?.kind !== fixJob.kind || job.collectionId !== collection.id || !job.input.dryRun || job.state !== "done")
    return undefined;
  const isFresh = home.clock.nowMs() - Date.parse(job.endedAt ?? "") < PREVIEW_GOOD_FOR_MS;
  return isFresh ? { id: job.id, parts: (job.result as FixResult).parts ?? 0 } : undefined;
}

/** A run that has not ended is taken over, journal and all, so that one undo puts back all that it wrote. */
function takeRun({ home, collection, actor }: InCollection, jobId: string): Promise<number> {
  return untilUncontested(async () => {
    const last = await latestRun(home.table, collection.id);
    const cutOff = last && !last.endedAt && !last.undo ? last : undefined;
    if (cutOff) await stopJob(home, cutOff.jobId);
    const number = cutOff?.number ?? (last?.number ?? 0) + 1;
    const set = { jobId, by: actor.name, startedAt: iso(home.clock.nowMs()) };
    const run: Run = { collectionId: collection.id, number, ...set };
    if (cutOff) await home.table.update(runs.key(run), { set }, fieldIs("jobId", cutOff.jobId));
    else await home.table.put(runs.toRow(run), rowAbsent);
    return number;
  });
}

/** With `preview`, it writes what that preview listed and nothing else. Asked again, it answers with the same job. */
export async function startFixing(
  context: InCollection,
  { dryRun, withFiles, preview: named }: Options & Readonly<{ preview?: string }>,
): Promise<JobView> {
  const { home, collection, actor } = context;
  const input = { actorId: actor.id, withFiles };
  if (dryRun) return startJob(context, fixJob, { ...input, dryRun });
  const confirmed = named && (await confirmationOf(context, fixJob, named));
  if (confirmed) {
    const { run: number } = (confirmed.result ?? {}) as Partial<FixResult>;
    if (!number || !(await runs.get(home.table, { collectionId: collection.id, number }))?.undo) return confirmed;
    throw new RefusalError("conflict", "That preview has been written, and then undone. Preview the fixes again.");
  }
  const last = { collectionId: collection.id };
  const preview = await previewOf(context, named ?? (await lastPreviews.get(home.table, last))?.jobId);
  if (named && !preview)
    throw new RefusalError(
      "conflict",
      "That preview is not finished, or is more than a day old. Preview the fixes again.",
    );
  const key = named ?? newId();
  const run = await takeRun(context, keyedJobId(fixJob, collection.id, key));
  await home.table.delete(lastPreviews.key(last));
  return startJob(context, fixJob, { ...input, run, preview, isExact: named !== undefined }, { key });
}

const isUndone = ({ undo }: Run): boolean => undo?.endedAt !== undefined && !undo.toRetry;

async function runToUndo({ home: { table }, collection }: InCollection, number: number | undefined): Promise<Run> {
  const named = number === undefined ? undefined : await runs.get(table, { collectionId: collection.id, number });
  if (named?.undo?.left === 0) throw new RefusalError("conflict", `Run ${number} has been undone already.`);
  if (named) return named;
  if (number !== undefined)
    throw new RefusalError("not-found", `There is no run ${number}. Runs are kept for ${KEPT_DAYS} days.`);
  for await (const run of runs.all(table, { ...runsOf(collection.id), reverse: true })) if (!isUndone(run)) return run;
  throw new RefusalError("conflict", "There is no fix to undo.");
}

/** With no number, it is the last run that has not been undone. */
export async function startUndoing(
  context: InCollection,
  { dryRun, withFiles, run: number }: Options & Readonly<{ run?: number }>,
): Promise<JobView> {
  const { home, collection, actor } = context;
  const run = await runToUndo(context, number);
  const input = { actorId: actor.id, withFiles, dryRun, run: run.number };
  if (dryRun) return startJob(context, undoFixJob, input);
  const key = newId();
  const undo = {
    jobId: keyedJobId(undoFixJob, collection.id, key),
    by: actor.name,
    startedAt: iso(home.clock.nowMs()),
  };
  await home.table.update(runs.key(run), { set: { undo } }, rowExists);
  await stopJob(home, run.undo?.jobId ?? run.jobId);
  return startJob(context, undoFixJob, input, { key });
}
