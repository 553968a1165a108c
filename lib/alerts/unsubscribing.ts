// The token in a letter's unsubscribe link.
import { timingSafeEqual } from "node:crypto";
import { idFrom } from "../ports/ids.ts";
import type { Ports } from "../ports/ports.ts";
import { type Subscription, subscriptions } from "../store/records/subscription.ts";

export const unsubscribeToken = ({ collectionId, id, unsubscribeKey }: Subscription): string =>
  [collectionId, id, unsubscribeKey].join(".");

/**
 * A whole token whose subscription is gone has "ended". One that is cut off, or that belongs to an earlier subscription
 * of the same address, is "wrong": mail still goes out.
 */
export async function subscriptionByToken(
  { table }: Pick<Ports, "table">,
  token: string,
): Promise<Subscription | "ended" | "wrong"> {
  const [, collectionId, id, key] = /^([\w-]{1,64})\.(\w{24})\.(\w{40})$/.exec(token) ?? [];
  if (!collectionId || !id || !key) return "wrong";
  const subscription = await subscriptions.get(table, { collectionId, id });
  if (!subscription) return "ended";
  const digest = (secret: string): Buffer => Buffer.from(idFrom(secret));
  return timingSafeEqual(digest(key), digest(subscription.unsubscribeKey)) ? subscription : "wrong";
}
