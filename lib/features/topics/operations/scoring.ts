// Applying a collection's topic to other pages.
import { z } from "zod";
import { typedUrl } from "../../../app/fields.ts";
import { uploadKey } from "../../../app/imports/operations.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { requireCollection } from "../../../app/jobs/walk.ts";
import { onCollection } from "../../../app/operation.ts";
import { uploaded } from "../../../app/uploaded.ts";
import { blobSource } from "../../../formats/source.ts";
import { isOfAPage } from "../../../formats/warc/captures.ts";
import { readCaptures } from "../../../formats/warc/read.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { nextRound } from "../samples.ts";
import { latestCaptures, type ScoreRow, scoreAddress, scoreCapture } from "../score.ts";
import { requireTopic } from "../store.ts";

/** They are kept in the job's row, as are the files' names. */
export const MOST_SCORED = { urls: 50, files: 100 };
const CAPTURES_AT_ONCE = 100;

type Scoring = { collectionId: string; urls: readonly string[]; files: readonly { key: string; name: string }[] };

export const scorePagesJob = defineJob<Scoring, { scoredUrls: readonly number[]; captures: number }>({
  kind: "score-pages",
  async *run(home, { input: { collectionId, urls, files }, checkpoint, signal }) {
    const { topic } = await requireTopic(home, await requireCollection(home, collectionId));
    let { scoredUrls = [], captures: skipped = 0 } = checkpoint ?? {};
    while (scoredUrls.length < urls.length) {
      const round = nextRound(urls.flatMap((url, index) => (scoredUrls.includes(index) ? [] : { url, index })));
      const rows = await Promise.all(round.map(({ url }) => scoreAddress(home, topic, url)));
      scoredUrls = [...scoredUrls, ...round.map(({ index }) => index)];
      yield { checkpoint: { scoredUrls, captures: 0 }, rows, done: scoredUrls.length, total: urls.length };
    }
    if (files.length === 0) return {};

    let problem: string | undefined;
    const sources = await Promise.all(files.map(({ key, name }) => blobSource(home.blobs, key, name)));
    const all = readCaptures(sources, {
      isUpload: true,
      signal,
      onProblem: ({ message }) => {
        problem = message;
      },
    });
    const rows: ScoreRow[] = [];
    let captures = 0;
    for await (const capture of latestCaptures(all)) {
      if (!isOfAPage(capture) || ++captures <= skipped) continue;
      rows.push(await scoreCapture(topic, capture));
      yield rows.length < CAPTURES_AT_ONCE
        ? { done: captures }
        : { checkpoint: { scoredUrls, captures }, rows: rows.splice(0), done: captures };
    }
    yield { checkpoint: { scoredUrls, captures }, rows };
    return { problem };
  },
});

export const scorePages = onCollection({
  method: "POST",
  path: "/collections/{id}/topic/scores",
  summary: "Score pages by a collection's topic. The job's rows are url, relevant and score",
  status: 202,
  needs: "curator",
  input: {
    urls: z.array(z.string().max(8000)).max(MOST_SCORED.urls).default([]),
    uploads: z.array(uploaded).max(MOST_SCORED.files).default([]).describe("WARC or WACZ files."),
  },
  output: jobView,
  async run(context, { urls, uploads }) {
    const { home, collection } = context;
    if (urls.length + uploads.length === 0)
      throw new RefusalError("invalid", "urls: Give at least one address or file.");
    await requireTopic(home, collection);
    const files = uploads.map(({ upload, name }) => ({ key: uploadKey(collection.id, upload), name }));
    return startJob(context, scorePagesJob, {
      collectionId: collection.id,
      urls: [...new Set(urls.map(typedUrl))],
      files,
    });
  },
});
