// Dispatch on one machine. A host's lane paces its visits, so they need no slots and are all queued at once.

import { setImmediate } from "node:timers/promises";
import { iso } from "../../ports/clock.ts";
import { HashedSet } from "../../ports/hashed.ts";
import { batches } from "../../ports/many.ts";
import type { EmbeddedHome } from "../../settings/home.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import { allCollections } from "../../store/collections.ts";
import { type Due, dues } from "../../store/records/due.ts";
import { parseOrders, type VisitOrder } from "../../store/schedule.ts";
import { earlierByMs } from "../common-time.ts";
import { duePages, withAddresses } from "../due.ts";
import { carryOut, type Plan, paces } from "../plans.ts";

const PAGE_SIZE = 1000;

export type Queued = Readonly<{ id: string; order: VisitOrder }>;

export function orderIn(body: string): VisitOrder | undefined {
  try {
    // On one machine each visit has a message of its own, since a run may keep to one collection.
    return parseOrders(body)[0];
  } catch {
    return undefined;
  }
}

/** What waits in the queue, for one collection or for all, after the message `afterId`. */
export async function* queuedOrders(
  { inbox }: EmbeddedHome,
  collectionId?: string,
  afterId = "",
): AsyncGenerator<Queued> {
  for (
    let page = await inbox.peek(PAGE_SIZE, afterId);
    page.length > 0;
    page = await inbox.peek(PAGE_SIZE, page.at(-1)?.id)
  ) {
    for (const { id, body } of page) {
      const order = orderIn(body);
      if (!order) await inbox.fail(id);
      else if ((collectionId ?? order.collectionId) === order.collectionId) yield { id, order };
    }
    // The store answers without waiting, so reading a long queue would otherwise make requests under way time out.
    if (page.length === PAGE_SIZE) await setImmediate();
  }
}

async function* everyDue(home: EmbeddedHome, collectionId?: string): AsyncGenerator<Due[]> {
  for (const { id } of await allCollections(home.table)) {
    if ((collectionId ?? id) !== id) continue;
    for await (const entries of batches(linksOf(home, id), PAGE_SIZE)) {
      const found = await dues.getMany(
        home.table,
        entries.map((entry) => ({ resourceId: entry.id })),
      );
      yield withAddresses(
        home.table,
        found.filter((due) => due !== undefined),
      );
    }
  }
}

async function linksInQueue(home: EmbeddedHome, collectionId?: string): Promise<HashedSet> {
  const links = new HashedSet();
  for await (const { order } of queuedOrders(home, collectionId)) links.add(order.resourceId);
  return links;
}

export type QueueingOptions = Readonly<{
  collectionId?: string;
  /** Every link, due or not. */
  all?: boolean;
  /** A regular visit that is due within this time counts as due. */
  aheadMs?: number;
}>;

/** Queues a visit for each link that is due and has none waiting. */
export async function queueDue(
  home: EmbeddedHome,
  { collectionId, all, aheadMs = 0 }: QueueingOptions = {},
): Promise<void> {
  const nowMs = home.clock.nowMs();
  const paceOf = paces(home.table);
  const pages = all ? everyDue(home, collectionId) : duePages(home.table, nowMs + aheadMs);

  let waiting: HashedSet | undefined;
  for await (const page of pages) {
    waiting ??= await linksInQueue(home, collectionId);
    const plans: Plan[] = [];
    for (const due of page) {
      const dueMs = Date.parse(due.dueAt);
      // A confirming visit that came early would confirm nothing.
      const isDue = dueMs <= nowMs + (due.reserved ? 0 : aheadMs);
      if ((!isDue && !all) || (collectionId ?? due.collectionId) !== due.collectionId) continue;
      const { intervalMs, resting, seeksCommonTime } = await paceOf(due);
      const atMs = Math.max(dueMs, nowMs);
      const earlierMs = seeksCommonTime ? earlierByMs(atMs, intervalMs) : 0;
      const send = { dueAt: all || dueMs > nowMs ? iso(nowMs) : due.dueAt, delayMs: 0 };
      plans.push({
        due,
        nextMs: isDue ? atMs + intervalMs - earlierMs : undefined,
        send: resting || waiting.has(due.resourceId) ? undefined : send,
      });
    }
    await carryOut(
      home,
      plans.map((plan) => [plan]),
      PAGE_SIZE,
    );
  }
}
