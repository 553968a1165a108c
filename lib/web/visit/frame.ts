// A page that only frames another is judged by what stands in the frame.
import { hashOf } from "../../page/fingerprint.ts";
import type { Page } from "../../page/page.ts";
import { textOf } from "../../page/text.ts";
import { isFetchable, isSuccess } from "../wire/headers.ts";
import type { Fetched } from "./fetch-page.ts";

/** With more text than this, a page is worth reading without its frame. */
const MOST_OWN_CHARS = 300;

export function frameToRead({ exchange, page }: Fetched): string | undefined {
  const frame = page?.markup.frame;
  if (!frame || !isSuccess(exchange.status) || exchange.challenge || !isFetchable(frame)) return undefined;
  return textOf(page).length + (page.omittedChars ?? 0) <= MOST_OWN_CHARS ? frame : undefined;
}

/** What a reader sees: the outer page's title and its few words, and then the inner page. */
function joined(outer: Page, inner: Page): Page {
  const shift = outer.blocks.length;
  const links = inner.links.map((link) => (link.block === undefined ? link : { ...link, block: link.block + shift }));
  return {
    ...inner,
    title: outer.title || inner.title,
    blocks: [...outer.blocks, ...inner.blocks],
    links: [...outer.links, ...links],
    markup: { ...inner.markup, embeds: [...outer.markup.embeds, ...inner.markup.embeds] },
    fingerprint: hashOf(outer.fingerprint + inner.fingerprint),
  };
}

/** The address, status and body stay the outer page's, since that is what was cited. */
export function withFrame(outer: Fetched, inner: Fetched): Fetched {
  const { url, status, failure, challenge, frame = { url, status, failure, challenge } } = inner.exchange;
  return {
    ...outer,
    exchange: { ...outer.exchange, frame },
    page: outer.page && inner.page ? joined(outer.page, inner.page) : outer.page,
    mayKeepCopy: outer.mayKeepCopy && inner.mayKeepCopy,
  };
}
