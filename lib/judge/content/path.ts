// An address such as /privacy-policy says what its page is about, even where the page has no title.
import { unescape as percentDecoded } from "node:querystring";
import { sum } from "../../stats/descriptive.ts";
import type { Sketch } from "./sketch.ts";
import { countOf, keysIn } from "./terms.ts";

/** The end of a path names the page, and its start only a section. */
const MOST_TERMS = 8;
const FILE_ENDING = /(?:index)?\.\w+$/;

export function pathKeysOf(url: string | undefined, language: string): number[] {
  const path = percentDecoded(URL.parse(url ?? "")?.pathname ?? "").replace(FILE_ENDING, "");
  return [...new Set(keysIn(path, language))].slice(-MOST_TERMS);
}

/** The log of how often the prose uses the terms of the path. */
export const mentionsOf = ({ prose }: Sketch, pathKeys: readonly number[]): number =>
  Math.log1p(sum(pathKeys.map((key) => countOf(prose, key))));
