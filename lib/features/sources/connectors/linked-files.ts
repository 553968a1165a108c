// The documents and data files that the collection's own pages link to. It reads their snapshots, and fetches nothing.

import { isMasked } from "../../../page/credentials.ts";
import { DATA_ADDRESS, DOCUMENT_ADDRESS } from "../../../page/files/addresses.ts";
import type { Page, PageLink } from "../../../page/page.ts";
import { mapLimited } from "../../../ports/many.ts";
import { grouped } from "../../../stats/figures.ts";
import type { Entry } from "../../../store/catalogue/entry.ts";
import { batchesOf } from "../../../store/catalogue/read.ts";
import { mayBeCitedBy } from "../../../store/citations/summary.ts";
import { visitAt } from "../../../store/link-state.ts";
import { type Head, heads } from "../../../store/records/head.ts";
import { type Link, linkRecords } from "../../../store/records/link.ts";
import { loadPage } from "../../../store/snapshots.ts";
import { LINKED_FILE_LIMITS } from "../linked-files.ts";
import type { Connector, FoundLink, PageReport, Scan } from "./connector.ts";

const AT_A_TIME = 200;
const AT_ONCE = 8;
/** A file that a script serves is known only by its link's words, as in "Annual report (PDF, 2 MB)". */
const SAYS_FILE = /[([](?:pdf|docx?|odt|csv|xlsx?|json)\b|^(?:pdf|csv|xlsx?|json)$/i;

type Cursor = Readonly<{ after: string; count: number }>;
/** `count` is how many files the page brings. */
type Examined = Readonly<{ report: PageReport; count: number }>;

const namesFile = (url: string): boolean => DATA_ADDRESS.test(url) || DOCUMENT_ADDRESS.test(url);

/** What a menu or a footer links to, such as a privacy notice, is not the page's own. */
function filesOn({ kind, links, blocks }: Page, pageUrl: string): FoundLink[] {
  const isOwn = ({ hidden, block }: PageLink): boolean => !hidden && (blocks[block ?? -1]?.region ?? "main") === "main";
  const found = new Map<string, FoundLink>();
  for (const link of kind === "html" ? links.filter(isOwn) : []) {
    const { url, text } = link;
    const isFile = (namesFile(url) || SAYS_FILE.test(text)) && url !== pageUrl && !isMasked(url);
    if (isFile && !found.get(url)?.text) found.set(url, { cited: url, url, text });
  }
  return [...found.values()];
}

/** A page's version is that of its last good copy and its number of files. A page that is broken keeps its files. */
async function examine({ home, known }: Scan<Cursor>, entry: Entry, head: Head | undefined): Promise<Examined> {
  const key = entry.url;
  const [seen, knownCount = "0"] = known.get(key)?.split(" ") ?? [];
  const good = head?.track?.good;
  const visit = good === undefined || good === seen ? undefined : await visitAt(home.table, entry.id, head?.goodAt);
  const page = visit && (await loadPage(home.blobs, visit));
  if (!page) return { report: known.has(key) ? { key } : { key, page: { links: [] } }, count: Number(knownCount) };

  const all = filesOn(page, entry.url);
  const links = all.slice(0, LINKED_FILE_LIMITS.perPage);
  const problem =
    all.length > links.length
      ? `It links to ${grouped(all.length)} files, of which the first ${links.length} are watched.`
      : undefined;
  const { url, owner, title = entry.pageTitle } = entry;
  // A page with a problem is read at each scan, so that each one tells of it.
  const version = `${problem ? "" : good} ${links.length}`;
  return {
    report: { key, version, problem, page: { recordId: entry.id, url, title, owner, links } },
    count: links.length,
  };
}

const TOO_MANY = `Its files are left as they were, since the collection's pages already bring ${grouped(LINKED_FILE_LIMITS.inAll)}.`;

export const connector: Connector<Cursor> = {
  recognize: () => undefined,
  async *read(scan) {
    const { home, collectionId, key: source, cursor } = scan;
    // A file is never read for links, even if its address now brings a page.
    const isPage = (link: Link | undefined): boolean =>
      link !== undefined && !namesFile(link.url) && !mayBeCitedBy(link, source);
    let count = cursor?.count ?? 0;
    for await (const { some, last, progress } of batchesOf(home, collectionId, AT_A_TIME, { after: cursor?.after })) {
      const links = await linkRecords.getMany(home.table, some);
      const pages = some.filter((_, at) => isPage(links[at]));
      const found = await heads.getMany(
        home.table,
        pages.map(({ id }) => ({ resourceId: id })),
      );
      const examined = await mapLimited([...pages.entries()], AT_ONCE, ([at, entry]) =>
        examine(scan, entry, found[at]),
      );
      const reports = examined.map(({ report, count: more }): PageReport => {
        if (more > 0 && count + more > LINKED_FILE_LIMITS.inAll) return { key: report.key, problem: TOO_MANY };
        count += more;
        return report;
      });
      yield { reports, cursor: { after: last, count }, total: progress.total };
    }
    return {};
  },
};
