import { z } from "zod";
import { chosenEncoding } from "../../formats/links/encodings.ts";
import { isMasked, masked } from "../../page/credentials.ts";
import { SCRATCH } from "../../ports/blobs.ts";
import { HOUR_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { newId } from "../../ports/ids.ts";
import { recordActivity } from "../activity.ts";
import { line } from "../fields.ts";
import { jobView, keyedJobId, startJob } from "../jobs/job.ts";
import { confirmationOf } from "../jobs/latest.ts";
import { requireJob } from "../jobs/operations.ts";
import { isUnderWay } from "../jobs/record.ts";
import { type InCollection, onCollection } from "../operation.ts";
import { listAt, refuseIfFollowed } from "./followed.ts";
import { type ImportInput, importJob } from "./job.ts";
import { keepRecordsJob } from "./keeping.ts";
import { editionOf } from "./memory.ts";

export const uploadKey = (collectionId: string, upload: string): string =>
  `${SCRATCH}uploads/${collectionId}/${upload}`;

/** What S3 takes in one PUT. */
const MOST_UPLOAD_BYTES = 5 * 1024 ** 3;

export const createUpload = onCollection({
  method: "POST",
  path: "/collections/{id}/uploads",
  summary: "Get an address at which to PUT a file, valid for an hour",
  status: 201,
  revealsSecret: true,
  needs: "curator",
  input: {
    sizeBytes: z.int().min(1, "the file is empty").max(MOST_UPLOAD_BYTES, "a file may have 5 GB at most"),
    content: z
      .enum(["links", "captures"])
      .default("links")
      .describe("A list to import, or a WARC or WACZ file for a backfill."),
  },
  output: z.object({ upload: z.string(), url: z.string().describe("May be relative to the server's address.") }),
  async run({ home, collection }, { sizeBytes }) {
    const upload = newId();
    const grant = { method: "PUT", sizeBytes, validForMs: HOUR_MS } as const;
    return { upload, url: await home.blobs.signedUrl(uploadKey(collection.id, upload), grant) };
  },
});

export const listAddress = z.string().max(2000);
export const encoding = line(40)
  .optional()
  .describe("The list's encoding, such as `windows-1250`. With `preview` and `dryRun`, that list is read again in it.");
export const retire = z
  .boolean()
  .optional()
  .describe("Pause the links that only this list cited, and that it has dropped.");

const uploadId = z.string().regex(/^\w{1,40}$/);

const origins = {
  text: z.string().min(1).optional().describe("A list in any of the formats that are text."),
  upload: uploadId.optional().describe("From `createUpload`, once the file is there."),
  url: listAddress.optional().describe("A file, page, feed, sitemap or OAI-PMH request."),
  preview: z.string().optional().describe("The id of a dry run that is done, to import what it showed."),
};

async function originOf(
  context: InCollection,
  given: z.infer<z.ZodObject<typeof origins>>,
  encoding?: string,
): Promise<ImportInput> {
  const { text, upload = newId(), url, preview } = given;
  if ([text, given.upload, url, preview].filter((one) => one !== undefined).length !== 1) {
    throw new RefusalError("invalid", "Give one of text, upload, url and preview.");
  }
  if (url !== undefined) return { ...(await listAt(context, url)), encoding };
  if (preview !== undefined) return previewed(context, preview, encoding);
  const blob = uploadKey(context.collection.id, upload);
  if (text !== undefined) await context.home.blobs.put(blob, Buffer.from(`\ufeff${text}`));
  return { blob, encoding };
}

/** With an encoding, the list is read afresh, which may also mend a preview that failed. */
async function previewed(context: InCollection, jobId: string, encoding?: string): Promise<ImportInput> {
  const { kind, collectionId, state, input, result } = await requireJob(context, jobId, "curator");
  const isUsable = state === "done" || (state === "failed" && encoding !== undefined);
  if (kind !== importJob.kind || collectionId !== context.collection.id || !isUsable || !input.dryRun) {
    throw new RefusalError("conflict", "That job is not a finished preview of an import into this collection.");
  }
  if (encoding !== undefined) return { ...(input as ImportInput), preview: undefined, encoding };
  // The newer import may have brought links that this preview would retire without having listed them.
  if (result?.edition && result.edition !== (await editionOf(context.home, collectionId, String(input.source))))
    throw new RefusalError("conflict", "The list has been imported again since this preview. Preview it anew.");
  return { preview: { jobId, pages: Number(result?.pages) }, ...(input as ImportInput) };
}

/** It cannot be the key of a followed list or of a preview. */
const jobKeyOf = (resumeKey: string): string => `resume ${resumeKey}`;

/** The id of the job that `startImport` makes with this key. */
export const resumableJobId = (collectionId: string, resumeKey: string): string =>
  keyedJobId(importJob, collectionId, jobKeyOf(resumeKey));

export const startImport = onCollection({
  method: "POST",
  path: "/collections/{id}/imports",
  summary: "Import a list of links, or preview that. The job's rows say what became of each",
  status: 202,
  needs: "curator",
  input: {
    ...origins,
    source: line(2000).optional().describe("The list's name, such as its file's. Give the same to import it again."),
    replaces: line(2000)
      .optional()
      .describe("The name of an earlier list whose place this one takes. A result's `likelyReplaces` suggests one."),
    dryRun: z.boolean().optional(),
    encoding,
    retire,
    resumeKey: line(100)
      .optional()
      .describe("While an import with this key is under way, the answer is that job, and no other is started."),
  },
  output: jobView,
  async run(context, { source: named, replaces: earlierName, dryRun, retire, encoding, resumeKey, ...given }) {
    if (given.preview !== undefined && encoding !== undefined && !dryRun) {
      throw new RefusalError("invalid", "A preview is imported as it was shown. Preview it in that encoding first.");
    }
    const previewId = dryRun ? undefined : given.preview;
    const key = previewId ?? (resumeKey && jobKeyOf(resumeKey));
    const earlier = key && (await confirmationOf(context, importJob, key));
    if (earlier && (previewId || isUnderWay(earlier))) return earlier;
    const origin = await originOf(context, given, await chosenEncoding(encoding));
    const source = named && isMasked(named) ? (await listAt(context, named)).source : (named ?? origin.source);
    if (retire && source === undefined) {
      throw new RefusalError("invalid", "To retire links, name the list that they came from as the source.");
    }
    const replaces = [earlierName ?? origin.replaces].find((name) => name !== source && name !== masked(source));
    if (replaces !== undefined) {
      if (source === undefined) throw new RefusalError("invalid", "To replace a list, name this one as the source.");
      await refuseIfFollowed(context, replaces);
    }
    const input = { ...origin, name: source, source, replaces, dryRun, retire };
    const job = await startJob(context, importJob, input, { key });
    const how = `${replaces ? ` in place of ${replaces}` : ""}${retire ? ", retiring what it has dropped" : ""}`;
    if (!dryRun) await recordActivity(context, `imported ${source ?? "a list"}${how}`);
    return job;
  },
});

export const keepMarcRecords = onCollection({
  method: "POST",
  path: "/collections/{id}/marc-records",
  summary:
    "Keep the whole records of a MARC file whose links were added, to export them corrected. An import does so itself",
  status: 202,
  needs: "curator",
  input: { upload: uploadId, source: line(2000).describe("The name under which its links were added."), encoding },
  output: jobView,
  async run(context, { upload, source, encoding }) {
    const blob = uploadKey(context.collection.id, upload);
    return startJob(context, keepRecordsJob, { blob, name: source, source, encoding: await chosenEncoding(encoding) });
  },
});
