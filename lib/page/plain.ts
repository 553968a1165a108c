// Reads what is text but not HTML: plain text, JSON, and XML such as feeds.
import { normalizeUrl } from "./address.ts";
import { Collector } from "./collector.ts";
import { labelOf } from "./html/head.ts";
import { parseMarkup } from "./html/parse.ts";
import { MAX_TEXT_CHARS, MAX_URL_CHARS } from "./limits.ts";
import { type Content, NO_MARKUP } from "./page.ts";
import { serviceErrorIn } from "./service-error.ts";
import { isXml } from "./sniff.ts";

/** A line end, unless the next line goes on in lower case after a lower-case word: then a sentence was only wrapped. */
const BLOCK_END = /(?<![\p{Ll},] ?\r?)\n|\n(?! {0,8}\p{Ll})/u;
const JSON_VALUE_END = /(?<=[,{[])(?=\s{0,80}["{])|\n/;
const LONE_ADDRESS = /^https?:\/\/\S+$/;
/** These say when a feed was built, not what is in it. */
const BUILD_STAMPS = new Set(["lastBuildDate", "updated", "pubDate", "dc:date", "responseDate"]);
const FEED_ROOTS = new Set(["channel", "feed", "OAI-PMH"]);

function contentOf({ blocks, links, full }: Collector, title: string, readToEnd: boolean): Content {
  return { title, blocks, links, markup: NO_MARKUP, ...((full || !readToEnd) && { cutShort: true }) };
}

function addAddress(found: Collector, address: string): void {
  if (address.length <= MAX_URL_CHARS) found.addLink(normalizeUrl(address));
}

type Extras = Readonly<{ title?: string; addresses?: readonly string[]; blockEnd?: RegExp }>;

export function readLines(text: string, { title = "", addresses = [], blockEnd = BLOCK_END }: Extras): Content {
  const found = new Collector();
  for (const address of addresses) addAddress(found, address);
  for (const line of text.slice(0, MAX_TEXT_CHARS).split(blockEnd)) found.addBlock(line, "p");
  return contentOf(found, title, text.length <= MAX_TEXT_CHARS);
}

async function readXml(xml: string): Promise<Content> {
  const found = new Collector();
  const path: string[] = [];
  let title = "";
  let pending = "";
  function endText(): void {
    const name = path.at(-1) ?? "";
    // Feeds carry escaped HTML.
    const text = pending.replace(/<\/?[a-z][^<>]*>/gi, " ").trim();
    pending = "";
    if (BUILD_STAMPS.has(name) && FEED_ROOTS.has(path.at(-2) ?? "")) return;
    if (name === "title") title ||= labelOf(text);
    if (LONE_ADDRESS.test(text)) addAddress(found, text);
    else found.addBlock(text, name === "title" ? "h2" : "p");
  }
  const handler = {
    onopentag(name: string, { href }: Record<string, string>): void {
      endText();
      path.push(name);
      if (href) addAddress(found, href);
    },
    ontext(text: string): void {
      pending += text;
    },
    onclosetag(): void {
      endText();
      path.pop();
    },
  };
  const readToEnd = await parseMarkup(xml, handler, { xmlMode: true });
  return contentOf(found, title, readToEnd);
}

export async function readPlain(text: string): Promise<Content> {
  const blockEnd = /^\s*(?:\{|\[\s*[{"])/.test(text) ? JSON_VALUE_END : BLOCK_END;
  const content = isXml(text) ? await readXml(text) : readLines(text, { blockEnd });
  const serviceError = await serviceErrorIn(text);
  return serviceError === undefined ? content : { ...content, markup: { ...NO_MARKUP, serviceError } };
}
