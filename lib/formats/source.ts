// Bytes that can be read from any offset, wherever they are kept.
import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { stat } from "node:fs/promises";
import { bufferOf } from "../page/charset.ts";
import { bytesSource, partOf, type Range, type Source } from "../page/files/source.ts";
import type { Blobs } from "../ports/blobs.ts";
import { messageOf, RefusalError } from "../ports/errors.ts";
import { collect } from "../ports/many.ts";

export { bytesSource, partOf, type Range, type Source };

/** Up to this size a blocking read is over sooner than a trip through the thread pool. */
const SMALL_READ_BYTES = 256 * 1024;

export async function* streamFile(path: string, { start, end }: Range): AsyncGenerator<Uint8Array> {
  if (end - start > SMALL_READ_BYTES) {
    yield* createReadStream(path, { start, end: end - 1, highWaterMark: 4 * SMALL_READ_BYTES });
    return;
  }
  const bytes = Buffer.allocUnsafe(end - start);
  const file = openSync(path, "r");
  try {
    yield bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}

export async function fileSource(path: string): Promise<Source> {
  const found = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") throw new RefusalError("not-found", `There is no file ${path}. Check its name.`);
    throw new RefusalError("invalid", `${path} cannot be read: ${messageOf(error)}`, { cause: error });
  });
  if (!found.isFile()) {
    const remedy = found.isDirectory() ? "Name the files in it." : "Save it as one first.";
    throw new RefusalError("invalid", `${path} is not a file. ${remedy}`);
  }
  return { name: path, sizeBytes: found.size, stream: (range) => streamFile(path, range) };
}

export async function blobSource(blobs: Blobs, key: string, name: string = key): Promise<Source> {
  const missing = (): RefusalError =>
    new RefusalError("not-found", `${name} has not been uploaded, or has expired. Upload it again.`);
  const sizeBytes = await blobs.sizeBytes(key);
  if (sizeBytes === undefined) throw missing();
  async function* stream(range: Range): AsyncGenerator<Uint8Array> {
    const bytes = await blobs.stream(key, range);
    if (!bytes) throw missing();
    yield* bytes;
  }
  return { name, sizeBytes, stream };
}

/** As much of the range as the source has. */
export async function readRange(source: Source, { start, end }: Range): Promise<Buffer> {
  const range = { start, end: Math.min(end, source.sizeBytes) };
  if (range.start >= range.end) return Buffer.alloc(0);
  const parts = await collect(source.stream(range));
  return parts.length === 1 && parts[0] ? bufferOf(parts[0]) : Buffer.concat(parts);
}
