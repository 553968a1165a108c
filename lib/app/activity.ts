// Who did what in a collection.

import { z } from "zod";
import { maskedTarget } from "../alerts/subscribers.ts";
import { DAY_MS, iso, MINUTE_MS } from "../ports/clock.ts";
import { newId } from "../ports/ids.ts";
import { recordType, ttlAt } from "../ports/records.ts";
import type { Table } from "../ports/table.ts";
import { collectionPk } from "../store/records/collection.ts";
import type { Subscription } from "../store/records/subscription.ts";
import { latestInShards, shardPk, shardPks } from "../store/shards.ts";
import { atLeast, roleIn } from "./access.ts";
import { batches, canBeUndone, KEPT_DAYS } from "./batches/record.ts";
import { time } from "./fields.ts";
import { type InCollection, onCollection } from "./operation.ts";
import { pageInput, pageOf } from "./paging.ts";

const activityView = z.object({
  at: time,
  by: z.string(),
  did: z.string().describe("What follows their name in a sentence."),
  resourceId: z.string().optional(),
  incidentId: z.string().optional(),
  batchId: z.string().optional().describe("Of a decision on many links, while it can be undone."),
});

type Activity = z.infer<typeof activityView> & Readonly<{ collectionId: string; id: string }>;

const activityListOf = (collectionId: string): string => `${collectionPk(collectionId)}#activity`;

const activities = recordType<Activity, Pick<Activity, "collectionId" | "at" | "id">>(
  ({ collectionId, at, id }) => ({ pk: shardPk(activityListOf(collectionId), id), sk: `${at}#${id}` }),
  ({ at }) => ({ ttl: ttlAt(Date.parse(at) + KEPT_DAYS * DAY_MS) }),
);

/** An entry with the same time and id is replaced. */
export const writeActivity = (table: Table, entry: Activity): Promise<void> => table.put(activities.toRow(entry));

/** `did` follows the actor's name, as in "paused https://example.org/". */
export function recordActivity(
  { home, actor, collection }: InCollection,
  did: string,
  about: Pick<Activity, "resourceId" | "incidentId"> = {},
): Promise<void> {
  const at = iso(home.clock.nowMs());
  return writeActivity(home.table, { collectionId: collection.id, id: newId(), at, by: actor.name, did, ...about });
}

/**
 * The name of whoever made a subscription that does not itself say, from the first entry that followed its making. A
 * later one can be about another subscription, because two URLs on one host are masked alike.
 */
export async function whoSubscribed(table: Table, subscription: Subscription): Promise<string | undefined> {
  const { collectionId, createdAt } = subscription;
  const soonAfter = { from: createdAt, to: iso(Date.parse(createdAt) + MINUTE_MS) };
  let first: Activity | undefined;
  for (const pk of shardPks(activityListOf(collectionId)))
    for await (const entry of activities.all(table, { pk, ...soonAfter }))
      if (entry.did.startsWith(`subscribed ${maskedTarget(subscription)} `) && (!first || entry.at < first.at))
        first = entry;
  return first?.by;
}

/**
 * Only curators may list subscribers and members, so a viewer is told that these changed, but not whose. The entries
 * are known by their wording. Who did it is withheld too, because people subscribe their own addresses.
 */
const ABOUT_PEOPLE = [
  { wording: /^(un)?subscribed /, did: "changed who gets alerts" },
  { wording: /^(made \S+@\S+ an? |removed \S+@\S+ from the members)/, did: "changed the members" },
] as const;

function withoutPeople(entry: Activity): Activity {
  const did = ABOUT_PEOPLE.find(({ wording }) => wording.test(entry.did))?.did;
  return did ? { ...entry, by: "someone", did } : entry;
}

export const listActivity = onCollection({
  method: "GET",
  path: "/collections/{id}/activity",
  summary: "List who did what, latest first",
  needs: "viewer",
  input: pageInput,
  output: pageOf(activityView),
  async run({ home, actor, collection }, input) {
    const page = await latestInShards(
      activityListOf(collection.id),
      input,
      (query) => activities.query(home.table, query),
      (entry) => activities.key(entry).sk,
    );
    const shown = atLeast(roleIn(actor, collection.id), "curator") ? page.items : page.items.map(withoutPeople);
    const named = await batches.getMany(
      home.table,
      shown.flatMap(({ batchId }) => (batchId ? { id: batchId } : [])),
    );
    const standing = named.flatMap((batch) => (batch && canBeUndone(batch) ? batch.id : []));
    return {
      ...page,
      items: shown.map(({ collectionId: _, id: __, batchId, ...entry }) => ({
        ...entry,
        batchId: standing.find((id) => id === batchId),
      })),
    };
  },
});
