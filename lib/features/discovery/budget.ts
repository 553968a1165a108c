// A collection's daily budget of fetches, which the daily job and those on demand share.

import { isoDay } from "../../ports/clock.ts";
import { untilUncontested } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { fieldIs } from "../../ports/table.ts";
import { clamp } from "../../stats/descriptive.ts";
import type { Collection } from "../../store/records/collection.ts";
import { spendings } from "./records.ts";

/** For discovery on demand in a collection that has set no budget. */
const DEFAULT_PER_DAY = 100;
export const MOST_PER_DAY = 10_000;

export const budgetOf = ({ discoverPerDay }: Collection): number => discoverPerDay ?? DEFAULT_PER_DAY;

export async function spentToday({ table, clock }: Ports, collectionId: string): Promise<number> {
  return (await spendings.get(table, { collectionId, date: isoDay(clock.nowMs()) }))?.fetches ?? 0;
}

/** Takes up to `wanted` fetches from the budget, and answers with how many it got. A negative number gives some back. */
export function spend({ table, clock }: Ports, collection: Collection, wanted: number): Promise<number> {
  return untilUncontested(async () => {
    const id = { collectionId: collection.id, date: isoDay(clock.nowMs()) };
    const before = (await spendings.get(table, id))?.fetches;
    const spent = before ?? 0;
    const taken = clamp(wanted, -spent, Math.max(0, budgetOf(collection) - spent));
    if (taken !== 0) await table.put(spendings.toRow({ ...id, fetches: spent + taken }), fieldIs("fetches", before));
    return taken;
  });
}
