// The housekeeping that runs every few minutes, and at the end of `run`.

import { sweepAlerts } from "../alerts/sweep.ts";
import { messageOf } from "../ports/errors.ts";
import type { Home } from "../settings/home.ts";
import { foldCatalogue } from "../store/catalogue.ts";
import { allCollections } from "../store/collections.ts";
import { recordHealth } from "../store/health.ts";
import { reportOversubscribed } from "./backlogs.ts";
import { watchNetwork } from "./outage.ts";

export type SweepOptions = Readonly<{
  /**
   * The caller has finished its visits, so alerts are sent at once instead of waiting to be grouped with later ones.
   */
  final?: boolean;
  deadlineMs?: number;
}>;

export async function sweep(home: Home, options: SweepOptions = {}): ReturnType<typeof sweepAlerts> {
  await watchNetwork(home);
  await reportOversubscribed(home);
  const sent = await sweepAlerts(home, options);
  for (const { id, name } of await allCollections(home.table)) {
    if (home.clock.nowMs() >= (options.deadlineMs ?? Infinity)) break;
    try {
      await foldCatalogue(home, id);
      await recordHealth(home, id, options.final === true);
    } catch (error) {
      home.log.error(`The catalogue of ${name} could not be brought up to date: ${messageOf(error)}`, { error });
    }
  }
  return sent;
}
