// When a resource is visited next, and the message that asks for a visit.

import { hostOf } from "../page/address.ts";
import { HOUR_MS, type Iso, iso } from "../ports/clock.ts";
import { RefusalError, untilUncontested, won } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { FORMAT } from "../ports/records.ts";
import { fieldIs, type Table } from "../ports/table.ts";
import type { Collection } from "./records/collection.ts";
import { type Due, dues } from "./records/due.ts";
import type { Resource } from "./records/resource.ts";
import type { VisitId } from "./records/visit.ts";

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

/** Moves a due time, unless someone else has moved it since it was read. Other fields are left alone. */
export function moveDue(table: Table, due: Due, atMs: number, reserved?: boolean): Promise<unknown> {
  const dueAt = iso(atMs);
  const set = { dueAt, i1sk: dueAt, reserved: reserved || undefined };
  return table.update(dues.key(due), { set }, fieldIs("dueAt", due.dueAt));
}

/** Asks for a visit to follow `visit` at `atMs`, unless one comes sooner anyway. */
export function visitAgain(table: Table, visit: VisitId, atMs: number, reserved = true): Promise<void> {
  return untilUncontested(async () => {
    const due = await dues.get(table, visit);
    // Dispatch sends a message before it moves the due time, so that may still be this visit's own.
    if (!due || (due.dueAt > visit.dueAt && due.dueAt <= iso(atMs))) return;
    await moveDue(table, due, atMs, reserved);
  });
}

export type VisitOrder = Readonly<{ resourceId: string; collectionId: string; host: string; dueAt: Iso }>;

export const orderBody = ({ resourceId, collectionId, host, dueAt }: VisitOrder): string =>
  JSON.stringify({ v: FORMAT, resourceId, collectionId, host, dueAt });

export function parseOrder(body: string): VisitOrder {
  const { resourceId, collectionId, host, dueAt } = JSON.parse(body) ?? {};
  const complete = [resourceId, collectionId, host, dueAt].every((field) => typeof field === "string");
  if (!complete || !Number.isFinite(Date.parse(dueAt))) throw new Error("The message is not an order for a visit.");
  return { resourceId, collectionId, host, dueAt };
}

/** Makes links due now. They then wait for their hosts' slots like any others. */
export async function makeDue({ table, clock }: Ports, resourceIds: readonly string[]): Promise<void> {
  const nowMs = clock.nowMs();
  const found = await dues.getMany(
    table,
    resourceIds.map((resourceId) => ({ resourceId })),
  );
  await mapLimited(found, 100, async (due) => due && Date.parse(due.dueAt) > nowMs && won(moveDue(table, due, nowMs)));
}

/** Asks for a few visits at once, beside the schedule. */
export function orderVisits(
  { queue, clock }: Ports,
  collection: Collection,
  wanted: readonly Resource[],
): Promise<void> {
  if (collection.paused)
    throw new RefusalError("conflict", `"${collection.name}" is paused. Resume it to have its links visited.`);
  const paused = wanted.find((resource) => resource.paused);
  if (paused) throw new RefusalError("conflict", `${paused.url} is paused. Resume it to have it visited.`);
  const dueAt = iso(clock.nowMs());
  return queue.send(
    wanted.map(({ id, collectionId, url }) => ({
      body: orderBody({ resourceId: id, collectionId, host: hostOf(url), dueAt }),
    })),
  );
}
