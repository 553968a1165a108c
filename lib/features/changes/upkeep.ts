// The feature's share of the sweep.
import type { Upkeep } from "../../pipeline/sweep.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import type { Home } from "../../settings/home.ts";
import { sendDigests } from "./due-digests.ts";
import { lastWeek } from "./listing.ts";
import { notes, notesPks } from "./records.ts";
import { thinChanges, updateChanges } from "./update.ts";

/** Alerts wait for the next sweep, so no collection may hold that up for long. */
const MOST_SWEEP_MS = 30 * SECOND_MS;
/**
 * `serve` shares its process with the console, and waits for a sweep before it stops. Reading old histories from SQLite
 * lets no request in, so that is mostly left to whoever asks for the list.
 */
const MOST_SERVING_MS = { recent: 5 * SECOND_MS, backlog: 50 };
const LEAST_RUN_MS = 500;
const SHARE_OF_A_RUN = 0.05;
const NOTES_SAMPLED = 25;

/**
 * Someone may be waiting for `run` to end, so comparing gets a twentieth of the time for which notes have been gathering.
 * That is enough unless nearly every page has changed, and the next run, which finds older notes, has time for the rest.
 */
async function timeAfterARunMs({ table, clock }: Home, collectionId: string): Promise<number> {
  const pages = await Promise.all(notesPks(collectionId).map((pk) => notes.query(table, { pk, limit: NOTES_SAMPLED })));
  const agesMs = pages.flatMap(({ items }) => items.map(({ atMs }) => clock.nowMs() - atMs));
  return Math.max(LEAST_RUN_MS, SHARE_OF_A_RUN * Math.max(0, ...agesMs));
}

export const upkeep: Upkeep = async (home, collection, { final, deadlineMs = Infinity }) => {
  const nowMs = home.clock.nowMs();
  const after = (ms: number): number => Math.min(deadlineMs, nowMs + ms);
  const isServing = !final && deadlineMs === Infinity;
  const { recent, backlog } = isServing ? MOST_SERVING_MS : { recent: MOST_SWEEP_MS, backlog: MOST_SWEEP_MS };
  await updateChanges(home, collection, lastWeek(nowMs), {
    deadlineMs: after(final ? await timeAfterARunMs(home, collection.id) : recent),
    backlogDeadlineMs: after(backlog),
  });
  await sendDigests(home, collection, deadlineMs);
  await thinChanges(home, collection, deadlineMs);
};
