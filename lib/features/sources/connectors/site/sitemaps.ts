// The pages that a site lists in its sitemaps (sitemaps.org), each with the time at which it last changed.
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { MOST_LIST_BYTES } from "../../../../formats/links/gatherer.ts";
import { isGzip } from "../../../../formats/warc/segments.ts";
import { normalizeUrl } from "../../../../page/address.ts";
import { bufferOf, decodeText } from "../../../../page/charset.ts";
import { withUserOf } from "../../../../page/credentials.ts";
import { readXml, rootOf, textIn, type XmlElement } from "../../../../page/files/xml.ts";
import { messageOf } from "../../../../ports/errors.ts";
import { sitemapsNamedIn } from "../../../../web/visit/robots-txt.ts";
import { withoutCredentials } from "../../../../web/wire/headers.ts";
import { type Fetched, fetchIfChanged } from "../../reading/fetch.ts";
import type { Problem } from "../../record.ts";
import type { Scan, Step } from "../connector.ts";
import { MOST_PAGES } from "./frontier.ts";
import { folderOf } from "./scope.ts";

type Listed = Readonly<{ url: string; lastmod?: string }>;
type Sitemap = Readonly<{ pages: Listed[]; sitemaps: string[]; problem?: string }>;

export type Listing = Readonly<{ pages: Listed[]; problems: Problem[] }>;

const MOST_SITEMAPS = 200;

export const isSitemap = (text: string): boolean => /^(urlset|sitemapindex)$/.test(rootOf(text) ?? "");

async function textOf(body: Uint8Array): Promise<string> {
  return decodeText(
    isGzip(bufferOf(body)) ? await promisify(gunzip)(body, { maxOutputLength: MOST_LIST_BYTES }) : body,
  );
}

/** A sitemap may also be plain text, with an address on each line. */
async function sitemapIn({ state, problem, body, exchange }: Fetched): Promise<Sitemap> {
  const found: Sitemap = { pages: [], sitemaps: [] };
  if (state !== "changed") return { ...found, problem: problem ?? "This sitemap is not there." };
  const addressIn = (element: XmlElement): string | undefined => {
    const written = textIn(element, "loc");
    return written && normalizeUrl(written, exchange.finalUrl);
  };
  try {
    const text = await textOf(body);
    if (/^\s*https?:/.test(text))
      return {
        ...found,
        pages: text
          .split(/\s+/)
          .flatMap((line) => normalizeUrl(line) ?? [])
          .map((url) => ({ url })),
      };
    if (!isSitemap(text)) return { ...found, problem: "This is not a sitemap." };
    readXml(text, {
      url(element) {
        const url = addressIn(element);
        if (url) found.pages.push({ url, lastmod: textIn(element, "lastmod")?.slice(0, 40) });
      },
      sitemap(element) {
        const url = addressIn(element);
        if (url) found.sitemaps.push(url);
      },
    });
    return found;
  } catch (error) {
    return { ...found, problem: `This sitemap cannot be read: ${messageOf(error)}` };
  }
}

/** Those that robots.txt names, or else the usual places. A guess that finds nothing is no problem. */
async function sitemapsOf(scan: Scan<unknown>, start: URL): Promise<Readonly<{ named: string[]; guessed: string[] }>> {
  const { state, body } = await fetchIfChanged(scan, new URL("/robots.txt", start).href);
  const named = state === "changed" ? sitemapsNamedIn(body, start.origin) : [];
  const folders = named.length > 0 ? [] : [...new Set([folderOf(start), "/"])];
  return { named, guessed: folders.map((folder) => `${start.origin}${folder}sitemap.xml`) };
}

/** With `isSitemapGiven`, `startUrl` is the one to begin at. */
export async function* readSitemaps(
  scan: Scan<unknown>,
  startUrl: string,
  isSitemapGiven: boolean,
): AsyncGenerator<Step<never>, Listing> {
  const { named, guessed } = isSitemapGiven
    ? { named: [withoutCredentials(startUrl)], guessed: [] }
    : await sitemapsOf(scan, new URL(startUrl));
  const listing: Listing = { pages: [], problems: [] };
  // A set is walked in order and sees what is added meanwhile, and it ends a circle of sitemaps.
  const addresses = new Set<string>([...named, ...guessed]);
  for (const url of addresses) {
    const { pages, sitemaps, problem } = await sitemapIn(await fetchIfChanged(scan, withUserOf(startUrl, url)));
    for (const page of pages) listing.pages.push(page);
    for (const next of sitemaps) addresses.add(next);
    if (problem && !(guessed as string[]).includes(url)) listing.problems.push({ page: url, reason: problem });
    if (addresses.size > MOST_SITEMAPS || listing.pages.length > 2 * MOST_PAGES) {
      listing.problems.push({
        page: url,
        reason: "The sitemaps list too much, and those after this one were left out.",
      });
      break;
    }
    yield {};
  }
  return listing;
}
