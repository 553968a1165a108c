import { z } from "zod";
import { RefusalError } from "../../ports/errors.ts";
import { unpackJson } from "../../store/packing.ts";
import { enterCollection, type Role } from "../access.ts";
import { type Context, onCollection, onOwn } from "../operation.ts";
import { pageInput, pageOf } from "../paging.ts";
import { jobView, jobViewOf, stopJob } from "./job.ts";
import { type Job, jobs, jobsAt, jobsPk, rowsKey } from "./record.ts";

/** A job of no collection is for whoever started it, and for the installation's admins. */
export async function requireJob({ home: { table }, actor }: Context, id: string, needs: Role): Promise<Job> {
  const missing = "There is no job with that id.";
  const job = /^\w{1,40}$/.test(id) ? await jobs.get(table, { id }) : undefined;
  if (job?.collectionId !== undefined) await enterCollection(table, actor, job.collectionId, needs, missing);
  else if (!job || (job.actorId !== actor.id && actor.role !== "admin")) throw new RefusalError("not-found", missing);
  return job;
}

export const listJobs = onCollection({
  method: "GET",
  path: "/collections/{id}/jobs",
  summary: "List a collection's jobs of the last week, latest first",
  needs: "viewer",
  input: pageInput,
  output: pageOf(jobView),
  async run({ home: { table }, collection }, { limit, cursor }) {
    const page = await table.queryIndex("i2", { pk: jobsPk(collection.id), reverse: true, limit, cursor });
    return { items: (await jobsAt(table, page.items)).map(jobViewOf), cursor: page.cursor };
  },
});

export const getJob = onOwn({
  method: "GET",
  path: "/jobs/{id}",
  summary: "Show how far a job has got",
  needs: "viewer",
  input: { id: z.string() },
  output: jobView,
  run: async (context, { id }) => jobViewOf(await requireJob(context, id, "viewer")),
});

export const listJobRows = onOwn({
  method: "GET",
  path: "/jobs/{id}/rows",
  summary: "List the rows that a job has put out so far",
  needs: "viewer",
  input: {
    id: z.string(),
    cursor: z
      .string()
      .regex(/^\d{1,9}$/)
      .optional(),
  },
  output: pageOf(z.record(z.string(), z.unknown())),
  async run(context, { id, cursor = "0" }) {
    const job = await requireJob(context, id, "viewer");
    const page = Number(cursor);
    const bytes = page < job.rowPages ? await context.home.blobs.get(rowsKey(id, page)) : undefined;
    return {
      items: bytes ? await unpackJson<Record<string, unknown>[]>(bytes) : [],
      cursor: page + 1 < job.rowPages ? String(page + 1) : undefined,
    };
  },
});

export const cancelJob = onOwn({
  method: "POST",
  path: "/jobs/{id}/cancel",
  summary: "Stop a job. What it has done stays done",
  needs: "curator",
  input: { id: z.string() },
  output: jobView,
  async run(context, { id }) {
    const job = await requireJob(context, id, "curator");
    if (job.kind === "delete-collection") throw new RefusalError("conflict", "A deletion cannot be stopped half way.");
    return jobViewOf((await stopJob(context.home, id)) ?? job);
  },
});
