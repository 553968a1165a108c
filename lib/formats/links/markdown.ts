import MarkdownIt, { type StateInline, type Token } from "markdown-it";
import { readAddress, readReference } from "./address.ts";
import { type Gatherer, limitBrackets, tooManyBytes } from "./gatherer.ts";
import { anchorsOf, isInternal } from "./html.ts";
import { addressesIn } from "./prose.ts";

/** Markdown has a lower limit than other lists, because its parser holds some fifty times the text in memory. */
const MOST_MARKDOWN_BYTES = 5 * 1024 * 1024;
const MOST_BRACKETS = 400_000;

type Mention = { cited: string; title: string; isBare?: boolean };

/** A parser that leaves addresses as they are written. Refuses a text that would be too much for it. */
export function markdownParserFor(text: string): InstanceType<typeof MarkdownIt> {
  if (text.length > MOST_MARKDOWN_BYTES) throw tooManyBytes(MOST_MARKDOWN_BYTES);
  limitBrackets(text, MOST_BRACKETS);
  const markdown = new MarkdownIt({ html: true });
  markdown.normalizeLink = (asWritten) => asWritten;
  markdown.inline.ruler.before("strikethrough", "address", marksInAddress);
  return markdown;
}

/** Links, autolinks, anchors and bare addresses, tagged with the heading above. Images and code are not links. */
export async function readMarkdown(text: string, found: Gatherer): Promise<void> {
  const tokens = markdownParserFor(text).parse(text, {});
  let [heading, line] = ["", 1];
  for (const [index, token] of tokens.entries()) {
    line = token.map ? token.map[0] + 1 : line;
    if (tokens[index - 1]?.type === "heading_open") heading = (token.children ?? []).map(textOf).join("");
    const isMarkup = token.type === "html_block";
    const mentions = isMarkup ? await anchorsIn(token.content) : await mentionsIn(token.children ?? []);
    for (const { cited, title, isBare } of mentions.filter((mention) => !isInternal(mention.cited))) {
      const address = isBare ? readAddress(cited) : readReference(cited, found.baseUrl);
      found.add(`line ${line}`, address, { title, tags: [heading], citedBy: { url: found.baseUrl } });
    }
  }
}

/** Underscores, stars and tildes within a bare address, as in `/__init__.py`, are no emphasis. */
function marksInAddress(state: StateInline, silent: boolean): boolean {
  const marks = /^[_*~]+(?=\.?[\p{L}\p{N}/])/u.exec(
    state.src.slice(state.pos, Math.min(state.pos + 9, state.posMax)),
  )?.[0];
  if (silent || !marks || !/https?:\/\/\S*$/i.test(state.pending.slice(-2000))) return false;
  state.pending += marks;
  state.pos += marks.length;
  return true;
}

const textOf = ({ type, content }: Token): string =>
  type === "softbreak" ? " " : type === "html_inline" ? "" : content;

async function anchorsIn(html: string): Promise<Mention[]> {
  if (!/<a\s/i.test(html)) return [];
  return (await anchorsOf(html)).anchors.map(({ href, text }) => ({ cited: href, title: text }));
}

async function mentionsIn(tokens: readonly Token[]): Promise<Mention[]> {
  const mentions: Mention[] = [];
  let open: Mention | undefined;
  for (const token of tokens) {
    if (token.type === "link_close" || /^<\/a>$/i.test(token.content)) open = undefined;
    else if (open) open.title += textOf(token);
    else if (token.type === "text") {
      for (const cited of addressesIn(token.content)) mentions.push({ cited, title: "", isBare: true });
    } else {
      if (token.type === "link_open") open = { cited: String(token.attrGet("href") ?? ""), title: "" };
      if (token.type === "html_inline") [open] = await anchorsIn(token.content);
      if (open) mentions.push(open);
    }
  }
  return mentions;
}
