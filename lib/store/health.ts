// How a collection's links stand, now and day by day.
import { isPermalink } from "../formats/links/readdress.ts";
import { groupOf } from "../judge/terms.ts";
import { recordType } from "../ports/records.ts";
import type { Query, Table } from "../ports/table.ts";
import type { Entry } from "./catalogue/entry.ts";
import { collectionPk } from "./records/collection.ts";

/** `suspect` is a fault that no later visit has confirmed yet; `unchecked` is a page that we cannot tell about. */
export const HEALTHS = ["healthy", "problem", "suspect", "unchecked", "waiting", "paused"] as const;
export type Health = (typeof HEALTHS)[number];
export type Totals = Readonly<Record<Health, number>>;

export function healthOf({ paused, standing }: Pick<Entry, "paused" | "standing">): Health {
  if (paused) return "paused";
  if (standing?.incident) return "problem";
  if (standing?.condition === undefined) return "waiting";
  if (standing.vouched) return "healthy";
  if (standing.doubt) return standing.doubt;
  if (standing.condition === "ok") return "healthy";
  return groupOf(standing.condition) === "cannot-tell" ? "unchecked" : "suspect";
}

/** The address that could be cited in place of the link's. A permalink is meant to redirect, so it has none. */
export function moveOf(entry: Pick<Entry, "url" | "paused" | "standing">): string | undefined {
  const movedTo = entry.standing?.movedTo;
  return movedTo && healthOf(entry) === "healthy" && !isPermalink(entry.url) ? movedTo : undefined;
}

export type HealthDay = Readonly<{ collectionId: string; date: string; totals: Totals }>;

export const healthDays = recordType<HealthDay, Omit<HealthDay, "totals">>(({ collectionId, date }) => ({
  pk: collectionPk(collectionId),
  sk: `health#${date}`,
}));

export const healthDaysOf = (collectionId: string): Query => ({ pk: collectionPk(collectionId), prefix: "health#" });

export const totalsFrom = (counts: Readonly<Record<string, number>>): Totals =>
  Object.fromEntries(HEALTHS.map((health) => [health, counts[health] ?? 0])) as Totals;

export async function lastRecordedTotals(table: Table, collectionId: string): Promise<Totals> {
  const { items } = await healthDays.query(table, { ...healthDaysOf(collectionId), reverse: true, limit: 1 });
  return totalsFrom(items[0]?.totals ?? {});
}
