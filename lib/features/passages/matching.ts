// Approximate matching: which of today's passages an earlier block of text is a wording of.
import { hashOfPair, scanWords } from "../../page/tokens.ts";

/** A text's words and pairs of words. Pairs tell a rewording from another text on the same subject. */
type Grams = Readonly<{ all: ReadonlySet<number>; pairs: readonly number[] }>;

/** One changed word in six leaves about this much of a passage. */
const SAME_PASSAGE_SHARE = 0.7;
/** A block is a piece of a passage, since joined to its neighbours, when this much of it is there. */
const PIECE_SHARE = 0.85;
/** A pair that more passages have is their template's. Skipping it keeps a long table from costing its length squared. */
const COMMONEST_PAIR = 50;
const MOST_CANDIDATES = 24;

function gramsOf(text: string): Grams {
  const [all, pairs] = [new Set<number>(), new Set<number>()];
  let previous: number | undefined;
  scanWords(text, (word) => {
    all.add(word);
    if (previous !== undefined) pairs.add(hashOfPair(previous, word));
    previous = word;
  });
  for (const pair of pairs) all.add(pair);
  return { all, pairs: [...pairs] };
}

function shared(a: ReadonlySet<number>, b: ReadonlySet<number>): number[] {
  if (a.size > b.size) return shared(b, a);
  const both: number[] = [];
  for (const gram of a) if (b.has(gram)) both.push(gram);
  return both;
}

/** `share` is how much of the passage the block has, and `blockShare` how much of the block that is. */
export type Match = Readonly<{ block: number; passage: number; share: number; blockShare: number }>;

/** Takes a run of neighbouring blocks, and a test of which passages to look for. */
export type Matcher = (blocks: readonly string[], isSought: (passage: number) => boolean) => Match[];

export function matcherFor(passages: readonly string[]): Matcher {
  const grams = passages.map((text) => gramsOf(text));
  const gramsAt = (passage: number): ReadonlySet<number> => grams[passage]?.all ?? new Set();
  const havingPair = new Map<number, number[]>();
  for (const [passage, { pairs }] of grams.entries()) {
    for (const pair of pairs) {
      const having = havingPair.get(pair);
      if (having) having.push(passage);
      else havingPair.set(pair, [passage]);
    }
  }

  /** Those that share enough pairs with the block to be in it, or for it to be in them. */
  function candidates(block: Grams, isSought: (passage: number) => boolean): number[] {
    const votes = new Map<number, number>();
    for (const pair of block.pairs) {
      const having = havingPair.get(pair) ?? [];
      if (having.length > COMMONEST_PAIR) continue;
      for (const passage of having) votes.set(passage, (votes.get(passage) ?? 0) + 1);
    }
    return [...votes]
      .filter(([passage]) => isSought(passage))
      .map(([passage, count]) => ({
        passage,
        share: count / Math.min(block.pairs.length, grams[passage]?.pairs.length ?? 1),
      }))
      .filter(({ share }) => share > 0.2)
      .sort((a, b) => b.share - a.share)
      .slice(0, MOST_CANDIDATES)
      .map(({ passage }) => passage);
  }

  return (blocks, isSought) => {
    const matches: Match[] = [];
    let joined = new Map<number, Set<number>>();
    for (const [block, text] of blocks.entries()) {
      const own = gramsOf(text);
      const continued = new Map<number, Set<number>>();
      for (const passage of candidates(own, isSought)) {
        const common = shared(own.all, gramsAt(passage));
        const blockShare = common.length / own.all.size;
        const isPiece = blockShare >= PIECE_SHARE;
        const covered = new Set([...common, ...((isPiece && joined.get(passage)) || [])]);
        if (isPiece) continued.set(passage, covered);
        const share = covered.size / gramsAt(passage).size;
        if (share >= SAME_PASSAGE_SHARE) matches.push({ block, passage, share, blockShare });
      }
      joined = continued;
    }
    return matches;
  };
}
