// The sweep's part in an outage of our own network: it reads what visits have reported, and finds its start and its end.
import { tellOperator } from "../alerts/send.ts";
import { DAY_MS, HOUR_MS, type Iso, iso } from "../ports/clock.ts";
import { guardPassed } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { rowExists, type Table } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { type Judged, visits, visitsOf } from "../store/records/visit.ts";
import { type Kind, type Outage, outages, reports, reportsPk, SITES_IN_A_ROW } from "./outage.ts";
import { intercepted, landingOf, type OffSiteRedirect, toOnePage } from "./portal.ts";
import { relearn } from "./relearn.ts";

const FEWEST_SITES = 20;
/** If other sites answer for this long while none of the failed ones does, they are really gone. */
const LONGEST_PARTIAL_OUTAGE_MS = 7 * DAY_MS;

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

/** Takes back what was learnt from the portal's page before it was known for one. */
async function forgetPortal(ports: Ports, diversions: readonly OffSiteRedirect[]): Promise<void> {
  const { table } = ports;
  await mapLimited(diversions, 16, async ({ resourceId, dueAt, landing }) => {
    const since = { ...visitsOf(resourceId), from: visits.key({ resourceId, dueAt }).sk };
    for await (const visit of visits.all(table, since)) {
      if (landingOf(visit) !== landing) continue;
      const set = intercepted(visit);
      const judged: Judged = { ...set.assessment, verdict: "not-judged", score: 0, advice: { excused: true } };
      await guardPassed(
        table.update(visits.key(visit), { set: { ...set, judged: visit.judged && judged } }, rowExists),
      );
    }
    await relearn(ports, resourceId);
  });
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
