// Turns a stream of tags and text into blocks and links, in one pass and without building a tree.
import { Collector, type OpenLink } from "../collector.ts";
import type { Content, Region } from "../page.ts";
import type { KnownAttributes } from "./attributes.ts";
import { BLOCK_ELEMENTS, BOX_ELEMENTS, isHidden, regionOf, SILENT_ELEMENTS } from "./elements.ts";
import { Head, labelOf } from "./head.ts";

/** With less text than this, a page's scripts say more about it than its words do. */
const LITTLE_TEXT_CHARS = 1500;

/** What holds inside an element. Most inline elements share their parent's. */
type Scope = Readonly<{
  tag: string;
  region: Region;
  hidden: boolean;
  inContent: boolean;
  /** The outermost element whose content is not for reading. */
  silencedBy: string | undefined;
  link: OpenLink | undefined;
}>;

/** The block being gathered, with the links whose text is in it. */
type Run = { text: string; links: OpenLink[] };

const TOP: Scope = {
  tag: "body",
  region: "main",
  hidden: false,
  inContent: false,
  silencedBy: undefined,
  link: undefined,
};

/** A page that hides nearly all its text is waiting for a script to show it, or has put it in `noscript` for robots. */
function revealed({ blocks, links, chars }: Collector): Pick<Collector, "blocks" | "links"> {
  const seenChars = blocks.reduce((sum, { text, hidden }) => sum + (hidden ? 0 : text.length), 0);
  if (chars < LITTLE_TEXT_CHARS || seenChars > Math.min(chars / 50, 200)) return { blocks, links };
  return { blocks: blocks.map(({ hidden, ...block }) => block), links: links.map(({ hidden, ...link }) => link) };
}

export class HtmlReader {
  /** While this is false, text and links are passed over. */
  keeping = true;
  omittedChars = 0;
  readonly #head: Head;
  readonly #found = new Collector();
  readonly #outerScopes: Scope[] = [];
  #scope = TOP;
  // Hidden words in the middle of a sentence become a block of their own, and leave the sentence whole.
  readonly #seen: Run = { text: "", links: [] };
  readonly #unseen: Run = { text: "", links: [] };
  #silentText = "";
  #scriptType: string | undefined;
  #afterBox = false;

  constructor(url: string) {
    this.#head = new Head(url);
  }

  get full(): boolean {
    return this.#found.full;
  }

  get blockCount(): number {
    return this.#found.blocks.length;
  }

  onopentag(name: string, attributes: KnownAttributes): void {
    const outer = this.#scope;
    this.#outerScopes.push(outer);
    if (outer.silencedBy) return;
    this.#head.noteElement(name, attributes, outer.tag === "noscript");
    const hidden = outer.hidden || isHidden(name, attributes);
    if (BLOCK_ELEMENTS.has(name)) {
      this.endBlock();
      const region = regionOf(name, attributes, outer.inContent) ?? outer.region;
      const inContent = outer.inContent || name === "main" || name === "article";
      this.#scope = { tag: name, region, hidden, inContent, silencedBy: undefined, link: outer.link };
    } else if (SILENT_ELEMENTS.has(name)) {
      this.#scope = { ...outer, silencedBy: name };
      this.#scriptType = attributes.type;
    } else this.#openInline(name, attributes, hidden);
  }

  ontext(text: string): void {
    const { silencedBy, tag, hidden } = this.#scope;
    if (silencedBy === "script" || silencedBy === "title") this.#silentText += text;
    if (silencedBy) return;
    if (!this.keeping) this.omittedChars += hidden ? 0 : text.trim().length;
    else if (tag === "pre") this.#addLines(text);
    else this.#addText(text);
  }

  onclosetag(name: string): void {
    const inner = this.#scope;
    const outer = this.#outerScopes.pop() ?? TOP;
    if (!inner.silencedBy) {
      if (BLOCK_ELEMENTS.has(name)) this.endBlock();
      else this.#afterBox ||= BOX_ELEMENTS.has(name);
    } else if (!outer.silencedBy) {
      if (name === "title") this.#head.title ||= labelOf(this.#silentText);
      else if (name === "script") this.#head.noteScript(this.#silentText, this.#scriptType, outer.tag === "noscript");
      this.#silentText = "";
    }
    this.#scope = outer;
  }

  endBlock(): void {
    if (this.#seen.text) this.#endRun(this.#seen, false);
    if (this.#unseen.text) this.#endRun(this.#unseen, true);
  }

  finish(readToEnd: boolean): Content {
    this.endBlock();
    const { chars, full } = this.#found;
    const { blocks, links } = revealed(this.#found);
    for (const link of links) link.text = labelOf(link.text);
    const { title = "", language } = this.#head;
    const markup = this.#head.markup(chars + this.omittedChars < LITTLE_TEXT_CHARS);
    return {
      title,
      ...(language && { language }),
      blocks,
      links,
      markup,
      ...((full || !readToEnd) && { cutShort: true }),
    };
  }

  #openInline(name: string, attributes: KnownAttributes, hidden: boolean): void {
    if (name === "br") this.endBlock();
    else if (this.#afterBox) this.#addText(" ");
    const outer = this.#scope;
    const link = name === "a" || name === "area" ? this.#openLink(attributes.href, hidden) : outer.link;
    if (link !== outer.link || hidden !== outer.hidden) this.#scope = { ...outer, hidden, link };
    if (name === "img" && link && attributes.alt) link.text += ` ${attributes.alt} `;
  }

  #openLink(href: string | undefined, hidden: boolean): OpenLink | undefined {
    if (!this.keeping || !href || /^#(?![/!])/.test(href)) return undefined;
    const link = this.#found.addLink(this.#head.resolve(href));
    if (link && hidden) link.hidden = true;
    return link;
  }

  #addLines(text: string): void {
    for (const [index, line] of text.split("\n").entries()) {
      if (index > 0) this.endBlock();
      this.#addText(line);
    }
  }

  #addText(text: string): void {
    const { hidden, link } = this.#scope;
    const run = hidden ? this.#unseen : this.#seen;
    this.#afterBox = false;
    // Most text nodes are the indentation between tags.
    if (run.text === "" && text.trim() === "") return;
    run.text += text;
    if (!link) return;
    link.text += text;
    if (run.links.at(-1) !== link) run.links.push(link);
  }

  #endRun(run: Run, hidden: boolean): void {
    const index = this.#found.addBlock(run.text, this.#scope.tag, this.#scope.region, hidden);
    run.text = "";
    if (run.links.length === 0) return;
    for (const link of run.links) {
      if (index !== undefined) link.block ??= index;
      link.text += " ";
    }
    run.links = [];
  }
}
