// When a collection's content was made, and how well its replacements have restored it.
import { z } from "zod";
import { time } from "../../../app/fields.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { onCollection } from "../../../app/operation.ts";
import { type Iso, iso } from "../../../ports/clock.ts";
import { recordType } from "../../../ports/records.ts";
import type { Home } from "../../../settings/home.ts";
import { batchesOf, sampleOf } from "../../../store/catalogue/read.ts";
import { type LinkState, loadLinkState } from "../../../store/link-state.ts";
import { collectionPk } from "../../../store/records/collection.ts";
import { linkPk } from "../../../store/records/link.ts";
import { type Creation, creationOf, creationStatistics, observeDates, storedVersions } from "../../passages/index.ts";
import { MOST_RESTORED, measureRestoration } from "../../replacements/index.ts";

const measures = z.object({
  creation: z.object({
    pages: z.int().describe("Those with passages and at least two copies."),
    madeOverTime: z.number().describe("The share of them whose passages appeared at two or more times."),
    medianSpanDays: z.number().describe("From a page's oldest passage to its newest, among those."),
    meanSpanDays: z.number(),
    byCreationTimes: z
      .array(
        z.object({
          times: z.int().describe("10 stands for 10 or more."),
          pages: z.int(),
          medianSpanDays: z.number(),
          shares: z
            .array(z.number())
            .readonly()
            .describe("Of the text that appeared at the first time, the second, and so on."),
        }),
      )
      .readonly(),
    byFirstYear: z.array(z.object({ year: z.int(), pages: z.int() })).readonly(),
  }),
  restoration: z
    .object({
      replaced: z.int(),
      pages: z.int(),
      error: z
        .number()
        .describe("The quadratic mean of the change in the pages' likeness to each other. 0 is no change."),
    })
    .optional()
    .describe("Absent unless a link has been replaced, with a copy from before and one from after."),
});

type Statistics = z.infer<typeof measures> & Readonly<{ collectionId: string; measuredAt: Iso }>;

const statistics = recordType<Statistics, { collectionId: string }>(({ collectionId }) => ({
  pk: collectionPk(collectionId),
  sk: "statistics",
}));

/** Carries a page's part of the statistics from one run of the job to the next. */
const creations = recordType<{ resourceId: string; creation: Creation }, { resourceId: string }>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "creation",
}));

/** One copy shows nothing of when its passages came, so such a page is left out rather than counted as made at once. */
async function creationFor(home: Home, linkState: LinkState): Promise<Creation> {
  const versions = storedVersions(home, linkState);
  const latest = await versions.next();
  if (latest.done) return [];
  const dated = await observeDates(latest.value, versions);
  return dated.some(({ firstSeen, after }) => after || Date.parse(firstSeen) < latest.value.timeMs)
    ? creationOf(dated)
    : [];
}

export const statisticsJob = defineJob<{ collectionId: string }, { after: string; replacedIds: readonly string[] }>({
  kind: "statistics",
  async *run(home, { input: { collectionId }, checkpoint }) {
    const { table, clock } = home;
    const { after = "", replacedIds: known = [] } = checkpoint ?? {};
    const replacedIds = [...known];
    for await (const { some, last, progress } of batchesOf(home, collectionId, 1, { after })) {
      const [{ id }] = some;
      const linkState = await loadLinkState(table, id);
      if (!linkState) continue;
      await table.put(creations.toRow({ resourceId: id, creation: await creationFor(home, linkState) }));
      if (linkState.link.formerUrls?.length && replacedIds.length < MOST_RESTORED) replacedIds.push(id);
      yield { checkpoint: { after: last, replacedIds }, ...progress };
    }
    const entries = await sampleOf(home, collectionId);
    const pages = await creations.getMany(
      table,
      entries.map(({ id }) => ({ resourceId: id })),
    );
    const creation = creationStatistics(pages.map((page) => page?.creation ?? []));
    const restoration = await measureRestoration(
      home,
      entries.map(({ id }) => id),
      replacedIds,
    );
    await table.put(statistics.toRow({ collectionId, creation, restoration, measuredAt: iso(clock.nowMs()) }));
    return { pages: creation.pages };
  },
});

export const measureStatistics = onCollection({
  method: "POST",
  path: "/collections/{id}/statistics",
  summary: "Work out when a collection's content was made, and how well its replacements have restored it",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  run: (context) =>
    startJob(context, statisticsJob, { collectionId: context.collection.id }, { key: WHOLE_COLLECTION }),
});

export const getStatistics = onCollection({
  method: "GET",
  path: "/collections/{id}/statistics",
  summary: "Show the statistics of content and restoration, as they were last worked out",
  needs: "viewer",
  input: {},
  output: measures.partial().extend({ measuredAt: time.optional(), job: latestJobView }),
  async run(context) {
    const job = await latestJob(context, statisticsJob, WHOLE_COLLECTION);
    const { creation, restoration, measuredAt } =
      (await statistics.get(context.home.table, { collectionId: context.collection.id })) ?? {};
    return { creation, restoration, measuredAt, job };
  },
});
