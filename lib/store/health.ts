// How a collection's links stand, now and day by day.
import { groupOf } from "../judge/terms.ts";
import { isoDay } from "../ports/clock.ts";
import type { Ports } from "../ports/ports.ts";
import { recordType } from "../ports/records.ts";
import type { Query } from "../ports/table.ts";
import { type Entry, readCatalogue } from "./catalogue.ts";
import { collectionPk } from "./records/collection.ts";

/** `suspect` is a fault that no later visit has confirmed yet; `unchecked` is a page that we cannot tell about. */
export const HEALTHS = ["healthy", "problem", "suspect", "unchecked", "waiting", "paused"] as const;
export type Health = (typeof HEALTHS)[number];
export type Totals = Readonly<Record<Health, number>>;

export function healthOf({ paused, standing }: Pick<Entry, "paused" | "standing">): Health {
  if (paused) return "paused";
  if (standing?.incident) return "problem";
  if (standing?.condition === undefined) return "waiting";
  if (standing.doubt) return standing.doubt;
  if (standing.condition === "ok") return "healthy";
  return groupOf(standing.condition) === "cannot-tell" ? "unchecked" : "suspect";
}

export function totalsOf(entries: readonly Entry[]): Totals {
  const totals = { healthy: 0, problem: 0, suspect: 0, unchecked: 0, waiting: 0, paused: 0 };
  for (const entry of entries) totals[healthOf(entry)]++;
  return totals;
}

export type HealthDay = Readonly<{ collectionId: string; date: string; totals: Totals }>;

export const healthDays = recordType<HealthDay, Omit<HealthDay, "totals">>(({ collectionId, date }) => ({
  pk: collectionPk(collectionId),
  sk: `health#${date}`,
}));

export const healthDaysOf = (collectionId: string): Query => ({ pk: collectionPk(collectionId), prefix: "health#" });

/** Records today's totals, unless they are there already and not to be `renewed`. */
export async function recordHealth(ports: Ports, collectionId: string, renewed: boolean): Promise<void> {
  const id = { collectionId, date: isoDay(ports.clock.nowMs()) };
  if (!renewed && (await healthDays.get(ports.table, id))) return;
  await ports.table.put(healthDays.toRow({ ...id, totals: totalsOf(await readCatalogue(ports, collectionId)) }));
}
