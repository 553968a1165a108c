import { z } from "zod";
import { isoDay } from "../ports/clock.ts";
import { mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { type Figures, figuresOf, totalsOf } from "../store/catalogue/read.ts";
import { sumOf } from "../store/catalogue/sorted-list.ts";
import { ifUnready } from "../store/catalogue/unready.ts";
import { allCollections, editCollection, markDeleting, newCollection } from "../store/collections.ts";
import { HEALTHS, healthDays, healthDaysOf, lastRecordedTotals } from "../store/health.ts";
import type { Collection } from "../store/records/collection.ts";
import { removeCollection } from "../store/removal.ts";
import { intervalMsOf } from "../store/schedule.ts";
import { ROLES, roleIn } from "./access.ts";
import { recordActivity } from "./activity.ts";
import { announce, COLLECTION_MADE } from "./events.ts";
import { changedSettings, indexingProgress, line, patched, time, watching, watchingChange } from "./fields.ts";
import { defineJob, type JobView, jobView, startJob } from "./jobs/job.ts";
import { removeJobsOf } from "./jobs/removal.ts";
import { runJobBriefly } from "./jobs/run.ts";
import { checkAllJob } from "./links.ts";
import { type Context, type InCollection, onCollection, onInstallation, onOwn } from "./operation.ts";
import { pageInput, pageOf, slice } from "./paging.ts";
import { reschedule } from "./schedule.ts";
import { checkSelectors, forceSelectors, requireMatchesInCollection } from "./selectors.ts";

const name = line(100).refine((text) => !/^\.{1,2}$/.test(text), "must be more than dots");
const description = z.string().trim().max(2000);
const term = line(100).regex(/[\p{L}\p{N}]/u, "must have a letter or a digit");
const terms = z
  .array(term)
  .max(100)
  .readonly()
  .describe("Words and phrases whose coming or going makes a change notable.");
const totals = z.record(z.enum(HEALTHS), z.int()).describe("How many links stand in each way.");

const collectionView = z
  .object({
    id: z.string(),
    name: z.string(),
    description: z.string().optional(),
    createdAt: time,
    paused: z.boolean(),
    ignoreRobots: z.boolean(),
    watching,
    terms,
    role: z.enum(ROLES).optional().describe("The caller's role in it."),
    links: z.int(),
    totals,
    unconfirmed: z.int().describe("How many problems the first check found that await confirmation or a decision."),
    moves: z.int().describe("How many of its healthy pages have moved for good."),
    rebuilding: indexingProgress
      .optional()
      .describe("Set while its index is being rebuilt. The counts are then the last that were recorded, or 0."),
  })
  .meta({ id: "Collection" });
export type CollectionView = z.infer<typeof collectionView>;

async function countsOf(ports: Ports, id: string): Promise<Figures & Pick<CollectionView, "links" | "rebuilding">> {
  const figures = await figuresOf(ports, id).catch(ifUnready);
  if (!(figures instanceof Error)) return { links: sumOf(figures.totals), ...figures };
  const recorded = await lastRecordedTotals(ports.table, id);
  return { links: sumOf(recorded), totals: recorded, unconfirmed: 0, moves: 0, rebuilding: figures.progress };
}

async function viewOf({ home, actor }: Context, collection: Collection): Promise<CollectionView> {
  const { id, name, description, createdAt, paused = false, ignoreRobots = false, watching, terms = [] } = collection;
  const counts = await countsOf(home, id);
  return {
    id,
    name,
    description,
    createdAt,
    paused,
    ignoreRobots,
    watching,
    terms,
    role: roleIn(actor, id),
    ...counts,
  };
}

export async function collectionsOf({ home, actor }: Context): Promise<Collection[]> {
  return (await allCollections(home.table)).filter(({ id }) => roleIn(actor, id));
}

export const listCollections = onOwn({
  method: "GET",
  path: "/collections",
  summary: "List the collections that you may see",
  needs: "viewer",
  input: pageInput,
  output: pageOf(collectionView),
  async run(context, input) {
    const keyOf = (collection: Collection): string => collection.name.toLowerCase();
    const sorted = (await collectionsOf(context)).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    const { items, cursor } = slice(sorted, keyOf, input);
    return { items: await mapLimited(items, 8, (collection) => viewOf(context, collection)), cursor };
  },
});

export const createCollection = onInstallation({
  method: "POST",
  path: "/collections",
  summary: "Make a collection",
  status: 201,
  needs: "curator",
  input: {
    name,
    description: description.optional(),
    watching: watching.optional(),
    ignoreRobots: z.boolean().optional(),
  },
  output: collectionView,
  async run(context, input) {
    await checkSelectors(input.watching);
    const collection = await newCollection(context.home, { ...input, madeBy: context.actor.id });
    await recordActivity({ ...context, collection }, "made the collection");
    await announce(COLLECTION_MADE, { ...context, collection });
    return viewOf(context, collection);
  },
});

export const getCollection = onCollection({
  method: "GET",
  path: "/collections/{id}",
  summary: "Show a collection",
  needs: "viewer",
  input: {},
  output: collectionView,
  run: (context) => viewOf(context, context.collection),
});

export const updateCollection = onCollection({
  method: "PATCH",
  path: "/collections/{id}",
  summary: "Rename, pause or resume a collection, or change how its links are watched",
  needs: "curator",
  input: {
    name: name.optional(),
    description: description.nullish(),
    paused: z.boolean().optional(),
    ignoreRobots: z.boolean().optional(),
    watching: watchingChange.optional(),
    terms: terms.optional(),
    force: forceSelectors,
  },
  output: collectionView,
  async run(context, { id: _, force, watching, ...fields }) {
    await checkSelectors(watching);
    if (!force) await requireMatchesInCollection(context, watching);
    const collection = await editCollection(context.home.table, context.collection.id, (before) => ({
      ...patched(before, fields),
      watching: patched(before.watching, watching),
    }));
    const changed = changedSettings(context.collection, collection);
    if (changed.length > 0) await recordActivity(context, `changed the collection's settings (${changed.join(", ")})`);
    // Each link would otherwise wait out an interval first, which may be a year.
    if (context.collection.paused && !collection.paused) {
      await runJobBriefly(context.home, await startJob(context, checkAllJob, { collectionId: collection.id }));
    } else if (intervalMsOf({}, collection) < intervalMsOf({}, context.collection)) {
      await runJobBriefly(context.home, await reschedule(context));
    }
    return viewOf(context, collection);
  },
});

export const deleteCollectionJob = defineJob<{ collectionId: string; links: number }, { removed: number }>({
  kind: "delete-collection",
  async *run(home, { input, checkpoint }) {
    await markDeleting(home.table, input.collectionId);
    await removeJobsOf(home, input.collectionId);
    let removed = checkpoint?.removed ?? 0;
    for await (const count of removeCollection(home, { id: input.collectionId })) {
      removed += count;
      yield { checkpoint: { removed }, done: removed, total: input.links };
    }
    return { removed };
  },
});

export async function startDeleting(context: InCollection): Promise<JobView> {
  const { home, collection } = context;
  const { links } = await countsOf(home, collection.id);
  // The job belongs to no collection, since it outlives this one. It is stored first, so that none is left half deleted.
  const job = await startJob({ ...context, collection: undefined }, deleteCollectionJob, {
    collectionId: collection.id,
    links,
  });
  await markDeleting(home.table, collection.id);
  return job;
}

export const deleteCollection = onCollection({
  method: "DELETE",
  path: "/collections/{id}",
  summary: "Delete a collection, with its links and their history",
  status: 202,
  needs: "admin",
  input: {},
  output: jobView,
  run: startDeleting,
});

export const listHealth = onCollection({
  method: "GET",
  path: "/collections/{id}/health",
  summary: "List a collection's totals day by day, latest first",
  needs: "viewer",
  input: pageInput,
  output: pageOf(z.object({ date: z.iso.date(), totals })),
  async run({ home, collection }, { limit, cursor }) {
    const today = isoDay(home.clock.nowMs());
    const page = await healthDays.query(home.table, { ...healthDaysOf(collection.id), reverse: true, limit, cursor });
    const past = page.items.filter(({ date }) => date !== today).map(({ date, totals }) => ({ date, totals }));
    const now = cursor === undefined ? [{ date: today, totals: await totalsOf(home, collection.id) }] : [];
    return { items: [...now, ...past], cursor: page.cursor };
  },
});
