// Runs the jobs that are waiting. The schedule calls this in both homes.
import { setTimeout } from "node:timers/promises";
import { iso, SECOND_MS } from "../../ports/clock.ts";
import type { Home } from "../../settings/home.ts";
import { type Job, jobs, runnableJobs } from "./record.ts";
import type { WorkOptions } from "./worker.ts";

/** Jobs mostly wait for other people's servers, so a long one need not keep a short one waiting. */
const JOBS_AT_ONCE = 4;
const LOOK_AGAIN_MS = 1000;

/** Does nothing unless the job is ready and nobody else has it. */
export async function runJob(home: Home, id: string, options: WorkOptions = {}): Promise<void> {
  const job = await jobs.get(home.table, { id });
  if (!job?.runAt || job.runAt > iso(home.clock.nowMs())) return;
  // Loaded only now, because most calls find nothing to do.
  const [{ jobKinds }, { work }] = await Promise.all([import("../registry.ts"), import("./worker.ts")]);
  await work(home, jobKinds.get(job.kind), job, options);
}

/** Works on a new job for as long as a request can spare, so that a small one is done before the answer. */
export const runJobBriefly = (home: Home, { id }: Pick<Job, "id">): Promise<void> =>
  runJob(home, id, { deadlineMs: home.clock.nowMs() + 3 * SECOND_MS });

type RunOptions = WorkOptions &
  Readonly<{
    /** The deadline of the jobs that repeat, which nobody is waiting for. */
    upkeepDeadlineMs?: number;
  }>;

/** Ends when no job is ready, or soon after the deadline of those that are. */
export async function runJobs(home: Home, options: RunOptions = {}): Promise<void> {
  const { table, clock } = home;
  const deadlineOf = ({ everyMs }: Job): number =>
    (everyMs === undefined ? undefined : options.upkeepDeadlineMs) ?? options.deadlineMs ?? Infinity;
  const running = new Map<string, Promise<void>>();
  const failures: unknown[] = [];
  const mayStart = (): boolean =>
    failures.length === 0 && !options.signal?.aborted && clock.nowMs() < (options.deadlineMs ?? Infinity);
  do {
    const ready = mayStart() ? await runnableJobs(table, clock.nowMs(), 2 * JOBS_AT_ONCE) : [];
    const startable = ready.filter((job) => !running.has(job.id) && clock.nowMs() < deadlineOf(job));
    for (const job of startable.slice(0, JOBS_AT_ONCE - running.size)) {
      const run = runJob(home, job.id, { ...options, deadlineMs: deadlineOf(job) }).catch(
        (error) => void failures.push(error),
      );
      running.set(
        job.id,
        run.finally(() => running.delete(job.id)),
      );
    }
    if (running.size === 0) break;
    await Promise.race([...running.values(), setTimeout(LOOK_AGAIN_MS, undefined, { ref: false })]);
  } while (running.size > 0 || mayStart());
  if (failures.length > 0) throw failures[0];
}
