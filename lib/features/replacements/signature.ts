// The words by which a lost page is searched for: lexical signatures (Phelps and Wilensky 2000) and key phrases.
import { termOf } from "../../page/stems.ts";
import { scanWords, wordAt, words } from "../../page/tokens.ts";
import { groupBy } from "../../ports/many.ts";
import { sum } from "../../stats/descriptive.ts";
import { normalized, type SparseVector } from "../../stats/sparse.ts";
import { type Content, countsOf, type Weigher } from "../archives/index.ts";

const SIGNATURE_TERMS = 5;
const KEY_PHRASES = 3;
const LONGEST_PHRASE_WORDS = 4;

const heaviestFirst = (weights: Iterable<readonly [string, number]>): string[] =>
  [...weights].sort(([a, first], [b, second]) => second - first || b.length - a.length).map(([key]) => key);

/** A search engine wants words, not stems, so each stem is given in its commonest form. */
function spelledOut(stems: readonly string[], contents: readonly Content[]): string[] {
  const uses = contents.flatMap(({ title, blocks, language }) =>
    words([title, ...blocks].join("\n")).map((word) => ({ word, stem: termOf(word, language) })),
  );
  const usesOf = groupBy(uses, ({ stem }) => stem);
  return stems.map((stem) => heaviestFirst(countsOf(usesOf.get(stem)?.map(({ word }) => word) ?? []))[0] ?? stem);
}

/** The five terms of highest TF-IDF. */
export const signatureOf = (content: Content, weigh: Weigher): string[] =>
  spelledOut(heaviestFirst(weigh(content.counts)).slice(0, SIGNATURE_TERMS), [content]);

/**
 * What a page that was never seen is likely to be about: its anchor text, and whatever its siblings share (Meneses 2016).
 * The anchor weighs as much as all the siblings together.
 */
export function themeOf(anchor: Content, siblings: readonly Content[], weigh: Weigher): SparseVector {
  const theme = new Map(normalized(weigh(anchor.counts)));
  // Not TF-IDF for the siblings: among themselves, it would mark down the very terms that they share.
  for (const { counts } of siblings) {
    for (const [term, weight] of normalized(counts)) theme.set(term, (theme.get(term) ?? 0) + weight / siblings.length);
  }
  return theme;
}

export const signatureOfTheme = (theme: SparseVector, sources: readonly Content[]): string[] =>
  spelledOut(heaviestFirst(theme).slice(0, SIGNATURE_TERMS), sources);

type Phrase = { start: number; end: number; stems: string[] };

/** Runs of meaningful words, which stop words and punctuation end (Rose et al. 2010). */
function phrasesIn(text: string, language: string): Readonly<{ text: string; stems: string[] }>[] {
  const runs: Phrase[] = [];
  scanWords(text, (_, start, end) => {
    const [stem, run] = [termOf(wordAt(text, start, end), language), runs.at(-1)];
    if (stem === undefined) return;
    const adjoins = run && (start < run.end || (start === run.end + 1 && /[ -]/.test(text.charAt(run.end))));
    if (adjoins && run.stems.length < LONGEST_PHRASE_WORDS) Object.assign(run, { end }).stems.push(stem);
    else runs.push({ start, end, stems: [stem] });
  });
  return runs
    .filter(({ stems }) => stems.length > 1)
    .map(({ start, end, stems }) => ({ text: text.slice(start, end).toLowerCase(), stems }));
}

/** The heaviest phrases, as they stand in the text. None shares most of its words with a heavier one. */
export function keyPhrasesOf({ blocks, language, counts }: Content, weigh: Weigher): string[] {
  const weights = weigh(counts);
  const uses = groupBy(
    blocks.flatMap((block) => phrasesIn(block, language)),
    ({ text }) => text,
  );
  const stemsOf = (text: string): string[] => uses.get(text)?.[0]?.stems ?? [];
  const weighed = [...uses].map(
    ([text, { length }]) =>
      [text, (1 + Math.log(length)) * sum(stemsOf(text).map((stem) => weights.get(stem) ?? 0))] as const,
  );
  const [chosen, used] = [[] as string[], new Set<string>()];
  for (const text of heaviestFirst(weighed)) {
    if (chosen.length === KEY_PHRASES) break;
    if (stemsOf(text).filter((stem) => used.has(stem)).length * 2 >= stemsOf(text).length) continue;
    chosen.push(text);
    for (const stem of stemsOf(text)) used.add(stem);
  }
  return chosen;
}
