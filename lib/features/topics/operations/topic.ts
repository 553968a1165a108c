// Learning a collection's topic, and seeing which members are off it.
import { z } from "zod";
import { enterCollection, roleIn } from "../../../app/access.ts";
import { recordActivity } from "../../../app/activity.ts";
import { type AppEvent, announce, listenFor } from "../../../app/events.ts";
import { line, time } from "../../../app/fields.ts";
import { defineJob, jobView, keyedJobId, startJob, stopJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { requireCollection } from "../../../app/jobs/walk.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { DONE, done, pageInput, pageOf, slice } from "../../../app/paging.ts";
import { MINUTE_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { collect } from "../../../ports/many.ts";
import { batchesOf, linksOf } from "../../../store/catalogue/read.ts";
import { findCollection } from "../../../store/collections.ts";
import { SUGGESTIONS_DECIDED } from "../../suggestions/operations/index.ts";
import { dropTopic, loadTopic, requireTopic, saveTopic, strays, straysPk } from "../store.ts";

/** Without `againstId`, refining keeps to whatever the topic was last learnt against. */
type Lesson = { collectionId: string; againstId?: string; refining?: boolean };

export const trainTopicJob = defineJob<Lesson, { after: string; strays: number }>({
  kind: "train-topic",
  async *run(home, { input: { collectionId, againstId, refining }, checkpoint }) {
    const { flagStrays, learnTopic, rescoreSuggestions } = await import("../learn.ts");
    let collection = await requireCollection(home, collectionId);
    if (!checkpoint) {
      const otherId = refining ? (await requireTopic(home, collection)).againstId : againstId;
      const against = otherId === undefined ? undefined : await requireCollection(home, otherId);
      collection = await saveTopic(home, collectionId, yield* learnTopic(home, collection, against));
      yield { checkpoint: { after: "", strays: 0 } };
    }
    const { topic } = await requireTopic(home, collection);
    let flagged = checkpoint?.strays ?? 0;
    for await (const { some, last, progress } of batchesOf(home, collectionId, 100, { after: checkpoint?.after })) {
      flagged += await flagStrays(home, collectionId, topic, some);
      yield { checkpoint: { after: last, strays: flagged }, note: "Scoring the members", ...progress };
    }
    await rescoreSuggestions(home, collectionId, topic);
    return { strays: flagged };
  },
});

const REFINING = "refining";
/**
 * The topic is trained again this long after the last decision on a suggestion, so that many decisions in a row cause
 * one training.
 */
export const REFINE_AFTER_MS = 10 * MINUTE_MS;

export const refineTopicSoon = listenFor(SUGGESTIONS_DECIDED, async (context) => {
  const { collection, home } = context;
  if (collection.topicAt === undefined) return;
  const options = { key: REFINING, startAtMs: home.clock.nowMs() + REFINE_AFTER_MS };
  await startJob(context, trainTopicJob, { collectionId: collection.id, refining: true }, options);
});

export const FORGETTING_TOPIC: AppEvent = { description: "A collection's topic is about to be forgotten." };

export const trainTopic = onCollection({
  method: "POST",
  path: "/collections/{id}/topic",
  summary: "Learn a collection's topic from its pages, and flag the members that are off it",
  status: 202,
  needs: "curator",
  input: {
    against: line(100)
      .optional()
      .describe("The id or name of a collection on other topics. The default is pages in general."),
  },
  output: jobView,
  async run(context, { against }) {
    const { home, actor, collection } = context;
    const other = against === undefined ? undefined : await enterCollection(home.table, actor, against, "viewer");
    if (other?.id === collection.id)
      throw new RefusalError("invalid", "against: Choose another collection than this one.");
    await stopJob(home, keyedJobId(trainTopicJob, collection.id, REFINING));
    await recordActivity(context, "had the collection's topic learnt");
    return startJob(
      context,
      trainTopicJob,
      { collectionId: collection.id, againstId: other?.id },
      { key: WHOLE_COLLECTION },
    );
  },
});

const topicView = z.object({
  trainedAt: time,
  against: z
    .object({ id: z.string(), name: z.string().optional() })
    .optional()
    .describe("Absent for pages in general."),
  pages: z.object({ members: z.int(), others: z.int(), accepted: z.int(), rejected: z.int() }),
  f1: z.number().optional().describe("How well the two collections were told apart, in cross-validation."),
  terms: z.array(z.string()).readonly().describe("The words that speak most for the topic."),
});
export type TopicView = z.infer<typeof topicView>;

async function topicViewOf({ home, actor, collection: entered }: InCollection): Promise<TopicView | undefined> {
  // Read again: the collection says whether it has a topic, and a training may have ended since it was entered.
  const collection = await requireCollection(home, entered.id);
  const learnt = await loadTopic(home, collection);
  if (!learnt || !collection.topicAt) return undefined;
  const { againstId: id, pages, f1, terms } = learnt;
  const other = id && roleIn(actor, id) ? await findCollection(home.table, id) : undefined;
  return {
    trainedAt: collection.topicAt,
    against: id === undefined ? undefined : { id, name: other?.name },
    pages,
    f1,
    terms,
  };
}

export const getTopic = onCollection({
  method: "GET",
  path: "/collections/{id}/topic",
  summary: "Show a collection's topic, if it has been learnt",
  needs: "viewer",
  input: {},
  output: z.object({
    topic: topicView.optional(),
    job: latestJobView,
    refining: jobView.optional().describe("The latest training that decisions on suggestions set off."),
  }),
  run: async (context) => ({
    job: await latestJob(context, trainTopicJob, WHOLE_COLLECTION),
    refining: await latestJob(context, trainTopicJob, REFINING),
    topic: await topicViewOf(context),
  }),
});

export const deleteTopic = onCollection({
  method: "DELETE",
  path: "/collections/{id}/topic",
  summary: "Forget a collection's topic, which also ends discovery",
  needs: "curator",
  input: {},
  output: done,
  async run(context) {
    const { home, collection } = context;
    for (const key of [WHOLE_COLLECTION, REFINING]) await stopJob(home, keyedJobId(trainTopicJob, collection.id, key));
    await announce(FORGETTING_TOPIC, context);
    await dropTopic(home, collection.id);
    if (collection.topicAt) await recordActivity(context, "had the collection's topic forgotten");
    return DONE;
  },
});

const strayView = z.object({
  id: z.string(),
  url: z.string(),
  title: z.string().optional(),
  score: z.number(),
  since: time,
});
export type StrayView = z.infer<typeof strayView>;

export const listStrays = onCollection({
  method: "GET",
  path: "/collections/{id}/topic/strays",
  summary: "List the members that are off the collection's topic, furthest first",
  needs: "viewer",
  input: pageInput,
  output: pageOf(strayView).extend({ total: z.int() }),
  async run({ home, collection }, input) {
    const all = collection.topicAt ? await collect(strays.all(home.table, { pk: straysPk(collection.id) })) : [];
    const byId = new Map(all.map((stray) => [stray.resourceId, stray]));
    const listed: StrayView[] = [];
    for await (const { id, url, title, pageTitle } of byId.size > 0 ? linksOf(home, collection.id) : []) {
      const stray = byId.get(id);
      if (stray) listed.push({ id, url, title: title ?? pageTitle, score: stray.score, since: stray.since });
    }
    const keyOf = ({ score, id }: StrayView): string => `${score.toFixed(3)} ${id}`;
    listed.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    return { ...slice(listed, keyOf, input), total: listed.length };
  },
});
