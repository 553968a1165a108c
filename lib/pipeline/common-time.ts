// Brings the visits of different collections to one address to the same time, so that they can share a request.
// A link's time follows from its own address and interval, and never from whether another collection has it. So no
// curator can tell from the times that an address is shared, and no list of the shared addresses is needed.
import { isoDay, MINUTE_MS } from "../ports/clock.ts";
import type { Ports } from "../ports/ports.ts";
import { type Due, dispatchLoads } from "../store/records/due.ts";

/** How often dispatch runs on AWS, and so how far ahead it gives out slots. */
export const ROUND_MS = 5 * MINUTE_MS;
/**
 * Rounds start up to a minute early or late, and a host's slots may be taken, so a link that has arrived is at times
 * sent by a neighbouring round. That must not set it moving again.
 */
const NEAR = { beforeMs: ROUND_MS + MINUTE_MS, afterMs: 2 * ROUND_MS + MINUTE_MS };
/** A visit comes at most this share of its interval early, so a link reaches its common time within eight visits. */
const MOST_EARLY_SHARE = 1 / 8;
/** A round with this many visits fills its batches, and leaves room for those that cannot wait. */
const VISITS_A_COMMON_ROUND = 2000;
/** The largest power of two that a day has room for. */
const MOST_COMMON_ROUNDS = 256;

/**
 * How much less than its interval a link waits after a visit at `atMs`. The common times are the multiples of the
 * interval, counted from midnight UTC, so a weekly visit meets a daily one, and that a six-hourly one.
 */
export const earlierByMs = (atMs: number, intervalMs: number): number =>
  Math.min(atMs % intervalMs, intervalMs * MOST_EARLY_SHARE);

/**
 * The same on AWS, where a link moves by whole rounds and so keeps its slot. A round cannot take every link, so the
 * address chooses one of `commonRounds`. The links of a crowded host are spread over all that there can be.
 */
export function earlierByRoundsMs(due: Due, roundStartMs: number, intervalMs: number, commonRounds: number): number {
  const rounds = due.crowded ? MOST_COMMON_ROUNDS : commonRounds;
  const atMs = roundStartMs - (Number.parseInt(due.address ?? "0", 16) % rounds) * ROUND_MS;
  if ((atMs + NEAR.beforeMs) % intervalMs < NEAR.beforeMs + NEAR.afterMs) return 0;
  // A link that stopped just short would be taken for one that has arrived, so it goes the rest of the way.
  const [wholeMs, stepMs] = [atMs % intervalMs, earlierByMs(atMs, intervalMs)];
  return Math.floor((wholeMs - stepMs < NEAR.afterMs + ROUND_MS ? wholeMs : stepMs) / ROUND_MS) * ROUND_MS;
}

/**
 * Adds visits to the day's count, and answers with how many common rounds the busiest day so far needs. That number
 * never falls and it grows by doubling, because each change moves half of the links.
 */
export async function countCommonRounds({ table, clock }: Ports, visits: number): Promise<number> {
  const day = isoDay(clock.nowMs());
  const known = await dispatchLoads.get(table, {});
  const today = visits + (known?.day === day ? known.today : 0);
  const busiest = Math.max(today, known?.busiest ?? 0);
  await table.put(dispatchLoads.toRow({ day, today, busiest }));
  return Math.min(MOST_COMMON_ROUNDS, 2 ** Math.ceil(Math.log2(Math.max(1, busiest / VISITS_A_COMMON_ROUND))));
}
