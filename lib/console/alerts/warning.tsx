// What the Overview says when a collection's alerts reach no one, which makes them as good as none.
import type { Child } from "hono/jsx";
import { NOBODY } from "../../alerts/channels/email.ts";
import type { CollectionView } from "../../app/collections.ts";
import { MOST_ITEMS } from "../../app/paging.ts";
import type { DeliveryView, SubscriptionView } from "../../app/subscriptions.ts";
import { groupBy } from "../../ports/many.ts";
import { counted } from "../../stats/figures.ts";
import { collectionPath } from "../collections/frame.tsx";
import type { Ctx } from "../env.ts";
import { Callout } from "../ui/page.tsx";

/** How many of the latest messages are searched for failures, beyond one for each subscription. */
const RECENT_DELIVERIES = 20;

/** Those whose latest message that was tried did not arrive, whether or not it will be tried again. */
function unreached(subscriptions: readonly SubscriptionView[], latestFirst: readonly DeliveryView[]): string[] {
  const tried = latestFirst.filter(({ state, error }) => state === "sent" || (error && state !== "cancelled"));
  const byRecipient = groupBy(tried, ({ subscriptionId, channel }) => subscriptionId ?? channel);
  const fails = (key: string): boolean => (byRecipient.get(key)?.[0]?.state ?? "sent") !== "sent";
  const theirs = subscriptions.filter(({ id, disabled }) => disabled || fails(id)).map(({ label }) => label);
  // The administrator is written to only while no subscription covers every link.
  const isCovered = subscriptions.some(({ owner, disabled }) => !owner && !disabled);
  const admin = !isCovered && fails("email") && byRecipient.get("email")?.[0]?.recipient;
  return [...theirs, ...(admin && admin !== NOBODY ? [admin] : []), ...(fails("topic") ? ["the SNS topic"] : [])];
}

export async function warningOnAlerts({ var: { call } }: Ctx, collection: CollectionView): Promise<Child> {
  const { id } = collection;
  const { items: subscriptions } = await call("listSubscriptions", { id, limit: MOST_ITEMS });
  const deliveries = await call("listDeliveries", { id, limit: subscriptions.length + RECENT_DELIVERIES });
  const [first, ...others] = unreached(subscriptions, deliveries.items);
  const onward = (label: string): Child => (
    <a class="button" href={collectionPath(collection, "/alerts")}>
      {label}
    </a>
  );
  if (first) {
    return (
      <Callout tone="warn" action={onward("See why")}>
        The latest message to {first}
        {others.length > 0 && ` and ${counted(others.length, "other")}`} could not be delivered.
      </Callout>
    );
  }
  return (
    subscriptions.length === 0 && (
      <Callout action={onward("Set up alerts")}>No one has subscribed to this collection's alerts.</Callout>
    )
  );
}
