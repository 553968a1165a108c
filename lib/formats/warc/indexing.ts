// Which responses a set of WARC files holds, and which of them each revisit repeats.
import { normalizeUrl } from "../../page/address.ts";
import { isZip, listZip } from "../../page/files/zip.ts";
import { RefusalError } from "../../ports/errors.ts";
import { MOST_ADDRESS_CHARS } from "../links/address.ts";
import { readRange, type Source } from "../source.ts";
import type { Headers } from "./http.ts";
import { type Place, type Scanned, scanRecords } from "./scan.ts";
import type { Spool } from "./spool.ts";

export type WarcProblem = Readonly<{ file: string; offset: number; message: string }>;

export type IndexOptions = Readonly<{
  keep?: (url: string) => boolean;
  /** The files are someone's upload, and may not take all of the memory. */
  isUpload?: boolean;
  /** The message names the file and the offset. */
  onProblem?: (problem: WarcProblem) => void;
  /** Stops the reading, which then throws the signal's reason. */
  signal?: AbortSignal;
}>;

export type Indexed = Readonly<{
  timeMs: number;
  offset: number;
  place: Place;
  cutShort: boolean;
  digest?: string;
  /** Only on a revisit: the names by which it may know its original, best first. */
  repeats?: readonly string[];
  notModified?: boolean;
  /** Only on a resource record, which holds a body of this type and no HTTP head. */
  contentType?: string;
}>;

export type WarcIndex = Readonly<{ byUrl: Map<string, Indexed[]>; originals: Map<string, Indexed> }>;

/** A WACZ should store its WARCs as they are. One that packs them more tightly than this is a bomb. */
const MOST_PACKING_RATIO = 200;

/** An index takes about `RECORD_BYTES` for each record, and twice the length of the fields that name it. */
const MOST_UPLOADED_INDEX_BYTES = 400 * 2 ** 20;
const RECORD_BYTES = 700;
const indexBytesOf = ({ fields }: Scanned): number =>
  Object.entries(fields).reduce(
    (sum, [name, value]) => sum + (/uri$|-id$|-to$|payload-digest$|content-type/.test(name) ? 2 * value.length : 0),
    RECORD_BYTES,
  );

export function report({ onProblem }: IndexOptions, file: string, offset: number, what: string): void {
  onProblem?.({ file, offset, message: `${file}, at byte ${offset}: ${what}` });
}

export async function indexWarcs(sources: readonly Source[], options: IndexOptions, spool: Spool): Promise<WarcIndex> {
  const index: WarcIndex = { byUrl: new Map(), originals: new Map() };
  let indexBytes = 0;
  for (const source of sources) {
    for await (const warc of warcsIn(source, spool)) {
      const onDamage = (offset: number, what: string): void => report(options, warc.name, offset, what);
      for await (const record of scanRecords(warc, {
        wanted: isHttpCapture,
        onDamage,
        spool,
        signal: options.signal,
      })) {
        indexBytes += options.isUpload ? indexBytesOf(record) : 0;
        if (indexBytes > MOST_UPLOADED_INDEX_BYTES) {
          throw new RefusalError(
            "too-large",
            `${source.name} holds too many captures to read at once. Split it, or give fewer files.`,
          );
        }
        const fault = addRecord(index, record, options.keep);
        if (fault) onDamage(record.offset, fault);
      }
    }
  }
  return index;
}

async function* warcsIn(source: Source, spool: Spool): AsyncGenerator<Source> {
  if (!isZip(await readRange(source, { start: 0, end: 4 }))) return yield source;
  const members = (await listZip(source)).filter(({ name }) => /(^|\/)[^./][^/]*\.warc(\.gz)?$/i.test(name));
  if (members.length === 0) {
    throw new RefusalError("invalid", `${source.name} is a ZIP file with no WARC in it. Give a .warc or .wacz file.`);
  }
  if (members.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) > MOST_PACKING_RATIO * source.sizeBytes) {
    const cause = `${source.name} unpacks to over ${MOST_PACKING_RATIO} times its size.`;
    throw new RefusalError("too-large", `${cause} If you trust it, unzip it and give its WARC files.`);
  }
  for (const member of members) {
    yield await (member.inPlace?.() ?? spool.add(`${source.name}/${member.name}`, member.stream()));
  }
}

const isHttpCapture = (fields: Headers): boolean =>
  /^(response|resource|revisit)$/i.test(fields["warc-type"] ?? "") &&
  /^<?https?:/i.test(fields["warc-target-uri"] ?? "");

/** Some versions of Wget put addresses in angle brackets. */
const urlIn = (field: string | undefined): string | undefined =>
  field && field.length <= MOST_ADDRESS_CHARS ? normalizeUrl(field.replace(/^<|>$/g, "")) : undefined;

/** A slice of a string keeps the whole alive, which here would be the head of every record. */
const detached = (text: string): string => Buffer.from(text.slice(0, MOST_ADDRESS_CHARS)).toString();

const nameByTime = (url: string | undefined, timeMs: number): string | undefined =>
  url && !Number.isNaN(timeMs) ? `${Math.floor(timeMs / 1000)} ${url}` : undefined;

/** WARC times are in UTC, whether or not they say so. */
const timeIn = (field: string | undefined): number => Date.parse(field?.replace(/(T[\d:.]+)$/, "$1Z") ?? "");

function addRecord(index: WarcIndex, record: Scanned, keep: IndexOptions["keep"]): string | undefined {
  const { fields, ...where } = record;
  const url = urlIn(fields["warc-target-uri"]);
  const timeMs = timeIn(fields["warc-date"]);
  if (!url || Number.isNaN(timeMs)) return `This record has no valid ${url ? "date" : "address"}, and is left out.`;
  const digest = fields["warc-payload-digest"] ? detached(fields["warc-payload-digest"].toLowerCase()) : undefined;
  const known = (...names: (string | undefined)[]): string[] => names.flatMap((name) => (name ? detached(name) : []));

  let indexed: Indexed = { ...where, timeMs, digest };
  if (fields["warc-type"]?.toLowerCase() === "revisit") {
    const notModified = /server-not-modified/.test(fields["warc-profile"] ?? "");
    const byTime = nameByTime(urlIn(fields["warc-refers-to-target-uri"]) ?? url, timeIn(fields["warc-refers-to-date"]));
    // The digest of a 304 is often that of its own empty body, which says nothing of the original.
    const repeats = known(notModified ? undefined : digest, fields["warc-refers-to"], byTime);
    indexed = { ...indexed, repeats, notModified };
  } else {
    if (fields["warc-type"]?.toLowerCase() === "resource")
      indexed = { ...indexed, contentType: detached(fields["content-type"] ?? "") };
    for (const name of known(digest, fields["warc-record-id"], nameByTime(url, timeMs))) {
      if (index.originals.get(name)?.cutShort ?? true) index.originals.set(name, indexed);
    }
  }
  if (keep && !keep(url)) return undefined;
  const history = index.byUrl.get(url);
  if (history) history.push(indexed);
  else index.byUrl.set(url, [indexed]);
  return undefined;
}
