// Keeps each link's interval in step with how often it changes, where its collection allows that.
import { hoursWorthWaiting } from "../judge/interval.ts";
import type { Track } from "../judge/step.ts";
import { HOUR_MS } from "../ports/clock.ts";
import { guardPassed } from "../ports/errors.ts";
import { rowExists, type Table } from "../ports/table.ts";
import type { Collection } from "../store/records/collection.ts";
import { type Due, dues } from "../store/records/due.ts";
import type { Head } from "../store/records/head.ts";
import { DEFAULT_EVERY_HOURS, dueAfter, intervalMsOf, moveDue } from "../store/schedule.ts";

/** Each write is billed, and an interval that is off by this factor costs only 2.5% more delay and visits together. */
const WORTH_A_WRITE = 1.25;

/** The interval to store, if it has moved by enough or has reached a bound. */
export function newSuggestion(
  due: Pick<Due, "everyHours" | "suggestedHours" | "relevantLinksPerDay">,
  collection: Pick<Collection, "adaptive" | "watching">,
  track: Track | undefined,
): number | undefined {
  const { adaptive, watching } = collection;
  if (!adaptive || due.everyHours !== undefined) return undefined;
  const ideal = hoursWorthWaiting(track, watching.everyHours ?? DEFAULT_EVERY_HOURS, due.relevantLinksPerDay);
  const hours = intervalMsOf({ suggestedHours: Math.round(ideal) }, collection) / HOUR_MS;
  const moved = Math.abs(Math.log((hours * HOUR_MS) / intervalMsOf(due, collection)));
  const atBound = hours === adaptive.minHours || hours === adaptive.maxHours;
  return moved >= Math.log(WORTH_A_WRITE) || (atBound && moved > 0) ? hours : undefined;
}

/**
 * Updates the link's suggested interval, and writes only if that has moved. The next visit is brought forward if the
 * interval is shorter, or if it falls outside `newBounds`. A longer interval begins after the next visit.
 */
export async function adaptInterval(
  table: Table,
  collection: Collection,
  head: Head,
  newBounds = false,
): Promise<void> {
  const due = await dues.get(table, head);
  if (!due || head.lastVisitAt === undefined) return;
  const suggested = newSuggestion(due, collection, head.track);
  if (suggested === undefined && !newBounds) return;
  const suggestedHours = suggested ?? due.suggestedHours;
  if (suggested !== undefined) await guardPassed(table.update(dues.key(due), { set: { suggestedHours } }, rowExists));
  const lastMs = Date.parse(head.lastVisitAt);
  const latestMs = lastMs + intervalMsOf({ ...due, suggestedHours }, collection);
  if (!due.reserved && Date.parse(dueAfter(due, lastMs)) > latestMs) await guardPassed(moveDue(table, due, latestMs));
}
