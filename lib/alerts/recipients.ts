// Who gets a message: subscribers, the administrator and the topic.
import type { Home } from "../settings/home.ts";
import type { Delivery } from "../store/records/delivery.ts";
import type { Cadence, Subscription } from "../store/records/subscription.ts";
import { NOBODY } from "./channels/email.ts";
import type { AlertSummary } from "./grouping.ts";
import { folded, shownTarget } from "./subscribers.ts";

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

type Audience = Readonly<{ to: Recipient; cadence: Cadence; slips: readonly AlertSummary[] }>;

/** The administrator gets whatever no subscription covers, so that every alert reaches someone. */
export function audiencesOf(
  home: Home,
  summaries: readonly AlertSummary[],
  active: readonly Subscription[],
): Audience[] {
  const owners = summaries.map((summary) => folded(summary.owner ?? ""));
  const ownedBy = (wanted: (owner: string) => boolean): AlertSummary[] =>
    summaries.filter((_, at) => wanted(owners[at] ?? ""));
  const followed = new Set(active.map(({ owner }) => owner && folded(owner)));
  const admin = followed.has(undefined) ? undefined : administrator(home);
  const audiences: Audience[] = active.map((subscription) => {
    const only = subscription.owner && folded(subscription.owner);
    const theirs = only ? ownedBy((owner) => owner === only) : summaries;
    return { to: subscriber(subscription), cadence: subscription.cadence, slips: theirs };
  });
  if (admin) audiences.push({ to: admin, cadence: "at-once", slips: ownedBy((owner) => !followed.has(owner)) });
  if (home.topic) audiences.push({ to: TOPIC, cadence: "at-once", slips: summaries });
  return audiences.filter((audience) => audience.slips.length > 0);
}
