// The pages that a site lists in its sitemaps.
import { readIsolated } from "../../formats/isolated.ts";
import type { PageLink } from "../../page/page.ts";
import { RefusalError } from "../../ports/errors.ts";
import { sitemapsNamedIn } from "../../web/visit/robots-txt.ts";

const MOST_SITEMAPS = 6;

/** Undefined unless the address answered with success. */
type FetchBody = (url: string) => Promise<Uint8Array | undefined>;

export async function sitemapLinks(origin: string, fetchBody: FetchBody): Promise<Pick<PageLink, "url" | "text">[]> {
  const named = sitemapsNamedIn(await fetchBody(`${origin}/robots.txt`), origin);
  const sitemaps = new Set(named.length > 0 ? named.slice(0, MOST_SITEMAPS) : [`${origin}/sitemap.xml`]);
  const listed: Pick<PageLink, "url" | "text">[][] = [];
  for (const baseUrl of sitemaps) {
    const body = await fetchBody(baseUrl);
    if (!body) continue;
    try {
      const { entries, more = [] } = await readIsolated("links", body, { baseUrl });
      listed.push(entries.flatMap(({ url, title = "" }) => (url ? { url, text: title } : [])));
      for (const url of more) if (sitemaps.size < MOST_SITEMAPS) sitemaps.add(url);
    } catch (error) {
      // A sitemap that cannot be read is one source fewer.
      if (!(error instanceof RefusalError)) throw error;
    }
  }
  return listed.flat();
}
