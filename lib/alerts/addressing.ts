// Turns a group of alerts into a delivery for each recipient. Doing so twice makes the same deliveries.
import { DAY_MS, HOUR_MS, iso } from "../ports/clock.ts";
import { idFrom } from "../ports/ids.ts";
import type { Key } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { type Collection, collections } from "../store/records/collection.ts";
import { type Bulletin, type DigestPartId, deliveries, digestParts } from "../store/records/delivery.ts";
import { type Cadence, subscriptions } from "../store/records/subscription.ts";
import { addToDigest, composeBulletin } from "./bulletin.ts";
import type { Group } from "./grouping.ts";
import { post } from "./outbox.ts";
import { audiencesOf, subscriber } from "./recipients.ts";
import { subscriptionsOf } from "./subscribers.ts";

/** The parts that are due to one subscriber. */
export type Digest = Readonly<{ collectionId: string; subscriptionId: string; parts: readonly DigestPartId[] }>;

/** Before the working day in Europe and the Americas. */
const DIGEST_HOUR_UTC = 7;
/** 5 January 1970. */
const A_MONDAY_MS = 4 * DAY_MS;

function nextDigestMs(cadence: Exclude<Cadence, "at-once">, afterMs: number): number {
  const periodMs = cadence === "daily" ? DAY_MS : 7 * DAY_MS;
  const firstMs = A_MONDAY_MS + DIGEST_HOUR_UTC * HOUR_MS;
  return firstMs + (Math.floor((afterMs - firstMs) / periodMs) + 1) * periodMs;
}

async function livingCollection({ table }: Home, id: string): Promise<Collection | undefined> {
  const collection = await collections.get(table, { id });
  return collection?.deleting ? undefined : collection;
}

/** `stamp` names the group for good. Answers with the keys of its deliveries. */
export async function addressGroup(home: Home, group: Group, stamp: string, atMs: number): Promise<Key[]> {
  const { kind, collectionId } = group;
  const collection = await livingCollection(home, collectionId);
  if (!collection) return [];
  const active = (await subscriptionsOf(home, collectionId)).filter(({ disabled }) => !disabled);
  const whole = await composeBulletin(home.table, { kind, collection }, group.slips);
  const posted: Key[] = [];
  for (const { to, cadence, slips } of audiencesOf(home, group.slips, active)) {
    const bulletin =
      slips.length === group.slips.length ? whole : await composeBulletin(home.table, { kind, collection }, slips);
    if (!bulletin) continue;
    const { subscriptionId, channel } = to;
    const id = idFrom(stamp, subscriptionId ?? channel);
    if (subscriptionId && cadence !== "at-once")
      await home.table.put(
        digestParts.toRow({ id, subscriptionId, bulletin, dueAt: iso(nextDigestMs(cadence, atMs)) }),
      );
    else posted.push(deliveries.key(await post(home, { ...to, id, collectionId, content: bulletin })));
  }
  return posted;
}

export async function addressDigest(home: Home, digest: Digest, stamp: string): Promise<Key[]> {
  const { collectionId, subscriptionId } = digest;
  const subscription = await subscriptions.get(home.table, { collectionId, id: subscriptionId });
  if (!subscription || !(await livingCollection(home, collectionId))) return [];
  let content: Bulletin | undefined;
  for (const partId of digest.parts) {
    const part = await digestParts.get(home.table, partId);
    if (part) content = addToDigest(content, part.bulletin);
  }
  const id = idFrom(stamp, subscriptionId);
  return content ? [deliveries.key(await post(home, { ...subscriber(subscription), id, collectionId, content }))] : [];
}
