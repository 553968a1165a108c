// Reading a link's past.

import type { Page, PageLink } from "../../page/page.ts";
import type { Table } from "../../ports/table.ts";
import { type Visit, visits, visitsOf } from "../../store/records/visit.ts";
import { linkKeyOf } from "../suggestions/index.ts";

const PAGE_SIZE = 25;
/** A link that took longer than this to show a good page is taken never to have shown one. */
const MOST_VISITS_SEARCHED = 1000;

export const isHealthy = ({ judged, assessment }: Visit): boolean => (judged ?? assessment).condition === "ok";

export async function firstVisit(
  table: Table,
  resourceId: string,
  wanted: (visit: Visit) => boolean,
): Promise<Visit | undefined> {
  let searched = 0;
  for await (const visit of visits.all(table, { ...visitsOf(resourceId), limit: PAGE_SIZE })) {
    if (wanted(visit)) return visit;
    if (++searched === MOST_VISITS_SEARCHED) break;
  }
  return undefined;
}

/** The links that a reader can see, each once, by `linkKeyOf`. Hidden ones are mostly planted. */
export const linksOn = (page: Page): Map<string, PageLink> =>
  new Map(page.links.filter(({ hidden }) => !hidden).map((link) => [linkKeyOf(link.url), link]));
