// Gives many links new addresses at once, by a pattern.

import { z } from "zod";
import { readAddress } from "../../formats/links/address.ts";
import { isPermalink } from "../../formats/links/readdress.ts";
import type { RewriteRule } from "../../formats/links/rewrite.ts";
import { readCatalogue } from "../../monitor/catalogue.ts";
import { LINK_LIMITS } from "../../monitor/links.ts";
import { packJson, unpackJson } from "../../monitor/packing.ts";
import { resources } from "../../monitor/records/resource.ts";
import { replaceUrl } from "../../monitor/triage.ts";
import { masked, withCredentialsOf } from "../../page/credentials.ts";
import { SCRATCH } from "../../ports/blobs.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { chunks, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { recordActivity } from "../activity.ts";
import { defineJob, jobView, startJob } from "../jobs/job.ts";
import { onCollection } from "../operation.ts";

export type RewriteRow = Readonly<{
  id: string;
  url: string;
  newUrl: string;
  outcome: "rewritten" | "skipped";
  reason?: string;
}>;

const MOST_MATCHING_MS = 20 * SECOND_MS;
const KEEPS_CREDENTIAL =
  "A credential is not moved to another server or parameter. Give the link its whole new address.";
const AT_A_TIME = 200;

const rewriterFor = async (rule: RewriteRule): Promise<(url: string) => string | undefined> =>
  (await import("../../formats/links/rewrite.ts")).rewriterFor(rule);

function objectionTo(url: string, newUrl: string, taken: ReadonlySet<string>): string | undefined {
  if (newUrl.length > LINK_LIMITS.urlChars) return "The new address is too long.";
  if (isPermalink(url) && !isPermalink(newUrl)) return "A permalink is not swapped for an ordinary address.";
  return taken.has(newUrl) ? "Another link in the collection has the new address." : undefined;
}

async function plan(ports: Ports, collectionId: string, rule: RewriteRule): Promise<RewriteRow[]> {
  const rewrite = await rewriterFor(rule);
  const entries = await readCatalogue(ports, collectionId);
  const taken = new Set(entries.map(({ url }) => url));
  const deadlineMs = ports.clock.nowMs() + MOST_MATCHING_MS;
  return entries.flatMap(({ id, url }): RewriteRow[] => {
    if (ports.clock.nowMs() > deadlineMs)
      throw new RefusalError("too-large", "The pattern is too slow. Make it simpler.");
    // The pattern sees only what is shown, so that it can neither test a credential nor move one into plain sight.
    const rewritten = rewrite(masked(url));
    if (rewritten === undefined) return [];
    const { cited, url: shown, problem } = readAddress(rewritten);
    const whole = shown && withCredentialsOf(url, shown);
    const newUrl = whole ?? shown ?? cited;
    if (newUrl === url) return [];
    const reason = problem ?? (whole ? objectionTo(url, newUrl, taken) : KEEPS_CREDENTIAL);
    if (!reason) taken.add(newUrl);
    return [{ id, url, newUrl, outcome: reason ? "skipped" : "rewritten", reason }];
  });
}

/** Made once and kept: matched again after a crash, a pattern could rewrite its own results. */
async function keptPlan(ports: Ports, jobId: string, collectionId: string, rule: RewriteRule): Promise<RewriteRow[]> {
  const key = `${SCRATCH}rewrites/${jobId}`;
  const kept = await ports.blobs.get(key);
  if (kept) return unpackJson(kept);
  const rows = await plan(ports, collectionId, rule);
  await ports.blobs.put(key, await packJson(rows));
  return rows;
}

async function apply(ports: Ports, row: RewriteRow, by: string): Promise<RewriteRow> {
  if (row.outcome === "skipped") return row;
  const url = (await resources.get(ports.table, row))?.url;
  try {
    if (url === row.url) await replaceUrl(ports, row.id, row.newUrl, by);
    else if (url !== row.newUrl) return { ...row, outcome: "skipped", reason: "The link was changed meanwhile." };
    return row;
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    return { ...row, outcome: "skipped", reason: error.message };
  }
}

export const rewriteJob = defineJob<RewriteRule & { dryRun?: boolean }, { done: number; rewritten: number }>({
  kind: "rewrite",
  async *run(home, { id, input, checkpoint, collectionId = "", by }) {
    const planned = await keptPlan(home, id, collectionId, input);
    let { done, rewritten } = checkpoint ?? { done: 0, rewritten: 0 };
    for (const some of chunks(planned.slice(done), AT_A_TIME)) {
      const rows = input.dryRun ? some : await mapLimited(some, 16, (row) => apply(home, row, by));
      done += rows.length;
      rewritten += rows.filter(({ outcome }) => outcome === "rewritten").length;
      yield { checkpoint: { done, rewritten }, rows, done, total: planned.length };
    }
    return { rewritten, skipped: done - rewritten };
  },
});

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
  },
  output: jobView,
  async run(context, { id: _, ...input }) {
    await rewriterFor(input);
    const job = await startJob(context, rewriteJob, input);
    if (!input.dryRun) await recordActivity(context, `rewrote addresses from "${input.find}" to "${input.replace}"`);
    return job;
  },
});
