// The feature's share of the sweep.
import type { Upkeep } from "../../pipeline/sweep.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { sendDigests } from "./digest.ts";
import { lastWeek } from "./listing.ts";
import { thinChanges, updateChanges } from "./update.ts";

/** Alerts wait for the next sweep, so no collection's backlog may hold that up for long. */
const MOST_BACKLOG_MS = 30 * SECOND_MS;

export const upkeep: Upkeep = async (home, collection, { final, deadlineMs = Infinity }) => {
  const nowMs = home.clock.nowMs();
  const backlogDeadlineMs = Math.min(deadlineMs, nowMs + MOST_BACKLOG_MS);
  // No sweep follows a final one soon, so it compares all that the run has found.
  const deadlines = { deadlineMs: final ? deadlineMs : backlogDeadlineMs, backlogDeadlineMs };
  if (!(await updateChanges(home, collection, lastWeek(nowMs), deadlines))) return;
  await sendDigests(home, collection, deadlines.deadlineMs);
  await thinChanges(home, collection, deadlines.deadlineMs);
};
