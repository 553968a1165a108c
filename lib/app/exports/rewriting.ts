// Gives many links new addresses at once, by a pattern.

import { z } from "zod";
import { readAddress } from "../../formats/links/address.ts";
import { anchorOf, isPermalink } from "../../formats/links/readdress.ts";
import type { RewriteRule } from "../../formats/links/rewrite.ts";
import { masked, withCredentialsOf } from "../../page/credentials.ts";
import { SCRATCH } from "../../ports/blobs.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { chunks, batches as inBatches } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import { LINK_LIMITS } from "../../store/links.ts";
import { findByUrls } from "../../store/memberships.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { linkRecords } from "../../store/records/link.ts";
import { batches, refuseIfTooMany, storeBatch } from "../batches/record.ts";
import { runBatch } from "../batches/run.ts";
import { defineJob, type JobView, jobView, type Progress, startJob } from "../jobs/job.ts";
import { confirmationOf } from "../jobs/latest.ts";
import { jobs } from "../jobs/record.ts";
import { type InCollection, onCollection } from "../operation.ts";

export type RewriteRow = Readonly<{
  id: string;
  url: string;
  newUrl: string;
  /** The fragment that the pattern gave the new address. */
  anchor?: string;
  outcome: "rewritten" | "skipped";
  reason?: string;
}>;

const MATCHED_AT_A_TIME = 20_000;
/** For that many addresses. */
const MOST_MATCHING_MS = 20 * SECOND_MS;
const KEEPS_CREDENTIAL =
  "A credential is not moved to another server or parameter. Give the link its whole new address.";
const REWRITTEN_ALREADY = "This pattern has rewritten the link already.";
const AT_A_TIME = 200;

const rewriterFor = async (rule: RewriteRule): Promise<(url: string) => string | undefined> =>
  (await import("../../formats/links/rewrite.ts")).rewriterFor(rule);

function objectionTo(url: string, newUrl: string, isTaken: boolean): string | undefined {
  if (newUrl.length > LINK_LIMITS.urlChars) return "The new address is too long.";
  if (isPermalink(url) && !isPermalink(newUrl)) return "A permalink is not swapped for an ordinary address.";
  return isTaken ? "Another link in the collection has the new address." : undefined;
}

async function plan(ports: Ports, collectionId: string, rule: RewriteRule): Promise<RewriteRow[]> {
  const rewrite = await rewriterFor(rule);
  const rows: RewriteRow[] = [];
  const taken = new Set<string>();
  for await (const entries of inBatches(linksOf(ports, collectionId), MATCHED_AT_A_TIME)) {
    const deadlineMs = ports.clock.nowMs() + MOST_MATCHING_MS;
    const matched = entries.flatMap(({ id, url }) => {
      if (ports.clock.nowMs() > deadlineMs)
        throw new RefusalError("too-large", "The pattern is too slow. Make it simpler.");
      // The pattern sees only what is shown, so that it can neither test a credential nor move one into plain sight.
      const rewritten = rewrite(masked(url));
      if (rewritten === undefined) return [];
      const { cited, url: shown, problem } = readAddress(rewritten);
      const whole = shown && withCredentialsOf(url, shown);
      const newUrl = whole ?? shown ?? cited;
      const row = { id, url, newUrl, anchor: anchorOf(rewritten) };
      return newUrl === url ? [] : { ...row, problem: problem ?? (whole ? undefined : KEEPS_CREDENTIAL) };
    });
    const holders = await findByUrls(
      ports.table,
      collectionId,
      matched.map(({ newUrl }) => newUrl),
    );
    const links = await linkRecords.getMany(ports.table, matched);
    for (const [i, { problem, ...row }] of matched.entries()) {
      const { url, newUrl } = row;
      // A pattern may match its own result, as when it puts /docs/en/ in place of /docs/.
      const former = links[i]?.formerUrls?.at(-1);
      const isResult = former !== undefined && readAddress(rewrite(masked(former)) ?? "").url === masked(url);
      const isTaken = holders[i] !== undefined || taken.has(newUrl);
      const reason = isResult ? REWRITTEN_ALREADY : (problem ?? objectionTo(url, newUrl, isTaken));
      if (!reason) taken.add(newUrl);
      refuseIfTooMany(rows.push({ ...row, outcome: reason ? "skipped" : "rewritten", reason }));
    }
  }
  return rows;
}

const planKey = (jobId: string): string => `${SCRATCH}rewrites/${jobId}`;

/** The plan is made once and stored. If it were made again after a crash, the pattern could rewrite its own results. */
async function keptPlan(ports: Ports, jobId: string, collectionId: string, rule: RewriteRule): Promise<RewriteRow[]> {
  const key = planKey(jobId);
  const kept = await ports.blobs.get(key);
  if (kept) return unpackJson(kept);
  const rows = await plan(ports, collectionId, rule);
  await ports.blobs.put(key, await packJson(rows));
  return rows;
}

type RewriteInput = RewriteRule & Readonly<{ dryRun?: boolean; preview?: string }>;

export const rewriteJob = defineJob<RewriteInput, { done: number; rewritten: number }>({
  kind: "rewrite",
  async *run(home, { id, input, checkpoint, collectionId = "", by }) {
    const planned = await keptPlan(home, input.preview ?? id, collectionId, input);
    let { done, rewritten } = checkpoint ?? { done: 0, rewritten: 0 };
    const stride = (rows: readonly RewriteRow[]): Progress<{ done: number; rewritten: number }> => {
      done += rows.length;
      rewritten += rows.filter(({ outcome }) => outcome === "rewritten").length;
      return { checkpoint: { done, rewritten }, rows, done, total: planned.length };
    };
    if (input.dryRun || planned.length === 0) {
      for (const rows of chunks(planned.slice(done), AT_A_TIME)) yield stride(rows);
      return { rewritten, skipped: done - rewritten };
    }
    const draft = { id, action: "rewrite", by, find: input.find, replace: input.replace } as const;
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
  summary: "Rewrite the addresses that match a pattern, or preview that. The job's rows list them",
  status: 202,
  needs: "curator",
  input: {
    find: z.string().describe("Text to find in each address. A * stands for anything."),
    replace: z.string().describe("What takes its place. Each * stands for what one in `find` matched, as do $1 to $9."),
    regex: z.boolean().optional().describe("Read `find` as a regular expression (RE2), whose groups are $1 to $9."),
    dryRun: z.boolean().optional(),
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
