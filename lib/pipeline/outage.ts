// Tells our own network's failure from other people's: when most sites that were healthy fail at once, the fault is ours.
// Sites are counted by registered domain, so that one university's many hosts are one site.
// This is what visits report and ask. The sweep draws the conclusions, in outage-watch.ts.

import { domainOf, hostOf } from "../page/address.ts";
import { DAY_MS, type Iso, iso } from "../ports/clock.ts";
import { newId } from "../ports/ids.ts";
import { chunks } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { recordType, ttlAt } from "../ports/records.ts";
import type { Table } from "../ports/table.ts";
import type { Visit } from "../store/records/visit.ts";
import { intercepted, landingOf, type OffSiteRedirect } from "./portal.ts";

export const SITES_IN_A_ROW = 500;

export type Kind = "answered" | "failed";
export type NetworkTally = Readonly<
  Record<Kind, Set<string>> & Record<"diverted" | "divertedAtFirst", OffSiteRedirect[]>
>;
type Report = Readonly<{
  kind: Kind;
  time: Iso;
  id: string;
  sites: readonly string[];
  diverted?: readonly OffSiteRedirect[];
}>;
export type Outage = Readonly<{
  startedAt: Iso;
  noticedAt: Iso;
  sites: readonly string[];
  /** The page to which a captive portal redirects every site, if the outage is of that kind. */
  portal?: string;
  endedAt?: Iso;
}>;

export const reportsPk = (kind: Kind): string => `network#${kind}`;
export const reports = recordType<Report, Omit<Report, "sites">>(
  ({ kind, time, id }) => ({ pk: reportsPk(kind), sk: `${time}#${id}` }),
  ({ time }) => ({ ttl: ttlAt(Date.parse(time) + 2 * DAY_MS) }),
);
export const outages = recordType<Outage, object>(() => ({ pk: "network", sk: "outage" }));

/** A proxy whose own line is down answers 502 or 503 for every site. */
const couldBeOurs = ({ assessment }: Visit): boolean =>
  assessment.condition === "unreachable" || assessment.condition === "server-error";

export const newTally = (): NetworkTally => ({
  answered: new Set(),
  failed: new Set(),
  diverted: [],
  divertedAtFirst: [],
});

export function tallyVisit(tally: NetworkTally, visit: Visit, last: Visit | undefined): void {
  const site = domainOf(hostOf(visit.exchange.url));
  const landing = couldBeOurs(visit) ? undefined : landingOf(visit);
  if (landing && landing !== (last && landingOf(last))) {
    const { resourceId, dueAt } = visit;
    tally[last ? "diverted" : "divertedAtFirst"].push({ resourceId, dueAt, site, landing });
  } else if (!couldBeOurs(visit)) {
    if (visit.exchange.status !== undefined) tally.answered.add(site);
  } else if (last && last.exchange.status !== undefined && !couldBeOurs(last)) tally.failed.add(site);
}

/** Stores the tally and empties it. */
export async function saveTally({ table, clock }: Ports, tally: NetworkTally): Promise<void> {
  const time = iso(clock.nowMs());
  // Many a link has always led to another site, which is suspicious only while no site answers for itself.
  const atFirst = tally.divertedAtFirst.splice(0);
  const diverted = tally.diverted.splice(0).concat(tally.answered.size === 0 ? atFirst : []);
  const rows = chunks(diverted, SITES_IN_A_ROW).map((some) =>
    reports.toRow({ kind: "failed", time, id: newId(), sites: [], diverted: some }),
  );
  for (const kind of ["answered", "failed"] as const) {
    for (const sites of chunks([...tally[kind]], SITES_IN_A_ROW))
      rows.push(reports.toRow({ kind, time, id: newId(), sites }));
    tally[kind].clear();
  }
  if (rows.length > 0) await table.putMany(rows);
}

/** The visit as it is to be stored: as a failure, if it ended at the portal that is known to be in our way. */
export async function unlessIntercepted(table: Table, visit: Visit): Promise<Visit> {
  const landing = landingOf(visit);
  const outage = landing === undefined ? undefined : await outages.get(table, {});
  return outage && !outage.endedAt && outage.portal === landing ? { ...visit, ...intercepted(visit) } : visit;
}

export async function isExcused(table: Table, visit: Visit): Promise<boolean> {
  const outage = couldBeOurs(visit) ? await outages.get(table, {}) : undefined;
  return outage !== undefined && visit.time >= outage.startedAt && (!outage.endedAt || visit.time <= outage.endedAt);
}
