// The one place where the bytes of a page or a file become text, by the WHATWG rules that browsers follow.
import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding.js";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";

/** The standard looks at 1,024 bytes, but browsers also obey a label that comes later in the head. */
const LABEL_SCAN_BYTES = 16_384;
const LONGEST_MARK_BYTES = 3;

/**
 * What a header or a user says about the encoding. `encoding` is the user's choice, which only a byte-order mark
 * overrules.
 */
export type Labels = Readonly<{ contentType?: string; encoding?: string }>;

/** `isAssumed` says that nothing named the encoding and that the bytes are not UTF-8, so the text may be wrong. */
export type Decoded = Readonly<{ text: string; encoding: string; isAssumed: boolean }>;

export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** The encoding that a byte-order mark, the labels or the text's own label names, if any does. */
export function namedEncodingOf(bytes: Uint8Array, { contentType = "", encoding }: Labels = {}): string | undefined {
  const sniffer = new Sniffer({
    userEncoding: encoding,
    transportLayerEncodingLabel: /charset=["']?([\w.:-]+)/i.exec(contentType)?.[1],
    maxBytes: LABEL_SCAN_BYTES,
  });
  // Only a byte-order mark overrules a label that was given.
  sniffer.write(sniffer.resultType === ResultType.PASSED ? bytes.subarray(0, LONGEST_MARK_BYTES) : bytes);
  return sniffer.resultType === ResultType.DEFAULT ? undefined : sniffer.encoding;
}

function encodingOf(bytes: Uint8Array, labels: Labels): Omit<Decoded, "text"> {
  const named = namedEncodingOf(bytes, labels);
  const encoding = named ?? (isUtf8(bytes) ? "UTF-8" : "windows-1252");
  return { encoding, isAssumed: !named && encoding !== "UTF-8" };
}

/** It never throws: what cannot be read becomes U+FFFD. */
export function decode(bytes: Uint8Array, labels: Labels = {}): Decoded {
  const { encoding, isAssumed } = encodingOf(bytes, labels);
  return { text: legacyHookDecode(bytes, encoding), encoding, isAssumed };
}

/** The same text in UTF-8, with no byte-order mark. Most pages are that already, and are not copied. */
export function utf8Of(bytes: Uint8Array, contentType?: string): Buffer {
  const { encoding } = encodingOf(bytes, { contentType });
  return encoding === "UTF-8" && !getBOMEncoding(bytes)
    ? bufferOf(bytes)
    : Buffer.from(legacyHookDecode(bytes, encoding));
}

export const decodeText = (bytes: Uint8Array, contentType?: string): string => decode(bytes, { contentType }).text;
