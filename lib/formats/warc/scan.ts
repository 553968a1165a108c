// The index pass: one read of a file that notes each record's fields, and where its block can be read again.
import { setImmediate } from "node:timers/promises";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { RefusalError } from "../../ports/errors.ts";
import { readRange, type Source } from "../source.ts";
import { endOfHead, fieldsOf, type Headers, MOST_BODY_BYTES, MOST_HEAD_BYTES } from "./http.ts";
import { type Segment, segmentsOf } from "./segments.ts";
import type { Spool } from "./spool.ts";

/** Where a block is. If `skipBytes` is set, the range is deflated, and the block begins that far into it. */
export type Place = Readonly<{ source: Source; start: number; end: number; skipBytes?: number; blockBytes: number }>;
export type Scanned = Readonly<{ fields: Headers; offset: number; place: Place; cutShort: boolean }>;

export type ScanOptions = Readonly<{
  wanted(fields: Headers): boolean;
  onDamage(offset: number, what: string): void;
  spool: Spool;
  signal?: AbortSignal;
}>;

/** Room for the body, its head, and the lengths between its chunks. */
const MOST_BLOCK_BYTES = MOST_BODY_BYTES + 4 * MOST_HEAD_BYTES;
const MOST_DAMAGED_PLACES = 100;

const beginsRecord = (bytes: Buffer): boolean => /^WARC\/\d\.\d+\r?\n/.test(bytes.toString("latin1", 0, 12));

const TURN_MS = 20;
let turnEndsMs = 0;

/** One read of a packed file may hold minutes of work, during which a server must still answer its other requests. */
export async function letOthersIn(signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (performance.now() < turnEndsMs) return;
  await setImmediate();
  turnEndsMs = performance.now() + TURN_MS;
}

export async function readBlock({ source, start, end, skipBytes, blockBytes }: Place): Promise<Buffer> {
  const bytes = await readRange(source, { start, end });
  if (skipBytes === undefined) return bytes;
  const chunkSize = skipBytes + blockBytes + 64;
  return inflateRawSync(bytes, { chunkSize }).subarray(skipBytes, skipBytes + blockBytes);
}

/** Walks the segments. It stops at a gap, so that no record is made of bytes from both sides of one. */
class Cursor {
  bytes: Buffer = Buffer.alloc(0);
  segment?: Segment;
  readonly #segments: AsyncGenerator<Segment>;
  readonly #signal: AbortSignal | undefined;

  constructor(source: Source, signal?: AbortSignal) {
    this.#signal = signal;
    this.#segments = segmentsOf(source);
  }

  get atGap(): boolean {
    return this.segment?.kind === "gap";
  }

  /** In the file: of the next byte, or of its gzip member. */
  get offset(): number {
    const { segment } = this;
    return segment?.kind === "plain" ? segment.start + segment.bytes.length - this.bytes.length : (segment?.start ?? 0);
  }

