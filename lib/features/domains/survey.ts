// Finds out which of a collection's domains need a closer look. A million links may be on half as many domains, so
// only their names and counts are held, and `domainsNamed` gathers the details of the few that are wanted.
import type { Iso } from "../../ports/clock.ts";
import { batches, lowest } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import { sum } from "../../stats/descriptive.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import { registeredDomainOf } from "./rdap.ts";
import { isLapsing, isStale } from "./registrations.ts";
import { type DomainInUse, domainsOf } from "./warnings.ts";

const LINKS_AT_A_TIME = 5000;
/** More than one check has time to ask about. */
const MOST_STALE = 10_000;

export type StaleDomain = Readonly<{ domain: string; troubledSince?: Iso }>;

export type Survey = Readonly<{
  /** How many links are on each domain. */
  linkCounts: ReadonlyMap<string, number>;
  /** Every domain that may have a warning. */
  atRisk: ReadonlySet<string>;
  /** The first to ask about: those with a link in trouble, and then those that were checked longest ago. */
  stale: readonly StaleDomain[];
  staleCount: number;
}>;

export async function surveyDomains(home: Home, collectionId: string): Promise<Survey> {
  const [linkCounts, atRisk, stale] = [new Map<string, number>(), new Set<string>(), new Set<string>()];
  const nowMs = home.clock.nowMs();
  // A domain's links may be in several batches, and then it is met again.
  async function* staleDomains(): AsyncGenerator<StaleDomain & { rank: string }> {
    for await (const some of batches(linksOf(home, collectionId), LINKS_AT_A_TIME)) {
      for (const { domain: slice, known, links, owners, troubledSince } of await domainsOf(home, some)) {
        // It is copied, because a slice of a string would keep the whole address in memory.
        const domain = structuredClone(slice);
        linkCounts.set(domain, (linkCounts.get(domain) ?? 0) + sum(owners.map(({ count }) => count)));
        if (links.length > 0 || (known && isLapsing(known, nowMs))) atRisk.add(domain);
        if (!isStale(known, nowMs, troubledSince) || (stale.has(domain) && !troubledSince)) continue;
        stale.add(domain);
        yield { domain, troubledSince, rank: `${troubledSince ? "" : (known?.checkedAt ?? "0")} ${domain}` };
      }
    }
  }
  const first = await lowest(staleDomains(), MOST_STALE, ({ rank }) => rank);
  return { linkCounts, atRisk, stale: first, staleCount: stale.size };
}

export function domainsNamed(home: Home, collectionId: string, names: ReadonlySet<string>): Promise<DomainInUse[]> {
  async function* linksOnThem(): AsyncGenerator<Entry> {
    for await (const entry of linksOf(home, collectionId))
      if (names.has(registeredDomainOf(entry.url) ?? "")) yield entry;
  }
  return domainsOf(home, names.size > 0 ? linksOnThem() : []);
}
