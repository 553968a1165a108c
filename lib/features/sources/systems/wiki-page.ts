// What one page of a wiki cites. The wiki renders it, so that citation templates give their links, words and sentences.
import { decodeHTML } from "entities";
import { z } from "zod";
import { parseUrl } from "../../../page/url.ts";
import { chunks } from "../../../ports/many.ts";
import type { CitingPage, FoundLink } from "../connectors/connector.ts";
import type { Ask } from "./mediawiki-api.ts";
import { linksInFragment } from "./rich-text.ts";

/** What `prop=info&inprop=url` says. A page that does not exist has no id. */
export const pageInfo = z.object({
  pageid: z.int().optional(),
  title: z.string(),
  fullurl: z.string().optional(),
  editurl: z.string().optional(),
  lastrevid: z.int().optional(),
  touched: z.string().optional(),
  contentmodel: z.string().optional(),
});
export type PageInfo = z.infer<typeof pageInfo>;

const parsed = z.object({
  parse: z.object({
    text: z.string(),
    wikitext: z.string(),
    externallinks: z.array(z.string()),
    templates: z.array(z.object({ title: z.string(), exists: z.boolean() })),
  }),
});
const revisions = z.array(z.object({ slots: z.object({ main: z.object({ content: z.string().optional() }) }) }));
const withTexts = z.object({
  query: z.object({ pages: z.array(pageInfo.extend({ revisions: revisions.optional() })) }),
});

/** `written` holds the addresses in its wikitext. */
type Template = Readonly<{ info: PageInfo; written: ReadonlySet<string> }>;
export type Wiki = Readonly<{ ask: Ask; api: string; isPublic: boolean; templates: Map<string, Template> }>;

/** The most titles that a visitor may ask for at once. */
const TITLES_AT_ONCE = 50;
const MOST_TEMPLATES_HELD = 20_000;

/** The wiki changes the escapes in an address as it makes a link of it, so addresses are compared without them. */
const comparable = (address: string): string =>
  decodeHTML(address)
    .replace(/^https?:/i, "")
    .replace(/[^\w/.?=&#:%-]/gu, (char) => Buffer.from(char).toString("hex").replace(/../g, "%$&"))
    .replace(/%[\da-f]{2}/gi, (escaped) => String.fromCharCode(Number.parseInt(escaped.slice(1), 16)));

/** Punctuation after a bare address is no part of it, but is part of one in brackets, so both readings count. */
function addressesWrittenIn(wikitext: string): Set<string> {
  const found = wikitext.match(/(?:https?:)?\/\/[^\s[\]<>"|{}]+/gi) ?? [];
  return new Set(found.flatMap((address) => [address, address.replace(/[.,;:!?)']+$/, "")]).map(comparable));
}

async function templatesOf({ ask, templates }: Wiki, titles: readonly string[]): Promise<Template[]> {
  if (templates.size > MOST_TEMPLATES_HELD) templates.clear();
  const unread = titles.filter((title) => !templates.has(title));
  for (const some of chunks(unread, TITLES_AT_ONCE)) {
    const wanted = { prop: "info|revisions", inprop: "url", rvprop: "content", rvslots: "main" };
    const { query } = await ask({ action: "query", titles: some.join("|"), ...wanted }, withTexts);
    for (const { revisions, ...info } of query.pages)
      templates.set(info.title, { info, written: addressesWrittenIn(revisions?.[0]?.slots.main.content ?? "") });
  }
  return titles.flatMap((title) => templates.get(title) ?? []);
}

/** A wiki that is served under both schemes gives its addresses without one. */
const absolute = ({ api }: Wiki, url: string | undefined): string | undefined => url && parseUrl(url, api)?.href;

const citerOf = (wiki: Wiki, { pageid, title, fullurl }: PageInfo): NonNullable<FoundLink["citedBy"]> => ({
  recordId: String(pageid),
  title,
  url: absolute(wiki, fullurl),
});

/** A link that is written in a template is cited by that template, which is where it can be mended, and so only once. */
export async function readWikiPage(wiki: Wiki, info: PageInfo): Promise<CitingPage> {
  const prop = "text|wikitext|externallinks|templates";
  const plain = { disableeditsection: "1", disabletoc: "1", disablelimitreport: "1" };
  const { parse } = await wiki.ask({ action: "parse", pageid: String(info.pageid), prop, ...plain }, parsed);
  const citer = citerOf(wiki, info);
  const external = new Set(parse.externallinks.map(comparable));
  // The marks that lead to a footnote and back are no part of a sentence.
  const html = parse.text.replace(
    /<sup [^<>]*class="reference".*?<\/sup>|<span class="mw-cite-backlink".*?<\/span>/g,
    "",
  );
  const written = addressesWrittenIn(parse.wikitext);
  const links = (await linksInFragment(html, citer.url)).filter(({ cited }) =>
    [external, written].some((addresses) => addresses.has(comparable(cited))),
  );
  const isOwn = ({ cited }: FoundLink): boolean => written.has(comparable(cited));
  const used = parse.templates.flatMap(({ title, exists }) => (exists ? title : []));
  const templates = links.every(isOwn) ? [] : await templatesOf(wiki, used);
  function attributed(link: FoundLink): FoundLink {
    const from = isOwn(link) ? undefined : templates.find((one) => one.written.has(comparable(link.cited)))?.info;
    // A link with no words of its own is shown as a number, which changes when another is put before it.
    const text = /^\[\d+\]$/.test(link.text ?? "") ? undefined : link.text;
    return { ...link, text, ...(from && { citedBy: citerOf(wiki, from), editUrl: absolute(wiki, from.editurl) }) };
  }
  return { ...citer, editUrl: absolute(wiki, info.editurl), isPublic: wiki.isPublic, links: links.map(attributed) };
}
