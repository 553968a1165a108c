// Making, finding and ending subscriptions.
import { timingSafeEqual } from "node:crypto";
import { iso } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { idFrom, newId } from "../ports/ids.ts";
import { collect } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { collectionPk } from "../store/records/collection.ts";
import { type Subscription, subscriptions } from "../store/records/subscription.ts";
import { newWebhookSecret } from "./webhook.ts";

type Store = Pick<Ports, "table" | "clock">;

const SUBSCRIPTION_LIMITS = { perCollection: 200, addressChars: 254, urlChars: 2048 } as const;

/** One bare address. A name, a list or a comment would let one subscription reach others. */
const MAIL_ADDRESS = /^[^\s\p{C}@<>()[\],;:"\\]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u;
/** A mail domain has an ending, unless it is this machine. */
const WHOLE_DOMAIN = /(@localhost|@.+\.\p{L}[\p{L}\p{N}-]+)$/iu;

/** Owners and addresses are typed by people, in any case. */
export const folded = (name: string): string => name.trim().normalize("NFC").toLowerCase();

function cleanAddress(target: string): string {
  const address = target.trim().replace(/^mailto:/i, "");
  if (address.length > SUBSCRIPTION_LIMITS.addressChars || !MAIL_ADDRESS.test(address))
    throw new RefusalError("invalid", "Give one mail address, such as curator@example.org, with no name or brackets.");
  if (!WHOLE_DOMAIN.test(address))
    throw new RefusalError("invalid", `${address} lacks the end of its domain, such as .org. Give the whole address.`);
  return address;
}

function cleanUrl(target: string): string {
  const url = URL.parse(target);
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > SUBSCRIPTION_LIMITS.urlChars)
    throw new RefusalError(
      "invalid",
      `Give the address to post to. It starts with https:// or http:// and has at most ${SUBSCRIPTION_LIMITS.urlChars} characters.`,
    );
  if (url.username || url.password)
    throw new RefusalError(
      "invalid",
      "Leave the user name and password out of the address. Check the signature instead.",
    );
  return url.href;
}

export const maskedTarget = ({ channel, target }: Pick<Subscription, "channel" | "target">): string =>
  channel === "email" ? target : `${new URL(target).origin}/…`;

/** Two masked URLs on one host look the same, so each is shown with its name, or else with the start of its id. */
export function shownTarget(subscription: Pick<Subscription, "channel" | "target" | "name" | "id">): string {
  const { channel, target, id, name = id.slice(0, 6) } = subscription;
  return channel === "email" ? target : `${maskedTarget(subscription)} (${name})`;
}

export const subscriptionsOf = ({ table }: Store, collectionId: string): Promise<Subscription[]> =>
  collect(subscriptions.all(table, { pk: collectionPk(collectionId), prefix: "subscription#" }));

export type Wish = Pick<Subscription, "collectionId" | "channel" | "target" | "cadence" | "owner" | "name" | "by">;

/** Subscribing again changes the cadence, the name and who answers for it, and switches a disabled subscription back on. Its secrets stay. */
export async function subscribe(
  home: Store,
  wish: Wish,
): Promise<Readonly<{ subscription: Subscription; isNew: boolean }>> {
  const { collectionId, channel, cadence } = wish;
  const target = channel === "email" ? cleanAddress(wish.target) : cleanUrl(wish.target);
  const owner = wish.owner?.trim() || undefined;
  const id = idFrom(collectionId, channel, channel === "email" ? folded(target) : target, folded(owner ?? ""));
  const all = await subscriptionsOf(home, collectionId);
  const before = all.find((other) => other.id === id);
  if (!before && all.length >= SUBSCRIPTION_LIMITS.perCollection)
    throw new RefusalError(
      "too-many",
      `A collection can have ${SUBSCRIPTION_LIMITS.perCollection} subscriptions. Remove one, or subscribe a mailing list.`,
    );
  const subscription: Subscription = {
    ...{ id, collectionId, channel, target, owner, createdAt: iso(home.clock.nowMs()) },
    unsubscribeKey: newId() + newId(),
    secret: channel === "webhook" ? newWebhookSecret() : undefined,
    ...before,
    cadence,
    name: wish.name ?? before?.name,
    by: wish.by,
    disabled: undefined,
  };
  await home.table.put(subscriptions.toRow(subscription));
  return { subscription, isNew: !before };
}

export const unsubscribeToken = ({ collectionId, id, unsubscribeKey }: Subscription): string =>
  [collectionId, id, unsubscribeKey].join(".");

/**
 * A whole token whose subscription is gone has "ended". One that is cut off, or that belongs to an earlier subscription
 * of the same address, is "wrong": mail still goes out.
 */
export async function subscriptionByToken({ table }: Store, token: string): Promise<Subscription | "ended" | "wrong"> {
  const [, collectionId, id, key] = /^([\w-]{1,64})\.(\w{24})\.(\w{40})$/.exec(token) ?? [];
  if (!collectionId || !id || !key) return "wrong";
  const subscription = await subscriptions.get(table, { collectionId, id });
  if (!subscription) return "ended";
  const digest = (secret: string): Buffer => Buffer.from(idFrom(secret));
  return timingSafeEqual(digest(key), digest(subscription.unsubscribeKey)) ? subscription : "wrong";
}
