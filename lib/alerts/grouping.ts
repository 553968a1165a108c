// Decides which pending alerts belong in one message, and which should wait so that related ones can be sent with them.
import { HOUR_MS, MINUTE_MS } from "../ports/clock.ts";
import { groupBy } from "../ports/many.ts";
import type { Alert } from "../store/records/alert.ts";
import type { BulletinKind } from "../store/records/delivery.ts";

/** An alert without its text: small enough that a sweep can hold every pending one. */
export type AlertSummary = Pick<Alert, "id" | "event" | "problem" | "host" | "owner" | "owners">;
export type Pending = AlertSummary & Pick<Alert, "collectionId" | "incidentId" | "since" | "raisedAt" | "fromTheStart">;

export function summaryOfAlert({ id, event, problem, host, owner, owners }: AlertSummary): AlertSummary {
  return { id, event, problem, host, owner, owners };
}

export type Group<T = AlertSummary> = Readonly<{ kind: BulletinKind; collectionId: string; slips: readonly T[] }>;

/** With more hosts than this, a message for each would bury the curator. */
const MOST_HOST_MESSAGES = 5;

/** A group leaves once it has not grown for `quietMs` (`loneMs` while it is one alert), or has waited `mostMs`. */
const HOLDS = {
  host: { loneMs: 5 * MINUTE_MS, quietMs: 15 * MINUTE_MS, mostMs: 2 * HOUR_MS },
  summary: { loneMs: 2 * HOUR_MS, quietMs: 2 * HOUR_MS, mostMs: 48 * HOUR_MS },
} as const;

/** Wrong pages are confirmed in an hour and dead ones in a day. A summary waits for both, or there would be two. */
const FIRST_CHECK_MS = 27 * HOUR_MS;

export const isNotice = ({ event }: Pick<Alert, "event">): boolean => event === "recovered" || event === "settled";

const kindOf = (alert: Pending): BulletinKind =>
  isNotice(alert) ? "notice" : alert.fromTheStart ? "summary" : "alert";

function groupsOfKind(kind: BulletinKind, pending: readonly Pending[]): Group<Pending>[] {
  const ofKind = pending.filter((alert) => kindOf(alert) === kind);
  return [...groupBy(ofKind, (alert) => alert.collectionId)].flatMap(([collectionId, all]) => {
    const byHost = [...groupBy(all, (alert) => alert.host).values()];
    const together = kind === "summary" || byHost.length > MOST_HOST_MESSAGES;
    return (together ? [all] : byHost).map((summaries) => ({ kind, collectionId, slips: summaries }));
  });
}

function hasWaitedEnough({ kind, slips: summaries }: Group<Pending>, nowMs: number): boolean {
  const { loneMs, quietMs, mostMs } = kind === "summary" ? HOLDS.summary : HOLDS.host;
  // The distance, so that an alert stamped by a clock that ran ahead is not held until that day.
  const ageMs = (time: string): number => Math.abs(nowMs - Date.parse(time));
  const quietFor = (ms: number): boolean => summaries.every((alert) => ageMs(alert.raisedAt) >= ms);
  if (summaries.length === 1) return quietFor(loneMs);
  if (summaries.some((alert) => ageMs(alert.raisedAt) >= mostMs)) return true;
  return quietFor(quietMs) && (kind !== "summary" || summaries.some((alert) => ageMs(alert.since) >= FIRST_CHECK_MS));
}

/** The groups that should leave now, alerts before notices. A final sweep holds nothing back. */
export function readyGroups(pending: readonly Pending[], nowMs: number, final: boolean): Group[] {
  const isReady = (group: Group<Pending>): boolean => final || hasWaitedEnough(group, nowMs);
  const alertGroups = groupBy([...groupsOfKind("alert", pending), ...groupsOfKind("summary", pending)], isReady);
  // News of a recovery must not overtake the news of the problem.
  const untold = new Set(
    alertGroups.get(false)?.flatMap(({ slips: summaries }) => summaries.map((alert) => alert.incidentId)),
  );
  const told = pending.filter((alert) => !untold.has(alert.incidentId));
  return [...(alertGroups.get(true) ?? []), ...groupsOfKind("notice", told).filter(isReady)].map((group) => ({
    ...group,
    slips: group.slips.map(summaryOfAlert),
  }));
}
