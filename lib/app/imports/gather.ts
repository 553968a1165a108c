// Reads a list and the pages that it goes on to. Each page is staged in a blob, so that none is fetched twice.

import type { LinkEntry, LinkList } from "../../formats/links/entry.ts";
import { MOST_LINKS, MOST_LIST_BYTES, tooManyBytes, tooManyLinks } from "../../formats/links/gatherer.ts";
import { echoMaskOf } from "../../page/credentials.ts";
import { SCRATCH } from "../../ports/blobs.ts";
import { MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { ServiceBusyError, ServiceError } from "../../web/contract.ts";
import type { Progress } from "../jobs/job.ts";

/** Where a list comes from: the key of an uploaded blob, or an address. `encoding` is the user's choice. */
export type Origin = Readonly<{ blob?: string; url?: string; name?: string; encoding?: string }>;

/** What kind of list the first page is. */
type Kind = Partial<Pick<LinkList, "format" | "encoding" | "encodingAssumed">>;

/** How many pages are staged, and how often the server has asked us to wait for the next. */
export type Staged = Readonly<{ pages: number; waits?: number }>;

export type Gathered = Readonly<{
  pages: number;
  kind: Kind;
  entries: readonly LinkEntry[];
  /** False when a page could not be read, so that a link's absence proves nothing. */
  isWhole: boolean;
}>;

type StagedPage = Partial<LinkList> & Pick<LinkList, "entries"> & Readonly<{ failed?: true }>;

/** Enough for 100,000 records at fifty a page. */
const MOST_PAGES = 2000;
const MOST_WAITS = 5;
const LONGEST_WAIT_MS = 10 * MINUTE_MS;

const pageKey = (jobId: string, page: number): string => `${SCRATCH}imports/${jobId}/page-${page}`;

const expired = (): RefusalError =>
  new RefusalError("not-found", "The file has not been uploaded, or has expired. Upload it again.");

export async function* gather(
  home: Home,
  jobId: string,
  origin: Origin,
  staged: Staged,
): AsyncGenerator<Progress<Staged>, Gathered> {
  const entries: LinkEntry[] = [];
  // A set is walked in order and sees what is added meanwhile, and it ends a circle of sitemaps.
  const addresses = new Set([origin.url]);
  let [pages, chars, isWhole] = [0, 0, true];
  let kind: Kind = {};
  for (const url of addresses) {
    const isNew = pages >= staged.pages;
    const from = pages === 0 ? origin : { url, encoding: origin.encoding };
    const waits = pages === staged.pages ? (staged.waits ?? 0) : 0;
    const page = isNew ? yield* readPatiently(home, from, pages, waits) : await loadPage(home, jobId, pages);
    for (const entry of page.entries) {
      entries.push(entry);
      chars += entry.cited.length + (entry.title?.length ?? 0) + (entry.notes?.length ?? 0);
    }
    for (const next of page.more ?? []) addresses.add(next);
    if (entries.length > MOST_LINKS) throw tooManyLinks();
    if (chars > MOST_LIST_BYTES) throw tooManyBytes();
    if (addresses.size > MOST_PAGES) {
      throw new RefusalError(
        "too-large",
        `The list has more than ${MOST_PAGES} pages. Import one sitemap or set at a time.`,
      );
    }
    if (pages === 0) kind = { format: page.format, encoding: page.encoding, encodingAssumed: page.encodingAssumed };
    isWhole &&= !page.failed;
    if (isNew) await home.blobs.put(pageKey(jobId, pages), await packJson(page));
    pages++;
    if (isNew) yield { checkpoint: { pages }, done: pages, total: addresses.size, note: "Reading the list" };
  }
  return { pages, kind, entries, isWhole };
}

async function loadPage({ blobs }: Home, jobId: string, page: number): Promise<StagedPage> {
  const bytes = await blobs.get(pageKey(jobId, page));
  if (!bytes) throw expired();
  return unpackJson(bytes);
}

async function* readPatiently(
  home: Home,
  origin: Origin,
  pages: number,
  waitsSoFar: number,
): AsyncGenerator<Progress<Staged>, StagedPage> {
  for (let waits = waitsSoFar; ; waits++) {
    const page = await readPage(home, origin, pages, waits);
    if (typeof page !== "number") return page;
    yield { checkpoint: { pages, waits: waits + 1 }, waitUntilMs: page, note: "The server has asked us to wait." };
  }
}

/** A number is the time at which to ask again. A later page that cannot be read becomes a row that says why. */
async function readPage(home: Home, origin: Origin, page: number, waits: number): Promise<StagedPage | number> {
  const { readIsolated } = await import("../../formats/isolated.ts");
  try {
    const file = origin.url
      ? await download(home, origin.url, waits)
      : { bytes: await uploaded(home, origin.blob ?? "") };
    if (typeof file === "number") return file;
    const { bytes, ...served } = file;
    const read = await readIsolated("links", bytes, { name: origin.name, encoding: origin.encoding, ...served });
    const list = withoutEchoes(read, origin.url);
    if (page === 0) return list;
    return { ...list, entries: list.entries.map((entry) => ({ ...entry, where: `page ${page + 1}, ${entry.where}` })) };
  } catch (error) {
    if (error instanceof ServiceBusyError && waits < MOST_WAITS) return error.untilMs;
    if (!(error instanceof ServiceError || error instanceof RefusalError)) throw error;
    if (page === 0)
      throw error instanceof RefusalError ? error : new RefusalError("invalid", error.message, { cause: error });
    return { entries: [{ where: `page ${page + 1}`, cited: origin.url ?? "", problem: error.message }], failed: true };
  }
}

/** A list may repeat its own credential in a title or a note. Its addresses stay whole, since visits need them. */
function withoutEchoes(list: LinkList, listUrl = ""): LinkList {
  const mask = echoMaskOf(listUrl);
  if (!mask) return list;
  return {
    ...list,
    entries: list.entries.map((entry) => ({ ...mask.data(entry), url: entry.url, cited: entry.cited })),
  };
}

type File = Readonly<{ bytes: Uint8Array; baseUrl?: string; contentType?: string }>;

export async function uploaded({ blobs }: Home, key: string): Promise<Uint8Array> {
  if (((await blobs.sizeBytes(key)) ?? 0) > MOST_LIST_BYTES) throw tooManyBytes();
  const bytes = await blobs.get(key);
  if (!bytes) throw expired();
  return bytes;
}

async function download({ web, clock }: Home, url: string, waits: number): Promise<File | number> {
  const { status, headers, body, cutShort, finalUrl } = await web.call({
    url,
    maxBytes: MOST_LIST_BYTES,
    timeoutMs: MINUTE_MS,
  });
  // This is how OAI-PMH paces a harvest.
  const pauseMs = status === 503 ? Number(headers["retry-after"]) * SECOND_MS : Number.NaN;
  if (pauseMs <= LONGEST_WAIT_MS && waits < MOST_WAITS) return clock.nowMs() + pauseMs;
  if (status !== 200) {
    throw new RefusalError(
      "invalid",
      `${finalUrl} answered with HTTP ${status}. Check the address, or upload the file.`,
    );
  }
  if (cutShort) throw tooManyBytes();
  return { bytes: body, baseUrl: finalUrl, contentType: headers["content-type"] };
}
