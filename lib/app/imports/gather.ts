// Reads a list and the pages that it goes on to. A long file counts as many pages. Each page is staged in a blob, so
// that none is held in memory, fetched twice or read twice.

import type { LinkEntry, LinkList, MarcRecord } from "../../formats/links/entry.ts";
import { MOST_LIST_BYTES, tooManyBytes, tooManyLinks } from "../../formats/links/gatherer.ts";
import type { Part, Place } from "../../formats/links/part.ts";
import { blobSource } from "../../formats/source.ts";
import { echoMaskOf } from "../../page/credentials.ts";
import { MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { idFrom } from "../../ports/ids.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Home } from "../../settings/home.ts";
import { digestOf } from "../../store/marc-records.ts";
import { ServiceBusyError, ServiceError } from "../../web/contract.ts";
import type { Progress } from "../jobs/job.ts";
import { expired, type Staging, stagingOf } from "./staging.ts";

/** Where a list comes from: the key of an uploaded blob, or an address. `encoding` is the user's choice. */
export type Origin = Readonly<{ blob?: string; url?: string; name?: string; encoding?: string }>;

type Served = Origin & Readonly<{ url: string }>;

/** What kind of list the first page is. An encoding that had to be assumed for a later part of it counts too. */
type Kind = Partial<Pick<LinkList, "format" | "encoding" | "encodingAssumed">>;

/** How many pages are staged, and how often the server has asked us to wait for the next. */
export type Staged = Readonly<{ pages: number; waits?: number }>;

export type Gathered = Readonly<{
  /** The job under which the pages are staged. */
  jobId: string;
  pages: number;
  kind: Kind;
  /** How many entries there are, and whether any has a good address. */
  count: number;
  hasLinks: boolean;
  /** False when a page could not be read, so that a link's absence proves nothing. */
  isWhole: boolean;
  /** Its whole MARC records, which are staged apart from the entries. */
  records?: Readonly<{ pages: number; count: number; digest: string }>;
}>;

type StagedPage = Partial<Part> &
  Pick<LinkList, "entries"> &
  Readonly<{ failed?: true; marc?: Readonly<{ count: number; digest: string }> }>;

/** Enough for 100,000 records at fifty a page. */
const MOST_PAGES = 2000;
/** An import holds some tens of bytes for each entry, so this bounds its memory. */
const MOST_ENTRIES = 3_000_000;
const MOST_WAITS = 5;
const LONGEST_WAIT_MS = 10 * MINUTE_MS;

export async function* gather(
  home: Home,
  jobId: string,
  origin: Origin,
  staged: Staged,
): AsyncGenerator<Progress<Staged>, Gathered> {
  const staging = stagingOf<StagedPage>(home, jobId, "page");
  // A set is walked in order and sees what is added meanwhile, and it ends a circle of sitemaps.
  const addresses = new Set([origin.url]);
  let list: Gathered = { jobId, pages: 0, kind: {}, count: 0, hasLinks: false, isWhole: true };
  let parts: AsyncGenerator<Part, void> | undefined;
  async function* read(url: string | undefined, from?: Place): AsyncGenerator<Progress<Staged>, StagedPage> {
    const { pages } = list;
    if (url === undefined) {
      parts ??= partsOfUpload(home, origin, from);
      return (await parts.next()).value as Part;
    }
    const waits = pages === staged.pages ? (staged.waits ?? 0) : 0;
    return yield* readPatiently(home, { ...origin, url, name: pages === 0 ? origin.name : undefined }, pages, waits);
  }
  try {
    for (const url of addresses) {
      let page: StagedPage | undefined;
      do {
        const number = list.pages;
        const isNew = number >= staged.pages;
        page = isNew ? await withRecordsStaged(home, list, yield* read(url, page?.next)) : await staging.get(number);
        list = withPage(list, page, url === origin.url);
        for (const next of page.more ?? []) addresses.add(next);
        if (list.count > MOST_ENTRIES) throw tooManyLinks(MOST_ENTRIES);
        if (addresses.size > MOST_PAGES) throw tooManyPages();
        if (!isNew) continue;
        await staging.put(number, page);
        yield { checkpoint: { pages: list.pages }, done: list.count, total: undefined, note: "Reading the list" };
      } while (page.next);
    }
  } finally {
    await parts?.return();
  }
  return list;
}

export const stagedRecords = (ports: Ports, jobId: string): Staging<readonly MarcRecord[]> =>
  stagingOf(ports, jobId, "records");

/** The entries are read several times over, and the records only once. */
async function withRecordsStaged(
  ports: Ports,
  list: Gathered,
  { records = [], ...page }: StagedPage,
): Promise<StagedPage> {
  if (records.length === 0) return page;
  await stagedRecords(ports, list.jobId).put(list.records?.pages ?? 0, records);
  return { ...page, marc: { count: records.length, digest: digestOf(records) } };
}

const tooManyPages = (): RefusalError =>
  new RefusalError("too-large", `The list has more than ${MOST_PAGES} pages. Import one sitemap or set at a time.`);

function withPage(list: Gathered, page: StagedPage, isOfFirstFile: boolean): Gathered {
  const { format, encoding, encodingAssumed, entries, marc } = page;
  const { pages = 0, count = 0, digest = "" } = list.records ?? {};
  return {
    ...list,
    pages: list.pages + 1,
    kind: list.pages === 0 || (isOfFirstFile && encodingAssumed) ? { format, encoding, encodingAssumed } : list.kind,
    count: list.count + entries.length,
    hasLinks: list.hasLinks || entries.some(({ url }) => url),
    isWhole: list.isWhole && !page.failed,
    records: marc ? { pages: pages + 1, count: count + marc.count, digest: idFrom(digest, marc.digest) } : list.records,
  };
}

/** An inactive seed has no address to watch, and so counts as one that the list has dropped. */
export async function* entriesOf(ports: Ports, { jobId, pages }: Gathered): AsyncGenerator<LinkEntry> {
  for await (const { entries } of stagingOf<StagedPage>(ports, jobId, "page").first(pages))
    yield* entries.map((entry) => (entry.isInactive ? { ...entry, url: undefined } : entry));
}

async function* partsOfUpload({ blobs }: Home, origin: Origin, from?: Place): AsyncGenerator<Part, void> {
  const { blob = "", name, encoding } = origin;
  const { readParts } = await import("../../formats/links/parts.ts");
  yield* readParts(await blobSource(blobs, blob, name ?? "The file"), { name, encoding, keepsRecords: true }, from);
}

async function* readPatiently(
  home: Home,
  origin: Served,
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
async function readPage(home: Home, origin: Served, page: number, waits: number): Promise<StagedPage | number> {
  const { readIsolated } = await import("../../formats/isolated.ts");
  try {
    const file = await download(home, origin.url, waits);
    if (typeof file === "number") return file;
    const { bytes, ...served } = file;
    const { name, encoding } = origin;
    const read = await readIsolated("links", bytes, { name, encoding, keepsRecords: true, ...served });
    const list = withoutEchoes(read, origin.url);
    if (page === 0) return list;
    return { ...list, entries: list.entries.map((entry) => ({ ...entry, where: `page ${page + 1}, ${entry.where}` })) };
  } catch (error) {
    if (error instanceof ServiceBusyError && waits < MOST_WAITS) return error.untilMs;
    if (!(error instanceof ServiceError || error instanceof RefusalError)) throw error;
    if (page === 0)
      throw error instanceof RefusalError ? error : new RefusalError("invalid", error.message, { cause: error });
    return { entries: [{ where: `page ${page + 1}`, cited: origin.url, problem: error.message }], failed: true };
  }
}

/** A list may repeat its own credential in a title or a note. Its addresses stay whole, since visits need them. */
function withoutEchoes(list: LinkList, listUrl: string): LinkList {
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
