// Addresses that may hold a lost page, and how promising each looks before it is fetched.
import { domainOf, normalizeUrl } from "../../page/address.ts";
import type { Page, PageLink } from "../../page/page.ts";
import { words } from "../../page/tokens.ts";
import type { Source } from "./rank.ts";

/** Leads are followed in order of `promise`. One that is guessed from its address and anchor text has up to about 1. */
export type Lead = Readonly<{ url: string; source: Source; promise: number; searchRank?: number }>;

/** What is known of the lost page. `titles` are its own and the curator's. */
export type Hints = Readonly<{ url: string; titles: readonly string[]; signature: readonly string[] }>;

export const PROMISE = {
  named: 3,
  searched: 2,
  parent: 1.5,
  sitemap: 1.4,
  likely: 0.4,
  variant: 0.35,
  section: 0.3,
} as const;

const MOST_PARENTS = 3;
const NOT_A_PAGE = /\.(?:jpe?g|png|gif|webp|svg|ico|css|js|zip|gz|mp[34]|mov|exe|woff2?)$/i;
const FILE_ENDING = /\.(?:s?html?|php|aspx?|jsp|cfm|pdf)$/i;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The words of an address that name the page rather than its place: the last part of the path, and the query. */
function slugOf(url: string): Set<string> {
  const { pathname, searchParams } = new URL(url);
  const parts = pathname.replace(FILE_ENDING, "").split("/");
  const name = parts.findLast((part) => !/^(index|default|)$/i.test(part)) ?? "";
  return new Set(words([decoded(name), ...searchParams.values()].join(" ")));
}

function dice(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared && (2 * shared) / (a.size + b.size);
}

type Anchor = Pick<PageLink, "url" | "text">;

/** Scores a link by how much its address and anchor text recall the lost page's address, title and signature. */
export function recallOf(hints: Hints): (link: Anchor) => number {
  const known = [slugOf(hints.url), ...hints.titles.map((title) => new Set(words(title)))];
  return ({ url, text }) => {
    const names = [slugOf(url), new Set(words(text))];
    const recalled = Math.max(...names.flatMap((name) => known.map((other) => dice(name, other))));
    const terms = hints.signature.filter((term) => names.some((name) => name.has(term)));
    // Squared, because a site on one subject has many pages that share half a title.
    return recalled ** 2 + 0.03 * terms.length;
  };
}

export function leadsAmong(links: readonly Anchor[], source: Source, hints: Hints): Lead[] {
  const recall = recallOf(hints);
  return links
    .filter(({ url }) => !NOT_A_PAGE.test(new URL(url).pathname))
    .map((link) => ({ url: link.url, source, promise: recall(link) }));
}

/** Short addresses near the top of a site are mostly lists of its other pages. */
export const isSection = (url: string): boolean =>
  new URL(url).pathname.split("/").filter(Boolean).length <= 2 && slugOf(url).size <= 2;

/** The addresses that a page gives as its own, or sends its reader on to. */
export function namedBy({ markup }: Page, base: string): Lead[] {
  const named = [
    [markup.refresh?.url, "redirect"],
    [markup.canonical, "canonical"],
    [markup.meta["og:url"], "canonical"],
  ] as const;
  return named.flatMap(([address, source]) => {
    const url = address && normalizeUrl(address, base);
    return url ? { url, source, promise: PROMISE.named } : [];
  });
}

/** The nearest folders above an address, and its site's home page. */
export function parentsOf(url: string): Lead[] {
  const { origin, pathname } = new URL(url);
  const folders = pathname.split("/").filter(Boolean).slice(0, -1);
  const depths = Array.from({ length: Math.min(MOST_PARENTS, folders.length) }, (_, up) => folders.length - up);
  const paths = [...depths.map((depth) => `/${folders.slice(0, depth).join("/")}/`), "/"];
  return paths.map((path) => ({ url: origin + path, source: "parent", promise: PROMISE.parent }));
}

/** Where a page commonly turns up after its site changes software: with another scheme, `www` or file ending. */
export function variantsOf(url: string): Lead[] {
  const { protocol, host, hostname, port, pathname, search } = new URL(url);
  const bare = pathname.replace(FILE_ENDING, "").replace(/\/(?:index)?$/, "");
  const paths = bare === "" ? [] : [bare, `${bare}/`, `${bare}.html`];
  const origins = [
    ...(port === "" ? [`https://${host}`] : []),
    ...(hostname.startsWith("www.") ? [`${protocol}//${host.slice(4)}`] : []),
    ...(/\.[a-z]+$/.test(hostname) && hostname === domainOf(hostname) ? [`${protocol}//www.${host}`] : []),
  ];
  return [...origins.map((origin) => origin + pathname), ...paths.map((path) => `${protocol}//${host}${path}`)].map(
    (address) => ({ url: address + search, source: "address", promise: PROMISE.variant }),
  );
}
