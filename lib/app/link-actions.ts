// One action on many of a collection's links.
import { z } from "zod";
import { DAY_MS, iso } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { counted } from "../stats/figures.ts";
import { linkRecords } from "../store/records/link.ts";
import { type Batch, LINK_ACTIONS, type Target } from "./batches/record.ts";
import { doBatch, startBatch } from "./batches/start.ts";
import { linkIds, moment } from "./fields.ts";
import { jobView } from "./jobs/job.ts";
import { allMatching, digestOf, health } from "./links.ts";
import { type InCollection, onCollection } from "./operation.ts";
import { MOST_ITEMS } from "./paging.ts";
import { searchInput } from "./search.ts";

/** Nobody can see for us whether such a page is still there, so a curator's word on it does not last for ever. */
const VOUCHING_DAYS = { usual: 90, most: 366 };

const linkAction = z
  .enum(LINK_ACTIONS)
  .describe("`vouch` says that you looked at a link that could not be checked, and it is fine. `unvouch` ends that.");
const until = moment.optional().describe(`For \`vouch\`. The default is ${VOUCHING_DAYS.usual} days from now.`);

type Terms = Pick<Batch, "action" | "until">;

function termsOf({ home }: InCollection, { action, until }: Terms): Terms {
  if (action !== "vouch") return { action };
  const nowMs = home.clock.nowMs();
  const untilMs = until === undefined ? nowMs + VOUCHING_DAYS.usual * DAY_MS : Date.parse(until);
  if (untilMs <= nowMs || untilMs > nowMs + VOUCHING_DAYS.most * DAY_MS)
    throw new RefusalError("invalid", "until: give a time within the next year.");
  return { action, until: iso(untilMs) };
}

async function targetsOf({ home, collection }: InCollection, ids: readonly string[]): Promise<Target[]> {
  const unique = [...new Set(ids)];
  const found = await linkRecords.getMany(
    home.table,
    unique.map((id) => ({ id })),
  );
  return unique.map((id, i) =>
    found[i]?.collectionId === collection.id
      ? { id, collectionId: collection.id, url: found[i].url }
      : { id, reason: `"${collection.name}" has no link with the id "${id}". It may have been removed.` },
  );
}

export const changeResources = onCollection({
  method: "POST",
  path: "/collections/{id}/resources/actions",
  summary: "Pause, resume, remove, vouch for or check now up to 100 links. One that is gone does not stop the rest",
  needs: "curator",
  input: { action: linkAction, until, ids: linkIds.min(1).max(100) },
  output: z.object({
    items: z.array(z.object({ id: z.string(), url: z.string() })),
    refused: z.array(z.object({ id: z.string(), reason: z.string() })),
    batchId: z.string().describe("For undoing a pause, a resumption or a `vouch`."),
  }),
  async run(context, { ids, ...terms }) {
    const asked = { ...termsOf(context, terms), isOfOneLink: ids.length === 1 };
    const { batchId, rows } = await doBatch(context, asked, await targetsOf(context, ids));
    if (rows.every(({ reason }) => reason)) throw new RefusalError("conflict", rows[0]?.reason ?? "");
    return {
      items: rows.flatMap(({ id, url = "", reason }) => (reason ? [] : { id, url })),
      refused: rows.flatMap(({ id, reason }) => (reason ? { id, reason } : [])),
      batchId,
    };
  },
});

export const startResourceBatch = onCollection({
  method: "POST",
  path: "/collections/{id}/resources/batches",
  summary: "Pause, resume, remove, vouch for or check now any number of links. The job's rows give each outcome",
  status: 202,
  needs: "curator",
  input: {
    action: linkAction,
    until,
    ids: linkIds.min(1).max(MOST_ITEMS).optional(),
    all: z.boolean().optional().describe("Instead of `ids`: all that match the filters."),
    total: z.int().optional().describe("How many you saw match. If another number do, nothing is changed."),
    digest: z.string().max(40).optional().describe("The list's `digest`. If other links match, nothing is changed."),
    ...searchInput,
    health,
  },
  output: jobView,
  async run(context, { action, until, ids, all = false, total, digest, ...filters }) {
    if (all === (ids !== undefined)) throw new RefusalError("invalid", "Give either the links' `ids` or `all`.");
    const terms = termsOf(context, { action, until });
    if (ids) return startBatch(context, { ...terms, isOfOneLink: ids.length === 1 }, await targetsOf(context, ids));
    const found = await allMatching(context.home, context.collection.id, filters);
    if ((total ?? found.length) !== found.length) {
      const now = counted(found.length, "link");
      throw new RefusalError(
        "conflict",
        `The list has changed since you saw it, from ${total} to ${now}. Look at it again.`,
      );
    }
    if (digest !== undefined && digest !== digestOf(found))
      throw new RefusalError("conflict", "The list has changed since you saw it: other links match. Look at it again.");
    return startBatch(context, { ...terms, scheduled: true }, found);
  },
});
