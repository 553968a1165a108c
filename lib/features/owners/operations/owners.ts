// A collection's owners, the job that keeps their worklists, and the switch for their digests.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { time } from "../../../app/fields.ts";
import { defineJob, type JobView, jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { requireCollection } from "../../../app/jobs/walk.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { pageInput, pageOf, slice } from "../../../app/paging.ts";
import { HOUR_MS } from "../../../ports/clock.ts";
import { newSecret } from "../../../ports/ids.ts";
import { mapLimited } from "../../../ports/many.ts";
import { sum } from "../../../stats/descriptive.ts";
import { troubledLinks } from "../../../store/citations/mending.ts";
import { ownerKeyOf } from "../../../store/citations/owners.ts";
import { tendOwner } from "../digest.ts";
import { emailOf, followSources, isUnsubscribed } from "../directory.ts";
import { digestSettings, NO_OWNER, type OwnerRecord, ownerRecordsOf } from "../records.ts";
import { listTasks } from "../worklist.ts";

/** It goes through the links first, and then through the owners. */
type Reached = Readonly<{ link?: string; owner?: string; digests?: number }>;

export const worklistsJob = defineJob<{ collectionId: string }, Reached>({
  kind: "worklists",
  async *run(home, { input: { collectionId }, checkpoint }) {
    const collection = await requireCollection(home, collectionId);
    if (!checkpoint) await followSources(home, collectionId);
    if (checkpoint?.owner === undefined) {
      for await (const { some, last, progress } of troubledLinks(home, collectionId, checkpoint?.link)) {
        await mapLimited(some, 8, (history) => listTasks(home, history));
        yield { checkpoint: { link: last }, ...progress };
      }
    }
    let digests = checkpoint?.digests ?? 0;
    for (const { id } of await ownerRecordsOf(home.table, collectionId)) {
      if (id <= (checkpoint?.owner ?? "")) continue;
      digests += Number(await tendOwner(home, collection, id));
      yield { checkpoint: { owner: id, digests }, note: "Counting each owner's links" };
    }
    return { digests };
  },
});

/** It repeats while the owners get digests. Otherwise it runs only when a curator wants to see the lists. */
export async function startWorklists(context: InCollection): Promise<JobView> {
  const collectionId = context.collection.id;
  const everyMs = (await digestSettings.get(context.home.table, { collectionId })) && HOUR_MS;
  return startJob(context, worklistsJob, { collectionId }, { key: WHOLE_COLLECTION, everyMs });
}

export const refreshWorklists = onCollection({
  method: "POST",
  path: "/collections/{id}/worklists",
  summary: "Bring the owners and their worklists up to date now, and post the digests that are due",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  run: startWorklists,
});

const work = {
  tasks: z.int().describe("Citations that need mending."),
  pages: z.int().describe("The pages that they are on."),
};

export const ownerView = z
  .object({
    id: z.string(),
    name: z.string(),
    email: z.string().optional().describe("Where their digest goes."),
    givenEmail: z.string().optional().describe("From a curator. It comes before the source's."),
    sourceEmail: z.string().optional(),
    links: z.int(),
    ...work,
    unsubscribed: z.boolean(),
    toldAt: time.optional().describe("When their last digest was posted."),
  })
  .meta({ id: "Owner" });
export type OwnerView = z.infer<typeof ownerView>;

export function ownerViewOf(owner: OwnerRecord): OwnerView {
  const { id, name = "", givenEmail, sourceEmail, links = 0, tasks = 0, pages = 0, toldAt } = owner;
  const unsubscribed = isUnsubscribed(owner);
  return { id, name, email: emailOf(owner), givenEmail, sourceEmail, links, tasks, pages, unsubscribed, toldAt };
}

const digest = z.enum(["off", "daily", "weekly"]);

export const listOwners = onCollection({
  method: "GET",
  path: "/collections/{id}/owners",
  summary: "List the owners of the pages that cite a collection's links, as of the last refresh",
  needs: "curator",
  input: pageInput,
  output: pageOf(ownerView).extend({
    digest,
    unowned: z.object(work).describe("What needs mending and has no owner."),
    unaddressed: z.object({ owners: z.int(), tasks: work.tasks }).describe("Owners with work to do and no address."),
    job: latestJobView,
  }),
  async run(context, page) {
    const { home, collection } = context;
    const job = await latestJob(context, worklistsJob, WHOLE_COLLECTION);
    const setting = await digestSettings.get(home.table, { collectionId: collection.id });
    const all = (await ownerRecordsOf(home.table, collection.id)).map(ownerViewOf);
    const keyOf = ({ name }: OwnerView): string => ownerKeyOf(name);
    // Someone whom the sources no longer name keeps their record, so that an unsubscription outlasts a gap.
    const named = all
      .filter(({ id, links, tasks, givenEmail }) => id !== NO_OWNER && (links || tasks || givenEmail))
      .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    const { tasks = 0, pages = 0 } = all.find(({ id }) => id === NO_OWNER) ?? {};
    const unaddressed = named.filter((owner) => owner.tasks > 0 && !owner.email);
    return {
      ...slice(named, keyOf, page),
      digest: setting?.cadence ?? ("off" as const),
      unowned: { tasks, pages },
      unaddressed: { owners: unaddressed.length, tasks: sum(unaddressed.map((owner) => owner.tasks)) },
      job,
    };
  },
});

export const setOwnerDigests = onCollection({
  method: "PUT",
  path: "/collections/{id}/owner-digests",
  summary: "Switch the owners' digests on or off. Switching them off also ends the links to their worklists",
  needs: "curator",
  input: { digest: digest.describe("How often, at most, an owner is written to.") },
  output: z.object({ digest, job: jobView }),
  async run(context, { digest: cadence }) {
    const { table } = context.home;
    const collectionId = context.collection.id;
    const { secret = newSecret() } = (await digestSettings.get(table, { collectionId })) ?? {};
    if (cadence === "off") await table.delete(digestSettings.key({ collectionId }));
    else await table.put(digestSettings.toRow({ collectionId, cadence, secret }));
    await recordActivity(context, `set the owners' digests to ${cadence}`);
    return { digest: cadence, job: await startWorklists(context) };
  },
});
