// The housekeeping that runs every few minutes, and at the end of `run`.

import { sweepAlerts } from "../alerts/sweep.ts";
import { loadParts } from "../features/list.ts";
import { isoDay } from "../ports/clock.ts";
import { messageOf } from "../ports/errors.ts";
import { recordType } from "../ports/records.ts";
import type { Home } from "../settings/home.ts";
import { totalsOf } from "../store/catalogue/read.ts";
import { updateCatalogue } from "../store/catalogue/update.ts";
import { allCollections } from "../store/collections.ts";
import { healthDays } from "../store/health.ts";
import type { Collection } from "../store/records/collection.ts";
import { reportOversubscribed } from "./backlogs.ts";
import { watchNetwork } from "./outage-watch.ts";

export type SweepOptions = Readonly<{
  /**
   * The caller has finished its visits, so alerts are sent at once instead of waiting to be grouped with later ones.
   */
  final?: boolean;
  deadlineMs?: number;
}>;

/** A feature's share of the sweep, for one collection. It stops soon after the deadline, and goes on in the next sweep. */
export type Upkeep = (home: Home, collection: Collection, options: SweepOptions) => Promise<void>;

export async function sweep(home: Home, options: SweepOptions = {}): ReturnType<typeof sweepAlerts> {
  await watchNetwork(home);
  await reportOversubscribed(home);
  const sent = await sweepAlerts(home, options);
  await tendCollections(home, options);
  return sent;
}

/** The last collection that a sweep worked on before its time ran out. */
const turns = recordType<{ collectionId: string }, object>(() => ({ pk: "sweep", sk: "turn" }));

/** Each sweep starts after the collection at which the last one ran out of time, so every collection has its turn. */
async function tendCollections(home: Home, { final = false, deadlineMs = Infinity }: SweepOptions): Promise<void> {
  const { table, clock, log } = home;
  const last = (await turns.get(table, {}))?.collectionId ?? "";
  const all = (await allCollections(table)).sort((a, b) => (a.id < b.id ? -1 : 1));
  const upkeeps = await loadParts("upkeep");
  for (const collection of [...all.filter(({ id }) => id > last), ...all.filter(({ id }) => id <= last)]) {
    const { id, name } = collection;
    try {
      if (await updateCatalogue(home, id, deadlineMs)) await recordHealth(home, id, final);
    } catch (error) {
      log.error(`The catalogue of ${name} could not be brought up to date: ${messageOf(error)}`, { error });
    }
    for (const { upkeep } of upkeeps) {
      await upkeep(home, collection, { final, deadlineMs }).catch((error) =>
        log.error(`The upkeep of ${name} failed, and will be tried again: ${messageOf(error)}`, { error }),
      );
    }
    if (clock.nowMs() >= deadlineMs) return table.put(turns.toRow({ collectionId: id }));
  }
}

/** Records today's totals, unless they are there already and not to be `renewed`. */
async function recordHealth(home: Home, collectionId: string, renewed: boolean): Promise<void> {
  const id = { collectionId, date: isoDay(home.clock.nowMs()) };
  if (!renewed && (await healthDays.get(home.table, id))) return;
  await home.table.put(healthDays.toRow({ ...id, totals: await totalsOf(home, collectionId) }));
}
