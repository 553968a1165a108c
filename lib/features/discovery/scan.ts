// The first half of discovery: finds the links that have appeared on members' pages. It fetches nothing.

import { normalizeUrl } from "../../page/address.ts";
import { hasCredential } from "../../page/credentials.ts";
import type { Page, PageLink } from "../../page/page.ts";
import { iso } from "../../ports/clock.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { sum } from "../../stats/descriptive.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { visitAt } from "../../store/link-state.ts";
import { LINK_LIMITS } from "../../store/links.ts";
import { type Head, heads } from "../../store/records/head.ts";
import type { Visit } from "../../store/records/visit.ts";
import { loadPage } from "../../store/snapshots.ts";
import type { MemberKeys } from "../suggestions/index.ts";
import { linkKeyOf } from "../suggestions/index.ts";
import { noteHarvest } from "./harvest.ts";
import { firstVisit, isHealthy, linksOn } from "./history.ts";
import { foundLinks, leads, type Scan, scans } from "./records.ts";

/** From one page at one time. */
const MOST_LEADS_PER_PAGE = 100;

const UNREADABLE =
  /\.(jpe?g|png|gif|webp|avif|svg|ico|tiff?|mp[34]|m4[av]|mov|avi|webm|ogg|wav|zip|gz|tgz|bz2|xz|7z|rar|exe|dmg|msi|iso|apk|css|js|ics|docx?|xlsx?|pptx?)$/i;
/** Following these does something, or leads to a form: share buttons, signing in, replying, baskets. */
const ACTION =
  /\/(sharer?|shareArticle|intent|log-?(in|out)|sign-?(in|out|up)|wp-login|unsubscribe|cart)(\.php)?(\/|\?|$)|[?&](share|replytocom|add-to-cart|action)=/i;

export type Scanning = Readonly<{
  collectionId: string;
  memberKeys: MemberKeys;
  /** Takes the links that a page has had all along, too. */
  allLinks?: boolean;
}>;

function mayBeADocument(url: string | undefined): url is string {
  if (url === undefined || url.length > LINK_LIMITS.urlChars || hasCredential(url)) return false;
  const { pathname, search } = new URL(url);
  return !UNREADABLE.test(pathname) && !ACTION.test(pathname + search);
}

/** Those in the main text before those in menus, and otherwise in the page's order. */
function worthFetching(page: Page, isKnown: (linkKey: string) => boolean): string[] {
  const inFrame = ({ block }: PageLink): number => Number(block !== undefined && page.blocks[block]?.region !== "main");
  return [...linksOn(page)]
    .flatMap(([key, link]) => (isKnown(key) ? [] : link))
    .sort((a, b) => inFrame(a) - inFrame(b))
    .map(({ url }) => normalizeUrl(url))
    .filter(mayBeADocument);
}

/** The page as discovery last saw it, or else as it first was with the same watch key. */
async function earlierPage({ table, blobs }: Ports, latest: Visit, scan: Scan | undefined): Promise<Page | undefined> {
  const isComparable = (visit?: Visit): boolean =>
    visit?.lens === latest.lens && visit.fingerprint !== undefined && isHealthy(visit);
  const scanned = await visitAt(table, latest.resourceId, scan?.goodAt);
  const visit = isComparable(scanned) ? scanned : await firstVisit(table, latest.resourceId, isComparable);
  return visit && loadPage(blobs, visit);
}

async function scanPage(ports: Ports, scanning: Scanning, entry: Entry, head?: Head, scan?: Scan): Promise<number> {
  const { table, blobs } = ports;
  const { collectionId, memberKeys, allLinks } = scanning;
  if (scan) await noteHarvest(ports, scan);
  const name = head?.track?.good;
  if (name === undefined || (name === scan?.page && !allLinks)) return 0;
  const visit = await visitAt(table, entry.id, head?.goodAt);
  const page = visit && (await loadPage(blobs, visit));
  if (!visit || !page) return 0;

  const old = allLinks ? new Map() : linksOn((await earlierPage(ports, visit, scan)) ?? page);
  const urls = worthFetching(page, (key) => old.has(key) || memberKeys.has(key));
  const fetched = await foundLinks.getMany(
    table,
    urls.map((url) => ({ collectionId, linkKey: linkKeyOf(url) })),
  );
  const fresh = urls.filter((_, index) => !fetched[index]).slice(0, MOST_LEADS_PER_PAGE);
  const from = { collectionId, resourceId: entry.id, pageUrl: entry.url, pageTitle: entry.title ?? visit.title };
  // An archived copy's own time may be long past, and a lead is kept only for a while after it was seen.
  const seenAt = iso(ports.clock.nowMs());
  await table.putMany(fresh.map((url, rank) => leads.toRow({ ...from, url, rank, seenAt })));
  const { harvest } = (scan && (await scans.get(table, scan))) ?? {};
  await table.put(scans.toRow({ resourceId: entry.id, page: name, goodAt: visit.dueAt, harvest }));
  return fresh.length;
}

/** Only a member's last good page is read, so a page that was taken over leads nowhere. Answers with the number of leads. */
export async function scanPages(ports: Ports, scanning: Scanning, entries: readonly Entry[]): Promise<number> {
  const active = entries.filter(({ paused }) => !paused);
  const ids = active.map(({ id }) => ({ resourceId: id }));
  const [standing, scanned] = await Promise.all([heads.getMany(ports.table, ids), scans.getMany(ports.table, ids)]);
  return sum(
    await mapLimited([...active.entries()], 16, ([i, entry]) =>
      scanPage(ports, scanning, entry, standing[i], scanned[i]),
    ),
  );
}
