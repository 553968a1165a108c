// The first stage: turns due resources into messages, and moves their due times on.
import { DAY_MS, iso, MINUTE_MS, SECOND_MS } from "../ports/clock.ts";
import { won } from "../ports/errors.ts";
import { collect, mapLimited } from "../ports/many.ts";
import { ttlAt } from "../ports/records.ts";
import type { Table } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { type Collection, collections } from "../store/records/collection.ts";
import { BACKLOGS_PK, backlogs, type Due } from "../store/records/due.ts";
import { intervalMsOf, moveDue, orderBody } from "../store/schedule.ts";
import { type Hindrance, isShutOut, markUnvisited } from "../store/unvisited.ts";
import { hostOutlooks } from "../web/hosts.ts";
import { allDuePages, byDueTime, moveDailyCursor } from "./due.ts";
import { type HostSlots, openSlots, takeSlot } from "./slots.ts";

/** How often dispatch runs on AWS, and so how far ahead it gives out slots. */
export const ROUND_MS = 5 * MINUTE_MS;
/** Room for robots.txt and the page, a second apart. It allows a host 28,800 visits a day. */
const SLOT_MS = 3 * SECOND_MS;
/** A full round takes some seconds to send, and slots that had passed by then would fall together. */
const LEAD_MS = 15 * SECOND_MS;
/**
 * This allows about 2.9 million visits a day. If more were sent, they would only wait in the queue and miss their
 * slots.
 */
const MOST_VISITS_A_ROUND = 10_000;
/** Each moves an index entry, at two write units. At 6 ms a write, this many stay within the 1,000 a second that a shard takes. */
const WRITES_AT_ONCE = 12;

/** What to do with a due resource: send it after a delay, if at all, and when it is due next, if that changes. */
export type Plan = Readonly<{
  due: Due;
  nextMs?: number;
  reserved?: boolean;
  daily?: boolean;
  send?: { dueAt: string; delayMs: number };
}>;

/**
 * Sends the messages, and then moves the due times. After a crash in between, a visit is asked for twice rather than
 * never.
 */
export async function carryOut({ table, queue }: Home, plans: readonly Plan[], atOnce: number): Promise<number> {
  const messages = plans.flatMap(({ due, send }) =>
    send ? { body: orderBody({ ...due, dueAt: send.dueAt }), delayMs: send.delayMs } : [],
  );
  if (messages.length > 0) await queue.send(messages);
  await mapLimited(plans, atOnce, async ({ due, nextMs, reserved, daily }) => {
    if (nextMs !== undefined) await won(moveDue(table, due, nextMs, { reserved, daily }));
  });
  return messages.length;
}

export type Pace = Readonly<{ intervalMs: number; resting: boolean }>;

/**
 * Makes a function that gives a link's pace, and reads each collection only once. The links of a paused collection, or
 * of one that is being deleted, are not visited.
 */
export function paces(table: Table): (due: Due) => Promise<Pace> {
  const known = new Map<string, Collection | undefined>();
  return async (due) => {
    const id = due.collectionId;
    if (!known.has(id)) known.set(id, await collections.get(table, { id }));
    const collection = known.get(id);
    return {
      intervalMs: intervalMsOf(due, collection ?? { watching: {} }),
      resting: !collection || Boolean(collection.paused || collection.deleting),
    };
  };
}

/**
 * When a link that has its turn at `atMs` is due next. If that is a day on, and the link was on time, it is made to
 * repeat daily. One that already does is left as it is, which saves three write units.
 */
function nextAfter(due: Due, atMs: number, intervalMs: number): Pick<Plan, "nextMs" | "daily"> {
  // Late links stay in the queue by due time, where the longest overdue go first however far behind dispatch is.
  const daily = intervalMs === DAY_MS && atMs - Date.parse(due.dueAt) < 2 * ROUND_MS;
  return daily && due.daily ? {} : { nextMs: atMs + intervalMs, daily };
}

type HostRound = { slots: HostSlots; hindrance?: Hindrance; backlogged: boolean; oversubscribed: boolean };

export type Dispatched = Readonly<{
  sent: number;
  /** Moved to a later slot of their host. */
  postponed: number;
  /** How long the longest overdue visit had waited. */
  overdueMs: number;
  /** Hosts with more links than slots, whose links are therefore visited less often than asked. */
  oversubscribed: string[];
}>;

