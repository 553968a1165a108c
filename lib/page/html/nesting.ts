// Which elements a tag opens and closes, by htmlparser2's rules. Where those are intricate, this gives up instead.
import { MAX_DEPTH } from "../limits.ts";
import { type KnownAttributes, NO_ATTRIBUTES } from "./attributes.ts";
import { setOf } from "./elements.ts";

export type TagHandler = Readonly<{
  onopentag(name: string, attributes: KnownAttributes): void;
  onclosetag(name: string): void;
}>;

const HEADINGS = "h1 h2 h3 h4 h5 h6";
/** The start tags on the left close the elements on the right, for as long as one of those is the innermost. */
const CLOSING = {
  "address article aside blockquote details div dl fieldset figcaption figure footer form header hr main nav": "p",
  "ol p pre section table ul": "p",
  [HEADINGS]: `${HEADINGS} p`,
  "button datalist input output select textarea": "button datalist input optgroup option select textarea",
  "dd dt": "dd dt",
  "rp rt": "rp rt",
  "tbody tfoot": "tbody thead",
  a: "a",
  body: "head link script",
  li: "li",
  optgroup: "optgroup option",
  option: "option",
  td: "td th thead",
  th: "th",
  tr: "td th tr",
};
const CLOSED_BY = new Map(
  Object.entries(CLOSING).flatMap(([names, closed]) => names.split(" ").map((name) => [name, closed.split(" ")])),
);
const VOID = setOf(
  "area base basefont br col command embed frame hr img input isindex keygen link meta param source track wbr",
);
/** Within SVG or MathML, these may hold HTML again. */
const HOLDS_HTML = setOf("annotation-xml desc foreignobject mi mn mo ms mtext title");

/** `open` and `close` give false for a tag that must be left to htmlparser2. */
export class Nesting {
  readonly #handler: TagHandler;
  readonly #isXhtml: boolean;
  readonly #open: string[] = [];
  /** How many of the open elements are SVG or MathML, or stand within it. */
  #foreign = 0;

  constructor(handler: TagHandler, isXhtml: boolean) {
    this.#handler = handler;
    this.#isXhtml = isXhtml;
  }

  get isForeign(): boolean {
    return this.#foreign > 0;
  }

  get #innermost(): string {
    return this.#open.at(-1) ?? "";
  }

  open(written: string, attributes: KnownAttributes, isSelfClosing: boolean): boolean {
    const name = this.#nameOf(written);
    if (this.#open.length >= MAX_DEPTH) return false;
    if (this.isForeign && (HOLDS_HTML.has(this.#innermost) || (isSelfClosing && HOLDS_HTML.has(name)))) return false;
    // A form inside a form is never opened.
    if (name === "form" && this.#open.includes(name)) return true;
    const closed = CLOSED_BY.get(name);
    while (closed?.includes(this.#innermost)) this.#pop();
    this.#open.push(name);
    if (this.isForeign || name === "svg" || name === "math") this.#foreign++;
    this.#handler.onopentag(name, attributes);
    if (VOID.has(name) || (isSelfClosing && (this.#isXhtml || this.isForeign))) this.#pop();
    return true;
  }

  close(written: string): boolean {
    const name = this.#nameOf(written);
    if (this.isForeign && name !== this.#innermost) return false;
    if (name === this.#innermost) this.#pop();
    else if (this.#open.includes(name)) this.closeTo(this.#open.lastIndexOf(name));
    else if (name === "p" || name === "br") {
      // A stray end tag of these two stands for an empty element.
      this.#handler.onopentag(name, NO_ATTRIBUTES);
      this.#handler.onclosetag(name);
    }
    return true;
  }

  closeTo(depth: number): void {
    while (this.#open.length > depth) this.#pop();
  }

  #nameOf(written: string): string {
    return written === "image" && !this.isForeign ? "img" : written;
  }

  #pop(): void {
    if (this.isForeign) this.#foreign--;
    this.#handler.onclosetag(this.#open.pop() ?? "");
  }
}
