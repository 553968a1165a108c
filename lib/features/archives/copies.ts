// The best archived copy of a link: the one nearest to when it was last known to be good, that is not itself broken.

import { assess } from "../../judge/condition/assess.ts";
import { domainOf, hostOf } from "../../page/address.ts";
import type { Page } from "../../page/page.ts";
import { readPage } from "../../page/read.ts";
import { titleOf } from "../../pipeline/look.ts";
import { type Iso, iso, MINUTE_MS } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import { cosine } from "../../stats/sparse.ts";
import { citedAtOf } from "../../store/citations/summary.ts";
import { lastGoodVisit, wholePage } from "../../store/history.ts";
import type { LinkState } from "../../store/link-state.ts";
import { type Link, linkPk } from "../../store/records/link.ts";
import { ServiceError } from "../../web/contract.ts";
import { withRetries } from "./access.ts";
import type { Archive, Memento } from "./client/archive.ts";
import { type Content, contentOf } from "./content.ts";

export type ArchivedCopy = Readonly<{ url: string; time: Iso; title?: string }>;

/** The outcome of the last search for a copy of `url`. */
export type CopySearch = Readonly<{
  resourceId: string;
  url: string;
  searchedAt: Iso;
  copy?: ArchivedCopy;
  /** The archive refused to list its copies. */
  withheld?: boolean;
}>;

export const copySearches = recordType<CopySearch, { resourceId: string }>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "archived-copy",
}));

/** The copies that have been found of these links' present addresses, by the link's id. No archive is asked. */
export async function archivedCopiesOf(table: Table, links: readonly Link[]): Promise<Map<string, ArchivedCopy>> {
  const searches = await copySearches.getMany(
    table,
    links.map(({ id }) => ({ resourceId: id })),
  );
  return new Map(
    searches.flatMap((search, at) =>
      search?.copy && search.url === links[at]?.url ? [[search.resourceId, search.copy]] : [],
    ),
  );
}

const MOST_COPIES_TRIED = 12;
/** A search is one step of a job, however slow the archive is. */
const MOST_SEARCHING_MS = 2 * MINUTE_MS;
/** Two editions of a front page share about this much of their vocabulary. A page that took over its address shares less. */
const LEAST_COSINE = 0.3;

/** The last copy by `goodMs`, the next, then back in doubling steps, so that years of a parking page cost few requests. */
function inOrderOfPromise(mementos: readonly Memento[], goodMs: number): Memento[] {
  const usable = mementos.filter(({ status = 200 }) => status < 400);
  const last = usable.findLastIndex(({ timeMs }) => timeMs <= goodMs);
  const steps = [1, 2, 4, 8, 16, 32, 64, 256, 1024];
  const order = last < 0 ? [0, ...steps] : [last, last + 1, ...steps.map((step) => Math.max(0, last - step)), 0];
  return [...new Set(order)].flatMap((at) => usable[at] ?? []).slice(0, MOST_COPIES_TRIED);
}

function isTheSamePage(known: Content | undefined, page: Page, movedOffSite: boolean): boolean {
  if (!known || known.counts.size === 0) return !movedOffSite;
  return cosine(known.counts, contentOf(page).counts) >= LEAST_COSINE;
}

export type GoodCopy = ArchivedCopy & Readonly<{ page: Page; finalUrl: string }>;

/** Looks, and notes the outcome for `copySearches`. */
export async function findArchivedCopy(
  home: Home,
  archive: Archive,
  linkState: LinkState,
): Promise<GoodCopy | undefined> {
  const { table, clock } = home;
  const { link } = linkState;
  const good = await lastGoodVisit(table, linkState);
  const own = good && (await wholePage(home, good));
  const known = own && contentOf(own);
  const endMs = clock.nowMs() + MOST_SEARCHING_MS;
  const inTime = <T>(ask: () => Promise<T>): Promise<T> =>
    withRetries(clock, async () => {
      if (clock.nowMs() >= endMs) throw new ServiceError(`${archive.name} is answering too slowly. Try again later.`);
      return ask();
    });
  const listed = await inTime(() => archive.list(link.url, { toMs: clock.nowMs() }));
  const refused = new Set<string | undefined>();
  let found: GoodCopy | undefined;
  const goodMs = Date.parse(good?.time ?? citedAtOf(link) ?? link.addedAt);
  for (const memento of inOrderOfPromise(listed ?? [], goodMs)) {
    if (memento.digest && refused.has(memento.digest)) continue;
    const replayed = await inTime(() => archive.replay(memento));
    if (!replayed) continue;
    const { exchange, body, viewUrl, timeMs } = replayed;
    const { finalUrl, contentType } = exchange;
    const page = await readPage(body, { url: finalUrl, contentType });
    const healthy = assess(exchange, page, { title: link.title }).condition === "ok";
    if (healthy && isTheSamePage(known, page, !sameSite(link.url, finalUrl))) {
      found = { url: viewUrl, time: iso(timeMs), title: titleOf(page), page, finalUrl };
      break;
    }
    refused.add(memento.digest);
  }
  const copy = found && { url: found.url, time: found.time, title: found.title };
  await table.put(
    copySearches.toRow({
      resourceId: link.id,
      url: link.url,
      searchedAt: iso(clock.nowMs()),
      copy,
      withheld: !listed,
    }),
  );
  return found;
}

export const sameSite = (a: string, b: string): boolean => domainOf(hostOf(a)) === domainOf(hostOf(b));
