// What we remember of a host. Every visit writes this row, so it stays under the 1 KB that is billed as one write.
import { DAY_MS, MINUTE_MS } from "../ports/clock.ts";
import { FORMAT, recordType, ttlAt } from "../ports/records.ts";
import type { Change, Fields, Guard, Table } from "../ports/table.ts";
import { type HostTerms, hostTerms } from "./host-rules.ts";

/** What is known of one origin (a scheme and a port) of the host. */
export type Site = Readonly<{
  /** Such as `https:` or `http:8080`. */
  id: string;
  robotsUntilMs?: number;
  /** The rules of robots.txt that apply to us, when they are short. */
  rules?: string;
  /** Otherwise their digest, and they have a row of their own. */
  rulesDigest?: string;
  /** Digests of the directories in which a made-up address got a proper 404. */
  honest?: readonly string[];
  /** Some directory answers a made-up address with a page. */
  soft?: boolean;
  probedUntilMs?: number;
}>;

/** The fields that only the holder of the lease writes. */
export type HostNotes = Readonly<{
  /** From Retry-After. */
  slowedUntilMs?: number;
  crawlDelayMs?: number;
  /** The UTC day, counted from 1970, in which `visits` were made. Kept only under a budget. */
  day?: number;
  visits?: number;
  sites?: readonly Site[];
  answeredAtMs?: number;
  /** The time-outs in a row at one of its sites, with the times of the last one and of the front page's. */
  silence?: Readonly<{ site: string; timeouts: number; atMs: number; frontAtMs?: number }>;
}>;

export type Host = HostNotes &
  Readonly<{
    host: string;
    holder?: string;
    /** When the next holder may start. While the host is held, this is past the end of the lease. */
    freeAtMs?: number;
    /** The process that gets the lease next. Its claim expires unless it keeps renewing it. */
    wantedBy?: string;
    wantedUntilMs?: number;
    /** Visits in a row that were turned away. */
    blocks?: number;
    backOffUntilMs?: number;
  }>;

export const Hosts = recordType<Host, Pick<Host, "host">>(({ host }) => ({ pk: `h#${host}`, sk: "host" }));

/** A host's rows expire once it is no longer visited, since everything in them can be learnt again. */
const hostTtl = (nowMs: number): number => ttlAt(nowMs + 45 * DAY_MS);

export async function updateHost(
  table: Table,
  host: string,
  nowMs: number,
  change: Change,
  guard?: Guard,
): Promise<Host> {
  const set: Fields = { ...change.set, host, v: FORMAT, ttl: hostTtl(nowMs) };
  return Hosts.fromRow(await table.update(Hosts.key({ host }), { ...change, set }, guard));
}

/**
 * We back off only after this many refusals in a row, because a few forbidden pages do not mean that the host blocks
 * us.
 */
const BLOCKS_BEFORE_BACK_OFF = 5;
const FIRST_BACK_OFF_MS = 5 * MINUTE_MS;
const LONGEST_BACK_OFF_MS = DAY_MS;

export function backOffMs(blocks: number): number {
  if (blocks < BLOCKS_BEFORE_BACK_OFF) return 0;
  return Math.min(FIRST_BACK_OFF_MS * 2 ** (blocks - BLOCKS_BEFORE_BACK_OFF), LONGEST_BACK_OFF_MS);
}

const dayOf = (timeMs: number): number => Math.floor(timeMs / DAY_MS);
const visitsToday = (notes: HostNotes, nowMs: number): number => (notes.day === dayOf(nowMs) ? (notes.visits ?? 0) : 0);

export const withVisit = (notes: HostNotes, nowMs: number): HostNotes => ({
  day: dayOf(nowMs),
  visits: visitsToday(notes, nowMs) + 1,
});

/** When the budget allows another visit: 0 unless today's is spent. */
export function budgetOpensAtMs(notes: HostNotes, { dailyBudget }: HostTerms, nowMs: number): number {
  return dailyBudget !== undefined && visitsToday(notes, nowMs) >= dailyBudget ? (dayOf(nowMs) + 1) * DAY_MS : 0;
}

export type HostOutlook = Readonly<{
  leftAlone: boolean;
  /** From Retry-After, a back-off or a spent budget. Never before `nowMs`. */
  notBeforeMs: number;
  /** Like `notBeforeMs`, but only for what the host itself caused: Retry-After or a back-off. */
  refusesUntilMs: number;
  /** The least time between visits that Crawl-delay and the budget ask for, or 0. */
  spacingMs: number;
}>;

/** What dispatch should know before it gives out slots. It has an entry for every host asked about. */
export async function hostOutlooks(
  table: Table,
  hosts: readonly string[],
  nowMs: number,
): Promise<Map<string, HostOutlook>> {
  const distinct = [...new Set(hosts)];
  const ids = distinct.map((host) => ({ host }));
  const records = await Hosts.getMany(table, ids);
  const outlooks = new Map<string, HostOutlook>();
  for (const [index, host] of distinct.entries()) {
    const record = records[index] ?? { host };
    const terms = await hostTerms(table, host, nowMs);
    const { slowedUntilMs = 0, backOffUntilMs = 0, crawlDelayMs = 0 } = record;
    outlooks.set(host, {
      leftAlone: terms.leaveAlone === true,
      notBeforeMs: Math.max(nowMs, slowedUntilMs, backOffUntilMs, budgetOpensAtMs(record, terms, nowMs)),
      refusesUntilMs: Math.max(slowedUntilMs, backOffUntilMs),
      spacingMs: Math.max(crawlDelayMs, terms.dailyBudget ? Math.floor(DAY_MS / terms.dailyBudget) : 0),
    });
  }
  return outlooks;
}
