// A MediaWiki, by its API: the whole wiki, one category or one page.
import { z } from "zod";
import { parseUrl } from "../../../page/url.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { idFrom } from "../../../ports/ids.ts";
import { mediaWikiCaller } from "../sign-in.ts";
import { credentialOf, problemIn, unlessFailed, withParameters } from "../systems/api.ts";
import { type Ask, apiOf, askerOf, type Parameters, siteInfoBy } from "../systems/mediawiki-api.ts";
import { type PageInfo, pageInfo, readWikiPage, type Wiki } from "../systems/wiki-page.ts";
import type { Candidate, Connector, PageReport, Recognized } from "./connector.ts";

/** `listing` counts the listings that are done. `from` continues the next, and `after` is its last page that was read. */
type Cursor = Readonly<{ listing: number; from?: Parameters; after?: number }>;

const CATEGORY_NAMESPACE = 14;
/** Users' own pages, the interface's messages, templates and modules. Talk pages have the odd numbers. */
const NOT_CONTENT = [2, 8, 10, 828];

const listed = z.object({
  continue: z.record(z.string(), z.coerce.string()).optional(),
  query: z.object({ pages: z.array(pageInfo) }).optional(),
});

/** The address of an article or category asks for that alone, so that nobody scans all of Wikipedia by mistake. */
function scopeIn(head: string): Parameters {
  const name = /"wgPageName":("(?:[^"\\]|\\.)*")/.exec(head)?.[1];
  const namespace = Number(/"wgNamespaceNumber":(-?\d+)/.exec(head)?.[1]);
  if (!name || !(namespace >= 0) || /"wgIsMainPage":(true|!0)/.test(head)) return {};
  return { [namespace === CATEGORY_NAMESPACE ? "gcmtitle" : "titles"]: JSON.parse(name) };
}

async function recognize({ home, url, answer, head, isChosen }: Candidate): Promise<Recognized | undefined> {
  if (url === undefined) return undefined;
  const isApi = /\/api\.php$/.test(apiOf(url));
  const announced = /<link rel="EditURI"[^<>]* href="([^"]*api\.php)\?action=rsd"/.exec(head)?.[1];
  const named = isApi ? [apiOf(url)] : announced ? [announced] : isChosen ? ["api.php", "/w/api.php"] : [];
  const { titles, gcmtitle } = isApi ? Object.fromEntries(new URL(url).searchParams) : scopeIn(head);
  for (const api of named.flatMap((address) => parseUrl(address, answer?.finalUrl ?? url)?.href ?? [])) {
    const source = withParameters(api, { titles, gcmtitle });
    try {
      const { general } = await siteInfoBy(askerOf(home.web.call, api));
      const part = (titles ?? gcmtitle)?.replaceAll("_", " ");
      return { url: source, name: part ? `${general.sitename}: ${part}` : general.sitename };
    } catch (error) {
      if (error instanceof RefusalError && error.kind === "forbidden") return { url: source };
      problemIn(error);
    }
  }
  return undefined;
}

async function listingsOf(ask: Ask, sourceUrl: string): Promise<Parameters[]> {
  const { titles, gcmtitle } = Object.fromEntries(new URL(sourceUrl).searchParams);
  if (titles) return [{ titles, redirects: "1" }];
  if (gcmtitle) return [{ generator: "categorymembers", gcmtitle, gcmlimit: "500" }];
  const ids = Object.values((await siteInfoBy(ask)).namespaces).map(({ id }) => id);
  const everyPage = { generator: "allpages", gapfilterredir: "nonredirects", gaplimit: "500" };
  return ids
    .filter((id) => id >= 0 && id % 2 === 0 && !NOT_CONTENT.includes(id))
    .sort((a, b) => a - b)
    .map((id) => ({ ...everyPage, gapnamespace: String(id) }));
}

/** `touched` moves when a template of the page is edited, which makes no revision of the page itself. */
const versionOf = (wiki: Wiki, { lastrevid, touched = "", title }: PageInfo): string =>
  `${lastrevid} ${idFrom(touched, title, String(wiki.isPublic)).slice(0, 8)}`;

export const connector: Connector<Cursor> = {
  recognize,
  async *read(scan) {
    const { home, url = "", known, signal } = scan;
    const [api, credential] = [apiOf(url), await credentialOf(scan)];
    const ask = askerOf(await mediaWikiCaller(home.web, api, credential), api, signal);
    const isPublic = !credential || Boolean(await unlessFailed(siteInfoBy(askerOf(home.web.call, api, signal))));
    const wiki: Wiki = { ask, api, isPublic, templates: new Map() };
    const listings = await listingsOf(ask, url);

    for (let cursor = scan.cursor ?? { listing: 0 }; cursor.listing < listings.length; ) {
      const { listing, from, after = 0 } = cursor;
      const answer = await ask({ action: "query", prop: "info", inprop: "url", ...listings[listing], ...from }, listed);
      const pages = (answer.query?.pages ?? [])
        .flatMap((info) => (info.pageid && info.contentmodel === "wikitext" ? { ...info, pageid: info.pageid } : []))
        .sort((a, b) => a.pageid - b.pageid);
      const reports: PageReport[] = [];
      for (const info of pages.filter(({ pageid }) => pageid > after)) {
        const [key, version] = [String(info.pageid), versionOf(wiki, info)];
        if (known.get(key) === version) {
          reports.push({ key, version });
          continue;
        }
        const report = await readWikiPage(wiki, info).then(
          (page) => ({ key, version, page }),
          (error) => ({ key, problem: problemIn(error) }),
        );
        yield { reports: [...reports.splice(0), report], cursor: { listing, from, after: info.pageid } };
      }
      cursor = answer.continue ? { listing, from: answer.continue } : { listing: listing + 1 };
      yield { reports, cursor };
    }
    return undefined;
  },
};
