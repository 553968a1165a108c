// Which digests of changes are due. Most sweeps find none, and so load nothing that words one.
import { subscriptionsOf } from "../../alerts/subscribers.ts";
import { nextDigestMs } from "../../alerts/sweep.ts";
import { DAY_MS, iso } from "../../ports/clock.ts";
import type { Home } from "../../settings/home.ts";
import type { Collection } from "../../store/records/collection.ts";
import type { Subscription } from "../../store/records/subscription.ts";
import type { Span } from "./days.ts";

/** The time from a subscriber's last digest to the latest hour for one, if that has passed since. */
function dueSpanOf(
  { changes, changesSentThrough, createdAt, disabled }: Subscription,
  nowMs: number,
): Required<Span> | undefined {
  if (!changes || disabled) return undefined;
  const periodMs = changes === "daily" ? DAY_MS : 7 * DAY_MS;
  const untilMs = nextDigestMs(changes, nowMs) - periodMs;
  const until = iso(untilMs);
  return (changesSentThrough ?? createdAt) < until
    ? { since: changesSentThrough ?? iso(untilMs - periodMs), until }
    : undefined;
}

export async function sendDigests(home: Home, collection: Collection, deadlineMs: number): Promise<void> {
  for (const subscription of await subscriptionsOf(home, collection.id)) {
    const span = dueSpanOf(subscription, home.clock.nowMs());
    if (!span) continue;
    const { sendDigest } = await import("./digest.ts");
    if (home.clock.nowMs() >= deadlineMs || !(await sendDigest(home, collection, subscription, span))) return;
  }
}
