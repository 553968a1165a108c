// WARC 1.1, with each record in a gzip member of its own so that any reader can seek in it.
// warcio's writer is not used, because it gives a payload digest even to a body that was cut off or never served.
import { createHash, randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { gzipSync } from "node:zlib";
import { iso } from "../../ports/clock.ts";
import type { Headers } from "./http.ts";

export type Exchanged = Readonly<{
  url: string;
  timeMs: number;
  status?: number;
  /** Those that describe the body's length and encodings are replaced, since the body is written as it is. */
  headers?: Headers;
  body: Uint8Array | string;
  cutShort?: boolean;
  /**
   * Absent when `body` is what was served. With `not-modified` the server only said that it still stood. With `similar`
   * other bytes were served, or may have been, and `body` is a copy that reads the same.
   */
  kinship?: "not-modified" | "similar";
}>;

export type Fields = Readonly<Record<string, string | number | undefined>>;

export const PROFILES = {
  identical: "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest",
  "not-modified": "http://netpreserve.org/warc/1.1/revisit/server-not-modified",
  // The standard has no profile for this, and lets a program name its own.
  similar: "urn:linkdrift:revisit:same-content",
};
export const DESCRIBES_TRANSFER = /^(content-length|content-encoding|transfer-encoding)$/i;

const oneLine = (text: string | number): string => String(text).replace(/[\r\n]+/g, " ");
export const digestOf = (bytes: Uint8Array): string => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

export const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

const linesOf = (fields: Fields): string =>
  Object.entries(fields)
    .map(([name, value]) => (value === undefined ? "" : `${oneLine(name)}: ${oneLine(value)}\r\n`))
    .join("");

/** Values that came off the wire were read as Latin-1, so that encoding writes them back as the bytes that they were. */
export const httpHead = (status: number, headers: Fields, encoding: "utf8" | "latin1" = "utf8"): Buffer =>
  Buffer.from(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? "Unknown"}\r\n${linesOf(headers)}\r\n`, encoding);

export function record(fields: Fields, block: Uint8Array): Buffer {
  const head = linesOf({
    "WARC-Record-ID": newRecordId(),
    ...fields,
    "WARC-Block-Digest": digestOf(block),
    "Content-Length": block.length,
  });
  return gzipSync(Buffer.concat([Buffer.from(`WARC/1.1\r\n${head}\r\n`), block, Buffer.from("\r\n\r\n")]));
}

/** The record that opens a file and says what it holds. */
export function warcInfo(timeMs: number, about: Fields): Buffer {
  const fields = { "WARC-Type": "warcinfo", "WARC-Date": iso(timeMs), "Content-Type": "application/warc-fields" };
  return record(fields, Buffer.from(linesOf({ software: "linkdrift", format: "WARC File Format 1.1", ...about })));
}

/**
 * Give each URL's captures together: a body that its URL has had before then becomes a revisit record.
 * Only a whole body that was served as it is written gets a payload digest.
 */
export async function* writeWarc(captures: Iterable<Exchanged> | AsyncIterable<Exchanged>): AsyncGenerator<Buffer> {
  let seen = { url: "", originals: new Map<string, Fields>() };
  for await (const { url, timeMs, status = 200, headers = {}, body, cutShort, kinship } of captures) {
    if (url !== seen.url) seen = { url, originals: new Map() };
    const payload = typeof body === "string" ? Buffer.from(body) : body;
    const digest = digestOf(payload);
    const isExact = !kinship && !cutShort;
    const kept = Object.entries(headers).filter(([name]) => !DESCRIBES_TRANSFER.test(name));
    const head = httpHead(status, {
      ...Object.fromEntries(kept),
      "Content-Length": kinship ? undefined : payload.length,
    });
    const fields = {
      "WARC-Record-ID": newRecordId(),
      "WARC-Target-URI": url,
      "WARC-Date": iso(timeMs),
      "WARC-Payload-Digest": isExact ? digest : undefined,
      "Content-Type": "application/http; msgtype=response",
    };
    const original = seen.originals.get(digest);
    if (original) {
      const profile = PROFILES[kinship ?? (isExact ? "identical" : "similar")];
      yield record({ "WARC-Type": "revisit", "WARC-Profile": profile, ...original, ...fields }, head);
      continue;
    }
    seen.originals.set(digest, {
      "WARC-Refers-To": fields["WARC-Record-ID"],
      "WARC-Refers-To-Target-URI": url,
      "WARC-Refers-To-Date": iso(timeMs),
    });
    const first = { ...fields, "WARC-Truncated": cutShort ? "length" : undefined };
    const type = kept.find(([name]) => /^content-type$/i.test(name))?.[1] ?? "application/octet-stream";
    // A resource record holds content without claiming that it was a server's response.
    yield kinship
      ? record({ "WARC-Type": "resource", ...first, "Content-Type": type }, Buffer.from(payload))
      : record({ "WARC-Type": "response", ...first }, Buffer.concat([head, payload]));
  }
}
