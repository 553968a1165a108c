// Fetches one address of a site, and says what has become of the page.
import { documentFormatOf } from "../../../../formats/documents/read.ts";
import { withUserOf } from "../../../../page/credentials.ts";
import { DAY_MS } from "../../../../ports/clock.ts";
import { RefusalError } from "../../../../ports/errors.ts";
import { idFrom } from "../../../../ports/ids.ts";
import { fileNameIn, readCitingDocument } from "../../reading/document.ts";
import { type Fetched, fetchIfChanged, type Validators } from "../../reading/fetch.ts";
import type { CitingPage, FoundLink, PageReport, Scan } from "../connector.ts";
import type { Scope } from "./scope.ts";

/** What a page's version holds. */
export type Seen = Validators &
  Readonly<{
    /** What the sitemap said when the page was last fetched, and the day on which that was. */
    lastmod?: string;
    day?: number;
    /** How many links its own content had. Absent unless it was read. */
    links?: number;
    hasFailed?: boolean;
  }>;

export type Crawl = Readonly<{
  scan: Scan<unknown>;
  scope: Scope;
  /** The site's address, with its user and password if it has any. */
  startUrl: string;
  isPublic: boolean;
  /** For each page that has been read, its address less its query and what it cites. */
  contents: Set<string>;
}>;

/** `reports` begins with that of the address itself. `isSilent` says that the server did not answer at all. */
export type Visit = Readonly<{ reports: [PageReport, ...PageReport[]]; isSilent?: boolean }>;

const DOCUMENT = /\.(pdf|docx|odt)$/i;
const OTHER_FILE =
  /\.(jpe?g|png|gif|svg|webp|avif|ico|tiff?|mp[34]|m4[av]|mov|avi|webm|wav|ogg|zip|gz|tgz|7z|rar|exe|dmg|iso|css|js|woff2?|epub|doc|xlsx?|pptx?|od[sp]|csv|tsv|json|txt|ics|rss)$/i;

export const seenIn = (version: string | undefined): Seen => JSON.parse(version || "{}");
export const isDocument = (key: string): boolean => DOCUMENT.test(new URL(key).pathname);
const dayOf = ({ home }: Scan<unknown>): number => Math.floor(home.clock.nowMs() / DAY_MS);

/** A date without a time cannot show a second edit on the day of the last fetch. */
export function isUnchangedByDate(
  scan: Scan<unknown>,
  seen: Seen,
  lastmod: string | undefined,
  trustedDays: number,
): boolean {
  const { day = 0, links } = seen;
  if (lastmod === undefined || lastmod !== seen.lastmod || links === undefined || seen.hasFailed) return false;
  return dayOf(scan) - day < trustedDays && (lastmod.includes("T") || Date.parse(lastmod) < day * DAY_MS);
}

function failure(key: string, seen: Seen, problem: string, isLinkAtFault = false): PageReport {
  // One failure of a page that was good is most likely passing.
  const isDoubtful = (isLinkAtFault && (seen.links === undefined || seen.hasFailed)) || undefined;
  return { key, version: JSON.stringify({ ...seen, hasFailed: true }), problem, isDoubtful };
}

function unanswered(key: string, seen: Seen, { exchange, problem = "" }: Fetched): Visit {
  const { status = 0, failure: cause, challenge } = exchange;
  // What robots.txt has always forbidden is left out without complaint.
  if (cause?.kind === "robots" && seen.links === undefined && !seen.hasFailed) return { reports: [{ key }] };
  const isLinkAtFault = (status >= 500 && status !== 503 && !challenge) || cause?.kind === "redirects";
  const isSilent = status === 503 || status === 429 || ["dns", "connection", "timeout"].includes(cause?.kind ?? "");
  return { reports: [failure(key, seen, problem, isLinkAtFault)], isSilent };
}

/** Why a page that has lost links is not to be believed: it may be an error or a sign-in page that answers 200. */
async function doubtAbout({
  exchange,
  body,
}: Fetched): Promise<Readonly<{ isGone: boolean; reason: string }> | undefined> {
  const [{ assess }, { readPage }] = await Promise.all([
    import("../../../../judge/condition/assess.ts"),
    import("../../../../page/read.ts"),
  ]);
  const { condition, reasons } = assess(
    exchange,
    await readPage(body, { url: exchange.finalUrl, contentType: exchange.contentType }),
  );
  return condition === "ok"
    ? undefined
    : { isGone: condition === "soft-404", reason: reasons[0] ?? "It did not show its content." };
}

