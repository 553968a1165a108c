// The first stage: turns due links into messages, and moves their due times on.
import { DAY_MS, iso, SECOND_MS } from "../ports/clock.ts";
import { chunks, collect, groupBy, mapLimited } from "../ports/many.ts";
import { ttlAt } from "../ports/records.ts";
import type { Home } from "../settings/home.ts";
import { BACKLOGS_PK, backlogs, type Due } from "../store/records/due.ts";
import { byAddress } from "../store/schedule.ts";
import { isShutOut, markUnvisited, type UnvisitedReason } from "../store/unvisited.ts";
import { hostOutlooks } from "../web/hosts.ts";
import { countCommonRounds, earlierByRoundsMs, ROUND_MS } from "./common-time.ts";
import { allDuePages, byDueTime, gather, moveDailyCursor } from "./due.ts";
import { carryOut, type Pace, type Plan, paces } from "./plans.ts";
import { type HostSlots, openSlots, takeSlot } from "./slots.ts";

export { ROUND_MS };

/** Room for robots.txt and the page, a second apart. It allows a host 28,800 visits a day. */
const SLOT_MS = 3 * SECOND_MS;
/** A full round takes some seconds to send, and slots that had passed by then would fall together. */
const LEAD_MS = 15 * SECOND_MS;
/** A visit keeps a fetch function busy for about 0.17 s, by bench/cost.mjs. More would wait in the queue and miss their slots. */
const VISITS_A_ROUND_BY_ONE_FETCHER = 1750;
/** A round remembers each host that it meets, and the upper bound keeps that within the function's memory. */
const VISITS_A_ROUND = { least: 10_000, most: 150_000 };
/** Links with one address share a request only if they are planned together, so many are. */
const LINKS_AT_A_TIME = 10_000;
/** The table spaces the writes to each shard of the index. */
const WRITES_AT_ONCE = 32;
/** The visits of one message are stored one after another, and this many take some seconds. */
const MOST_VISITS_A_MESSAGE = 100;

/**
 * When a link that has its turn at `atMs` is due next. If that is a day on, and the link was on time, it is made to
 * repeat daily. One that already does is left as it is, which saves three write units.
 */
function nextAfter(due: Due, atMs: number, intervalMs: number): Pick<Plan, "nextMs" | "daily"> {
  // Late links stay in the queue by due time, where the longest overdue go first however far behind dispatch is.
  const daily = intervalMs === DAY_MS && atMs - Date.parse(due.dueAt) < 2 * ROUND_MS;
  return daily && due.daily ? {} : { nextMs: atMs + intervalMs, daily };
}

type Waiting = Pace & Readonly<{ due: Due }>;
type HostRound = {
  slots: HostSlots;
  hindrance?: UnvisitedReason;
  isClosed: boolean;
  backlogged: boolean;
  oversubscribed: boolean;
};

export type Dispatched = Readonly<{
  sent: number;
  /** Moved to a later slot of their host. */
  postponed: number;
  /** How long the longest overdue visit had waited. */
  overdueMs: number;
  /** Hosts with more links than slots, whose links are therefore visited less often than asked. */
  oversubscribed: string[];
}>;

/**
 * How many batches are fetched at once unless the stack says otherwise. A new account runs ten functions at once, and
 * this leaves seven for the console, the stream's readers and the three that run on a schedule.
 */
export const USUAL_FETCHERS = 3;

