import type { Home } from "../settings/home.ts";
import type { Delivery } from "../store/records/delivery.ts";
import { type Pace, sendDue } from "./outbox.ts";
import { postRound } from "./round.ts";

export type SweepOptions = Readonly<{
  /** No sweep follows soon, so alerts are sent at once instead of waiting to be grouped. Digests keep their times. */
  final?: boolean;
  /** The clock's time after which nothing more is started. A message under way may take half a minute more. */
  deadlineMs?: number;
}>;

export type SweepSummary = Readonly<{
  sent: readonly Delivery[];
  /** Those with a `dueAt` will be tried again. */
  failed: readonly Delivery[];
  /** How many alerts wait for a later sweep, because their group may still grow. */
  held: number;
}>;

/** Sends the alerts, digests and retries that are due. Several may run at once, and any may be killed. */
export async function sweepAlerts(home: Home, options: SweepOptions = {}): Promise<SweepSummary> {
  const { final = false, deadlineMs = Number.POSITIVE_INFINITY } = options;
  const pace: Pace = { final, hasTime: () => home.clock.nowMs() < deadlineMs };
  const { posted, held } = await postRound(home, pace);
  const tried = await sendDue(home, posted, pace);
  return {
    sent: tried.filter(({ state }) => state === "sent"),
    failed: tried.filter(({ state }) => state === "failed" || state === "waiting"),
    held,
  };
}
