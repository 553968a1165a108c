// The captures in WARC, WARC.gz and WACZ files. Memory grows with the number of records, not with their size.
import { createHash } from "node:crypto";
import type { Source } from "../source.ts";
import { type Body, decodeBody, type Headers, parseResponse, type Response } from "./http.ts";
import { type Indexed, type IndexOptions, indexWarcs, report, type WarcIndex } from "./indexing.ts";
import { letOthersIn, readBlock } from "./scan.ts";
import { Spool } from "./spool.ts";

export type { WarcProblem } from "./indexing.ts";

export type Capture = Readonly<{
  /** Normalized. */
  url: string;
  timeMs: number;
  /** A 304 has the status of the response that it stands for, where that is among the files. */
  status: number;
  /** As sent, with names in lower case. The encodings that they name have been undone. */
  headers: Headers;
  /** Captures with the same digest have the same body. */
  digest: string;
  cutShort: boolean;
  /** Undefined for a revisit whose original is in none of the files. */
  body(): Promise<Uint8Array | undefined>;
}>;

export type ReadOptions = IndexOptions &
  Readonly<{
    /** Told how many captures there are, before the first. */
    onCount?: (captures: number) => void;
  }>;

/** One capture for each HTTP response or revisit record: URL by URL as they first appear, and each URL's in time order. */
export async function* readCaptures(sources: readonly Source[], options: ReadOptions = {}): AsyncGenerator<Capture> {
  const spool = new Spool();
  try {
    const index = await indexWarcs(sources, options, spool);
    options.onCount?.([...index.byUrl.values()].reduce((sum, records) => sum + records.length, 0));
    for (const [url, records] of index.byUrl) {
      records.sort((a, b) => a.timeMs - b.timeMs || Number(Boolean(a.repeats)) - Number(Boolean(b.repeats)));
      yield* historyOf(url, records, index, options);
    }
  } finally {
    await spool.remove();
  }
}

/** A response that has a body of its own. */
type Original = Readonly<{ record: Indexed; status: number; headers: Headers; digest: string; body: Body }>;

async function responseAt({ place, contentType }: Indexed): Promise<Response | undefined> {
  const block = await readBlock(place);
  if (contentType === undefined) return parseResponse(block);
  return { status: 200, headers: { "content-type": contentType }, payload: block };
}

async function* historyOf(
  url: string,
  records: Indexed[],
  index: WarcIndex,
  options: IndexOptions,
): AsyncGenerator<Capture> {
  let latest: Original | undefined;
  /** The last response with a body, which a later 304 stands for. */
  let cached: Original | undefined;

  async function load(record: Indexed | undefined, read?: Response): Promise<Original | undefined> {
    if (!record) return undefined;
    if (record === latest?.record) return latest;
    const response = read ?? (await responseAt(record));
    return response && originalOf(record, response, latest);
  }

  for (const record of records) {
    await letOthersIn(options.signal);
    const own = await responseAt(record);
    if (!own && !record.repeats) {
      report(options, record.place.source.name, record.offset, "This record holds no HTTP response, and is left out.");
      continue;
    }
    const notModified = record.notModified || own?.status === 304;
    const repeated = record.repeats?.map((name) => index.originals.get(name)).find(Boolean);
    let original = await (record.repeats || notModified ? load(repeated) : load(record, own));
    if (notModified && (!original || original.status === 304)) original = cached;
    latest = original ?? latest;
    const capture = captureOf(url, record, notModified && original ? undefined : own, original);
    if (capture.status === 200 && !notModified) cached = original;
    else if (notModified) cached = original ?? cached;
    yield capture;
  }
}

async function originalOf(record: Indexed, response: Response, latest: Original | undefined): Promise<Original> {
  const digest = record.digest ?? `sha256:${createHash("sha256").update(response.payload).digest("hex")}`;
  const body = digest === latest?.digest && !latest.record.cutShort ? latest.body : await decodeBody(response);
  return { record, status: response.status, headers: response.headers, digest, body };
}

function captureOf(url: string, record: Indexed, own: Response | undefined, original: Original | undefined): Capture {
  const bytes = original?.body.bytes;
  return {
    url,
    timeMs: record.timeMs,
    status: own?.status ?? original?.status ?? (record.notModified ? 304 : 200),
    headers: own?.headers ?? original?.headers ?? {},
    digest: original?.digest ?? record.digest ?? `unknown:${record.timeMs}`,
    cutShort: Boolean(original?.record.cutShort || original?.body.cutShort),
    body: async () => bytes,
  };
}
