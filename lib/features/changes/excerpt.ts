// Shortens a passage without losing the watched term that it is shown for.
import { shorten } from "../../page/text.ts";
import { bisect } from "../../ports/many.ts";
import type { TermFinder } from "./contents.ts";

/** Where the first watched term in the text ends, if it has one. */
function endOfTerm(text: string, termsIn: TermFinder): number | undefined {
  const hasTerm = (end: number): boolean => termsIn({ kind: "text", key: 0, before: text.slice(0, end) }) !== undefined;
  if (!hasTerm(text.length)) return undefined;
  // Only whole words are tried. A script with no spaces is tried every few characters.
  const ends = [...text.matchAll(/\S{1,30}/gu)].map((word) => word.index + word[0].length);
  return ends[bisect(ends, (end) => !hasTerm(end))];
}

/** At most `chars` of the text: its start or, if that lacks the first watched term, the words around the term. */
export function excerpt(text: string, chars: number, termsIn?: TermFinder): string {
  const start = shorten(text, chars);
  if (start === text || !termsIn || termsIn({ kind: "text", key: 0, before: start })) return start;
  const end = endOfTerm(text, termsIn);
  if (end === undefined) return start;
  const rest = text.slice(Math.max(0, end - Math.ceil(chars * 0.6))).toWellFormed();
  const space = rest.indexOf(" ");
  return shorten(`…${rest.slice(space < chars / 5 ? space + 1 : 0)}`, chars);
}
