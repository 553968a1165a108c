// A file as text that gives back exactly the same bytes, with its byte-order mark and line ends.
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { bufferOf, decode } from "../../../page/charset.ts";

export type Editable = Readonly<{ text: string; encode(text: string): Uint8Array }>;

const MULTI_BYTE = /^(?:big5|euc-|gb|iso-2022|shift_jis)/;

const asIs = (bytes: Buffer, encoding: BufferEncoding): Editable => ({
  text: bytes.toString(encoding),
  encode: (text) => Buffer.from(text, encoding),
});

function inItsEncoding(bytes: Buffer): Editable {
  const { text, encoding } = decode(bytes);
  const name = encoding.toLowerCase();
  if (name === "utf-8") return asIs(bytes, "utf8");
  if (name === "utf-16le") return asIs(bytes, "utf16le");
  if (name === "utf-16be") {
    const swapped = asIs(Buffer.from(bytes).swap16(), "utf16le");
    return { text: swapped.text, encode: (edited) => Buffer.from(edited, "utf16le").swap16() };
  }
  return { text, encode: (MULTI_BYTE.test(name) ? createMultibyteEncoder : createSinglebyteEncoder)(name) };
}

/** A file with bytes that its encoding does not allow is read a byte at a time, which still shows its ASCII. */
export function editable(file: Uint8Array): Editable {
  const bytes = bufferOf(file);
  try {
    const read = inItsEncoding(bytes);
    if (bytes.equals(read.encode(read.text))) return read;
  } catch {
    // An encoder refuses the character that stands for an unreadable byte.
  }
  return asIs(bytes, "latin1");
}
