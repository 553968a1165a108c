// How many relevant links each member leads to. The adaptive schedule visits the fruitful ones sooner.

import { DAY_MS, iso } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { rowExists } from "../../ports/table.ts";
import { dues } from "../../store/records/due.ts";
import { type Scan, scans } from "./records.ts";

/**
 * The count of links found decays exponentially over this many days, so the count divided by them is a rate per day.
 */
const MEMORY_DAYS = 30;
const NEGLIGIBLE_LINKS = 0.1;
/** With no new links, the decayed count is saved only this often, to spare writes. */
const FADE_EVERY_MS = 7 * DAY_MS;

/** Adds `links` to a member's count, or with none, lets the count fade. */
export async function noteHarvest({ table, clock }: Ports, scan: Scan, links = 0): Promise<void> {
  const nowMs = clock.nowMs();
  const ageMs = scan.harvest ? nowMs - Date.parse(scan.harvest.at) : 0;
  if (links === 0 && ageMs < FADE_EVERY_MS) return;
  const count = links + (scan.harvest?.links ?? 0) * Math.exp(-ageMs / DAY_MS / MEMORY_DAYS);
  const harvest = count < NEGLIGIBLE_LINKS ? undefined : { links: count, at: iso(nowMs) };
  await guardPassed(table.update(scans.key(scan), { set: { harvest } }, rowExists));
  await guardPassed(
    table.update(dues.key(scan), { set: { relevantLinksPerDay: harvest && count / MEMORY_DAYS } }, rowExists),
  );
}
