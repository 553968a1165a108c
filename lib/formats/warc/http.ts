// The HTTP response inside a record, as the crawler received it.
import { decompress } from "../../page/decompress.ts";

export const MOST_BODY_BYTES = 10 * 1024 * 1024;
export const MOST_HEAD_BYTES = 256 * 1024;

/** Names are in lower case. */
export type Headers = Readonly<Record<string, string>>;
export type Response = Readonly<{ status: number; headers: Headers; payload: Buffer }>;
export type Body = Readonly<{ bytes?: Uint8Array; cutShort: boolean }>;

/** Where the first empty line ends, or -1. */
export function endOfHead(bytes: Buffer): number {
  const head = bytes.subarray(0, MOST_HEAD_BYTES);
  for (let at = head.indexOf(10); at >= 0; at = head.indexOf(10, at + 1)) {
    if (head[at + 1] === 10) return at + 2;
    if (head[at + 1] === 13 && head[at + 2] === 10) return at + 3;
  }
  return -1;
}

/** The fields under the first line of a WARC or HTTP head. Of two with one name, the later stands. */
export function fieldsOf(head: string): Headers {
  const fields: Record<string, string> = {};
  for (const line of head
    .replace(/\r?\n[ \t]+/g, " ")
    .split("\n")
    .slice(1)) {
    const colon = line.indexOf(":");
    if (colon > 0) fields[line.slice(0, colon).trim().toLowerCase()] = line.slice(colon + 1).trim();
  }
  return fields;
}

export function parseResponse(block: Buffer): Response | undefined {
  for (let rest = block; ; ) {
    const status = Number(/^HTTP\/[\d.]+ +(\d{3})/i.exec(rest.toString("latin1", 0, 32))?.[1]);
    if (!status) return undefined;
    const found = endOfHead(rest);
    const end = found < 0 ? Math.min(rest.length, MOST_HEAD_BYTES) : found;
    const isInterim = status < 200 && status !== 101;
    if (!isInterim) return { status, headers: fieldsOf(rest.toString("latin1", 0, end)), payload: rest.subarray(end) };
    rest = rest.subarray(end);
  }
}

/** Some crawlers undo an encoding and leave its header, so bytes that do not fit the header are taken as they are. */
export async function decodeBody({ headers, payload }: Response): Promise<Body> {
  const { "content-encoding": content = "", "transfer-encoding": transfer = "", "content-type": type } = headers;
  const joined = (/chunked/i.test(transfer) && unchunk(payload)) || { bytes: payload, cutShort: false };
  const { body, cut } = await decompress({ body: joined.bytes }, `${content},${transfer}`, type, MOST_BODY_BYTES);
  const [bytes, isCut] = cut === "broken" && body.length === 0 ? [joined.bytes, false] : [body, cut !== undefined];
  // Without Node's support for Zstandard, what such a body held is unknown.
  if (bytes.toString("hex", 0, 4) === "28b52ffd" && /zstd/i.test(content)) return { cutShort: joined.cutShort };
  return {
    bytes: bytes.subarray(0, MOST_BODY_BYTES),
    cutShort: joined.cutShort || isCut || bytes.length > MOST_BODY_BYTES,
  };
}

type Undone = Readonly<{ bytes: Buffer; cutShort: boolean }>;

function unchunk(payload: Buffer): Undone | undefined {
  const bytes = Buffer.allocUnsafe(payload.length);
  let length = 0;
  for (let at = 0; ; ) {
    const line = /^(?:\r?\n)?([\da-f]{1,8})[ \t]*(?:;[^\n]*)?\r?\n/i.exec(payload.toString("latin1", at, at + 128));
    if (!line) return at === 0 ? undefined : { bytes: bytes.subarray(0, length), cutShort: true };
    const size = Number.parseInt(line[1] ?? "", 16);
    if (size === 0) return { bytes: bytes.subarray(0, length), cutShort: false };
    at += line[0].length;
    length += payload.copy(bytes, length, at, at + size);
    at += size;
  }
}