/** One round on AWS. What it does not reach by `deadlineMs` stays at the head of the index for the next. */
export async function dispatch(
  home: Home,
  { deadlineMs = Infinity, fetchers = USUAL_FETCHERS }: { deadlineMs?: number; fetchers?: number } = {},
): Promise<Dispatched> {
  const { table, clock, settings } = home;
  const startMs = clock.nowMs();
  const round = { startMs: startMs + LEAD_MS, endMs: startMs + LEAD_MS + ROUND_MS };
  const mostVisits = Math.min(
    VISITS_A_ROUND.most,
    Math.max(VISITS_A_ROUND.least, fetchers * VISITS_A_ROUND_BY_ONE_FETCHER),
  );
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
        isClosed: outlook.notBeforeMs > startMs,
        backlogged: false,
        oversubscribed: backlog?.oversubscribed === true,
      });
    }
  }

  /** Links with one address take one slot, which comes when the last of them is due. */
  function planTogether(links: readonly Waiting[], commonRounds: number): Plan[] {
    const host = hosts.get(links[0]?.due.host ?? "") as HostRound;
    const dueMs = Math.max(...links.map(({ due }) => Date.parse(due.dueAt)));
    const isReserved = links.some(({ due }) => due.reserved);
    // Overdue visits are spread over the round at the rate of fetching, or they would all queue up at its first slots.
    const spreadMs = round.startMs + (ROUND_MS * result.sent) / mostVisits - host.slots.spacingMs;
    const { atMs, now } = takeSlot(host.slots, dueMs < round.startMs && !isReserved ? spreadMs : dueMs, isReserved);
    if (now) {
      result.sent += links.length;
      const delayMs = Math.max(0, atMs - clock.nowMs());
      return links.map(({ due, intervalMs, seeksCommonTime }) => {
        const earlierMs = seeksCommonTime ? earlierByRoundsMs(due, round.startMs, intervalMs, commonRounds) : 0;
        return { due, ...nextAfter(due, atMs, intervalMs - earlierMs), send: { dueAt: due.dueAt, delayMs } };
      });
    }
    const waitMs = atMs - host.slots.first * host.slots.spacingMs;
    result.postponed += links.length;
    host.backlogged = true;
    host.oversubscribed ||= links.some(({ intervalMs }) => waitMs > intervalMs);
    const crowded = (!host.isClosed && waitMs >= 2 * ROUND_MS) || undefined;
    return links.map(({ due }) => ({ due, nextMs: atMs, reserved: true, crowded }));
  }

  async function dispatchSome(found: Due[], reached: string | undefined): Promise<void> {
    await meetHosts(found);
    const [wanted, resting]: [Waiting[], Plan[]] = [[], []];
    for (const due of found.sort(byDueTime)) {
      result.overdueMs = Math.max(result.overdueMs, startMs - Date.parse(due.dueAt));
      const pace = await paceOf(due);
      if (!pace.resting && hosts.get(due.host)?.hindrance !== "disallowed") wanted.push({ due, ...pace });
      else resting.push({ due, ...nextAfter(due, startMs, pace.intervalMs) });
    }
    const commonRounds = wanted.some((link) => link.seeksCommonTime) ? await countCommonRounds(home, wanted.length) : 1;
    const groups = [...groupBy(wanted, ({ due }) => byAddress(due)).values()]
      .flatMap((links) => chunks(links, MOST_VISITS_A_MESSAGE))
      .map((links) => planTogether(links, commonRounds))
      .concat([resting]);
    await mapLimited(groups.flat(), WRITES_AT_ONCE, async ({ due, send }) => {
      const hindrance = hosts.get(due.host)?.hindrance;
      if (hindrance && !send && !(await paceOf(due)).resting) await markUnvisited(home, due.resourceId, hindrance);
    });
    await saveBacklogs(home, hosts);
    await carryOut(home, groups, WRITES_AT_ONCE);
    if (reached !== undefined) await moveDailyCursor(table, reached);
  }

  const pages = allDuePages(table, round.endMs - 1);
  for (let more = true; more; ) {
    const { dues, reached, isLast } = await gather(
      pages,
      (count) => count >= Math.min(LINKS_AT_A_TIME, mostVisits - result.sent) || clock.nowMs() >= deadlineMs,
    );
    await dispatchSome(dues, reached);
    more = !isLast && result.sent < mostVisits && clock.nowMs() < deadlineMs;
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