/** One round on AWS. What it does not reach by `deadlineMs` stays at the head of the index for the next. */
export async function dispatch(
  home: Home,
  { deadlineMs = Infinity }: { deadlineMs?: number } = {},
): Promise<Dispatched> {
  const { table, clock, settings } = home;
  const startMs = clock.nowMs();
  const round = { startMs: startMs + LEAD_MS, endMs: startMs + LEAD_MS + ROUND_MS };
  const paceOf = paces(table);
  const waiting = await collect(backlogs.all(table, { pk: BACKLOGS_PK }));
  const backlogOf = new Map(waiting.filter(({ until }) => until > iso(startMs)).map((it) => [it.host, it]));
  const hosts = new Map<string, HostRound>();
  const result = { sent: 0, postponed: 0, overdueMs: 0 };

  async function meetHosts(page: readonly Due[]): Promise<void> {
    const fresh = new Set(page.map(({ host }) => host).filter((host) => !hosts.has(host)));
    for (const [host, outlook] of await hostOutlooks(table, [...fresh], startMs)) {
      const backlog = backlogOf.get(host);
      const slots = openSlots(round, {
        spacingMs: Math.ceil(Math.max(SLOT_MS, 2 * settings.hostDelayMs, outlook.spacingMs)),
        notBeforeMs: outlook.notBeforeMs,
        backlogUntilMs: backlog ? Date.parse(backlog.until) : 0,
      });
      const blocked = isShutOut(outlook.refusesUntilMs, round.startMs) ? "blocked" : undefined;
      hosts.set(host, {
        slots,
        hindrance: outlook.leftAlone ? "disallowed" : blocked,
        backlogged: false,
        oversubscribed: backlog?.oversubscribed === true,
      });
    }
  }

  function plan(due: Due, { intervalMs, resting }: Pace): Plan {
    const host = hosts.get(due.host);
    if (!host || host.hindrance === "disallowed" || resting) return { due, ...nextAfter(due, startMs, intervalMs) };
    const { atMs, now } = takeSlot(host.slots, Date.parse(due.dueAt), due.reserved === true);
    if (now)
      return {
        due,
        ...nextAfter(due, atMs, intervalMs),
        send: { dueAt: due.dueAt, delayMs: Math.max(0, atMs - clock.nowMs()) },
      };
    result.postponed++;
    host.backlogged = true;
    host.oversubscribed ||= atMs - host.slots.first * host.slots.spacingMs > intervalMs;
    return { due, nextMs: atMs, reserved: true };
  }

  for await (const { dues: page, reached } of allDuePages(table, round.endMs - 1)) {
    await meetHosts(page);
    const plans: Plan[] = [];
    for (const due of page.sort(byDueTime)) {
      result.overdueMs = Math.max(result.overdueMs, startMs - Date.parse(due.dueAt));
      plans.push(plan(due, await paceOf(due)));
    }
    await mapLimited(plans, WRITES_AT_ONCE, async ({ due, send }) => {
      const hindrance = hosts.get(due.host)?.hindrance;
      if (hindrance && !send && !(await paceOf(due)).resting) await markUnvisited(table, due.resourceId, hindrance);
    });
    await saveBacklogs(home, hosts);
    result.sent += await carryOut(home, plans, WRITES_AT_ONCE);
    if (reached !== undefined) await moveDailyCursor(table, reached);
    if (result.sent >= MOST_VISITS_A_ROUND || clock.nowMs() >= deadlineMs) break;
  }
  const oversubscribed = [...hosts].flatMap(([host, state]) => (state.oversubscribed ? host : []));
  return { ...result, oversubscribed };
}

async function saveBacklogs({ table }: Home, hosts: ReadonlyMap<string, HostRound>): Promise<void> {
  const grown = [...hosts].filter(([, { backlogged }]) => backlogged);
  await table.putMany(
    grown.map(([host, { slots, oversubscribed }]) => {
      const untilMs = slots.later * slots.spacingMs;
      return { ...backlogs.toRow({ host, until: iso(untilMs), oversubscribed }), ttl: ttlAt(untilMs) };
    }),
  );
  for (const [, state] of grown) state.backlogged = false;
}
