// A job is work that outlasts a request. It is written as a generator: each yield may be its last in this
// process, and it is then started again from the checkpoint that it yielded.
import { z } from "zod";
import { iso } from "../../ports/clock.ts";
import { untilUncontested } from "../../ports/errors.ts";
import { idFrom, newId } from "../../ports/ids.ts";
import { type Fields, fieldIs } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import type { Collection } from "../../store/records/collection.ts";
import { time } from "../fields.ts";
import type { Context } from "../operation.ts";
import { JOB_STATES, type Job, jobs } from "./record.ts";

export type Progress<Checkpoint> = Readonly<{
  /** Small: it is stored in the job's row. Work since the last one is done again after a crash. */
  checkpoint?: Checkpoint;
  done?: number;
  total?: number;
  /** What it is doing, for a person who is waiting. */
  note?: string;
  /** Output, stored together with the checkpoint. */
  rows?: readonly object[];
  /** Pauses the job until this time. */
  waitUntilMs?: number;
}>;

export type Started<Input, Checkpoint> = Readonly<{
  id: string;
  input: Input;
  checkpoint?: Checkpoint;
  collectionId?: string;
  by: string;
  /** Says that the process is stopping. A long step throws its reason, and is taken again by the next worker. */
  signal?: AbortSignal;
}>;

export type JobKind<Input extends Fields = never, Checkpoint extends Fields = never> = Readonly<{
  type: "job";
  /** Stored, so it cannot change. */
  kind: string;
  /**
   * Must yield at least once a minute, and may return a small result. A `RefusalError` fails the job, a
   * `ServiceBusyError` puts it down until the service is free, and any other error is retried a few times.
   */
  run(home: Home, job: Started<Input, Checkpoint>): AsyncGenerator<Progress<Fields>, Fields | undefined>;
}>;

export function defineJob<Input extends Fields, Checkpoint extends Fields = never>(definition: {
  kind: string;
  run(home: Home, job: Started<Input, Checkpoint>): AsyncGenerator<Progress<Checkpoint>, Fields | undefined>;
}): JobKind<Input, Checkpoint> {
  return { type: "job", ...definition };
}

export const jobView = z
  .object({
    id: z.string(),
    kind: z.string(),
    collectionId: z.string().optional(),
    by: z.string(),
    state: z.enum(JOB_STATES),
    createdAt: time,
    done: z.number().optional(),
    total: z.number().optional(),
    note: z.string().optional(),
    result: z.record(z.string(), z.unknown()).optional(),
    error: z.string().optional(),
    nextRunAt: time.optional().describe("When it goes on, or for a job that repeats, when it starts again."),
    endedAt: time.optional(),
  })
  .meta({ id: "Job" });
export type JobView = z.infer<typeof jobView>;

export function jobViewOf(job: Job): JobView {
  const { id, kind, collectionId, by, state, createdAt, done, total, note, result, error, runAt, endedAt } = job;
  const nextRunAt = state === "running" ? undefined : runAt;
  return { id, kind, collectionId, by, state, createdAt, done, total, note, result, error, nextRunAt, endedAt };
}

export type JobOptions = Readonly<{
  /** There is one job of a kind with this key in a collection. Starting it again replaces it. */
  key?: string;
  /** Starts it afresh this long after each end, until it is cancelled or its collection is deleted. */
  everyMs?: number;
  startAtMs?: number;
}>;

export const keyedJobId = (kind: Pick<JobKind, "kind">, collectionId: string | undefined, key: string): string =>
  idFrom(kind.kind, collectionId ?? "", key);

type Starter = Omit<Context, "home"> & Readonly<{ home: Pick<Home, "table" | "clock">; collection?: Collection }>;

/** The job belongs to the context's collection, if it has one, and whoever may see that may follow it. */
export async function startJob<Input extends Fields, Checkpoint extends Fields>(
  { home: { table, clock }, actor, collection, wakeJobs }: Starter,
  kind: JobKind<Input, Checkpoint>,
  input: Input,
  { key, everyMs, startAtMs }: JobOptions = {},
): Promise<JobView> {
  const id = key === undefined ? newId() : keyedJobId(kind, collection?.id, key);
  const job = await untilUncontested(async () => {
    const replaced = key === undefined ? undefined : await jobs.get(table, { id });
    const fresh: Job = {
      ...{ id, kind: kind.kind, collectionId: collection?.id, actorId: actor.id, by: actor.name, input, everyMs },
      createdAt: iso(clock.nowMs()),
      revision: (replaced?.revision ?? 0) + 1,
      state: "waiting",
      runAt: iso(startAtMs ?? clock.nowMs()),
      tries: 0,
      rowPages: 0,
    };
    await table.put(jobs.toRow(fresh), fieldIs("revision", replaced?.revision));
    return fresh;
  });
  if (startAtMs === undefined) await wakeJobs?.();
  return jobViewOf(job);
}

/** Ends a job for good. A worker that has it stops at its next yield. */
export function stopJob({ table, clock }: Home, id: string): Promise<Job | undefined> {
  return untilUncontested(async () => {
    const job = await jobs.get(table, { id });
    if (!job?.runAt) return job;
    const stopped: Job = {
      ...job,
      revision: job.revision + 1,
      state: "cancelled",
      runAt: undefined,
      endedAt: iso(clock.nowMs()),
    };
    await table.put(jobs.toRow(stopped), fieldIs("revision", job.revision));
    return stopped;
  });
}

/** Adds rows to a job's count of each outcome. */
export function tallied<Outcome extends string>(
  before: Readonly<Record<Outcome, number>>,
  rows: readonly Readonly<{ outcome: NoInfer<Outcome> }>[],
): Record<Outcome, number> {
  const tally: Record<Outcome, number> = { ...before };
  for (const { outcome } of rows) tally[outcome]++;
  return tally;
}
