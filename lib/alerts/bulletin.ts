// Boils any number of alerts down to a bulletin of bounded size.
import { severityRank } from "../judge/problems.ts";
import { groupBy } from "../ports/many.ts";
import type { Table } from "../ports/table.ts";
import { type Alert, alerts } from "../store/records/alert.ts";
import type { Bulletin, BulletinKind, Tally } from "../store/records/delivery.ts";
import { withFirstPlaces } from "./citing.ts";
import { type AlertSummary, isNotice } from "./grouping.ts";
import { oneLine } from "./wording/inert.ts";

export const BULLETIN_LIMITS = { listed: 100, listedBytes: 96 * 1024, quoted: 10, reasons: 4, textChars: 300 } as const;
/** Longer than any address that works in practice. */
export const MOST_URL_CHARS = 4096;

type Ranked = Pick<Alert, "event" | "problem">;

const worstFirst = (a: Ranked, b: Ranked): number =>
  Number(isNotice(a)) - Number(isNotice(b)) || severityRank(a.problem) - severityRank(b.problem);

export const totalOf = (tallies: readonly Tally[]): number => tallies.reduce((sum, { count }) => sum + count, 0);

function addUp(tallies: readonly Tally[]): Tally[] {
  const alike = groupBy(tallies, ({ event, problem }) => `${event} ${problem}`);
  return [...alike.values()].flatMap((same) => (same[0] ? { ...same[0], count: totalOf(same) } : [])).sort(worstFirst);
}

/** Worst first; within a problem the hosts take turns, so that one large site does not fill the list. */
function firstOf<T extends AlertSummary>(summaries: readonly T[]): T[] {
  const queues = groupBy(summaries, ({ problem, host }) => `${problem} ${host}`);
  return [...queues.values()]
    .flatMap((queue) => queue.slice(0, BULLETIN_LIMITS.listed).map((summary, turn) => ({ slip: summary, turn })))
    .sort((a, b) => worstFirst(a.slip, b.slip) || a.turn - b.turn || a.slip.host.localeCompare(b.slip.host))
    .slice(0, BULLETIN_LIMITS.listed)
    .map(({ slip: summary }) => summary);
}

function shorten(alert: Alert, place: number): Alert {
  const cut = (text?: string): string | undefined => text && oneLine(text, BULLETIN_LIMITS.textChars);
  const quoted = place < BULLETIN_LIMITS.quoted;
  return {
    ...alert,
    url: oneLine(alert.url, MOST_URL_CHARS),
    title: cut(alert.title),
    owner: cut(alert.owner),
    reasons: alert.reasons.slice(0, BULLETIN_LIMITS.reasons).flatMap((reason) => cut(reason) || []),
    usedToSay: quoted ? cut(alert.usedToSay) : undefined,
    nowSays: quoted ? cut(alert.nowSays) : undefined,
  };
}

function withinBudget(candidates: readonly Alert[]): Alert[] {
  let bytes = 0;
  return candidates.map(shorten).filter((alert) => {
    bytes += Buffer.byteLength(JSON.stringify(alert));
    return bytes <= BULLETIN_LIMITS.listedBytes;
  });
}

/** Reads only the alerts that it lists. Undefined when there are none. `owner` is whose links the recipient follows. */
export async function composeBulletin(
  table: Table,
  heading: Readonly<{ kind: BulletinKind; collection: Bulletin["collection"]; owner?: string }>,
  summaries: readonly AlertSummary[],
): Promise<Bulletin | undefined> {
  const found = await alerts.getMany(table, firstOf(summaries));
  const listed = withinBudget(found.flatMap((alert) => (alert ? withFirstPlaces(alert, heading.owner) : [])));
  const host = listed[0]?.host;
  if (host === undefined) return undefined;
  return {
    kind: heading.kind === "summary" && summaries.length === 1 ? "alert" : heading.kind,
    collection: { id: heading.collection.id, name: heading.collection.name },
    tallies: addUp(summaries.map(({ event, problem }) => ({ event, problem, count: 1 }))),
    host: summaries.every((summary) => summary.host === host) ? host : undefined,
    listed,
  };
}

export function addToDigest(digest: Bulletin | undefined, part: Bulletin): Bulletin {
  return {
    kind: "digest",
    collection: part.collection,
    tallies: addUp([...(digest?.tallies ?? []), ...part.tallies]),
    listed: withinBudget(firstOf([...(digest?.listed ?? []), ...part.listed])),
  };
}
