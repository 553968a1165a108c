// Addresses in Markdown: links, reference definitions, autolinks, HTML and running text.
import MarkdownIt from "markdown-it";
import { markupOf } from "./html.ts";
import {
  bareMentionsIn,
  blank,
  blanked,
  forProse,
  type Mention,
  replaced,
  type Span,
  spansOf,
  standsAlone,
  withoutCodeSpans,
} from "./mention.ts";

const markdown = new MarkdownIt({ html: true });
const { unescapeAll } = markdown.utils;

/** Jekyll's and Hugo's own ways of marking a code sample. */
const HIGHLIGHTED = /\{(?:%-?|\{<) *highlight\b.*?(?:(?:endhighlight *-?%|\/ *highlight *>\})\}|$)/gs;
const FRONT_MATTER = /^\uFEFF?(---|\+\+\+)\r?\n.*?\n\1\r?$/ms;
const NOT_A_TAG = /<(?!!--|\/?[a-z][a-z\d-]*(?:\s[^<>]*)?\/?>)/gi;
const BEFORE_DESTINATION = /(?<!\\)\]\(\s*|^[ \t>]*\[(?!\^)[^[\]]{1,999}\]:\s*/gm;
const AUTOLINK = /(?<=<)https?:[^\s<>]*(?=>)/gi;
/** What Markdown would read as an escape or an entity. */
const MISREAD = /\\|&(?=#?\w+;)/g;

/** The parser gives the lines of each block, but no place within them. */
function withoutCode(text: string): string {
  const starts = [0, ...spansOf(text, /\r\n?|\n/g).map(({ end }) => end)];
  const blocks = markdown.parse(text.replace(/^\uFEFF/, ""), {}).flatMap(({ type, map }, at, tokens) => {
    const isCode = type === "fence" || type === "code_block";
    const isText = type === "tr_open" || (type === "inline" && !/^t[dh]_/.test(tokens[at - 1]?.type ?? ""));
    return map && (isCode || isText) ? { start: starts[map[0]] ?? 0, end: starts[map[1]] ?? text.length, isCode } : [];
  });
  const hide = ({ start, end, isCode }: Span & { isCode: boolean }): string =>
    (isCode ? blank : withoutCodeSpans)(text.slice(start, end));
  return replaced(text, blocks, hide).replace(HIGHLIGHTED, blank);
}

/** Escapes what `written` has escaped too. A bar would end a table's cell. */
function escapedLike(written: string, address: string, isInTable: boolean): string {
  const escaped = address
    .replace(MISREAD, "\\$&")
    .replace(/[_*~()[\]|]/g, (mark) =>
      written.includes(`\\${mark}`) || (isInTable && mark === "|") ? `\\${mark}` : mark,
    );
  return written.includes("&amp;") ? escaped.replace(/\\?&/g, "&amp;") : escaped;
}

function isInTable(text: string, at: number): boolean {
  const lineStart = text.lastIndexOf("\n", at) + 1;
  const lineEnd = text.indexOf("\n", at);
  return text.slice(lineStart, lineEnd < 0 ? undefined : lineEnd).includes("|");
}

function destinationAt(prose: string, at: number): Mention[] {
  const { ok, pos, str: address } = markdown.helpers.parseLinkDestination(prose, at, prose.length);
  if (!ok) return [];
  const brackets = Number(prose[at] === "<");
  const [start, end] = [at + brackets, pos - brackets];
  function spell(next: string): string {
    const escaped = escapedLike(prose.slice(start, end), next, isInTable(prose, at));
    const isWhole = markdown.helpers.parseLinkDestination(`${escaped})`, 0, escaped.length + 1).pos === escaped.length;
    return brackets || isWhole ? escaped : escaped.replace(/\\?([()])/g, "\\$1");
  }
  return [{ start, end, address, spell }];
}

export async function mentionsInMarkdown(whole: string): Promise<Mention[]> {
  const text = withoutCode(whole);
  const markup = await markupOf(text.replace(NOT_A_TAG, " "));
  const prose = blanked(text, markup.hidden);
  let taken = 0;
  // In a link's title or address, what looks like the start of another link is not one.
  const destinations = spansOf(prose, BEFORE_DESTINATION).flatMap(({ end }) => {
    const found = end < taken ? [] : destinationAt(prose, end);
    taken = found[0]?.end ?? taken;
    return found;
  });
  const rest = blanked(prose, destinations);
  const autolinks = spansOf(rest, AUTOLINK).map(({ start, end }) => ({
    ...{ start, end, address: rest.slice(start, end) },
    spell: (address: string) => (isInTable(rest, start) ? address.replaceAll("|", "\\|") : address),
  }));
  const frontMatter = FRONT_MATTER.exec(whole);
  const bodyStart = frontMatter?.index === 0 ? frontMatter[0].length : 0;
  const words = blanked(rest, autolinks);
  const bare = bareMentionsIn(words, (written) => ({ address: unescapeAll(written), spell: String })).map((mention) => {
    const { start, end } = mention;
    const following = words.slice(end, end + 4);
    function spell(address: string): string {
      if (start < bodyStart) return forProse(address, following);
      const escaped = escapedLike(words.slice(start, end), address, isInTable(words, start));
      if (following.startsWith("]")) return escaped.replace(/\\?([[\]*])/g, "\\$1");
      // Only angle brackets keep an address whole that ends in punctuation, or holds what would be read as emphasis.
      const isWhole = standsAlone(address, following) && !/[*[\]]|[_~](?![a-z\d])|(?<![a-z\d])_/i.test(address);
      return isWhole ? escaped : `<${isInTable(words, start) ? address.replaceAll("|", "\\|") : address}>`;
    }
    return { ...mention, spell };
  });
  return [...markup.mentions, ...destinations, ...autolinks, ...bare];
}
