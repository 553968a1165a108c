// Finds a collection's watched terms in a text, in any inflection.
import type { Page } from "../../page/page.ts";
import { grammarOf, hasGrammar, termOf } from "../../page/stems.ts";
import { excerptOf } from "../../page/text.ts";
import { words } from "../../page/tokens.ts";
import { idFrom } from "../../ports/ids.ts";
import type { Edit } from "./edits/edit.ts";

/** By how many times each term has come, or if negative gone. */
export type TermMoves = Readonly<Record<string, number>>;

export const termsKeyOf = (terms: readonly string[] = []): string => idFrom(...terms.toSorted());

const SAMPLE_CHARS = 1000;

/** The language that a page declares may be wrong, and so may the one that its words suggest, so both are tried. */
export function languagesOf(page: Page): string[] {
  const declared = page.language?.slice(0, 2).toLowerCase();
  const found = grammarOf(excerptOf(page, SAMPLE_CHARS));
  return [...new Set([declared ?? (hasGrammar(found) ? found : "en"), found])];
}

/** The English plurals that no stemmer finds. */
const SINGULARS = new Map(
  "women:woman men:man children:child people:person feet:foot teeth:tooth mice:mouse lives:life wives:wife wolves:wolf crises:crisis analyses:analysis diagnoses:diagnosis criteria:criterion phenomena:phenomenon bacteria:bacterium indices:index viruses:virus fetuses:fetus biases:bias gases:gas"
    .split(" ")
    .map((pair) => pair.split(":") as [string, string]),
);

const stemOf = (word: string, language: string): string => {
  const singular = (language === "en" && SINGULARS.get(word)) || word;
  return termOf(singular, language) ?? singular;
};

const LEAST_ROOT = 4;
const MOST_ENDING = 3;

/** Where there is no stemmer, a word is taken to be its root, less any last vowel, and a short ending. */
function hasRootOf(word: string, wanted: string): boolean {
  const root = wanted.replace(/[aeiouyąęáéíóúýаеиіоуыя]$/, "");
  const isLongEnough = root.length >= LEAST_ROOT || /^\p{sc=Hangul}{2}/u.test(root);
  return word === wanted || (isLongEnough && word.startsWith(root) && word.length <= root.length + MOST_ENDING);
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** "WHO" is not "who", and "AIDS" is not "aid". */
const ACRONYM = /^\p{Lu}{2,5}$/u;

const normal = (text: string): string => text.normalize("NFKC");

type Counter = (text: string, stemsIn: (language: string) => readonly string[]) => number;

function counterFor(term: string, languages: readonly string[]): Counter {
  if (UNSPACED.test(term)) return (text) => text.toLowerCase().split(term.toLowerCase()).length - 1;
  if (ACRONYM.test(term)) {
    const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${term}s?(?![\\p{L}\\p{N}])`, "gu");
    return (text) => text.match(pattern)?.length ?? 0;
  }
  const phrases = languages.map((language) => ({
    language,
    wanted: words(term).map((word) => stemOf(word, language)),
    matches: hasGrammar(language) ? (a: string, b: string) => a === b : hasRootOf,
  }));
  return (_, stemsIn) => {
    const starts = new Set<number>();
    for (const { language, wanted, matches } of phrases) {
      const stems = stemsIn(language);
      for (let at = 0; at + wanted.length <= stems.length; at++)
        if (wanted.every((stem, next) => matches(stems[at + next] as string, stem))) starts.add(at);
    }
    return starts.size;
  };
}

/** Makes the function that tells which terms an edit has brought or taken away. It answers with nothing if none. */
export function termFinder(
  terms: readonly string[],
  languages: readonly string[],
): (edit: Edit) => TermMoves | undefined {
  if (terms.length === 0) return () => undefined;
  const distinct = [...new Map(terms.map((term) => [ACRONYM.test(term) ? term : term.toLowerCase(), term])).values()];
  const counters = distinct.map((term) => counterFor(normal(term), languages));
  function countsIn(given = ""): number[] {
    const text = normal(given);
    const all = words(text);
    const stems = new Map(languages.map((language) => [language, all.map((word) => stemOf(word, language))]));
    return counters.map((count) => count(text, (language) => stems.get(language) ?? []));
  }
  return ({ kind, before, after }) => {
    if (kind === "link" || kind === "file") return undefined;
    const [old, now] = [countsIn(before), countsIn(after)];
    const moves = distinct
      .map((term, at) => [term, (now[at] ?? 0) - (old[at] ?? 0)] as const)
      .filter(([, by]) => by !== 0);
    return moves.length > 0 ? Object.fromEntries(moves) : undefined;
  };
}
