import { SCRATCH, SCRATCH_DAYS } from "../../ports/blobs.ts";
import { DAY_MS, type Iso, iso } from "../../ports/clock.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import type { Fields, IndexEntry, Table } from "../../ports/table.ts";

export const JOB_STATES = ["waiting", "running", "done", "failed", "cancelled"] as const;

export type Job = Readonly<{
  id: string;
  kind: string;
  collectionId?: string;
  /** The id and the name of the actor who started it. */
  actorId: string;
  by: string;
  input: Fields;
  createdAt: Iso;
  /** Goes up with each write, which is guarded by it. A worker that loses one has lost the job. */
  revision: number;
  state: (typeof JOB_STATES)[number];
  /** When a worker may next take it. While it runs, this is the end of that worker's lease. Absent once it is over. */
  runAt?: Iso;
  /** It starts afresh this long after each end. */
  everyMs?: number;
  /** How often it has been started since it last made progress. */
  tries: number;
  checkpoint?: Fields;
  done?: number;
  total?: number;
  note?: string;
  /** How many blobs of rows it has written. */
  rowPages: number;
  result?: Fields;
  error?: string;
  endedAt?: Iso;
}>;

const RUNNABLE_PK = "jobs";
export const jobsPk = (collectionId: string | undefined): string => `jobs#${collectionId ?? "installation"}`;

export const jobs = recordType<Job, { id: string }>(
  ({ id }) => ({ pk: `job#${id}`, sk: "job" }),
  ({ collectionId, createdAt, runAt, endedAt = createdAt }) => ({
    i2pk: jobsPk(collectionId),
    i2sk: createdAt,
    // A job that is over expires when its rows and files do.
    ...(runAt ? { i3pk: RUNNABLE_PK, i3sk: runAt } : { ttl: ttlAt(Date.parse(endedAt) + SCRATCH_DAYS * DAY_MS) }),
  }),
);

export const rowsKey = (jobId: string, page: number): string => `${SCRATCH}jobs/${jobId}/rows-${page}`;

/** The jobs that index entries point to. */
export async function jobsAt(table: Table, entries: readonly IndexEntry[]): Promise<Job[]> {
  const rows = await table.getMany(entries.map(({ pk, sk }) => ({ pk, sk })));
  return rows.flatMap((row) => (row ? jobs.fromRow(row) : []));
}

/** Longest waiting first. */
export async function runnableJobs(table: Table, nowMs: number, limit: number): Promise<Job[]> {
  const to = iso(nowMs);
  const { items } = await table.queryIndex("i3", { pk: RUNNABLE_PK, to, limit });
  return (await jobsAt(table, items)).filter(({ runAt }) => runAt !== undefined && runAt <= to);
}

export const isUnderWay = (job: Pick<Job, "state"> | undefined): boolean =>
  job?.state === "waiting" || job?.state === "running";
