// A permalink is meant to redirect, so a source that cites one is right for as long as it leads to the link's address.
import { isPermalink } from "../../formats/links/readdress.ts";
import { normalizeUrl } from "../../page/address.ts";
import type { Table } from "../../ports/table.ts";
import type { Link } from "../records/link.ts";
import { visits, visitsOf } from "../records/visit.ts";

/** Those of a link's former addresses that are permalinks and, when last visited, led well to its present one. */
export async function permalinksLeadingTo(
  table: Table,
  { id, url, formerUrls = [] }: Pick<Link, "id" | "url" | "formerUrls">,
): Promise<Link["keptPermalinks"]> {
  const permalinks = formerUrls.filter(isPermalink);
  if (permalinks.length === 0 || isPermalink(url)) return undefined;
  const leads = new Map<string, boolean>();
  for await (const { exchange, assessment } of visits.all(table, visitsOf(id))) {
    const ends = [exchange.finalUrl, normalizeUrl(exchange.movedTo ?? "")];
    leads.set(exchange.url, assessment.condition === "ok" && ends.includes(url));
  }
  const leading = permalinks.filter((permalink) => leads.get(permalink));
  return leading.length > 0 ? leading : undefined;
}
