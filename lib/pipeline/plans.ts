// What dispatch does in both homes: it learns each due link's pace, and carries out the plans that it makes.
import { guardPassed } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import type { Table } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { COLLECTIONS_PK, type Collection, collections } from "../store/records/collection.ts";
import type { Due } from "../store/records/due.ts";
import { intervalMsOf, moveDue, orderBody } from "../store/schedule.ts";

/** What to do with a due link: send it after a delay, if at all, and when it is due next, if that changes. */
export type Plan = Readonly<{
  due: Due;
  nextMs?: number;
  reserved?: boolean;
  daily?: boolean;
  crowded?: boolean;
  send?: { dueAt: string; delayMs: number };
}>;

/**
 * Sends the messages, and then moves the due times. After a crash in between, a visit is asked for twice rather than
 * never. Each group of plans makes one message.
 */
export async function carryOut(home: Home, groups: readonly (readonly Plan[])[], atOnce: number): Promise<void> {
  const { table, queue } = home;
  const messages = groups.flatMap((plans) => {
    const orders = plans.flatMap(({ due, send }) => (send ? { ...due, dueAt: send.dueAt } : []));
    return orders.length > 0 ? { body: orderBody(...orders), delayMs: plans[0]?.send?.delayMs } : [];
  });
  if (messages.length > 0) await queue.send(messages);
  // Links are read shard by shard. In order of id, their writes fall evenly on all the shards.
  const plans = groups.flat().sort((a, b) => (a.due.resourceId < b.due.resourceId ? -1 : 1));
  await mapLimited(plans, atOnce, async ({ due, nextMs, reserved, daily, crowded }) => {
    if (nextMs !== undefined) await guardPassed(moveDue(table, due, nextMs, { reserved, daily, crowded }));
  });
}

export type Pace = Readonly<{
  intervalMs: number;
  resting: boolean;
  /** The link moves towards its common time. That is of no use with one collection, or with an interval that keeps changing. */
  seeksCommonTime: boolean;
}>;

/**
 * Makes a function that gives a link's pace, and reads each collection only once. The links of a paused collection, or
 * of one that is being deleted, are not visited.
 */
export function paces(table: Table): (due: Due) => Promise<Pace> {
  const known = new Map<string, Collection | undefined>();
  let areSeveral: boolean | undefined;
  return async (due) => {
    areSeveral ??= (await collections.query(table, { pk: COLLECTIONS_PK, limit: 2 })).items.length > 1;
    const id = due.collectionId;
    if (!known.has(id)) known.set(id, await collections.get(table, { id }));
    const collection = known.get(id);
    return {
      intervalMs: intervalMsOf(due, collection ?? { watching: {} }),
      resting: !collection || Boolean(collection.paused || collection.deleting),
      seeksCommonTime: areSeveral && !collection?.adaptive,
    };
  };
}