  async more(): Promise<boolean> {
    if (this.atGap) return false;
    await letOthersIn(this.#signal);
    const { value, done } = await this.#segments.next();
    if (done) return false;
    this.segment = value;
    this.bytes = this.bytes.length > 0 ? Buffer.concat([this.bytes, value.bytes]) : value.bytes;
    return !this.atGap;
  }

  take(count: number): Buffer {
    const taken = this.bytes.subarray(0, count);
    this.bytes = this.bytes.subarray(count);
    return taken;
  }

  /** Whether anything but line ends is left. */
  async skipLineEnds(): Promise<boolean> {
    do {
      const first = this.bytes.findIndex((byte) => byte !== 10 && byte !== 13);
      this.take(first < 0 ? this.bytes.length : first);
    } while (this.bytes.length === 0 && (await this.more()));
    return this.bytes.length > 0 || this.atGap;
  }

  async skipToRecord(): Promise<void> {
    do {
      if (this.atGap) [this.segment, this.bytes] = [undefined, Buffer.alloc(0)];
      const found = this.bytes.indexOf("WARC/");
      this.take(found < 0 ? Math.max(0, this.bytes.length - 4) : found);
      if (found >= 0) return;
    } while (await this.more());
    this.take(this.bytes.length);
  }

  async close(): Promise<void> {
    await this.#segments.return(undefined);
  }
}

export async function* scanRecords(source: Source, options: ScanOptions): AsyncGenerator<Scanned> {
  const cursor = new Cursor(source, options.signal);
  try {
    await cursor.skipLineEnds();
    if (!cursor.atGap && cursor.bytes.toString("latin1", 0, 5) !== "WARC/") throw notWarc(source);
    for (let damaged = 0; await cursor.skipLineEnds(); ) {
      await letOthersIn(options.signal);
      const { offset } = cursor;
      const record = await nextRecord(cursor, source, options);
      if (typeof record === "object") yield record;
      if (typeof record !== "string") continue;
      const isLast = ++damaged === MOST_DAMAGED_PLACES;
      options.onDamage(offset, isLast ? `${record} The file is damaged too often to read on.` : record);
      if (isLast) return;
      await cursor.skipToRecord();
    }
  } finally {
    await cursor.close();
  }
}

function notWarc({ name, sizeBytes }: Source): RefusalError {
  const cause = sizeBytes === 0 ? "is empty" : "is not a WARC or WACZ file";
  return new RefusalError("invalid", `${name} ${cause}. Give a .warc, .warc.gz or .wacz file.`);
}

/** A string says what is wrong, once the cursor has moved on. A record that is not wanted gives nothing. */
async function nextRecord(cursor: Cursor, source: Source, options: ScanOptions): Promise<Scanned | string | undefined> {
  const { offset, segment } = cursor;
  const opensMember = segment?.kind === "member" && segment.bytes.length === cursor.bytes.length;
  let headBytes = endOfHead(cursor.bytes);
  while (headBytes < 0 && cursor.bytes.length < MOST_HEAD_BYTES && (await cursor.more())) {
    headBytes = endOfHead(cursor.bytes);
  }
  if (cursor.atGap) return "The compressed data is damaged or cut off.";
  const fields = headBytes > 0 && beginsRecord(cursor.bytes) && fieldsOf(cursor.bytes.toString("utf8", 0, headBytes));
  if (!fields || !/^\d{1,15}$/.test(fields["content-length"] ?? "")) {
    cursor.take(1);
    return "No whole record begins here.";
  }
  cursor.take(headBytes);

  const length = Number(fields["content-length"]);
  const blockBytes = Math.min(length, MOST_BLOCK_BYTES);
  const wanted = options.wanted(fields);
  // A member with many records would be unpacked once for each, so only one with a single record is read in place.
  const fillsMember = opensMember && cursor.segment === segment && cursor.bytes.length - length < 16;
  let place: Place | undefined;
  if (segment?.kind === "plain") place = { source, start: cursor.offset, end: cursor.offset + blockBytes, blockBytes };
  else if (fillsMember && cursor.bytes.length >= length && segment.deflated) {
    place = { source, ...segment.deflated, skipBytes: headBytes, blockBytes };
  }

  const block = await takeBlock(cursor, length, wanted && !place ? blockBytes : 0);
  if (!block) return "This record is cut off, and is left out.";
  if (!wanted) return undefined;
  if (!place) {
    const copy = await options.spool.add(source.name, [deflateRawSync(Buffer.concat(block), { level: 1 })]);
    place = { source: copy, start: 0, end: copy.sizeBytes, skipBytes: 0, blockBytes };
  }
  const cutShort = blockBytes < length || "warc-truncated" in fields || "warc-segment-number" in fields;
  return { fields, offset, place, cutShort };
}

async function takeBlock(cursor: Cursor, length: number, keptBytes: number): Promise<Buffer[] | undefined> {
  const kept: Buffer[] = [];
  for (let taken = 0; ; ) {
    const part = cursor.take(length - taken);
    if (taken < keptBytes) kept.push(part.subarray(0, keptBytes - taken));
    taken += part.length;
    if (taken === length) return kept;
    if (!(await cursor.more())) return undefined;
    // The length was overstated. Believing it would swallow the records that follow.
    if (cursor.segment?.kind === "member" && beginsRecord(cursor.bytes)) return undefined;
  }
}
