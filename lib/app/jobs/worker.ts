// Takes a job under a lease, and drives it until it ends or time runs out.

import { iso, MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";
import { GuardFailedError, messageOf, RefusalError } from "../../ports/errors.ts";
import { type Fields, fieldIs } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import { packJson } from "../../store/packing.ts";
import { collections } from "../../store/records/collection.ts";
import { ServiceBusyError } from "../../web/contract.ts";
import { type JobKind, type Progress, stopJob } from "./job.ts";
import { type Job, jobs, rowsKey } from "./record.ts";
import { deleteScratchOf } from "./removal.ts";

/** Short, because a killed worker's job waits this long for the next. */
const LEASE_MS = 30 * SECOND_MS;
const SAVE_EVERY_MS = SECOND_MS;
const MOST_TRIES = 6;

export type WorkOptions = Readonly<{
  /** No step is begun after this time. */
  deadlineMs?: number;
  signal?: AbortSignal;
}>;

/** Writes one job's row, one write at a time, for as long as nobody else does. */
class Lease {
  job: Job;
  readonly #home: Home;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(home: Home, job: Job) {
    this.#home = home;
    this.job = job;
  }

  save(change: Partial<Job>): Promise<void> {
    const write = this.#writing.then(async () => {
      const next = { ...this.job, ...change, revision: this.job.revision + 1 };
      await this.#home.table.put(jobs.toRow(next), fieldIs("revision", this.job.revision));
      this.job = next;
    });
    this.#writing = write.catch(() => undefined);
    return write;
  }

  renew(change: Partial<Job> = {}): Promise<void> {
    return this.save({ ...change, state: "running", runAt: iso(this.#home.clock.nowMs() + LEASE_MS) });
  }
}

function ending({ everyMs }: Job, nowMs: number, outcome: Pick<Job, "state" | "result" | "error">): Partial<Job> {
  const runAt = everyMs === undefined ? undefined : iso(nowMs + everyMs);
  return { error: undefined, ...outcome, runAt, endedAt: iso(nowMs), checkpoint: undefined, note: undefined, tries: 0 };
}

function afterError(job: Job, error: unknown, nowMs: number): Partial<Job> {
  if (error instanceof ServiceBusyError)
    return { state: "waiting", runAt: iso(error.untilMs), note: error.message, tries: 0 };
  if (error instanceof RefusalError || job.tries >= MOST_TRIES)
    return ending(job, nowMs, { state: "failed", error: messageOf(error) });
  const pauseMs = Math.min(10 * MINUTE_MS, 2 * SECOND_MS * 3 ** (job.tries - 1));
  return { state: "waiting", runAt: iso(nowMs + pauseMs), note: `Will try again: ${messageOf(error)}` };
}

/** Runs the job's steps until it ends, waits or meets the deadline, and answers with the change to make to its row. */
async function drive(
  home: Home,
  kind: JobKind<Fields, Fields>,
  lease: Lease,
  options: WorkOptions,
): Promise<Partial<Job>> {
  const { clock, blobs } = home;
  const steps = kind.run(home, { ...lease.job, signal: options.signal });
  let unsaved: Partial<Job> = {};
  let savedAtMs = clock.nowMs();
  try {
    for (;;) {
      const step = await steps.next();
      const nowMs = clock.nowMs();
      if (step.done) return { ...unsaved, ...ending(lease.job, nowMs, { state: "done", result: step.value }) };

      const { rows = [], waitUntilMs, ...shown }: Progress<Fields> = step.value;
      if (rows.length > 0) {
        await blobs.put(rowsKey(lease.job.id, lease.job.rowPages), await packJson(rows));
        unsaved = { ...unsaved, rowPages: lease.job.rowPages + 1 };
      }
      // The checkpoint is taken only now, since a failure to store the rows would otherwise save it without them.
      unsaved = { ...unsaved, note: undefined, ...shown, ...(shown.checkpoint && { tries: 1 }) };
      if (waitUntilMs !== undefined || nowMs >= (options.deadlineMs ?? Infinity) || options.signal?.aborted) {
        return { ...unsaved, state: "waiting", runAt: iso(waitUntilMs ?? nowMs), tries: 0 };
      }
      if (rows.length > 0 || nowMs - savedAtMs >= SAVE_EVERY_MS) {
        await lease.renew(unsaved);
        [unsaved, savedAtMs] = [{}, nowMs];
      }
    }
  } catch (error) {
    if (options.signal?.aborted && error === options.signal.reason)
      return { ...unsaved, state: "waiting", runAt: iso(clock.nowMs()), tries: 0 };
    if (!(error instanceof RefusalError || error instanceof ServiceBusyError || error instanceof GuardFailedError)) {
      home.log.warn(`The ${lease.job.kind} job ${lease.job.id} met an error: ${messageOf(error)}`, { error });
    }
    return { ...unsaved, ...afterError({ ...lease.job, ...unsaved }, error, clock.nowMs()) };
  } finally {
    await steps.return(undefined);
  }
}

async function hasLostItsCollection({ table }: Home, { collectionId: id }: Job): Promise<boolean> {
  if (id === undefined) return false;
  const collection = await collections.get(table, { id });
  return !collection || Boolean(collection.deleting);
}

/** Does nothing if another worker gets the job first. */
export async function work(
  home: Home,
  kind: JobKind<Fields, Fields> | undefined,
  job: Job,
  options: WorkOptions,
): Promise<void> {
  const { clock } = home;
  if (await hasLostItsCollection(home, job)) return void (await stopJob(home, job.id));
  const lease = new Lease(home, job);
  let heartbeat: NodeJS.Timeout | undefined;
  try {
    if (!kind || job.tries >= MOST_TRIES) {
      const error = kind
        ? "It was cut off too many times."
        : `This version of linkdrift has no job of the kind "${job.kind}".`;
      return await lease.save(ending(job, clock.nowMs(), { state: "failed", error }));
    }
    const afresh = job.state === "done" || job.state === "failed";
    await lease.renew({
      tries: job.tries + 1,
      ...(afresh && { rowPages: 0, done: undefined, total: undefined, endedAt: undefined }),
    });
    // A renewal that fails leaves the lease to run out, which the next guarded write finds.
    heartbeat = setInterval(() => lease.renew().catch(() => undefined), LEASE_MS / 3).unref();
    const last = await drive(home, kind, lease, options);
    clearInterval(heartbeat);
    await lease.save(last);
  } catch (error) {
    if (!(error instanceof GuardFailedError)) throw error;
    // The step that was under way may have written a file after the collection's deletion had cleared them away.
    if (await hasLostItsCollection(home, job)) await deleteScratchOf(home.blobs, new Set([job.id]));
  } finally {
    clearInterval(heartbeat);
  }
}
