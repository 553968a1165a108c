// Tells our own network's failure from other people's: when most sites that were healthy fail at once, the fault is ours.
// Sites are counted by registered domain, so that one university's many hosts are one site.

import { tellOperator } from "../alerts/send.ts";
import { domainOf, hostOf } from "../page/address.ts";
import { DAY_MS, HOUR_MS, type Iso, iso } from "../ports/clock.ts";
import { newId } from "../ports/ids.ts";
import { chunks } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { recordType, ttlAt } from "../ports/records.ts";
import type { Table } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import type { Visit } from "../store/records/visit.ts";
import { forgetPortal, intercepted, landingOf, type OffSiteRedirect, toOnePage } from "./portal.ts";

const FEWEST_SITES = 20;
/** If other sites answer for this long while none of the failed ones does, they are really gone. */
const LONGEST_PARTIAL_OUTAGE_MS = 7 * DAY_MS;
const SITES_IN_A_ROW = 500;

type Kind = "answered" | "failed";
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
type Outage = Readonly<{
  startedAt: Iso;
  noticedAt: Iso;
  sites: readonly string[];
  /** The page to which a captive portal redirects every site, if the outage is of that kind. */
  portal?: string;
  endedAt?: Iso;
}>;

const reportsPk = (kind: Kind): string => `network#${kind}`;
const reports = recordType<Report, Omit<Report, "sites">>(
  ({ kind, time, id }) => ({ pk: reportsPk(kind), sk: `${time}#${id}` }),
  ({ time }) => ({ ttl: ttlAt(Date.parse(time) + 2 * DAY_MS) }),
);
const outages = recordType<Outage, object>(() => ({ pk: "network", sk: "outage" }));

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

/** What was reported between two times. Of the diverted visits, only those that may have met a portal are given. */
async function reported(
  table: Table,
  kind: Kind,
  from: Iso,
  to: Iso = "9",
): Promise<Readonly<{ sites: Set<string>; diverted: readonly OffSiteRedirect[] }>> {
  const sites = new Set<string>();
  const all: OffSiteRedirect[] = [];
  for await (const report of reports.all(table, { pk: reportsPk(kind), from, to: `${to}~` })) {
    for (const site of report.sites) sites.add(site);
    all.push(...(report.diverted ?? []));
  }
  const diverted = toOnePage(all);
  for (const { site } of diverted) sites.add(site);
  return { sites, diverted };
}

async function findOutage({ table, clock }: Home, notBefore = ""): Promise<Outage | undefined> {
  const [latest] = (await reports.query(table, { pk: reportsPk("failed"), reverse: true, limit: 1 })).items;
  if (!latest || latest.time <= notBefore) return undefined;
  const hourBefore = iso(Date.parse(latest.time) - HOUR_MS);
  const startedAt = hourBefore > notBefore ? hourBefore : `${notBefore}~`;
  const { sites: failed } = await reported(table, "failed", startedAt, latest.time);
  if (failed.size <= FEWEST_SITES / 2) return undefined;
  const { sites: heard } = await reported(table, "answered", startedAt, latest.time);
  const answered = [...heard].filter((site) => !failed.has(site));
  if (failed.size + answered.length < FEWEST_SITES || failed.size <= answered.length) return undefined;
  return { startedAt: hourBefore, noticedAt: iso(clock.nowMs()), sites: [...failed].slice(0, SITES_IN_A_ROW) };
}

async function isOver({ table, clock }: Home, outage: Outage): Promise<boolean> {
  const { sites: answered } = await reported(table, "answered", `${outage.noticedAt}~`);
  const dragsOn = clock.nowMs() - Date.parse(outage.noticedAt) > LONGEST_PARTIAL_OUTAGE_MS;
  return outage.sites.some((site) => answered.has(site)) || (dragsOn && answered.size > 0);
}

/** A portal may be what began the outage, or may appear during it, as when a laptop at last finds a hotel's network. */
async function watchForPortal(home: Home, outage: Outage): Promise<void> {
  const { diverted } = await reported(home.table, "failed", outage.startedAt);
  const portal = diverted[0]?.landing;
  if (portal === undefined || portal === outage.portal) return;
  await forgetPortal(home, diverted);
  await home.table.put(outages.toRow({ ...outage, portal }));
}

/** Notices an outage, tells the operator once, and notices its end. */
export async function watchNetwork(home: Home): Promise<void> {
  const { table, clock } = home;
  const known = await outages.get(table, {});
  if (known && !known.endedAt) {
    if (await isOver(home, known)) await table.put(outages.toRow({ ...known, endedAt: iso(clock.nowMs()) }));
    else await watchForPortal(home, known);
    return;
  }
  const outage = await findOutage(home, known?.endedAt);
  if (!outage) return;
  await tellOperator(home, {
    id: `outage-${outage.startedAt.slice(0, 10)}-${known?.endedAt ?? ""}`,
    subject: "linkdrift cannot reach the web",
    text:
      `Within an hour, ${outage.sites.length} sites stopped answering, or were all redirected to one page. That is most of those visited. ` +
      "The fault is probably in the network, DNS or proxy that linkdrift uses, or the network wants someone to sign in. " +
      "Until one of them answers again, failed visits open no incidents.",
  });
  await table.put(outages.toRow(outage));
  await watchForPortal(home, outage);
}
