// A collection's topics: the word pairs that most of its pages hold (the paper's Algorithm 1), with those that are
// pieces of one longer phrase replaced by that phrase.

/** A page as its sentences, each a list of words with the stop words gone. */
export type Text = readonly (readonly string[])[];
export type Topic = Readonly<{ topic: string; rate: number }>;

type Count = { readonly words: readonly string[]; pages: number; times: number; lastPage: number };

const TOP_TOPICS = 10;
/** No pair is on more pages than either of its words, so the commonest pairs are made of the commonest words. */
const COMMON_WORDS = 2000;
const COMMON_PAIRS = 200;
const LONGEST_PHRASE = 4;
/** A longer phrase replaces a pair if it is on more than this share of the pair's pages. */
const SHARE_TO_MERGE = 0.5;

const commonestFirst = (a: Count, b: Count): number => b.pages - a.pages || b.times - a.times;

/** The n-grams that `admits` lets through, commonest first. */
function ranked(texts: readonly Text[], n: number, admits: (words: readonly string[], at: number) => boolean): Count[] {
  const counts = new Map<string, Count>();
  function note(words: readonly string[], page: number): void {
    const key = words.join(" ");
    const count = counts.get(key) ?? { words, pages: 0, times: 0, lastPage: -1 };
    if (count.times++ === 0) counts.set(key, count);
    if (count.lastPage !== page) count.pages++;
    count.lastPage = page;
  }
  texts.forEach((text, page) => {
    for (const words of text) {
      for (let at = 0; at + n <= words.length; at++) if (admits(words, at)) note(words.slice(at, at + n), page);
    }
  });
  return [...counts.values()].sort(commonestFirst);
}

const pairsOf = (words: readonly string[]): string[] => words.slice(1).map((word, at) => `${words[at]} ${word}`);

function commonPairs(texts: readonly Text[]): Count[] {
  const singles = ranked(texts, 1, () => true).slice(0, COMMON_WORDS);
  const common = new Set(singles.map(({ words }) => words[0]));
  return ranked(texts, 2, (words, at) => common.has(words[at]) && common.has(words[at + 1])).slice(0, COMMON_PAIRS);
}

/** The phrases that are chains of these pairs, longest first. */
function chainsOf(texts: readonly Text[], pairs: readonly Count[]): Count[] {
  const followers = new Map<string | undefined, Set<string | undefined>>();
  for (const { words } of pairs) followers.set(words[0], (followers.get(words[0]) ?? new Set()).add(words[1]));
  const chained = (words: readonly string[], at: number, n: number): boolean =>
    n < 2 || (Boolean(followers.get(words[at])?.has(words[at + 1])) && chained(words, at + 1, n - 1));
  let chains: Count[] = [];
  for (let n = LONGEST_PHRASE; n > 2; n--)
    chains = chains.concat(ranked(texts, n, (words, at) => chained(words, at, n)));
  return chains;
}

/** In a script without spaces, the words are overlapping pairs of characters. */
const OVERLAP = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]) \1/gu;

/** `rate` is the share of the pages that hold the whole phrase. */
export function topicsOf(texts: readonly Text[], most: number = TOP_TOPICS): Topic[] {
  const pairs = commonPairs(texts);
  const leastPages = (pairs.at(-1)?.pages ?? 0) * SHARE_TO_MERGE;
  const chains = chainsOf(texts, pairs)
    .filter(({ pages }) => pages > leastPages)
    .map((chain) => ({ chain, parts: pairsOf(chain.words) }));
  const told = new Set<string>();
  const topics: Count[] = [];
  for (const pair of pairs) {
    const key = pair.words.join(" ");
    if (told.has(key)) continue;
    const longer = chains.find(({ chain, parts }) => chain.pages > pair.pages * SHARE_TO_MERGE && parts.includes(key));
    const { chain: topic = pair, parts = [key] } = longer ?? {};
    // A sentence that many pages share would otherwise fill the list, shifted by a word each time.
    if (parts.filter((part) => told.has(part)).length > parts.length / 2) continue;
    topics.push(topic);
    for (const part of parts) told.add(part);
  }
  return topics
    .sort(commonestFirst)
    .slice(0, most)
    .map(({ words, pages }) => ({ topic: words.join(" ").replace(OVERLAP, "$1"), rate: pages / texts.length }));
}

/** Jaccard's index of the pairs that two lists of topics are made of, so that it does not hang on how they merged. */
export function topicSimilarity(a: readonly Pick<Topic, "topic">[], b: typeof a): number | null {
  if (a.length === 0 || b.length === 0) return null;
  const partsOf = (topics: typeof a): string[] =>
    topics.flatMap(({ topic }) => (topic.includes(" ") ? pairsOf(topic.split(" ")) : topic));
  const [ours, theirs] = [new Set(partsOf(a)), new Set(partsOf(b))];
  const shared = [...ours].filter((part) => theirs.has(part)).length;
  return shared / (ours.size + theirs.size - shared);
}
