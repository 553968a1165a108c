// The pages that a web search finds, as they describe themselves.
import { excerptOf } from "../../page/text.ts";
import { iso, MINUTE_MS } from "../../ports/clock.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Web } from "../../web/contract.ts";
import type { Search } from "../../web/search/search.ts";
import type { Candidate } from "../suggestions/index.ts";

const MOST_RESULTS = 100;
const FETCHING_MS = 2 * MINUTE_MS;
const EXCERPT_CHARS = 300;

/**
 * Brave's results may not be stored. So each is fetched before anything is written down, and one that gives us no
 * page is only counted.
 */
export async function searchPages(
  web: Web,
  search: Search,
  { query, most, nowMs }: Readonly<{ query: string; most: number; nowMs: number }>,
): Promise<Readonly<{ candidates: Candidate[]; unreachable: number }>> {
  const urls = await search.find(query, Math.min(most, MOST_RESULTS));
  const mention = { source: "search", title: query, date: iso(nowMs) };
  const signal = AbortSignal.timeout(FETCHING_MS);

  async function fetchResult(url: string): Promise<Candidate[]> {
    const visited = await web.visit({ url, thorough: false, patienceMs: MINUTE_MS, signal });
    const { exchange, page } = visited.outcome === "visited" ? visited : {};
    if (exchange?.status !== 200 || exchange.challenge) return search.name === "brave" ? [] : [{ url, mention }];
    const excerpt = page && excerptOf(page, EXCERPT_CHARS);
    return [{ url: exchange.movedTo ?? url, pageTitle: page?.title, excerpt, mention }];
  }

  const candidates = (await mapLimited(urls, 16, fetchResult)).flat();
  return { candidates, unreachable: urls.length - candidates.length };
}
