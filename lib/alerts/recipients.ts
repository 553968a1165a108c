// Who gets a message: subscribers, the administrator and the topic.
import type { Home } from "../settings/home.ts";
import { allOwnersOf, ownerKeyOf, ownerKeysOf } from "../store/citations/owners.ts";
import type { Delivery } from "../store/records/delivery.ts";
import type { Cadence, Subscription } from "../store/records/subscription.ts";
import { NOBODY } from "./channels/email.ts";
import type { AlertSummary } from "./grouping.ts";
import { shownTarget } from "./subscribers.ts";

export type Recipient = Pick<Delivery, "channel" | "recipient" | "subscriptionId">;

export const TOPIC: Recipient = { channel: "topic", recipient: "topic" };

export const subscriber = (subscription: Subscription): Recipient => ({
  channel: subscription.channel,
  recipient: shownTarget(subscription),
  subscriptionId: subscription.id,
});

/** Undefined where the topic has to do: it reaches the administrator of a deployment that cannot send mail. */
export function administrator({ topic, mail, settings }: Home): Recipient | undefined {
  if (topic && !(mail && settings.adminEmail)) return undefined;
  return { channel: "email", recipient: settings.adminEmail ?? NOBODY };
}

type Audience = Readonly<{ to: Recipient; cadence: Cadence; owner?: string; slips: readonly AlertSummary[] }>;

/**
 * A subscription to one owner gets the links that any page of theirs cites. The administrator gets whatever no
 * subscription covers, so that every owner's share of an alert reaches someone.
 */
export function audiencesOf(
  home: Home,
  summaries: readonly AlertSummary[],
  active: readonly Subscription[],
): Audience[] {
  const keys = summaries.map(ownerKeysOf);
  const audiences: Audience[] = active.map((subscription) => {
    const { cadence, owner } = subscription;
    const only = owner && ownerKeyOf(owner);
    const theirs = only ? summaries.filter((_, at) => keys[at]?.includes(only)) : summaries;
    return { to: subscriber(subscription), cadence, owner, slips: theirs };
  });
  const followed = new Set(active.map(({ owner }) => owner && ownerKeyOf(owner)));
  function isCovered(summary: AlertSummary): boolean {
    const owners = allOwnersOf(summary);
    return (
      owners.length > 0 && owners.every((owner) => ownerKeysOf({ owners: [owner] }).some((key) => followed.has(key)))
    );
  }
  const admin = followed.has(undefined) ? undefined : administrator(home);
  if (admin)
    audiences.push({ to: admin, cadence: "at-once", slips: summaries.filter((summary) => !isCovered(summary)) });
  if (home.topic) audiences.push({ to: TOPIC, cadence: "at-once", slips: summaries });
  return audiences.filter((audience) => audience.slips.length > 0);
}
