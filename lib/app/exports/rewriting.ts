// Gives many links new addresses at once, or their citations a new proxy, by a pattern.

import { z } from "zod";
import type { RewriteRule } from "../../formats/links/rewrite.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import { vetTarget } from "../batches/addresses.ts";
import { batches, storeBatch } from "../batches/record.ts";
import { runBatch, tried } from "../batches/run.ts";
import { defineJob, type JobView, jobView, type Progress, startJob } from "../jobs/job.ts";
import { confirmationOf } from "../jobs/latest.ts";
import { jobs } from "../jobs/record.ts";
import { force } from "../new-address.ts";
import { type InCollection, onCollection } from "../operation.ts";
import { keptPlan, type PlannedRow, planKey, type RewriteRow, rewriterFor } from "./rewrite-plan.ts";

const AT_A_TIME = 200;
/** Enough for a preview to show a mistake in the pattern, without keeping the curator waiting. */
const LOOKS_IN_A_PREVIEW = 10;

async function previewOf(home: Home, planned: PlannedRow, force: boolean | undefined): Promise<RewriteRow> {
  const { proxies: _, ...row } = planned;
  const { warning, reason } = await tried(planned, () => vetTarget(home, { force }, planned));
  return { ...row, warning, reason, outcome: reason ? "skipped" : "rewritten" };
}

type RewriteInput = RewriteRule & Readonly<{ dryRun?: boolean; preview?: string; force?: boolean }>;

export const rewriteJob = defineJob<RewriteInput, { done: number; rewritten: number }>({
  kind: "rewrite",
  async *run(home, { id, input, checkpoint, collectionId = "", by }) {
    const planned = yield* keptPlan(home, input.preview ?? id, collectionId, input);
    let { done, rewritten } = checkpoint ?? { done: 0, rewritten: 0 };
    const stride = (rows: readonly RewriteRow[]): Progress<{ done: number; rewritten: number }> => {
      done += rows.length;
      rewritten += rows.filter(({ outcome }) => outcome === "rewritten").length;
      return { checkpoint: { done, rewritten }, rows, done, total: planned.length };
    };
    if (input.dryRun || planned.length === 0) {
      const looked = new Set(planned.filter(({ reason }) => !reason).slice(0, input.force ? 0 : LOOKS_IN_A_PREVIEW));
      // The addresses mostly share a host, so looks that were made together would use up their patience in its line.
      let rows: RewriteRow[] = [];
      for (const row of planned.slice(done)) {
        rows.push(await previewOf(home, row, !looked.has(row)));
        if (!looked.has(row) && rows.length < AT_A_TIME && row !== planned.at(-1)) continue;
        yield stride(rows);
        rows = [];
      }
      return { rewritten, skipped: done - rewritten };
    }
    const draft = { id, action: "rewrite", by, find: input.find, replace: input.replace, force: input.force } as const;
    const targets = planned.map(({ outcome: _, ...row }) => ({ ...row, collectionId }));
    const batch = (await batches.get(home.table, { id })) ?? (await storeBatch(home, draft, targets));
    const from = { part: 0, at: done, doneHere: rewritten, done: rewritten, skipped: done - rewritten };
    for await (const { rows } of runBatch(home, batch, from)) {
      yield stride(
        rows.map(({ url = "", newUrl = "", ...row }) => ({
          ...row,
          url,
          newUrl,
          outcome: row.reason ? "skipped" : "rewritten",
        })),
      );
    }
    return { rewritten, skipped: done - rewritten, batchId: id };
  },
});

/** Carries out what a preview listed, and nothing else. Asked again, it answers with the same job. */
async function confirm(context: InCollection, input: RewriteInput, previewId: string): Promise<JobView> {
  const { home, collection } = context;
  const confirmed = await confirmationOf(context, rewriteJob, previewId);
  if (confirmed) return confirmed;
  const preview = await jobs.get(home.table, { id: previewId });
  const isPreview = preview?.kind === rewriteJob.kind && preview.collectionId === collection.id && preview.input.dryRun;
  if (!isPreview || preview.state !== "done" || !(await home.blobs.get(planKey(previewId))))
    throw new RefusalError("conflict", "That preview is not finished, or has expired. Preview the rewrite again.");
  const { find, replace, regex } = preview.input;
  if (find !== input.find || replace !== input.replace || Boolean(regex) !== Boolean(input.regex))
    throw new RefusalError("conflict", "That preview was of another pattern. Preview the rewrite again.");
  return startJob(context, rewriteJob, input, { key: previewId });
}

export const rewriteResources = onCollection({
  method: "POST",
  path: "/collections/{id}/rewrites",
  summary: "Rewrite the addresses or proxies that match a pattern, or preview that. The job's rows list them",
  status: 202,
  needs: "curator",
  input: {
    find: z.string().describe("Text to find in each address. A * stands for anything."),
    replace: z.string().describe("What takes its place. Each * stands for what one in `find` matched, as do $1 to $9."),
    regex: z.boolean().optional().describe("Read `find` as a regular expression (RE2), whose groups are $1 to $9."),
    dryRun: z.boolean().optional().describe(`It looks at only the first ${LOOKS_IN_A_PREVIEW} new addresses.`),
    force,
    preview: z
      .string()
      .regex(/^\w{1,40}$/)
      .optional()
      .describe("The id of a dry run's job. Only the links that it listed are rewritten, and only once."),
  },
  output: jobView,
  async run(context, { id: _, ...input }) {
    await rewriterFor(input);
    return input.preview && !input.dryRun
      ? confirm(context, input, input.preview)
      : startJob(context, rewriteJob, { ...input, preview: undefined });
  },
});