/** Whether the page was read already under another address, such as with "index.html" or "?print=1". */
function isCopy({ contents }: Crawl, key: string, { title, links }: CitingPage): boolean {
  const path = key.replace(/\?.*/, "").replace(/\/((index|default)\.\w+)?$/i, "");
  const content = idFrom(path, title ?? "", ...links.flatMap(({ toPage, cited }) => (toPage ? [] : cited)));
  return contents.size === contents.add(content).size;
}

async function read(crawl: Crawl, key: string, fetched: Fetched, lastmod?: string): Promise<PageReport> {
  const { scan, scope, isPublic } = crawl;
  const {
    body,
    validators,
    exchange: { finalUrl: url, contentType },
  } = fetched;
  const seen = seenIn(scan.known.get(key));
  const name = fileNameIn(url);
  const format = documentFormatOf(body, { contentType });
  const now = { ...validators, lastmod, day: dayOf(scan) };
  if (!format && !seen.links) return { key, version: JSON.stringify(now) };
  const document = format && (await readCitingDocument(body, { url, contentType }));
  if (!document) return failure(key, seen, "It answered with something other than its content.");
  const { title = format === "html" ? undefined : name, owner, ownerEmail, editUrl, refreshUrl } = document;
  const found: readonly FoundLink[] = refreshUrl
    ? [...document.links, { cited: refreshUrl, url: refreshUrl }]
    : document.links;
  const links = found.map((link) => ({ ...link, toPage: link.url && scope.keyOf(link.url) }));
  const own = links.filter(({ toPage, place }) => !toPage && place !== "frame");
  const ownCount = own.length;
  // An error page still has the site's footer, which the markup may not tell from the content.
  const mayBeError = format === "html" && ownCount < (seen.links ?? 0) && own.every(({ place }) => place);
  const doubt = mayBeError ? await doubtAbout(fetched) : undefined;
  if (doubt) return doubt.isGone && ownCount === 0 ? { key, gone: true } : failure(key, seen, doubt.reason);
  const page = { title, url: key, owner, ownerEmail, editUrl, isPublic, links };
  // A copy's own links within the site may still lead somewhere new, as those of a list's second page do.
  const kept = isCopy(crawl, key, page) ? links.filter(({ toPage }) => toPage) : links;
  return {
    key,
    version: JSON.stringify({ ...now, links: kept === links ? ownCount : 0 }),
    page: { ...page, links: kept },
  };
}

type Wish = Readonly<{ lastmod?: string; isOnlyChecked: boolean; isDone(key: string): boolean }>;

async function visit(crawl: Crawl, key: string, seen: Seen, { lastmod, isOnlyChecked, isDone }: Wish): Promise<Visit> {
  const { scan, scope, startUrl } = crawl;
  const isStatusOnly = isOnlyChecked || OTHER_FILE.test(new URL(key).pathname);
  const options = {
    mayFollow: (url: string) => scope.keyOf(url) !== undefined,
    maxBytes: isStatusOnly ? 0 : undefined,
  };
  const { etag, lastModified, bodyHash } = seen;
  const fetched = await fetchIfChanged(scan, withUserOf(startUrl, key), { etag, lastModified, bodyHash }, options);
  const { state, exchange, isPermanent, validators } = fetched;
  if (state === "gone") return { reports: [{ key, gone: true }] };
  if (state === "failed") return unanswered(key, seen, fetched);
  const finalKey = scope.keyOf(exchange.finalUrl);
  if (finalKey === key && isStatusOnly) return { reports: [{ key, version: "" }] };
  if (finalKey === key && state === "unchanged")
    return {
      reports: [{ key, version: JSON.stringify({ ...validators, lastmod, day: dayOf(scan), links: seen.links }) }],
    };
  if (finalKey === key) return { reports: [await read(crawl, key, fetched, lastmod)] };
  // A page that is sent elsewhere for now, as to a sign-in form, still has its citations.
  if (seen.links && !isPermanent)
    return { reports: [failure(key, seen, `It redirects to ${exchange.finalUrl} for now.`)] };
  const moved: PageReport = { key, version: "", page: { links: [] }, isDoubtful: finalKey ? undefined : true };
  const isTargetWanted = finalKey && !isDone(finalKey) && !isStatusOnly;
  return { reports: isTargetWanted ? [moved, await read(crawl, finalKey, fetched)] : [moved] };
}

export async function visitPage(crawl: Crawl, key: string, wish: Wish): Promise<Visit> {
  const seen = seenIn(crawl.scan.known.get(key));
  try {
    return await visit(crawl, key, seen, wish);
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    return { reports: [failure(key, seen, error.message)] };
  }
}
