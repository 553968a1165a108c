// Looks for the anchors that a link's citations point to.

import { citedAnchorsIn, summaryOf } from "../store/citations/summary.ts";
import type { Link } from "../store/records/link.ts";
import type { Visit } from "../store/records/visit.ts";
import type { Look } from "./look.ts";

export function citedFragments(link: Link): readonly string[] {
  const { anchor, keptAnchors = [] } = link;
  return anchor ? citedAnchorsIn([anchor, ...keptAnchors]) : (summaryOf(link).anchors ?? []);
}

/** A visit that did not read the whole page repeats what the last one found. */
export async function anchorsSeen(
  { unchanged, page, body, exchange }: Look,
  link: Link,
  last: Visit | undefined,
): Promise<Visit["anchors"]> {
  const fragments = citedFragments(link);
  if (fragments.length === 0) return undefined;
  if (unchanged || page?.cutShort) return last?.anchors ?? {};
  if (!body || page?.kind !== "html") return {};
  const [{ anchorsIn }, { decodeText }] = await Promise.all([
    import("../page/html/anchors.ts"),
    import("../page/charset.ts"),
  ]);
  return (await anchorsIn(decodeText(body, exchange.contentType), fragments)) ?? {};
}
