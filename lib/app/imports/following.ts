// A collection follows a feed or sitemap by an import that repeats.

import { z } from "zod";
import { chosenEncoding } from "../../formats/links/encodings.ts";
import { HOUR_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { recordActivity } from "../activity.ts";
import { jobView, jobViewOf, keyedJobId, startJob, stopJob } from "../jobs/job.ts";
import type { Job } from "../jobs/record.ts";
import { onCollection } from "../operation.ts";
import { DONE, done } from "../paging.ts";
import { followingJobs, follows, listAt } from "./followed.ts";
import { importJob } from "./job.ts";
import { encoding, listAddress, retire } from "./operations.ts";

const MOST_FOLLOWED = 100;

const followView = z
  .object({
    url: z.string(),
    source: z.string().describe("What its citations have as their `source`."),
    everyHours: z.number(),
    retire: z.boolean(),
    job: jobView.describe("Its latest reading, and when the next is due."),
  })
  .meta({ id: "Follow" });
type FollowView = z.infer<typeof followView>;

const followViewOf = (job: Job): FollowView => ({
  url: String(job.input.url),
  source: String(job.input.source),
  everyHours: (job.everyMs ?? 0) / HOUR_MS,
  retire: job.input.retire === true,
  job: jobViewOf(job),
});

export const listFollows = onCollection({
  method: "GET",
  path: "/collections/{id}/follows",
  summary: "List the feeds, sitemaps and other lists that a collection follows",
  needs: "viewer",
  input: {},
  output: z.object({ items: z.array(followView) }),
  run: async (context) => ({ items: (await followingJobs(context)).map(followViewOf) }),
});

export const followList = onCollection({
  method: "POST",
  path: "/collections/{id}/follows",
  summary: "Import a feed, sitemap or other list now, and again at an interval",
  status: 202,
  needs: "curator",
  input: {
    url: listAddress,
    everyHours: z
      .number()
      .min(1)
      .max(366 * 24)
      .default(24),
    encoding,
    retire,
  },
  output: followView,
  async run(context, { url: typed, everyHours, retire = false, encoding: label }) {
    const encoding = await chosenEncoding(label);
    const { url, source } = await listAt(context, typed);
    if ((await followingJobs(context)).filter(({ input }) => input.source !== source).length >= MOST_FOLLOWED) {
      throw new RefusalError("too-many", `A collection can follow ${MOST_FOLLOWED} lists. Stop following one first.`);
    }
    const collectionId = context.collection.id;
    // Listed first, so that no job repeats unseen.
    await context.home.table.put(follows.toRow({ collectionId, jobId: keyedJobId(importJob, collectionId, source) }));
    const job = await startJob(
      context,
      importJob,
      { url, source, retire, encoding },
      { key: source, everyMs: everyHours * HOUR_MS },
    );
    await recordActivity(context, `began to follow ${source}`);
    return { url, source, everyHours, retire, job };
  },
});

export const unfollowList = onCollection({
  method: "DELETE",
  path: "/collections/{id}/follows",
  summary: "Stop following a list. Its links stay",
  needs: "curator",
  input: {
    url: listAddress,
    job: z.string().optional().describe("Its job's id, where two lists' masked addresses are alike."),
  },
  output: done,
  async run(context, { url, job }) {
    const { home, collection } = context;
    const { source } = await listAt(context, url, job);
    const follow = { collectionId: collection.id, jobId: keyedJobId(importJob, collection.id, source) };
    if (!(await follows.get(home.table, follow)))
      throw new RefusalError("not-found", `"${collection.name}" does not follow ${source}.`);
    await stopJob(home, follow.jobId);
    await home.table.delete(follows.key(follow));
    await recordActivity(context, `stopped following ${source}`);
    return DONE;
  },
});
