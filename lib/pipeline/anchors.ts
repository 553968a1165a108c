// Looks for the anchors that a link's citations point to.

import type { Resource } from "../store/records/resource.ts";
import type { Visit } from "../store/records/visit.ts";
import type { Look } from "./look.ts";

/** Every visit records the answers, so their number and length are bounded. */
const MOST = { fragments: 20, chars: 200 };
/** A route, a viewer's setting such as `page=4`, and the top of the page, which every page has. */
const NOT_AN_ANCHOR = /^[/!]|=|^(?:top)?$/i;

export function citedFragments({ citations, anchor }: Pick<Resource, "citations" | "anchor">): string[] {
  const addresses = anchor ? [anchor] : citations.map(({ cited }) => cited);
  // What follows ":~:" is text to highlight.
  const fragments = addresses.map((cited) => /#(.*?)(?::~:|$)/s.exec(cited)?.[1] ?? "");
  const anchors = fragments.filter((fragment) => !NOT_AN_ANCHOR.test(fragment) && fragment.length <= MOST.chars);
  return [...new Set(anchors)].slice(0, MOST.fragments);
}

/** A visit that did not read the whole page repeats what the last one found. */
export async function anchorsSeen(
  { unchanged, page, body, exchange }: Look,
  resource: Resource,
  last: Visit | undefined,
): Promise<Visit["anchors"]> {
  const fragments = citedFragments(resource);
  if (fragments.length === 0) return undefined;
  if (unchanged || page?.cutShort) return last?.anchors ?? {};
  if (!body || page?.kind !== "html") return {};
  const [{ anchorsIn }, { decodeText }] = await Promise.all([
    import("../page/html/anchors.ts"),
    import("../page/charset.ts"),
  ]);
  return (await anchorsIn(decodeText(body, exchange.contentType), fragments)) ?? {};
}
