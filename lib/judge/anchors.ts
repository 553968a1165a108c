// The anchors that a link is cited with. One counts as gone only if it has been seen, since scripts make many of them.
import type { Observation } from "./contract.ts";
import { digestOf, newestDigests } from "./signs/sign.ts";

const MOST_REMEMBERED = 20;

/** `seen` holds digests of the anchors that the page has had, and `gone` is the first of them that it lacks. */
export type AnchorCheck = Readonly<{ seen?: readonly string[]; gone?: string }>;

export function checkAnchors(earlier: readonly string[] = [], { anchors = {}, accepted }: Observation): AnchorCheck {
  const fragments = Object.keys(anchors);
  const present = fragments.filter((fragment) => anchors[fragment]).map(digestOf);
  // A curator who calls the page fine has given up the anchors that it lacks.
  const seen = newestDigests(present, accepted ? [] : earlier, MOST_REMEMBERED);
  const gone = fragments.find((fragment) => !anchors[fragment] && seen.includes(digestOf(fragment)));
  return { seen: seen.length > 0 ? seen : undefined, gone };
}

export const anchorReason = (fragment: string): string =>
  `The link points to "#${fragment}", and the page has lost that anchor. Readers land at the top, and the cited part may be gone.`;
