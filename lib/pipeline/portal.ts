// A captive portal, such as a hotel's, redirects every site to its own page. A visit that ends there has not reached its site.
import { domainOf, hostOf } from "../page/address.ts";
import { idFrom } from "../ports/ids.ts";
import { groupBy } from "../ports/many.ts";
import type { Visit, VisitId } from "../store/records/visit.ts";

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
