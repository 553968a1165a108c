// Reading a link's stored history.

import type { Page } from "../page/page.ts";
import { readHere } from "../page/reader-thread.ts";
import type { Iso } from "../ports/clock.ts";
import type { Ports } from "../ports/ports.ts";
import type { Table } from "../ports/table.ts";
import type { LinkState } from "./link-state.ts";
import { visitAt } from "./link-state.ts";
import { type Visit, visits, visitsOf } from "./records/visit.ts";
import { loadBody, loadPage } from "./snapshots.ts";

export const newestVisitsFirst = (table: Table, resourceId: string): AsyncGenerator<Visit> =>
  visits.all(table, { ...visitsOf(resourceId), reverse: true });

export const hasCopy = ({ fingerprint, fleeting }: Visit): boolean => fingerprint !== undefined && !fleeting;

/** The last visit that brought a good page from the link's present address, if its copy is kept. */
export async function lastGoodVisit(table: Table, { link, head, incident }: LinkState): Promise<Visit | undefined> {
  const visit = await visitAt(table, link.id, incident?.goodAt ?? head.goodAt);
  return visit && hasCopy(visit) && visit.exchange.url === link.url ? visit : undefined;
}

const MOST_VISITS_SEARCHED = 500;

/** When the link's present address was last in good health, whether or not its page was kept, or even read. */
export async function lastHealthyAt(table: Table, { link, incident }: LinkState): Promise<Iso | undefined> {
  const { items } = await visits.query(table, { ...visitsOf(link.id), reverse: true, limit: MOST_VISITS_SEARCHED });
  const isHealthy = ({ time, exchange, judged }: Visit): boolean =>
    judged?.condition === "ok" && exchange.url === link.url && (!incident || time < incident.since);
  return items.find(isHealthy)?.time;
}

/** A snapshot holds only the part that is watched. Comparing it with another page needs all of it. */
export async function wholePage({ blobs }: Ports, visit: Visit): Promise<Page | undefined> {
  const page = await loadPage(blobs, visit);
  const body = page?.focus === "applied" ? await loadBody(blobs, visit) : undefined;
  const { finalUrl: url, contentType } = visit.exchange;
  return body ? readHere(body, { url, contentType, cutShort: visit.cutShort }) : page;
}
