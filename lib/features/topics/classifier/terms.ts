// A page as the topic classifier sees it: how often each term stands in its body, title and meta tags.
import { languageOf } from "../../../page/language.ts";
import type { Page } from "../../../page/page.ts";
import { grammarOf, hasGrammar, termOf } from "../../../page/stems.ts";
import { visibleBlocks } from "../../../page/text.ts";
import { words } from "../../../page/tokens.ts";
import { normalized, type SparseVector } from "../../../stats/sparse.ts";

/** Plain JSON, the most frequent term first. */
export type Terms = Readonly<{ language: string; counts: readonly (readonly [term: string, count: number])[] }>;

/** What one word counts for. Menus and footers say what the site is about, rather than the page. */
const WORTH = { head: 3, main: 1, frame: 0.3 };
const MOST_CHARACTERS = 100_000;
/** The terms after these are used about once each, and hardly turn the vector. */
const MOST_TERMS = 400;
const LONGEST_TERM = 40;
/** Where no list of stop words fits, the shortest words stand in for one. */
const SHORT_WORD = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{1,3}$/u;

function partsOf(page: Page): Record<keyof typeof WORTH, string> {
  const blocks = visibleBlocks(page);
  const join = (texts: readonly (string | undefined)[]): string => texts.join("\n").slice(0, MOST_CHARACTERS);
  const { description, keywords, "og:description": shared } = page.markup.meta;
  return {
    head: join([page.title, description ?? shared, keywords]),
    main: join(blocks.filter(({ region }) => region === "main").map(({ text }) => text)),
    frame: join(blocks.filter(({ region }) => region !== "main").map(({ text }) => text)),
  };
}

/** Tells `onTerm` of each word that carries meaning, and answers with the page's language. */
export function scanTerms(page: Page, onTerm: (term: string, word: string, worth: number) => void): string {
  const parts = partsOf(page);
  const text = `${parts.head}\n${parts.main}\n${parts.frame}`;
  // Stop words alone would take Polish for Portuguese, and leave its own in.
  const language = languageOf(text) ?? grammarOf(text);
  const isUnknown = !hasGrammar(language);
  for (const part of ["head", "main", "frame"] as const) {
    for (const word of words(parts[part])) {
      if (word.length > LONGEST_TERM || (isUnknown && SHORT_WORD.test(word))) continue;
      // An English page of headlines has too few stop words to be known by, and must still get the same stems.
      const term = termOf(word, isUnknown ? "en" : language);
      if (term) onTerm(term, word, WORTH[part]);
    }
  }
  return language;
}

export function termsOf(page: Page): Terms {
  const counts = new Map<string, number>();
  const language = scanTerms(page, (term, _, worth) => counts.set(term, (counts.get(term) ?? 0) + worth));
  return { language, counts: [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_TERMS) };
}

/**
 * A term's count is raised to this power. The raw count would let one word decide, and its square root would favour
 * common words.
 */
const DAMPING = 0.75;

/** Its length is 1 before any term is left out, so a page with few of a topic's terms does not seem full of them. */
export const vectorOf = ({ counts }: Pick<Terms, "counts">): SparseVector =>
  normalized(new Map(counts.map(([term, count]) => [term, count ** DAMPING])));
