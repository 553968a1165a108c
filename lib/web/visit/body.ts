// What to make of a body that may not be whole. Where it was cut must not make a page look changed or emptied.
import { type Exchange, headerFacts } from "../../page/exchange.ts";
import { fileFingerprint } from "../../page/file-fingerprint.ts";
import { hashOf } from "../../page/fingerprint.ts";
import { NO_MARKUP, type Page } from "../../page/page.ts";
import type { ReadOptions, ReadPage } from "../../page/read.ts";
import { sniffKind } from "../../page/sniff.ts";
import { isStreamType, SAMPLE_BYTES } from "../wire/receive.ts";
import { FetchFailure, type WireResponse } from "../wire/transport.ts";

/** When the clock ends a download, only its start is sure to be the same next time. */
const STEADY_START_BYTES = 1024;
/** Some radio servers declare a length that they will never reach. */
const ENDLESS_BYTES = 2 ** 30 - 1;

export type Content = Readonly<{
  body: Uint8Array;
  bodyHash: string;
  extent: "whole" | "start" | "stream";
  /** The rest was not coming: time ran out, or the server had taken to sending blank space. */
  stalled?: boolean;
  warning?: string;
}>;

export const endsProperly = (body: Uint8Array): boolean =>
  /(<\/html>|%%EOF)\s*$/i.test(Buffer.from(body.subarray(-256)).toString("latin1"));

const isBlank = (bytes: Uint8Array): boolean => bytes.every((byte) => byte === 0x20 || (byte >= 9 && byte <= 13));

const noPage = (): FetchFailure => new FetchFailure("timeout", "The server began to answer, but sent no page in time.");

function isStream({ headers, cut }: WireResponse, kind: Page["kind"]): boolean {
  const { "content-type": type = "", "content-length": length } = headers;
  if (kind === "html" || kind === "pdf") return false;
  if (length !== undefined) return /^audio/i.test(type) && Number(length) >= ENDLESS_BYTES;
  return isStreamType(type) || cut === "time" || (cut === "size" && kind === "other");
}

/** Throws a `FetchFailure` for a body that broke off, which is an accident and not a version of the page. */
export function contentOf(response: WireResponse): Content {
  const { body, cut, headers } = response;
  if (!cut || (cut !== "size" && endsProperly(body))) return { body, bodyHash: hashOf(body), extent: "whole" };
  if (cut !== "broken" && body.length > 0 && isBlank(body) && !isStreamType(headers["content-type"])) throw noPage();
  const kind = sniffKind(body, headers["content-type"]);
  const sample = body.subarray(0, SAMPLE_BYTES);
  if (body.length > 0 && isStream(response, kind)) {
    const bodyHash = hashOf(`stream ${headers["content-type"]?.split(";")[0]}`);
    return {
      body: sample,
      bodyHash,
      extent: "stream",
      warning: "It has no end that we reached, so only its presence is watched.",
    };
  }
  if (cut === "broken") {
    const why = headers["content-encoding"] ? "broke off or could not be decompressed" : "broke off before its end";
    throw new FetchFailure("unreadable", `The page ${why}.`);
  }
  if (body.length === 0) throw noPage();
  const stalled = cut === "time" || isBlank(body.subarray(-SAMPLE_BYTES));
  const warning = `It is too ${cut === "size" ? "large" : "slow"} to read whole, so only its start is watched.`;
  const readable = kind === "html" || kind === "text";
  if (readable && cut === "size") return { body, bodyHash: hashOf(body), extent: "start", stalled, warning };
  const bodyHash = hashOf(`${headers["content-length"]} ${hashOf(body.subarray(0, STEADY_START_BYTES))}`);
  if (readable) return { body, bodyHash, extent: "start", stalled, warning };
  // A change in the unread rest of the file shows only in the server's ETag or Last-Modified.
  const { etag, lastModified } = headerFacts(headers);
  const more = [etag ?? lastModified, cut === "size" ? body : undefined].map((part) => (part ? hashOf(part) : ""));
  return { body: sample, bodyHash: [bodyHash, ...more].join("."), extent: "start", stalled, warning };
}

/** The hash of a file that was not read whole has parts, and one that either visit lacks is not compared. */
export function isSameBody(before: string | undefined, now: string | undefined): boolean {
  if (before === undefined || now === undefined) return false;
  const parts = now.split(".");
  return before.split(".").every((part, at) => !part || !parts[at] || part === parts[at]);
}

/** Whether the download was stopped before the body's end, which the warnings above say. */
export const wasCutOff = ({ warnings = [] }: Exchange): boolean =>
  warnings.some((warning) => /only its (start|presence) is watched/.test(warning));

export async function pageOf(readPage: ReadPage, content: Content, options: ReadOptions): Promise<Page> {
  const { body, bodyHash, extent } = content;
  if (extent === "whole") return readPage(body, options);
  if (extent === "start") {
    const page = await readPage(body, { ...options, cutShort: true });
    if (content.stalled && page.kind === "html" && page.blocks.length === 0) throw noPage();
    const fingerprint = bodyHash.includes(".") ? fileFingerprint(Buffer.from(bodyHash)) : bodyHash;
    if (page.kind === "other") return { ...page, fingerprint };
    return page;
  }
  const nothing = { title: "", blocks: [], links: [], markup: NO_MARKUP };
  return { kind: "other", ...nothing, bodyBytes: body.length, cutShort: true, fingerprint: bodyHash };
}
