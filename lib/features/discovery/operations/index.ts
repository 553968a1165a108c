// Following the new links on a collection's pages, daily or on demand.

import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { listenFor } from "../../../app/events.ts";
import { defineJob, jobView, keyedJobId, startJob, stopJob } from "../../../app/jobs/job.ts";
import { latestJob } from "../../../app/jobs/latest.ts";
import { requireCollection } from "../../../app/jobs/walk.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { DAY_MS } from "../../../ports/clock.ts";
import { batchesOf } from "../../../store/catalogue/read.ts";
import { editCollection } from "../../../store/collections.ts";
import { memberKeysOf } from "../../suggestions/index.ts";
import { requireTopic } from "../../topics/index.ts";
import { FORGETTING_TOPIC } from "../../topics/operations/index.ts";
import { budgetOf, MOST_PER_DAY, spentToday } from "../budget.ts";
import { followLeads } from "../follow.ts";
import { scanPages } from "../scan.ts";

type Tally = { newLinks: number; fetched: number; suggested: number };
/** `more` says that links are left for another day. */
export type DiscoveryResult = Tally & { more: boolean };

const KEYS = { daily: "daily", onDemand: "on-demand" };

export const discoverJob = defineJob<
  { collectionId: string; allLinks?: boolean; daily?: boolean },
  Tally & { after: string }
>({
  kind: "discover",
  async *run(home, { input: { collectionId, allLinks, daily }, checkpoint }) {
    const collection = await requireCollection(home, collectionId);
    let { after, newLinks, fetched, suggested } = checkpoint ?? { after: "", newLinks: 0, fetched: 0, suggested: 0 };
    if (daily && collection.paused) return { newLinks, fetched, suggested, more: false };
    const { topic } = await requireTopic(home, collection);
    const memberKeys = await memberKeysOf(home, collectionId);

    for await (const { some, last, progress } of batchesOf(home, collectionId, 200, { after })) {
      newLinks += await scanPages(home, { collectionId, memberKeys, allLinks }, some);
      after = last;
      yield { checkpoint: { after, newLinks, fetched, suggested }, note: "Looking for new links", ...progress };
    }
    const rounds = followLeads({ home, collection, topic, memberKeys });
    for (;;) {
      const round = await rounds.next();
      if (round.done) return { newLinks, fetched, suggested, more: round.value };
      fetched += round.value.length;
      suggested += round.value.filter(({ outcome }) => outcome === "suggested").length;
      const progress = { note: "Fetching new links", done: fetched, total: undefined };
      yield { checkpoint: { after, newLinks, fetched, suggested }, rows: round.value, ...progress };
    }
  },
});

const discoveryView = z.object({
  daily: z.boolean().describe("Whether it runs by itself."),
  perDay: z.int().describe("The most links that are fetched in one day (UTC)."),
  fetchedToday: z.int(),
  dailyJob: jobView.optional(),
  job: jobView.optional().describe("The latest that was asked for."),
});
export type DiscoveryView = z.infer<typeof discoveryView>;

async function viewOf(context: InCollection): Promise<DiscoveryView> {
  const { home, collection } = context;
  const dailyJob = await latestJob(context, discoverJob, KEYS.daily);
  const job = await latestJob(context, discoverJob, KEYS.onDemand);
  const daily = dailyJob !== undefined && dailyJob.state !== "cancelled";
  return {
    daily,
    perDay: budgetOf(collection),
    fetchedToday: await spentToday(home, collection.id),
    dailyJob: daily ? dailyJob : undefined,
    job,
  };
}

const stopDiscovering = ({ home, collection }: InCollection): Promise<unknown> =>
  stopJob(home, keyedJobId(discoverJob, collection.id, KEYS.daily));

/** Without a topic, discovery cannot tell what to suggest. */
export const stopDiscoveringWithoutTopic = listenFor(FORGETTING_TOPIC, stopDiscovering);

export const getDiscovery = onCollection({
  method: "GET",
  path: "/collections/{id}/discovery",
  summary: "Show whether discovery runs daily, and what is left of its budget",
  needs: "viewer",
  input: {},
  output: discoveryView,
  run: viewOf,
});

export const updateDiscovery = onCollection({
  method: "PATCH",
  path: "/collections/{id}/discovery",
  summary: "Switch daily discovery on or off, or change its budget",
  needs: "curator",
  input: { daily: z.boolean().optional(), perDay: z.int().min(1).max(MOST_PER_DAY).optional() },
  output: discoveryView,
  async run(context, { daily, perDay }) {
    const { home } = context;
    if (daily) await requireTopic(home, context.collection);
    const collection = await editCollection(home.table, context.collection.id, (before) => ({
      ...before,
      discoverPerDay: perDay ?? before.discoverPerDay,
    }));
    if (daily === false) await stopDiscovering(context);
    if (daily && !(await viewOf(context)).daily) {
      await startJob(
        context,
        discoverJob,
        { collectionId: collection.id, daily },
        { key: KEYS.daily, everyMs: DAY_MS },
      );
    }
    const view = await viewOf({ ...context, collection });
    await recordActivity(context, `set discovery to ${view.perDay} links a day, ${view.daily ? "daily" : "on demand"}`);
    return view;
  },
});

export const startDiscovery = onCollection({
  method: "POST",
  path: "/collections/{id}/discovery",
  summary:
    "Fetch the new links on a collection's pages now, and suggest those on its topic. The job's rows are those fetched",
  status: 202,
  needs: "curator",
  input: { allLinks: z.boolean().optional().describe("Also follow the links that the pages have had all along.") },
  output: jobView,
  async run(context, { allLinks }) {
    await requireTopic(context.home, context.collection);
    await recordActivity(context, "started discovery");
    return startJob(context, discoverJob, { collectionId: context.collection.id, allLinks }, { key: KEYS.onDemand });
  },
});
