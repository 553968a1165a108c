// Whether the place that cites a link still has to be mended, and what it should then read.
import { readReference } from "../../formats/links/address.ts";
import { anchorOf, behindProxy, proxyOf, readdress, withAnchor } from "../../formats/links/readdress.ts";
import type { Citation } from "../records/citation.ts";
import type { Link } from "../records/link.ts";
import { citedAnchorsIn } from "./summary.ts";

export const CITATION_STATES = ["current", "to-fix", "dropped"] as const;
export type CitationState = (typeof CITATION_STATES)[number];

/**
 * The addresses that a citation may name, without proxy and fragment. One with no scheme is relative in a page's markup,
 * but whole in its text, as "www.example.org" is.
 */
export const citedUrlsOf = ({ cited, url, baseUrl = url }: Pick<Citation, "cited" | "url" | "baseUrl">): string[] =>
  [readReference(cited, baseUrl), readReference(cited, undefined)].flatMap((address) => address.url ?? []);

type Addressed = Pick<
  Link,
  "url" | "formerUrls" | "keptPermalinks" | "anchor" | "keptAnchors" | "proxyChanges" | "mergedInto"
>;

/** A link that has been merged into another, as it would be if it had taken that one's address. */
export function asReplaced<L extends Addressed>(link: L): L {
  const { url, formerUrls = [], mergedInto } = link;
  if (!mergedInto) return link;
  const cleared = { keptAnchors: undefined, keptPermalinks: undefined, mergedInto: undefined };
  return { ...link, ...cleared, url: mergedInto.url, anchor: mergedInto.anchor, formerUrls: [...formerUrls, url] };
}

/** The fragment that a curator has given in place of this citation's own. */
function newAnchorFor({ anchor, keptAnchors }: Addressed, { cited }: Citation): string | undefined {
  const [own] = citedAnchorsIn([cited]);
  return keptAnchors?.includes(own === undefined ? "" : `#${own}`) ? undefined : anchor;
}

function isOutdated(link: Addressed, citation: Citation): boolean {
  const { url, formerUrls = [], keptPermalinks = [] } = link;
  if (formerUrls.length === 0) return false;
  const found = citedUrlsOf(citation);
  // A relative address whose page is not known stands for the link as it was added.
  const cited = found.length > 0 ? found : formerUrls.slice(0, 1);
  if (!cited.some((address) => formerUrls.includes(address) && !keptPermalinks.includes(address))) return false;
  const anchor = newAnchorFor(link, citation);
  return !cited.includes(url) || (anchor !== undefined && anchor !== anchorOf(citation.cited));
}

function withNewProxy({ proxyChanges }: Addressed, address: string): string {
  if (!proxyChanges) return address;
  const cited = proxyOf(address);
  const wanted = proxyChanges.reduce((proxy, { from, to }) => (proxy === from ? to : proxy), cited);
  return wanted === cited ? address : behindProxy(address, wanted);
}

/**
 * What a citation should now read, or undefined if it is right as it is. That follows from the link's new address, its
 * new anchor and its new proxy. A proxy and a fragment that nobody has changed are kept.
 */
export function newAddressFor(given: Addressed, citation: Citation): string | undefined {
  const [link, { cited }] = [asReplaced(given), citation];
  const moved = isOutdated(link, citation) && readdress(cited, withAnchor(link.url, newAnchorFor(link, citation)));
  const wanted = withNewProxy(link, moved || cited);
  return wanted === cited ? undefined : wanted;
}

export function citationStateOf(link: Addressed, citation: Citation): CitationState {
  if (citation.droppedAt) return "dropped";
  return newAddressFor(link, citation) === undefined ? "current" : "to-fix";
}
