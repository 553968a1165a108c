// A captive portal, such as a hotel's, redirects every site to its own page. A visit that ends there has not reached its site.
import { domainOf, hostOf } from "../page/address.ts";
import { guardPassed } from "../ports/errors.ts";
import { idFrom } from "../ports/ids.ts";
import { groupBy, mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { rowExists } from "../ports/table.ts";
import { type Judged, type Visit, type VisitId, visits, visitsOf } from "../store/records/visit.ts";
import { relearn } from "./relearn.ts";

/** Two or three sites may well be merged into one on the same day. */
const FEWEST_SITES = 5;

/** A visit that was redirected to another site's page, unlike the link's visit before. */
export type OffSiteRedirect = VisitId & Readonly<{ site: string; landing: string }>;

/** Names the page at which a visit ended, if that is on another site. A portal's query differs from visit to visit. */
export function landingOf({ exchange: { url, finalUrl, redirects } }: Visit): string | undefined {
  if (!redirects || domainOf(hostOf(url)) === domainOf(hostOf(finalUrl))) return undefined;
  return idFrom(finalUrl.replace(/[?#;].*/, ""));
}

/** The diversions to the page that most sites were sent to, if those are enough to suspect a portal. */
export function toOnePage(diversions: readonly OffSiteRedirect[]): readonly OffSiteRedirect[] {
  let best = { sites: FEWEST_SITES - 1, group: [] as readonly OffSiteRedirect[] };
  for (const [, group] of groupBy(diversions, ({ landing }) => landing)) {
    const sites = new Set(group.map(({ site }) => site)).size;
    if (sites > best.sites) best = { sites, group };
  }
  return best.group;
}

/** What a visit that ended at the portal amounts to. */
export function intercepted({ exchange }: Visit): Pick<Visit, "assessment" | "fingerprint" | "title"> {
  const reason = `Our network sent this request, like most others, to ${hostOf(exchange.finalUrl)}.`;
  return { assessment: { condition: "unreachable", reasons: [reason] }, fingerprint: undefined, title: undefined };
}

/** Takes back what was learnt from the portal's page before it was known for one. */
export async function forgetPortal(ports: Ports, diversions: readonly OffSiteRedirect[]): Promise<void> {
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
