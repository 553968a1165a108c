// What every web archive offers: a list of its copies of a page, and each copy as it was served.
import { hostOf } from "../../../page/address.ts";
import type { Exchange } from "../../../page/exchange.ts";
import { MINUTE_MS } from "../../../ports/clock.ts";
import { ServiceError, type ServiceReply, type ServiceRequest, type Web } from "../../../web/contract.ts";
import { isSuccess } from "../../../web/wire/headers.ts";

/** One archived copy of a page. */
export type Memento = Readonly<{
  timeMs: number;
  /** The address that was captured, which may differ from the one asked for in scheme, port or `www`. */
  url: string;
  /** Where a person can read the copy. */
  viewUrl: string;
  /** What the index says the page answered. Revisit records and TimeMaps don't say. */
  status?: number;
  /** Equal for copies with the same bytes. */
  digest?: string;
}>;

/** `timeMs` is the time of the copy that was served, which need not be the one asked for. */
export type Replayed = Readonly<{ timeMs: number; viewUrl: string; exchange: Exchange; body: Uint8Array }>;

/** Both ends are included. */
export type Period = Readonly<{ fromMs?: number; toMs?: number }>;

export interface Archive {
  /** The archive's host, for messages. */
  readonly name: string;
  /** Oldest first, at most one a day. Undefined when the archive withholds them. */
  list(url: string, period?: Period): Promise<Memento[] | undefined>;
  /** Undefined when the archive lists a copy that it cannot serve. */
  replay(memento: Memento): Promise<Replayed | undefined>;
}

/** How to reach one archive. `trusted` is only for an address that the administrator gave. */
export type Access = Readonly<{ web: Web } & Pick<ServiceRequest, "trusted" | "patienceMs" | "signal">>;

/** The Internet Archive asks clients to keep to 80% of its limits. Its CDX server and TimeMaps share the first. */
const INTERNET_ARCHIVE_PER_MINUTE = { index: 24, replay: 480 } as const;

const isInternetArchive = (host: string): boolean => /(^|\.)archive(-it)?\.org$/.test(host);

/** Any other archive is paced like any other host, but by one allowance, so that its 429 pauses every worker. */
export function limitFor(web: Web, url: string, kind: "index" | "replay"): NonNullable<ServiceRequest["limit"]> {
  const host = hostOf(url);
  if (isInternetArchive(host)) return { name: `${host}/${kind}`, perMinute: INTERNET_ARCHIVE_PER_MINUTE[kind] };
  return { name: host, perMinute: MINUTE_MS / Math.max(web.settings.hostDelayMs, 1) };
}

/** The text of an index. Half of one would pass for a page that was not archived after some date. */
export function wholeText(reply: ServiceReply, service: string): string {
  if (!isSuccess(reply.status)) throw new ServiceError(`${service} answered HTTP ${reply.status}. Try again later.`);
  if (reply.cutShort) throw new ServiceError(`${service} sent an answer that was too long or broke off.`);
  return new TextDecoder().decode(reply.body).trim();
}

export const timestampOf = (timeMs: number): string => new Date(timeMs).toISOString().replace(/\D/g, "").slice(0, 14);

/** NaN unless it is 14 digits that make a date. */
export function timeOfTimestamp(timestamp: string): number {
  const parts = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$/.exec(timestamp);
  return parts ? Date.parse(`${parts.slice(1, 4).join("-")}T${parts.slice(4).join(":")}Z`) : Number.NaN;
}

/** Indexes repeat rows, aggregators mix archives, and not every server honours a period or collapses by day. */
export function oneADay(mementos: readonly Memento[], { fromMs = 0, toMs = Infinity }: Period): Memento[] {
  const byDay = new Map<string, Memento>();
  const within = mementos.filter(({ timeMs }) => timeMs >= fromMs && timeMs <= toMs);
  for (const memento of within.sort((a, b) => a.timeMs - b.timeMs)) {
    const day = timestampOf(memento.timeMs).slice(0, 8);
    const held = byDay.get(day);
    if (!held || (memento.status === 200 && (held.status ?? 200) !== 200)) byDay.set(day, memento);
  }
  return [...byDay.values()];
}
