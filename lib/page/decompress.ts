// Undoes Content-Encoding, for a live answer and a captured one alike. Labels are often wrong, so the bytes have the last word.
import { isUtf8 } from "node:buffer";
import type { Transform } from "node:stream";
import zlib from "node:zlib";

/** Why a body is not whole: it reached its limit of size, the time ran out, or it broke off or could not be decompressed. */
export type Cut = "size" | "time" | "broken";

/** `swollen` says that it reached the limit in being decompressed, rather than in being downloaded. */
export type Body = Readonly<{ body: Buffer; cut?: Cut; swollen?: boolean }>;

/** Each layer may swell to the limit, so their number is bounded too. */
const MOST_LAYERS = 4;
const GZIP_HEADER_BYTES = 10;
const OPTIONS = { chunkSize: 128 * 1024 };
const CODINGS = new Set(["gzip", "x-gzip", "deflate", "br", "zstd", "compress"]);

/** Node has this from 22.15 on. */
const createZstd = (zlib as { createZstdDecompress?: typeof zlib.createGunzip }).createZstdDecompress;

const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;
const isZlib = (bytes: Buffer): boolean =>
  bytes.length >= 2 && (bytes.readUInt8(0) & 0x8f) === 8 && bytes.readUInt16BE(0) % 31 === 0;

function isPlain(bytes: Buffer): boolean {
  const start = bytes.subarray(0, 512);
  const text = start.toString("latin1");
  if (/^(\xef\xbb\xbf)?\s*(<[!?a-z]{2}|%PDF-)/i.test(text)) return true;
  return !start.some((byte) => byte < 9) && (isUtf8(start) || isUtf8(bytes));
}

/** Stops at the limit, so a bomb costs no more than a large page. */
function inflate(decoder: Transform, bytes: Buffer, maxBytes: number): Promise<Body> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let sizeBytes = 0;
    function finish(cut?: Cut): void {
      decoder.destroy();
      resolve({ body: Buffer.concat(chunks, Math.min(sizeBytes, maxBytes)), cut });
    }
    decoder.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      sizeBytes += chunk.length;
      if (sizeBytes > maxBytes) finish("size");
    });
    decoder.on("end", finish).on("error", () => finish("broken"));
    decoder.write(bytes, () => decoder.end());
  });
}

/** Browsers mind neither the checksum nor what follows it, where caching plug-ins append their comments. */
async function gunzip(bytes: Buffer, maxBytes: number): Promise<Body> {
  const strict = await inflate(zlib.createGunzip(OPTIONS), bytes, maxBytes);
  const hasBareHeader = bytes[3] === 0 && bytes.length > GZIP_HEADER_BYTES;
  if (strict.cut !== "broken" || !hasBareHeader) return strict;
  return inflate(zlib.createInflateRaw(OPTIONS), bytes.subarray(GZIP_HEADER_BYTES), maxBytes);
}

async function undo(coding: string, bytes: Buffer, maxBytes: number): Promise<Body> {
  if (isGzip(bytes)) return gunzip(bytes, maxBytes);
  const [brotli, raw] = [zlib.createBrotliDecompress, zlib.createInflateRaw];
  const named = coding === "br" ? brotli : coding === "zstd" ? createZstd : undefined;
  const decoders = named ? [named] : [...(isZlib(bytes) ? [zlib.createInflate] : []), raw];
  let best: Body = { body: Buffer.alloc(0), cut: "broken" };
  for (const decoder of decoders) {
    const tried = await inflate(decoder(OPTIONS), bytes, maxBytes);
    if (tried.cut !== "broken" && (tried.body.length > 0 || !isPlain(bytes))) return tried;
    if (tried.body.length > best.body.length) best = tried;
  }
  return isPlain(bytes) ? { body: bytes } : best;
}

/** A body that is still gzip when it claims to be a web page was compressed once more than its label says. */
export async function decompress(received: Body, encoding = "", contentType = "", maxBytes: number): Promise<Body> {
  const labels = encoding.toLowerCase().split(",");
  const codings = labels.map((label) => label.trim()).filter((label) => CODINGS.has(label));
  let { body, cut, swollen } = received;
  for (let layer = 0; body.length > 0; layer++) {
    const coding = codings.pop() ?? (isGzip(body) && /html/i.test(contentType) ? "gzip" : undefined);
    if (!coding) break;
    if (layer === MOST_LAYERS) return { body: Buffer.alloc(0), cut: "broken" };
    const inner = await undo(coding, body, maxBytes);
    body = inner.body;
    swollen ||= inner.cut === "size";
    cut = inner.cut === "size" ? "size" : (cut ?? inner.cut);
  }
  return { body, cut, swollen };
}
