// Dispatch on one machine. A host's lane paces its visits, so they need no slots and are all queued at once.
import { setImmediate } from "node:timers/promises";
import { iso } from "../../ports/clock.ts";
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
/** This many pages of due links are held at a time, and looked for in one reading of the queue. */
const PAGES_AT_A_TIME = 50;

export type Queued = Readonly<{ id: string; order: VisitOrder }>;

function orderIn(body: string): VisitOrder | undefined {
  try {
    // On one machine each visit has a message of its own, since a run may keep to one collection.
    return parseOrders(body)[0];
  } catch {
    return undefined;
  }
}

/** What waits in the queue, for one collection or for all, up to the message `untilId` if that is given. */
export async function* queuedOrders(
  { inbox }: EmbeddedHome,
  collectionId?: string,
  untilId?: string,
): AsyncGenerator<Queued> {
  for (let page = await inbox.peek(PAGE_SIZE); page.length > 0; page = await inbox.peek(PAGE_SIZE, page.at(-1)?.id)) {
    for (const { id, body } of page) {
      if (untilId !== undefined && id > untilId) return;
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

/** Gives each page of links with a set that tells which of them have a visit in the queue already. */
async function* withWaiting(
  home: EmbeddedHome,
  pages: AsyncIterable<Due[]>,
  collectionId?: string,
): AsyncGenerator<Readonly<{ page: Due[]; waiting: ReadonlySet<string> }>> {
  // The messages after this one were queued for earlier pages, and need not be read.
  let untilId: string | undefined;
  for await (const some of batches(pages, PAGES_AT_A_TIME)) {
    const wanted = new Set(some.flat().map(({ resourceId }) => resourceId));
    const waiting = new Set<string>();
    let lastId = "";
    for await (const { id, order } of queuedOrders(home, collectionId, untilId)) {
      if (wanted.has(order.resourceId)) waiting.add(order.resourceId);
      lastId = id;
    }
    untilId = lastId;
    for (const page of some) yield { page, waiting };
  }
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

  for await (const { page, waiting } of withWaiting(home, pages, collectionId)) {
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
