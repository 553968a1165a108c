// What a page or document cites: each link with its words and the sentence around it.

import type { Paragraph, Span } from "../../page/files/paragraph.ts";
import { shorten, squeeze } from "../../page/text.ts";
import { type Address, readAddress, readReference } from "../links/address.ts";
import type { LinkEntry } from "../links/entry.ts";
import { isInternal } from "../links/html.ts";
import { addressesIn } from "../links/prose.ts";

/** `citedBy` names one record of a file, such as a BibTeX entry. */
export type DocumentLink = Address &
  Pick<LinkEntry, "baseUrl" | "text" | "sentence" | "title" | "tags" | "citedAt" | "citedBy"> &
  Readonly<{
    /** It stands in a menu, header, footer or sidebar; or else on a page that does not say where its content is. */
    place?: "frame" | "unmarked";
    /** The page asks robots not to follow it. */
    isNofollow?: true;
    /** It has no `url`, because the document has no address to complete it. */
    isRelative?: true;
  }>;

export type CitingDocument = Pick<LinkEntry, "title" | "owner" | "ownerEmail" | "editUrl"> &
  Readonly<{
    links: readonly DocumentLink[];
    /** Where the page sends its reader at once, by a meta refresh. */
    refreshUrl?: string;
  }>;

const REACH_CHARS = 220;
const MOST_WORDS_CHARS = 300;
/** A footnote's mark may follow the full stop. */
const SENTENCE_END = /[.!?…]["'”’)\]]*(?:(?:\[\^?\w{1,20}\])+|(?<!\d\.)\d{1,3})?\s+(?=[^\p{Ll}\s])|[。！？]/gu;
/** Initials and the commonest abbreviations end no sentence. */
const ABBREVIATED = /(?:^|[\s(.])(?:\p{L}|dr|mrs?|ms|prof|st|vol|no|pp|eds?|fig|al|cf|vs)$/iu;

function* sentenceEnds(text: string): Generator<Readonly<{ stop: number; next: number }>> {
  for (const { 0: mark, index } of text.matchAll(SENTENCE_END)) {
    if (mark[0] === "." && ABBREVIATED.test(text.slice(Math.max(0, index - 6), index))) continue;
    yield { stop: index + mark.trimEnd().length, next: index + mark.length };
  }
}

/** The sentence that holds this stretch of a text. Undefined if it holds no other word. */
export function sentenceAround(text: string, { start, end }: Pick<Span, "start" | "end">): string | undefined {
  const from = Math.max(0, start - REACH_CHARS);
  const before = text.slice(from, start);
  const after = text.slice(end, end + REACH_CHARS);
  // A link may begin its sentence with a small letter, as an address does.
  const opening = [...sentenceEnds(`${before}X`)].at(-1)?.next;
  const closing = /[.!?。！？]\s*$/.test(text.slice(Math.max(start, end - 3), end))
    ? 0
    : sentenceEnds(after).next().value?.stop;
  const left = opening === undefined && from > 0 ? before.replace(/^\S*/, "…") : before.slice(opening);
  const isCut = closing === undefined && end + REACH_CHARS < text.length;
  const right = isCut ? after.replace(/\s\S*$/, " …") : after.slice(0, closing);
  return /[\p{L}\p{N}]/u.test(left + right) ? squeeze(left + text.slice(start, end) + right) : undefined;
}

/** Mail addresses and relative paths are not web links at all. A mistyped web address is, and is kept with its problem. */
export const isMeantForTheWeb = ({ url, cited }: Address): boolean =>
  url !== undefined || /^(https?\b|www\.)/i.test(cited);

export const wordsOf = (text: string): string | undefined =>
  shorten(squeeze(text.slice(0, 4 * MOST_WORDS_CHARS)), MOST_WORDS_CHARS) || undefined;

export function linkAt(text: string, span: Span, baseUrl: string | undefined): DocumentLink | undefined {
  const address = isInternal(span.href) ? undefined : readReference(span.href, baseUrl);
  if (!address || !isMeantForTheWeb(address)) return undefined;
  return { ...address, text: wordsOf(text.slice(span.start, span.end)), sentence: sentenceAround(text, span) };
}

/** The addresses that are only written out. Those in a link's words or in a code sample do not count. */
export function writtenLinksIn({ text, links, code = [] }: Paragraph): DocumentLink[] {
  const skipped = [...links, ...code].sort((a, b) => a.start - b.start);
  const found: DocumentLink[] = [];
  let at = 0;
  for (const next of [...skipped, { start: text.length, end: text.length }]) {
    for (const cited of addressesIn(text.slice(at, next.start))) {
      const start = text.indexOf(cited, at);
      at = start + cited.length;
      found.push({ ...readAddress(cited), sentence: sentenceAround(text, { start, end: at }) });
    }
    at = Math.max(at, next.end);
  }
  return found.filter(isMeantForTheWeb);
}
