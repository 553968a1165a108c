// When a link is visited next, and the message that asks for a visit.

import { hostOf } from "../page/address.ts";
import { masked } from "../page/credentials.ts";
import { DAY_MS, HOUR_MS, type Iso, iso } from "../ports/clock.ts";
import { guardPassed, RefusalError, untilUncontested } from "../ports/errors.ts";
import { idFrom } from "../ports/ids.ts";
import { mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { FORMAT } from "../ports/records.ts";
import { fieldIs, type Table } from "../ports/table.ts";
import type { Collection } from "./records/collection.ts";
import { type Due, dueIndexKey, dueShardOf, dues } from "./records/due.ts";
import type { Link } from "./records/link.ts";
import type { Visit, VisitId } from "./records/visit.ts";

export const DEFAULT_EVERY_HOURS = 24;

export function intervalMsOf(
  due: Pick<Due, "everyHours" | "suggestedHours">,
  collection: Pick<Collection, "adaptive" | "watching">,
): number {
  const { adaptive, watching } = collection;
  const usual = watching.everyHours ?? DEFAULT_EVERY_HOURS;
  const adapted = adaptive && Math.min(adaptive.maxHours, Math.max(adaptive.minHours, due.suggestedHours ?? usual));
  return (due.everyHours ?? adapted ?? usual) * HOUR_MS;
}

/** A daily link's first due time after `afterMs`. Any other link has only one, which may be earlier. */
export function dueAfter({ dueAt, daily }: Due, afterMs: number): Iso {
  const firstMs = Date.parse(dueAt);
  if (!daily || firstMs > afterMs) return dueAt;
  return iso(firstMs + (Math.floor((afterMs - firstMs) / DAY_MS) + 1) * DAY_MS);
}

/** Moves a due time, unless someone else has moved it since it was read. The link's settings are left alone. */
export function moveDue(
  table: Table,
  due: Due,
  atMs: number,
  { reserved, daily, crowded = due.crowded }: Pick<Due, "reserved" | "daily" | "crowded"> = {},
): Promise<unknown> {
  const set = {
    dueAt: iso(atMs),
    reserved: reserved || undefined,
    daily: daily || undefined,
    address: due.address,
    crowded,
    // The shard does not change. Naming it lets the table pace its writes there.
    i1pk: dueShardOf(due),
    i1sk: dueIndexKey({ resourceId: due.resourceId, dueAt: iso(atMs), daily }),
    // This keeps a function of format 1, still running during an upgrade, from misreading a daily row.
    v: FORMAT,
  };
  return table.update(dues.key(due), { set }, fieldIs("i1sk", dueIndexKey(due)));
}

/** Asks for a visit to follow `visit` at `atMs`, unless one comes sooner anyway. */
export function visitAgain(
  table: Table,
  visit: VisitId & Partial<Pick<Visit, "time">>,
  atMs: number,
  reserved = true,
): Promise<void> {
  // A visit also answers any order that fell due before it was made.
  const answeredMs = Math.max(Date.parse(visit.dueAt), Date.parse(visit.time ?? visit.dueAt));
  return untilUncontested(async () => {
    const due = await dues.get(table, visit);
    // Dispatch sends a message before it moves the due time, so that may still be this visit's own.
    const nextAt = due && dueAfter(due, answeredMs);
    if (!nextAt || (nextAt > visit.dueAt && nextAt <= iso(atMs))) return;
    await moveDue(table, due, atMs, { reserved });
  });
}

/** Queue messages carry this, so it leaves credentials out. Fetch compares whole addresses before it shares an answer. */
export const addressDigest = (url: string): string => idFrom(masked(url)).slice(0, 12);

export type VisitOrder = Pick<Due, "resourceId" | "collectionId" | "host" | "address" | "dueAt">;

/** Links without a digest of their address are each alone. */
export const byAddress = ({ address, resourceId }: VisitOrder): string => address ?? resourceId;

function orderOf(fields: Partial<VisitOrder> | null): VisitOrder {
  const { resourceId, collectionId, host, address, dueAt } = fields ?? {};
  const complete = [resourceId, collectionId, host, dueAt].every((field) => typeof field === "string");
  if (!complete || !Number.isFinite(Date.parse(dueAt ?? "")))
    throw new Error("The message is not an order for a visit.");
  return { resourceId, collectionId, host, address, dueAt } as VisitOrder;
}

/**
 * A message orders one visit, or several to one address. A function of format 1 that meets the second kind during an
 * upgrade fails on it, so the message comes again and no visit is lost.
 */
export function orderBody(...wanted: readonly VisitOrder[]): string {
  const orders = wanted.map(orderOf);
  return JSON.stringify({ v: FORMAT, ...(orders.length === 1 ? orders[0] : { orders }) });
}

export function parseOrders(body: string): VisitOrder[] {
  const message = JSON.parse(body);
  return (message?.orders ?? [message]).map(orderOf);
}

/** Makes links due now. They then wait for their hosts' slots like any others. */
export async function makeDue({ table, clock }: Ports, resourceIds: readonly string[]): Promise<void> {
  const nowMs = clock.nowMs();
  const found = await dues.getMany(
    table,
    resourceIds.map((resourceId) => ({ resourceId })),
  );
  await mapLimited(
    found,
    100,
    async (due) => due && dueAfter(due, nowMs) > iso(nowMs) && guardPassed(moveDue(table, due, nowMs)),
  );
}

/** Asks for a few visits at once, beside the schedule. */
export function orderVisits({ queue, clock }: Ports, collection: Collection, wanted: readonly Link[]): Promise<void> {
  if (collection.paused)
    throw new RefusalError("conflict", `"${collection.name}" is paused. Resume it to have its links visited.`);
  const paused = wanted.find((link) => link.paused);
  if (paused) throw new RefusalError("conflict", `${paused.url} is paused. Resume it to have it visited.`);
  const dueAt = iso(clock.nowMs());
  return queue.send(
    wanted.map(({ id, collectionId, url }) => ({
      body: orderBody({ resourceId: id, collectionId, host: hostOf(url), address: addressDigest(url), dueAt }),
    })),
  );
}
