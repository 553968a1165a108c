// Web search, by the installation's own SearXNG or by Brave.
import { z } from "zod";
import { normalizeUrl } from "../../page/address.ts";
import { ServiceError, type WaitOptions, type Web } from "../contract.ts";
import { jsonOf, serviceSetting } from "../service.ts";

const SEARCH_LIMITS = { queryCharacters: 400, queryWords: 50, pages: 5, bravePerMinute: 50 } as const;

export type Search = Readonly<{
  name: "searxng" | "brave";
  /**
   * Up to `count` addresses, best first. Brave's terms forbid storing its results, so titles and snippets are
   * dropped here: fetch each address, and keep what the page itself says.
   */
  find(query: string, count: number, manner?: WaitOptions): Promise<string[]>;
}>;

/** `page` counts from 0. */
type ResultsPage = (
  query: string,
  page: number,
  manner: WaitOptions,
) => Promise<Readonly<{ urls: string[]; more: boolean }>>;

const RESULTS = z.array(z.object({ url: z.string().nullish() })).default([]);
const SEARXNG = z.object({ results: RESULTS, unresponsive_engines: z.array(z.unknown()).default([]) });
const BRAVE = z.object({
  web: z.object({ results: RESULTS }).optional(),
  query: z.object({ more_results_available: z.boolean().optional() }).optional(),
});

const urlsOf = (results: z.infer<typeof RESULTS> = []): string[] =>
  results.flatMap(({ url }) => normalizeUrl(url ?? "") ?? []);

function searxng(web: Web, baseUrl: string): ResultsPage {
  return async (query, page, manner) => {
    // A word that starts with ! or : would choose an engine or a language, or redirect to another site.
    const q = query.replace(/(^|\s)[!:<]+/g, "$1");
    const url = `${baseUrl}/search?${new URLSearchParams({ q, format: "json", pageno: String(page + 1) })}`;
    const reply = await web.call({ ...manner, url, trusted: true, redirect: "manual" });
    if (reply.status === 403)
      throw new ServiceError("SearXNG refused to answer in JSON. Add json to search.formats in its settings.yml.");
    const { results, unresponsive_engines: silent } = jsonOf(reply, "SearXNG", SEARXNG);
    if (page === 0 && results.length === 0 && silent.length > 0)
      throw new ServiceError("SearXNG found nothing, and some of its engines did not answer. Try again later.");
    return { urls: urlsOf(results), more: true };
  };
}

function brave(web: Web, baseUrl: string, key: string): ResultsPage {
  return async (q, page, manner) => {
    const reply = await web.call({
      ...manner,
      url: `${baseUrl}/res/v1/web/search?${new URLSearchParams({ q, count: "20", offset: String(page) })}`,
      headers: { accept: "application/json", "x-subscription-token": key },
      limit: { name: "brave", perMinute: SEARCH_LIMITS.bravePerMinute },
      trusted: true,
      redirect: "manual",
    });
    if ([401, 402, 403, 422].includes(reply.status))
      throw new ServiceError(
        `Brave refused the search (HTTP ${reply.status}). Check LINKDRIFT_BRAVE_KEY and its credit.`,
      );
    const answer = jsonOf(reply, "Brave", BRAVE);
    // Each page is billed, so another is asked for only when Brave says that there is one.
    return { urls: urlsOf(answer.web?.results), more: answer.query?.more_results_available ?? false };
  };
}

function paged(name: Search["name"], resultsPage: ResultsPage): Search {
  async function find(query: string, count: number, manner: WaitOptions = {}): Promise<string[]> {
    const words = query.slice(0, SEARCH_LIMITS.queryCharacters).split(/\s+/).filter(Boolean);
    const found = new Set<string>();
    for (let page = 0; words.length > 0 && page < SEARCH_LIMITS.pages && found.size < count; page++) {
      const { urls, more } = await resultsPage(words.slice(0, SEARCH_LIMITS.queryWords).join(" "), page, manner);
      const before = found.size;
      for (const url of urls) found.add(url);
      if (!more || found.size === before) break;
    }
    return [...found].slice(0, count);
  }
  return { name, find };
}

/** Undefined when the installation has no search service. SearXNG comes first, since it costs nothing. */
export function openSearch(web: Web): Search | undefined {
  const { searxngUrl, braveUrl, braveKey } = web.settings.services;
  if (searxngUrl) return paged("searxng", searxng(web, serviceSetting(web, "searxngUrl")));
  return braveUrl && braveKey ? paged("brave", brave(web, serviceSetting(web, "braveUrl"), braveKey)) : undefined;
}
