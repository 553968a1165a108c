// Whether the place that cites a link still has to be mended.
import { readReference } from "../../formats/links/address.ts";
import type { Citation } from "../records/citation.ts";
import type { Link } from "../records/link.ts";

export const CITATION_STATES = ["current", "to-fix", "dropped"] as const;
export type CitationState = (typeof CITATION_STATES)[number];

/**
 * The addresses that a citation may name, without proxy and fragment. One with no scheme is relative in a page's markup,
 * but whole in its text, as "www.example.org" is.
 */
export const citedUrlsOf = ({ cited, url }: Pick<Citation, "cited" | "url">): string[] =>
  [readReference(cited, url), readReference(cited, undefined)].flatMap((address) => address.url ?? []);

/** `to-fix` means that the source still has an address which the link has left. */
export function citationStateOf(link: Pick<Link, "url" | "formerUrls">, citation: Citation): CitationState {
  if (citation.droppedAt) return "dropped";
  const { url, formerUrls = [] } = link;
  if (formerUrls.length === 0) return "current";
  const cited = citedUrlsOf(citation);
  // A relative address whose page is not known stands for the link as it was added.
  if (cited.length === 0) return formerUrls[0] === url ? "current" : "to-fix";
  return !cited.includes(url) && cited.some((address) => formerUrls.includes(address)) ? "to-fix" : "current";
}
