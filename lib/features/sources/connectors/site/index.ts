// A web site, read through its sitemaps and its own links. Given a sitemap, it reads the pages listed there and the
// documents that they link to, and only checks that their other links within the site lead somewhere.
import { readCitingHtml } from "../../../../formats/documents/html.ts";
import { hasCredential } from "../../../../page/credentials.ts";
import { sniffKind } from "../../../../page/sniff.ts";
import { idFrom } from "../../../../ports/ids.ts";
import { grouped } from "../../../../stats/figures.ts";
import { withoutCredentials } from "../../../../web/wire/headers.ts";
import { withStoredUser } from "../../reading/fetch.ts";
import type { Problem } from "../../record.ts";
import type { Connector, PageReport } from "../connector.ts";
import { Frontier, MOST_PAGES } from "./frontier.ts";
import { type Crawl, isDocument, isUnchangedByDate, seenIn, visitPage } from "./page.ts";
import { folderOf, Scope, siteOf } from "./scope.ts";
import { isSitemap, readSitemaps } from "./sitemaps.ts";

/** After so many addresses in a row with no answer, the site is taken to be down, and is left in peace. */
const MOST_SILENCES = 20;
/** A sitemap's dates are believed for this long, since some sites forget to change them. */
const TRUSTED_DAYS = 30;
/** They are kept in the job's checkpoint. */
const MOST_NOTES = 20;
const DEAD_ENTRY = "The sitemap lists this page, but it is not there.";

/** A change to the menu or footer changes every page, and no date in the sitemap. */
const frameOf = ({ page }: PageReport): string | undefined =>
  page && idFrom(...page.links.flatMap(({ place, toPage, cited }) => (place === "frame" && !toPage ? cited : [])));

function notesOn(frontier: Frontier, startUrl: string): Problem[] {
  const trap =
    "This and other addresses like it were left out, because such pages lead on without end and cite nothing new.";
  const full = `The site has more than ${grouped(MOST_PAGES)} addresses, and the rest were left out. Scan one part at a time.`;
  const traps = [...frontier.traps.values()].map((key) => ({ page: key, reason: trap }));
  return frontier.isFull ? [...traps, { page: startUrl, reason: full }] : traps;
}

export const connector: Connector = {
  sharesFrames: true,
  async recognize({ url, answer, head, bytes, isChosen }) {
    if (!url || !answer?.status) return undefined;
    const [given, final] = [new URL(url), new URL(answer.finalUrl)];
    const isListing = isSitemap(head) || (isChosen && /^\s*https?:/.test(head));
    // A site may have no front page, and still have a sitemap.
    if (answer.status !== 200)
      return answer.status < 500 && answer.status !== 401 && given.pathname === "/" ? {} : undefined;
    if (isListing) return { url: final.href, name: `The sitemap of ${final.host}`, options: { isSitemap: true } };
    if (sniffKind(bytes, answer.headers["content-type"]) !== "html") return undefined;
    // A front page that sends its reader on to a section still stands for the whole site.
    const isWithin = siteOf(given) === siteOf(final) && `${final.pathname}/`.startsWith(folderOf(given));
    const start = isWithin ? final.origin + given.pathname + given.search : final.href;
    return { url: start, name: (await readCitingHtml(head)).title };
  },

  async *read(scan) {
    const startUrl = await withStoredUser(scan);
    const isSitemapGiven = scan.options?.isSitemap === true;
    const listing = yield* readSitemaps(scan, startUrl, isSitemapGiven);
    const scope = new Scope(startUrl, isSitemapGiven);
    const crawl: Crawl = { scan, scope, startUrl, isPublic: !hasCredential(startUrl), contents: new Set() };
    const frontier = new Frontier();
    const lastmods = new Map<string, string | undefined>();
    for (const { url, lastmod } of listing.pages.splice(0)) lastmods.set(scope.keyOf(url) ?? "", lastmod);
    lastmods.delete("");
    // The first page is fetched whatever its date, to see its menu and footer. For a sitemap's, once a day is enough.
    const startKey = isSitemapGiven ? lastmods.keys().next().value : scope.keyOf(startUrl);
    // Every known page is asked after, so that none is taken for gone only because nothing leads to it this time.
    for (const key of [startKey ?? [], ...lastmods.keys(), ...scan.known.keys()].flat())
      if (scope.keyOf(key) === key) frontier.add(key);

    const frames = { before: scan.memo?.frame, now: scan.memo?.frame };
    const deadEntries: Problem[] = [];
    function finish(report: PageReport, from?: readonly string[]): void {
      if (report.gone && lastmods.has(report.key)) deadEntries.push({ page: report.key, reason: DEAD_ENTRY });
      frontier.finish({ key: report.key, from }, report.page?.links);
      if (report.key === startKey) frames.now = frameOf(report) ?? frames.now;
    }
    for await (const report of scan.reported()) finish(report);

    let silences = 0;
    for (let next = frontier.next(); next; next = frontier.next()) {
      const { key, from } = next;
      const [seen, lastmod] = [seenIn(scan.known.get(key)), lastmods.get(key)];
      const trustedDays = key === startKey ? Number(isSitemapGiven) : TRUSTED_DAYS;
      const isTrusted = frames.now === frames.before && isUnchangedByDate(scan, seen, lastmod, trustedDays);
      const isOnlyChecked = isSitemapGiven && !lastmods.has(key) && seen.links === undefined && !isDocument(key);
      const { reports, isSilent } = isTrusted
        ? { reports: [{ key }], isSilent: undefined }
        : await visitPage(crawl, key, { lastmod, isOnlyChecked, isDone: (other) => frontier.isDone(other) });
      for (const report of reports) finish(report, from);
      yield { reports, total: frontier.size };
      if (!isTrusted) silences = isSilent ? silences + 1 : 0;
      if (silences === MOST_SILENCES) break;
    }
    const problems = [...listing.problems, ...notesOn(frontier, withoutCredentials(startUrl)), ...deadEntries];
    if (silences === MOST_SILENCES)
      problems.unshift({ page: scan.key, reason: "The site stopped answering, so the scan ended early." });
    if (isSitemapGiven && lastmods.size === 0 && problems.length === 0)
      problems.push({ page: scan.key, reason: "The sitemap lists no page of its own site." });
    const isPartial = silences === MOST_SILENCES || frontier.isFull;
    return {
      isPartial,
      problems: problems.slice(0, MOST_NOTES),
      memo: { frame: isPartial ? frames.before : frames.now },
    };
  },
};
