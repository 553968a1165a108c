// How a collection and its pages move over time.
import { z } from "zod";
import { time } from "../../../app/fields.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { requireCollection } from "../../../app/jobs/walk.ts";
import { onCollection, onLink } from "../../../app/operation.ts";
import { pageInput, pageOf, pageOfLinks } from "../../../app/paging.ts";
import { HOUR_MS, type Iso, iso } from "../../../ports/clock.ts";
import { mapLimited } from "../../../ports/many.ts";
import { recordType } from "../../../ports/records.ts";
import type { Home } from "../../../settings/home.ts";
import { Catalogue } from "../../../store/catalogue/open.ts";
import { batchesOf, sampleOf } from "../../../store/catalogue/read.ts";
import { loadLinkState, requireLinkState } from "../../../store/link-state.ts";
import { type Collection, collectionPk } from "../../../store/records/collection.ts";
import { dues } from "../../../store/records/due.ts";
import { linkPk } from "../../../store/records/link.ts";
import { intervalMsOf } from "../../../store/schedule.ts";
import { memberKeysOf } from "../../suggestions/index.ts";
import { loadTopic } from "../../topics/index.ts";
import { lifeOf } from "../life.ts";
import { measurePage, type Rates, type RelevanceBasis } from "../page.ts";
import { type Summary, summarize } from "../summary.ts";
import type { Life } from "../survival.ts";

const measured = (meaning: string): z.ZodOptional<z.ZodNumber> => z.number().optional().describe(meaning);

const ratesView = z.object({
  revisits: z.int(),
  changes: z.int(),
  changeRate: measured("The share of revisits that found a change."),
  relevance: measured("The chance that the latest version is on the topic."),
  stability: measured("The share of revisits at which it neither joined nor left the topic."),
  newLinks: measured("For each revisit, as are the next three."),
  goneLinks: z.number().optional(),
  newRelevantLinks: z.number().optional(),
  goneRelevantLinks: z.number().optional(),
  linksScored: measured("The share of the links that came or went whose relevance is known."),
});

const spread = z.object({ pages: z.int(), mean: z.number(), median: z.number() }).meta({ id: "Spread" });
const distribution = spread.extend({
  atZero: z.int(),
  atOne: z.int(),
  tenths: z.array(z.int()).readonly().describe("The pages up to 0.1, above that up to 0.2, and so on."),
});

const summaryView = z.object({
  measuredAt: time,
  links: z.int(),
  changeRate: distribution.optional(),
  changeRateOnTopic: spread.optional(),
  changeRateOffTopic: spread.optional(),
  stability: distribution.optional(),
  newLinks: spread.optional(),
  goneLinks: spread.optional(),
  newRelevantLinks: spread.optional(),
  goneRelevantLinks: spread.optional(),
  linksScored: spread.optional(),
  survival: z.object({
    links: z.int().describe("Those that were ever seen alive."),
    deaths: z.int(),
    curve: z.array(z.object({ day: z.int(), alive: z.number(), atRisk: z.int() })).readonly(),
    watchedDays: z.int(),
    halfLifeDays: z.int().optional().describe("Absent while more than half are alive."),
  }),
});
export type DynamicsView = z.infer<typeof summaryView>;

const summaries = recordType<{ collectionId: string; measuredAt: Iso; summary: Summary }, { collectionId: string }>(
  ({ collectionId }) => ({ pk: collectionPk(collectionId), sk: "dynamics" }),
);

const pageMeasures = recordType<{ resourceId: string; rates: Rates; life?: Life }, { resourceId: string }>(
  ({ resourceId }) => ({ pk: linkPk(resourceId), sk: "dynamics" }),
);

async function yardstickOf(home: Home, collection: Collection): Promise<RelevanceBasis | undefined> {
  const learnt = await loadTopic(home, collection);
  return learnt && { topic: learnt.topic, memberKeys: await memberKeysOf(home, collection.id) };
}

export const dynamicsJob = defineJob<{ collectionId: string }, { after: string }>({
  kind: "dynamics",
  async *run(home, { input: { collectionId }, checkpoint }) {
    const { table, clock } = home;
    const yardstick = await yardstickOf(home, await requireCollection(home, collectionId));
    for await (const { some, last, progress } of batchesOf(home, collectionId, 24, { after: checkpoint?.after })) {
      await mapLimited(some, 8, async ({ id }) => {
        const linkState = await loadLinkState(table, id);
        if (!linkState) return;
        const [{ rates }, life] = await Promise.all([
          measurePage(home, linkState, yardstick),
          lifeOf(table, linkState),
        ]);
        await table.put(pageMeasures.toRow({ resourceId: id, rates, life }));
      });
      yield { checkpoint: { after: last }, ...progress };
    }
    const pages = await pageMeasures.getMany(
      table,
      (await sampleOf(home, collectionId)).map(({ id }) => ({ resourceId: id })),
    );
    const summary = summarize(pages.flatMap((page) => page ?? []));
    await table.put(summaries.toRow({ collectionId, summary, measuredAt: iso(clock.nowMs()) }));
    return { links: summary.links };
  },
});

export const measureDynamics = onCollection({
  method: "POST",
  path: "/collections/{id}/dynamics",
  summary: "Measure how a collection's pages change, keep to its topic, gain and lose links, and die",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  run: (context) => startJob(context, dynamicsJob, { collectionId: context.collection.id }, { key: WHOLE_COLLECTION }),
});

export const getDynamics = onCollection({
  method: "GET",
  path: "/collections/{id}/dynamics",
  summary: "Show a collection's dynamics, as they were last measured. What could not be measured is absent",
  needs: "viewer",
  input: {},
  output: z.object({ dynamics: summaryView.optional(), job: latestJobView }),
  async run(context) {
    const job = await latestJob(context, dynamicsJob, WHOLE_COLLECTION);
    const stored = await summaries.get(context.home.table, { collectionId: context.collection.id });
    return {
      dynamics: stored && { ...stored.summary, measuredAt: stored.measuredAt },
      job,
    };
  },
});

const pageView = ratesView.extend({ id: z.string(), url: z.string(), title: z.string().optional() });

export const listDynamics = onCollection({
  method: "GET",
  path: "/collections/{id}/dynamics/pages",
  summary: "List each page's dynamics as they were last measured, in order of address",
  needs: "viewer",
  input: pageInput,
  output: pageOf(pageView),
  async run({ home, collection }, input) {
    const { items, cursor } = await pageOfLinks(new Catalogue(home, collection.id), input);
    const pages = await pageMeasures.getMany(
      home.table,
      items.map(({ id }) => ({ resourceId: id })),
    );
    return {
      cursor,
      items: items.flatMap(({ id, url, title, pageTitle }, index) => {
        const rates = pages[index]?.rates;
        return rates ? { id, url, title: title ?? pageTitle, ...rates } : [];
      }),
    };
  },
});

export const getResourceDynamics = onLink({
  method: "GET",
  path: "/resources/{id}/dynamics",
  summary: "Measure one page's dynamics now",
  needs: "viewer",
  input: {},
  output: ratesView.extend({
    everyHours: measured("How often it is visited. Absent while it is paused."),
    versions: z
      .array(ratesView.pick({ relevance: true, newLinks: true, goneLinks: true }).extend({ time }))
      .describe("Oldest first."),
  }),
  async run({ home, collection, link }) {
    const linkState = await requireLinkState(home.table, link.id);
    const { rates, versions } = await measurePage(home, linkState, await yardstickOf(home, collection));
    const due = await dues.get(home.table, linkState.head);
    return { ...rates, versions, everyHours: due && intervalMsOf(due, collection) / HOUR_MS };
  },
});
