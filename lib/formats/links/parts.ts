// Reads a list of any length a part at a time, each in a process of its own. Reading can go on from any part's end.
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { RefusalError } from "../../ports/errors.ts";
import { readIsolated } from "../isolated.ts";
import { readRange, type Source } from "../source.ts";
import { isGzip } from "../warc/segments.ts";
import {
  damagedGzip,
  MOST_LIST_BYTES,
  MOST_STREAMED_BYTES,
  PART_BYTES,
  tooLargeToStream,
  tooManyBytes,
} from "./gatherer.ts";
import type { Part, Place } from "./part.ts";
import type { ListOptions } from "./read.ts";

/** The unpacked bytes after `offset`. A gzipped file has to be unpacked from its start. */
export async function* bytesAfter(source: Source, offset: number): AsyncGenerator<Uint8Array> {
  const end = source.sizeBytes;
  if (!isGzip(await readRange(source, { start: 0, end: 16 }))) {
    if (offset < end) yield* source.stream({ start: offset, end });
    return;
  }
  const packed = Readable.from(source.stream({ start: 0, end }), { objectMode: false });
  let passed = 0;
  try {
    // The loop meets any error of the pipeline.
    for await (const piece of pipeline(packed, createGunzip({ chunkSize: 1 << 20 }), () => {})) {
      if (passed + piece.length > offset) yield piece.subarray(Math.max(0, offset - passed));
      passed += piece.length;
    }
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith("Z_") ? naming(source, damagedGzip(error)) : error;
  }
}

const naming = ({ name }: Source, error: RefusalError): RefusalError =>
  new RefusalError(error.kind, `${name}: ${error.message}`, { cause: error });

/** A list in a format that cannot be divided comes as one part. `from` is the `next` of a part that was read before. */
export async function* readParts(source: Source, options: ListOptions, from?: Place): AsyncGenerator<Part, void> {
  const pieces = bytesAfter(source, from?.offset ?? 0);
  // One buffer serves every part. The system gives it memory only as far as it is filled.
  const buffer = Buffer.allocUnsafe(MOST_LIST_BYTES + 1);
  let [filled, isEnd] = [0, false];
  let rest: Uint8Array = new Uint8Array();
  async function fill(length: number): Promise<Buffer> {
    while (filled < length && !isEnd) {
      const taken = rest.subarray(0, length - filled);
      buffer.set(taken, filled);
      [filled, rest] = [filled + taken.length, rest.subarray(taken.length)];
      if (filled === length) break;
      const next = await pieces.next();
      if (next.done) isEnd = true;
      else rest = next.value;
    }
    return buffer.subarray(0, filled);
  }

  try {
    for (let place = from; ; ) {
      const bytes = await fill(PART_BYTES);
      const part = await readIsolated("part", bytes, { ...options, from: place, isEnd });
      if (!part) {
        const whole = await fill(buffer.length);
        if (!isEnd) throw naming(source, tooManyBytes());
        return yield await readIsolated("links", whole, options);
      }
      yield part;
      if (!part.next) return;
      if (part.next.offset > MOST_STREAMED_BYTES) throw naming(source, tooLargeToStream());
      const used = part.next.offset - (place?.offset ?? 0);
      buffer.copyWithin(0, used, filled);
      [filled, place] = [filled - used, part.next];
    }
  } finally {
    await pieces.return(undefined);
  }
}
