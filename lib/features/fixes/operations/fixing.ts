import { z } from "zod";
import { time } from "../../../app/fields.ts";
import { jobView } from "../../../app/jobs/job.ts";
import { onCollection } from "../../../app/operation.ts";
import { pageInput, pageOf } from "../../../app/paging.ts";
import { runs, runsOf } from "../journal.ts";
import { startFixing, startUndoing } from "./start.ts";

const dryRun = z.boolean().optional().describe("List what would be written, and write nothing.");

export const startFix = onCollection({
  method: "POST",
  path: "/collections/{id}/fixes",
  summary:
    "Write accepted addresses into the sources that cite the old ones, or preview that. The job's rows list them",
  status: 202,
  needs: "curator",
  input: {
    dryRun,
    preview: z
      .string()
      .regex(/^\w{1,40}$/)
      .optional()
      .describe(
        "The id of a dry run's job. Only what it listed is written, and only into pages that are as it found them.",
      ),
  },
  output: jobView,
  run: (context, { dryRun, preview }) => startFixing(context, { dryRun, preview }),
});

export const undoFix = onCollection({
  method: "POST",
  path: "/collections/{id}/fixes/undo",
  summary: "Put back the pages that a fix wrote, unless they have been edited since",
  status: 202,
  needs: "curator",
  input: { run: z.int().min(1).optional().describe("By default, the last run that has not been undone."), dryRun },
  output: jobView,
  run: (context, { run, dryRun }) => startUndoing(context, { run, dryRun }),
});

const attempt = {
  jobId: z.string(),
  by: z.string(),
  startedAt: time,
  endedAt: time.optional().describe("Absent while it is under way, or if it was cut off."),
};
const count = z.number().optional();

const runView = z
  .object({
    number: z.number(),
    ...attempt,
    fixed: count.describe("How many citations it mended."),
    undo: z.object({ ...attempt, undone: count, left: count.describe("How many were not put back.") }).optional(),
  })
  .meta({ id: "FixRun" });
export type RunView = z.infer<typeof runView>;

export const listFixes = onCollection({
  method: "GET",
  path: "/collections/{id}/fixes",
  summary: "List the runs that wrote into sources, latest first",
  needs: "viewer",
  input: pageInput,
  output: pageOf(runView),
  async run({ home, collection }, { limit, cursor }) {
    const page = await runs.query(home.table, { ...runsOf(collection.id), reverse: true, limit, cursor });
    return { ...page, items: page.items.map((run) => runView.parse(run)) };
  },
});
