// A short cut past htmlparser2 for ordinary pages. It tells a handler what the library would, but jumps from tag to tag,
// and decodes only the pieces of UTF-8 that it hands on. At anything unusual it gives up, and the library reads the page.
import { setImmediate as nextTurn } from "node:timers/promises";
import { DecodingMode, decodeHTMLAttribute, EntityDecoder, htmlDecodeTree } from "entities/decode";
import { utf8Of } from "../charset.ts";
import { MAX_TAGS } from "../limits.ts";
import { blankAttributes, KNOWN_NAMES, NO_ATTRIBUTES } from "./attributes.ts";
import { syntaxOf } from "./elements.ts";
import { Nesting, type TagHandler } from "./nesting.ts";
import { CHUNK_CHARS } from "./parse.ts";

type Handler = TagHandler & Readonly<{ ontext(text: string): void; full?: boolean }>;

/** A page of this size cannot pass the limit on tags. */
const MOST_BYTES = MAX_TAGS * "<b>".length;

const [EXCLAMATION, SLASH, LESS_THAN, EQUALS, GREATER_THAN, QUESTION] = Buffer.from("!/<=>?");

/** A table with 1 for each byte that the pattern matches. */
const byteSet = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
const LETTER = byteSet(/[A-Za-z]/);
const NOT_SPACE = byteSet(/[^ \t\n\f\r]/);
const VALUE_END = byteSet(/[ \t\n\f\r>]/);
const TAG_NAME_END = byteSet(/[ \t\n\f\r>/]/);
const KEY_END = byteSet(/[ \t\n\f\r>/=]/);

