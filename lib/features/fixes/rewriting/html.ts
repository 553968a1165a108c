// Addresses in HTML: in attributes, in running text, and in the comments that hold the settings of WordPress's blocks.
import { decodeHTML, decodeHTMLAttribute } from "entities";
import type { Parser } from "htmlparser2";
import { holdsSampleLinks, holdsSampleText } from "../../../formats/documents/html.ts";
import { parseMarkup } from "../../../page/html/parse.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { bisect } from "../../../ports/many.ts";
import { bareMentionsIn, blank, blanked, forProse, type Mention, numericEntity, type Span } from "./mention.ts";

/** What these hold is a sample or a program, and no citation. */
const isCode = (name: string): boolean => holdsSampleText(name) || ["script", "style", "textarea"].includes(name);
/** A Robust Link's `data-originalurl` says what was first cited, so it is not among them. */
const ADDRESS_ATTRIBUTES = new Set(["href", "src", "cite", "data", "poster"]);
const NOT_CITING = new Set(["base", "link"]);
/** The shortcodes of WordPress's plugins for code samples. */
const CODE_SHORTCODE = /\[(code|sourcecode)\b[^\]]{0,500}\].*?(?:\[\/\1\]|$)/gis;
const ENTITY = /&(?:#x?[\da-f]{1,8}|[a-z]{2,8});/gi;

/** Writes ampersands as `written` does. One that a browser would take for the start of an entity is always escaped. */
export function withAmpersandsOf(written: string, address: string): string {
  const [ampersand] = /&(?:amp|#0*38|#x0*26);|&(?!#?\w+;)/i.exec(written) ?? ["&amp;"];
  const isMisread = ampersand === "&" && decodeHTML(address) !== address;
  return address.replaceAll("&", isMisread ? "&amp;" : ampersand);
}

function inAttribute(written: string, start: number, isDoubleQuoted: boolean): Mention {
  const value = written.trim();
  const at = start + written.indexOf(value);
  return {
    start: at,
    end: at + value.length,
    address: decodeHTMLAttribute(value),
    spell: (address) => withAmpersandsOf(value, address).replace(isDoubleQuoted ? /"/g : /'/g, numericEntity),
  };
}

/** The block editor calls a block invalid if its settings and its markup disagree, so both must change. */
function inBlockComment(comment: string, start: number): Mention[] {
  if (!/^\s+wp:[\w/-]+\s+\{/.test(comment)) return [];
  return Array.from(comment.matchAll(/"((?:[^"\\]|\\.)*)"/g)).flatMap(({ 1: written = "", index }) => {
    if (!/^(?:https?:|\\?\/)/i.test(written)) return [];
    const unescaped = written.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code, char) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : char,
    );
    function spell(address: string): string {
      // WordPress itself writes these two so, to keep the JSON from ending the comment.
      const escaped = (unescaped.includes("&amp;") ? address.replaceAll("&", "&amp;") : address)
        .replaceAll("--", "\\u002d\\u002d")
        .replaceAll("&", written.includes("&") ? "&" : "\\u0026");
      return written.includes("\\/") ? escaped.replaceAll("/", "\\/") : escaped;
    }
    const at = start + index + 1;
    return { start: at, end: at + written.length, address: decodeHTMLAttribute(unescaped), spell };
  });
}

type Markup = Readonly<{
  /** Those within tags and comments. */
  mentions: readonly Mention[];
  /** Everything that is not running text: tags, comments and code. */
  hidden: readonly Span[];
  /** The words of each link. */
  links: readonly (Span & Readonly<{ href: string }>)[];
}>;

export async function markupOf(html: string): Promise<Markup> {
  const mentions: Mention[] = [];
  const hidden: Span[] = [];
  const links: { start: number; end: number; href: string }[] = [];
  let parser: Parser;
  let [tag, openCode, openSamples, proseEnd] = ["", 0, 0, 0];
  let href: string | undefined;
  const handler = {
    onparserinit(started: Parser) {
      parser = started;
    },
    onopentagname(name: string) {
      tag = name;
      if (isCode(name)) openCode++;
      if (holdsSampleLinks(name)) openSamples++;
    },
    onattribute(name: string, value: string, quote?: string | null) {
      // Readers can follow a link in preformatted text, so a scan counts it, and it is mended. Its words stay.
      const isSample = (tag === "a" ? openSamples : openCode) > 0;
      if (isSample || !value || !ADDRESS_ATTRIBUTES.has(name) || NOT_CITING.has(tag)) return;
      const start = html.indexOf(value, html.indexOf("=", parser.startIndex) + 1);
      mentions.push(inAttribute(value, start, quote === '"'));
      if (tag === "a" && name === "href") href = decodeHTMLAttribute(value);
    },
    onclosetag(name: string) {
      if (isCode(name)) openCode--;
      if (holdsSampleLinks(name)) openSamples--;
      if (name === "a") href = undefined;
    },
    oncomment(comment: string) {
      if (openCode > 0) return;
      for (const mention of inBlockComment(comment, parser.startIndex + "<!--".length)) mentions.push(mention);
    },
    ontext({ length }: string) {
      if (openCode > 0) return;
      const end = parser.endIndex + 1;
      hidden.push({ start: proseEnd, end: end - length });
      if (href !== undefined) links.push({ start: end - length, end, href });
      proseEnd = end;
    },
  };
  if (!(await parseMarkup(html, handler, { decodeEntities: false })))
    throw new RefusalError("too-large", "The page has too many elements to be mended safely.");
  return { mentions, links, hidden: [...hidden, { start: proseEnd, end: html.length }] };
}

export async function mentionsInHtml(whole: string): Promise<Mention[]> {
  const html = whole.replace(CODE_SHORTCODE, blank);
  const { mentions, hidden, links } = await markupOf(html);
  const prose = blanked(html, hidden)
    .replace(ENTITY, (entity) => (/[\s<>"“”‘’«»—…]/.test(decodeHTML(entity)) ? blank(entity) : entity))
    .replace(/\[\/\w+\]/g, blank);
  const bare = bareMentionsIn(prose, (written, following) => ({
    address: decodeHTMLAttribute(written),
    spell: (address) => withAmpersandsOf(written, forProse(address, following)),
  }));
  const inText = bare.flatMap((mention) => {
    // The address goes on after a tag that only breaks the line or stresses a part of it.
    if (/^<(?:wbr|b|i|em|strong|var|mark)\b[^<>]*>[^\s<]/i.test(html.slice(mention.end, mention.end + 200))) return [];
    const link = links[bisect(links, ({ end }) => end <= mention.start)];
    if (!link || link.start > mention.start) return mention;
    const spell = (address: string): string => withAmpersandsOf(html.slice(mention.start, mention.end), address);
    return { ...mention, leadsTo: link.href, spell };
  });
  return [...mentions, ...inText];
}
