// Making, finding and showing subscriptions.
import { iso } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { idFrom, newId } from "../ports/ids.ts";
import { collect } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { collectionPk } from "../store/records/collection.ts";
import { type Subscription, subscriptions } from "../store/records/subscription.ts";
import { CHANNELS } from "./channels/index.ts";

type Store = Pick<Ports, "table" | "clock">;

const MOST_SUBSCRIPTIONS = 200;

/** Owners and addresses are typed by people, in any case. */
export const folded = (name: string): string => name.trim().normalize("NFC").toLowerCase();

export const maskedTarget = ({ channel, target }: Pick<Subscription, "channel" | "target">): string =>
  CHANNELS[channel].target.masked(target);

/** Two masked URLs on one host look the same, so each is shown with its name, or else with the start of its id. */
export function shownTarget(subscription: Pick<Subscription, "channel" | "target" | "name" | "id">): string {
  const { target, id, name = id.slice(0, 6) } = subscription;
  const masked = maskedTarget(subscription);
  return masked === target ? target : `${masked} (${name})`;
}

export const subscriptionsOf = ({ table }: Store, collectionId: string): Promise<Subscription[]> =>
  collect(subscriptions.all(table, { pk: collectionPk(collectionId), prefix: "subscription#" }));

export type SubscriptionRequest = Pick<
  Subscription,
  "collectionId" | "channel" | "target" | "cadence" | "changes" | "owner" | "name" | "by"
>;

/** Subscribing again changes the cadences, the name and who answers for it, and switches a disabled subscription back on. Its secrets stay. */
export async function subscribe(
  home: Store,
  wish: SubscriptionRequest,
): Promise<Readonly<{ subscription: Subscription; isNew: boolean }>> {
  const { collectionId, channel, cadence } = wish;
  const { target: rules, newSecret } = CHANNELS[channel];
  const target = rules.clean(wish.target);
  const owner = wish.owner?.trim() || undefined;
  const id = idFrom(collectionId, channel, rules.ignoresCase ? folded(target) : target, folded(owner ?? ""));
  const all = await subscriptionsOf(home, collectionId);
  const before = all.find((other) => other.id === id);
  if (!before && all.length >= MOST_SUBSCRIPTIONS)
    throw new RefusalError(
      "too-many",
      `A collection can have ${MOST_SUBSCRIPTIONS} subscriptions. Remove one, or subscribe a mailing list.`,
    );
  const subscription: Subscription = {
    ...{ id, collectionId, channel, target, owner, createdAt: iso(home.clock.nowMs()) },
    unsubscribeKey: newId() + newId(),
    secret: newSecret?.(),
    ...before,
    cadence,
    changes: wish.changes,
    changesSentThrough: wish.changes && before?.changesSentThrough,
    name: wish.name ?? before?.name,
    by: wish.by,
    disabled: undefined,
  };
  await home.table.put(subscriptions.toRow(subscription));
  return { subscription, isNew: !before };
}
