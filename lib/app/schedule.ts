// The bounds within which each page is visited as often as it is worth.
import { z } from "zod";
import { adaptInterval } from "../pipeline/adaptive.ts";
import { DAY_MS } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import { batchesOf } from "../store/catalogue/read.ts";
import { editCollection } from "../store/collections.ts";
import type { Collection } from "../store/records/collection.ts";
import { dues } from "../store/records/due.ts";
import { heads } from "../store/records/head.ts";
import { DEFAULT_EVERY_HOURS, intervalMsOf } from "../store/schedule.ts";
import { recordActivity } from "./activity.ts";
import { watching } from "./fields.ts";
import { defineJob, type JobView, startJob } from "./jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "./jobs/latest.ts";
import { requireCollection } from "./jobs/walk.ts";
import { type InCollection, onCollection } from "./operation.ts";

const DEFAULT_LONGEST_HOURS = 7 * 24;

export const rescheduleJob = defineJob<
  { collectionId: string },
  { after: string; visitsPerDay: number; fixedVisitsPerDay: number }
>({
  kind: "reschedule",
  async *run(home, { input: { collectionId }, checkpoint }) {
    const { table } = home;
    const collection = await requireCollection(home, collectionId);
    let { visitsPerDay = 0, fixedVisitsPerDay = 0 } = checkpoint ?? {};
    for await (const { some, last, progress } of batchesOf(home, collectionId, 500, { after: checkpoint?.after })) {
      const ids = some.map(({ id }) => ({ resourceId: id }));
      await mapLimited(
        await heads.getMany(table, ids),
        50,
        async (head) => head && adaptInterval(table, collection, head, true),
      );
      for (const due of await dues.getMany(table, ids)) {
        visitsPerDay += due ? DAY_MS / intervalMsOf(due, collection) : 0;
        fixedVisitsPerDay += due ? DAY_MS / intervalMsOf(due, { watching: collection.watching }) : 0;
      }
      yield { checkpoint: { after: last, visitsPerDay, fixedVisitsPerDay }, ...progress };
    }
    return { visitsPerDay, fixedVisitsPerDay };
  },
});

/** Brings forward each visit that is further off than the collection's settings now allow. */
export const reschedule = (context: InCollection): Promise<JobView> =>
  startJob(context, rescheduleJob, { collectionId: context.collection.id }, { key: WHOLE_COLLECTION });

const hours = watching.shape.everyHours.unwrap();

const scheduleView = z.object({
  adaptive: z.boolean(),
  everyHours: z.number().describe("The collection's usual interval."),
  minHours: z.number(),
  maxHours: z.number(),
  job: latestJobView,
});
export type ScheduleView = z.infer<typeof scheduleView>;

/** By default no page is visited more often than it would be anyway. */
function boundsOf({ adaptive, watching }: Collection): NonNullable<Collection["adaptive"]> {
  const usual = watching.everyHours ?? DEFAULT_EVERY_HOURS;
  return adaptive ?? { minHours: usual, maxHours: Math.max(usual, DEFAULT_LONGEST_HOURS) };
}

const viewOf = async (context: InCollection): Promise<ScheduleView> => ({
  adaptive: context.collection.adaptive !== undefined,
  everyHours: context.collection.watching.everyHours ?? DEFAULT_EVERY_HOURS,
  ...boundsOf(context.collection),
  job: await latestJob(context, rescheduleJob, WHOLE_COLLECTION),
});

export const getSchedule = onCollection({
  method: "GET",
  path: "/collections/{id}/schedule",
  summary: "Show whether a collection's intervals follow its pages' change rates, and within what bounds",
  needs: "viewer",
  input: {},
  output: scheduleView,
  run: viewOf,
});

export const setSchedule = onCollection({
  method: "PUT",
  path: "/collections/{id}/schedule",
  summary: "Let each page's interval follow its change rate within bounds, or go back to a fixed one",
  needs: "curator",
  input: { adaptive: z.boolean(), minHours: hours.optional(), maxHours: hours.optional() },
  output: scheduleView,
  async run(context, input) {
    const collection = await editCollection(context.home.table, context.collection.id, (before) => {
      const bounds = boundsOf(before);
      const { minHours = bounds.minHours, maxHours = bounds.maxHours } = input;
      if (input.adaptive && minHours > maxHours) {
        throw new RefusalError(
          "invalid",
          `minHours: The shortest interval (${minHours} hours) is longer than the longest (${maxHours}).`,
        );
      }
      return { ...before, adaptive: input.adaptive ? { minHours, maxHours } : undefined };
    });
    const { adaptive } = collection;
    await recordActivity(
      context,
      adaptive
        ? `made the schedule adaptive, from ${adaptive.minHours} to ${adaptive.maxHours} hours`
        : "made the schedule fixed",
    );
    await reschedule(context);
    return viewOf({ ...context, collection });
  },
});
