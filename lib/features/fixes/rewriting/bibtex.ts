// Addresses in BibTeX. A url field and \url{} are read verbatim, and anywhere else TeX needs its escapes.
import { withoutPunctuation } from "../../../formats/links/prose.ts";
import { plainAddress } from "../../../formats/links/tex.ts";
import { blank, forProse, type Mention, percentEncoded } from "./mention.ts";

const NOT_CITING = /^[ \t]*%.*|@comment\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\verb(\W).*?\1/gim;
const DOI_FIELD = String.raw`(?<=\bdoi\s{0,60}=\s{0,60}[{"])`;
const PIECE = String.raw`[^\s{}"\\]|\\[a-z]+(?:\{\})?|\\[^\s{}](?:\{\})?|\{\\?[^\s{}]{1,20}(?:\{\})?\}`;
const ADDRESS = new RegExp(
  String.raw`(?:(?<![\w/.-])(?:https?://|www\.)|${DOI_FIELD}(?=10\.))(?:${PIECE}){1,9000}`,
  "gi",
);
const VERBATIM = /(?:\b(?:url|ee|doi|bdsk-url-\d)\s*=\s*[{"]|\\(?:b?url|href|nolinkurl|path)\s*\{)\s*$/i;
const AT_RESOLVER = /^https?:\/\/(?:dx\.)?doi\.org\//i;
const SPECIAL = /[_%&#$~^]/g;
const IN_WORDS: Readonly<Record<string, string>> = { "~": "\\textasciitilde{}", "^": "\\textasciicircum{}" };

/** Writes each of TeX's special characters as `written` does, or else as its setting needs. */
function escapedLike(written: string, address: string, isVerbatim: boolean): string {
  const needsEscapes = written.includes("\\") || (!isVerbatim && written.search(SPECIAL) < 0);
  return address.replace(/[{}]/g, percentEncoded).replace(SPECIAL, (mark) => {
    const known = [`{\\${mark}}`, `\\${mark}{}`, `\\${mark}`, mark].find((form) => written.includes(form));
    if (known || !needsEscapes) return known ?? mark;
    return IN_WORDS[mark] ? (isVerbatim ? mark : IN_WORDS[mark]) : `\\${mark}`;
  });
}

export function mentionsInBibtex(whole: string): Mention[] {
  const text = whole.replace(NOT_CITING, blank);
  return Array.from(text.matchAll(ADDRESS)).flatMap(({ 0: run, index: start }) => {
    const before = text.slice(Math.max(0, start - 140), start);
    const after = text.slice(start + run.length, start + run.length + 80);
    const isVerbatim = VERBATIM.test(before);
    // The address goes on in the next string, or on the next line.
    if (/^["}]\s*#/.test(after) || (isVerbatim && !/^\s*(?:["}]|https?:)/.test(after))) return [];
    const written = isVerbatim ? run : withoutPunctuation(run);
    function spell(next: string): string | undefined {
      if (!/\bdoi\s*=\s*[{"]$/i.test(before))
        return escapedLike(written, isVerbatim ? next : forProse(next, run.slice(written.length)), isVerbatim);
      if (!AT_RESOLVER.test(next)) return undefined;
      return escapedLike(written, written.startsWith("10.") ? next.replace(AT_RESOLVER, "") : next, true);
    }
    return { start, end: start + written.length, address: plainAddress(written), spell };
  });
}
