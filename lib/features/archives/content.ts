// What a page says, apart from its site's menus, in the forms in which pages are compared.
import type { Page } from "../../page/page.ts";
import { grammarOf, terms } from "../../page/stems.ts";
import { sum } from "../../stats/descriptive.ts";
import type { SparseVector } from "../../stats/sparse.ts";

/** Under this, a page is a list of links or a stub, and its menus are all there is to know it by. */
const LEAST_PROSE_CHARACTERS = 300;
const MOST_CONTENT_CHARACTERS = 60_000;

export type Content = Readonly<{
  title: string;
  blocks: readonly string[];
  language: string;
  /** How often each stem occurs, in the title too. */
  counts: SparseVector;
}>;

export function countsOf(items: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

export function contentOfText(title: string, texts: readonly string[]): Content {
  let room = MOST_CONTENT_CHARACTERS;
  const blocks = texts.flatMap((text) => {
    const kept = text.slice(0, Math.max(0, room));
    room -= text.length;
    return kept || [];
  });
  const text = [title, ...blocks].join("\n");
  const language = grammarOf(text);
  return { title, blocks, language, counts: countsOf(terms(text, language)) };
}

export function contentOf(page: Page): Content {
  const linked = new Map<number | undefined, number>();
  for (const { block, text } of page.links) linked.set(block, (linked.get(block) ?? 0) + text.length);
  const visible = page.blocks
    .map((block, at) => ({ ...block, isLink: (linked.get(at) ?? 0) > block.text.length / 2 }))
    .filter(({ hidden }) => !hidden);
  const main = visible.filter(({ region }) => region === "main");
  const choices = [main.filter(({ isLink }) => !isLink), main].map((blocks) => blocks.map(({ text }) => text));
  const enough = choices.find((texts) => sum(texts.map((text) => text.length)) >= LEAST_PROSE_CHARACTERS);
  return contentOfText(page.title, enough ?? visible.map(({ text }) => text));
}

/** Weighs terms by TF-IDF. */
export type Weigher = (counts: SparseVector) => SparseVector;

/** With no corpus, every term is equally rare. */
export function weigherFor(corpus: readonly Content[]): Weigher {
  const documents = countsOf(corpus.flatMap(({ counts }) => [...counts.keys()]));
  // w = (1 + ln tf) × (1 + ln((N + 1) / (df + 1)))
  const weigh = (term: string, count: number): number =>
    (1 + Math.log(count)) * (1 + Math.log((corpus.length + 1) / ((documents.get(term) ?? 0) + 1)));
  return (counts) => new Map([...counts].map(([term, count]) => [term, weigh(term, count)]));
}