const ASCII_RUN = /[\0-\x7f]*/y;
/** Comments, and what is read as one: a doctype, a processing instruction, or an end tag with no name. */
const COMMENT = /<!--(?:-?>|.*?--!?>)|<(?!!--|!\[CDATA\[)[!?/][^>]*>/sy;
/** The elements that hold text alone, each with what ends it. */
const TEXT_END = new Map(
  "iframe noembed noframes script style textarea title xmp"
    .split(" ")
    .map((name) => [name, new RegExp(`</${name}[ \\t\\n\\f\\r/>]`, "gi")]),
);

/** The methods that read something give false if it is unusual, or the page ends inside it. */
class Scanner {
  at = 0;
  readonly nesting: Nesting;
  readonly #bytes: Buffer;
  /** One character for each byte. Its slices are the text itself wherever that is ASCII. */
  readonly #source: string;
  readonly #handler: Handler;
  readonly #isXhtml: boolean;
  // These two look ahead, so that no stretch of the page is searched twice.
  #asciiUntil = -1;
  #ampersandAt = -1;
  #entity = "";
  readonly #entities = new EntityDecoder(htmlDecodeTree, (code) => {
    this.#entity += String.fromCodePoint(code);
  });

  constructor(bytes: Buffer, handler: Handler, isXhtml: boolean) {
    this.#bytes = bytes;
    this.#source = bytes.toString("latin1");
    this.#handler = handler;
    this.#isXhtml = isXhtml;
    this.nesting = new Nesting(handler, isXhtml);
  }

  readPast(end: number): boolean {
    while (this.at < end) if (!this.#readNext()) return false;
    return true;
  }

  #readNext(): boolean {
    const { at } = this;
    if (this.#bytes[at] === LESS_THAN) {
      const next = this.#bytes[at + 1] ?? 0;
      if (LETTER[next]) return this.#readStartTag();
      if (next === SLASH && LETTER[this.#bytes[at + 2] ?? 0]) return this.#readEndTag();
      if (next === SLASH || next === EXCLAMATION || next === QUESTION) return this.#readComment();
    }
    return this.#readText(this.#find("<", at + 1));
  }

  #readText(end: number): boolean {
    if (this.#ampersandAt < this.at) this.#ampersandAt = this.#find("&", this.at);
    for (; this.#ampersandAt < end; this.#ampersandAt = this.#find("&", this.#ampersandAt + 1)) {
      this.#entity = "";
      this.#entities.startEntity(DecodingMode.Legacy);
      const length = this.#entities.write(this.#source, this.#ampersandAt + 1);
      if (length < 0) return false;
      if (length === 0) continue;
      this.#readRaw(this.#ampersandAt);
      this.#handler.ontext(this.#entity);
      this.at += length;
    }
    return this.#readRaw(end);
  }

  #readRaw(end: number): true {
    if (this.at < end) this.#handler.ontext(this.#decode(this.at, end));
    this.at = end;
    return true;
  }

  #readComment(): boolean {
    COMMENT.lastIndex = this.at;
    const isWhole = COMMENT.test(this.#source);
    this.at = COMMENT.lastIndex;
    return isWhole;
  }

  #readEndTag(): boolean {
    const nameEnd = this.#skipTo(TAG_NAME_END, this.at + 2);
    const name = this.#decode(this.at + 2, nameEnd).toLowerCase();
    this.at = (this.#bytes[nameEnd] === GREATER_THAN ? nameEnd : this.#find(">", nameEnd)) + 1;
    return this.at <= this.#bytes.length && this.nesting.close(name);
  }

  #readStartTag(): boolean {
    const bytes = this.#bytes;
    let at = this.#skipTo(TAG_NAME_END, this.at + 1);
    const name = this.#decode(this.at + 1, at).toLowerCase();
    let attributes: ReturnType<typeof blankAttributes> | undefined;
    let isSelfClosing = false;
    for (at = this.#skipTo(NOT_SPACE, at); bytes[at] !== GREATER_THAN; at = this.#skipTo(NOT_SPACE, at)) {
      if (at >= bytes.length) return false;
      isSelfClosing = bytes[at] === SLASH;
      if (isSelfClosing) {
        at++;
        continue;
      }
      const keyEnd = this.#skipTo(KEY_END, at + 1);
      const key = KNOWN_NAMES.get(this.#source.slice(at, keyEnd).toLowerCase());
      at = this.#skipTo(NOT_SPACE, keyEnd);
      let start = at;
      let end = at;
      if (bytes[at] === EQUALS) {
        start = this.#skipTo(NOT_SPACE, at + 1);
        const quote = this.#source[start];
        const isQuoted = quote === '"' || quote === "'";
        end = isQuoted ? this.#find(quote, ++start) : this.#skipTo(VALUE_END, start);
        at = end + Number(isQuoted);
      }
      if (!key) continue;
      attributes ??= blankAttributes();
      attributes[key] ??= decodeHTMLAttribute(this.#decode(start, end));
    }
    this.at = at + 1;
    const textEnd = this.nesting.isForeign || (isSelfClosing && this.#isXhtml) ? undefined : TEXT_END.get(name);
    if (name === "plaintext" || !this.nesting.open(name, attributes ?? NO_ATTRIBUTES, isSelfClosing)) return false;
    return !textEnd || this.#readContent(name, textEnd);
  }

  #readContent(name: string, textEnd: RegExp): boolean {
    textEnd.lastIndex = this.at;
    const end = textEnd.exec(this.#source)?.index;
    if (end === undefined) return false;
    if (name !== "title" && name !== "textarea") return this.#readRaw(end);
    // These two have entities, which htmlparser2 may miss after a `<`.
    return this.#find("<", this.at) === end && this.#readText(end);
  }

  #find(mark: string, from: number): number {
    const at = this.#source.indexOf(mark, from);
    return at < 0 ? this.#source.length : at;
  }

  #skipTo(ends: Uint8Array, from: number): number {
    const bytes = this.#bytes;
    let at = from;
    while (at < bytes.length && ends[bytes[at] ?? 0] === 0) at++;
    return at;
  }

  /** No call may start before the last one did. */
  #decode(start: number, end: number): string {
    if (this.#asciiUntil < start) {
      ASCII_RUN.lastIndex = start;
      ASCII_RUN.test(this.#source);
      this.#asciiUntil = ASCII_RUN.lastIndex;
    }
    return end <= this.#asciiUntil ? this.#source.slice(start, end) : this.#bytes.toString("utf8", start, end);
  }
}

/** Feeds a page to `handler`, letting other work in between chunks. False if it gave up, leaving the handler half fed. */
export async function scanHtml(body: Uint8Array, handler: Handler, contentType?: string): Promise<boolean> {
  if (body.length > MOST_BYTES) return false;
  const utf8 = utf8Of(body, contentType);
  // htmlparser2 can take these two control characters for the `<` and `/` of an end tag.
  if (utf8.includes(0x1c) || utf8.includes(0x0f)) return false;
  const scanner = new Scanner(utf8, handler, syntaxOf(contentType).recognizeSelfClosing ?? false);
  while (scanner.at < utf8.length) {
    if (scanner.at > 0) await nextTurn();
    if (!scanner.readPast(Math.min(scanner.at + CHUNK_CHARS, utf8.length)) || handler.full) return false;
  }
  scanner.nesting.closeTo(0);
  return true;
}
