// The sentences that went, came or were reworded. Order is ignored, so text that only moved is no edit.
// This runs for every changed page, so nothing is aligned word by word until a row is shown.
import type { Block, Page } from "../../../page/page.ts";
import { shorten } from "../../../page/text.ts";
import { findWords, NUMBERS_PER_WORD, sentences, words } from "../../../page/tokens.ts";
import { maskVolatile, steadyTextOf } from "../../../page/volatile.ts";
import { runsBy } from "../../../ports/many.ts";
import { changedBlocks, type Piece } from "./blocks.ts";
import { type Edit, type FoundEdit, keyOf, unmatched, withoutTokens } from "./edit.ts";

type Sentence = Piece & Readonly<{ words: readonly string[]; place: number }>;

/** A reworded sentence is looked for this far on either side of the last one that was found. */
const PAIRING_REACH = 25;
const MOST_PAIRED = 2000;
/** So many words on either side belong to an edit, when edits on different pages are compared. */
const CONTEXT_WORDS = 3;
/** A passage of no more words, such as a table's cell, says little by itself. */
const FEW_WORDS = 2;
const COUNTER_CHARS = 100;
const LABEL_CHARS = 80;

const unspaced = ({ steady }: Piece): string => steady.replaceAll(" ", "");
const steadied = ({ block, at, text }: Piece): Piece => ({
  block,
  at,
  text,
  steady: withoutTokens(steadyTextOf(block)),
});

function sentencesOf(piece: Piece): Piece[] {
  const all = sentences(piece.text);
  if (all.length === 1) return [piece];
  const isSteady = piece.steady === piece.text;
  return all.map((text) => ({ ...piece, text, steady: isSteady ? text : withoutTokens(maskVolatile(text)) }));
}

function changedSentences(went: readonly Piece[], came: readonly Piece[]): Sentence[][] {
  const [gone, come] = unmatched(went.map(steadied), came.map(steadied), unspaced);
  return unmatched(gone.flatMap(sentencesOf), come.flatMap(sentencesOf), unspaced).map((side) =>
    side
      .map(({ block, at, text, steady }, place) => ({ block, at, text, steady, place, words: words(steady) }))
      .filter((sentence) => sentence.words.length > 0),
  );
}

/** Each sentence that went, with the one that came that shares most of its words, if that is half of them. */
function pairsByWords(gone: readonly Sentence[], come: readonly Sentence[]): Map<Sentence, Sentence> {
  const pairs = new Map<Sentence, Sentence>();
  if (gone.length === 0) return pairs;
  const free: (readonly string[] | undefined)[] = come.slice(0, MOST_PAIRED).map(({ words }) => [...new Set(words)]);
  let last = 0;
  for (const sentence of gone.slice(0, MOST_PAIRED)) {
    const own = new Set(sentence.words);
    let [best, bestShare] = [-1, 0];
    for (let at = Math.max(0, last - PAIRING_REACH); at < Math.min(free.length, last + PAIRING_REACH); at++) {
      const other = free[at];
      if (!other || sentence.at < 0 !== (come[at] as Sentence).at < 0) continue;
      const longest = Math.max(own.size, other.length);
      let common = other.length;
      // Most sentences have little in common, which shows before all their words are looked up.
      for (let next = 0; next < other.length && 2 * common >= longest; next++)
        if (!own.has(other[next] as string)) common--;
      const share = common / longest;
      if (share >= 0.5 && share > bestShare) [best, bestShare] = [at, share];
    }
    if (best < 0) continue;
    pairs.set(sentence, come[best] as Sentence);
    [free[best], last] = [undefined, best];
  }
  return pairs;
}

/** The last unchanged block before each short passage, and how far before. A cell that changes keeps both. */
function positionsOf({ blocks }: Page, changed: readonly Sentence[]): Map<Sentence, readonly [string, number]> {
  const positions = new Map<Sentence, readonly [string, number]>();
  let [anchor, last] = [-1, -1];
  for (const sentence of changed) {
    const { at } = sentence;
    if (at > last + 1) anchor = at - 1;
    last = at;
    const label = blocks[anchor]?.text;
    if (label && sentence.words.length <= FEW_WORDS)
      positions.set(sentence, [shorten(label, LABEL_CHARS), at - anchor]);
  }
  return positions;
}

function placeOf({ tag, hidden, region }: Block): Edit["place"] {
  if (tag === "title") return "title";
  if (hidden) return "hidden";
  return region === "main" ? undefined : "frame";
}

/** Two letters at most differ, and not at the start, where a prefix could turn the meaning round. */
function isRespelling(before: string, after: string): boolean {
  if (before.length < 5 || /\d/.test(before + after) || before.slice(0, 2) !== after.slice(0, 2)) return false;
  return unmatched([...before], [...after], (letter) => letter).flat().length <= 2;
}

function rewording(before: Sentence, after: Sentence, label?: string): FoundEdit {
  const [old, now] = [before.words, after.words];
  const shortest = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === now[start]) start++;
  while (start + end < shortest && old.at(-1 - end) === now.at(-1 - end)) end++;
  const hasSameWords = start === old.length && start === now.length;
  const inContext = (all: readonly string[]): string =>
    all.slice(Math.max(0, start - CONTEXT_WORDS), all.length - Math.max(0, end - CONTEXT_WORDS)).join(" ");
  const [removed, added] = unmatched(old, now, (word) => word);
  const [oldShape, newShape] = [before, after].map(({ steady }) => steady.replace(/\d[\d,. ]*/g, "0"));
  return {
    kind: "text",
    key: hasSameWords ? keyOf(before.steady, after.steady) : keyOf(inContext(old), inContext(now), label ?? ""),
    before: before.text,
    after: after.text,
    label,
    place: placeOf(after.block),
    wordsRemoved: removed.length,
    wordsAdded: added.length,
    isSlight: hasSameWords || (removed.length === 1 && added.length === 1 && isRespelling(`${removed}`, `${added}`)),
    shape: oldShape === newShape && after.text.length <= COUNTER_CHARS ? keyOf(`${oldShape}`, label ?? "") : undefined,
    blockBefore: before.at,
    blockAfter: after.at,
  };
}

type Side = "before" | "after";

function passageOf({ block, at, text, steady }: Piece, side: Side, site: string): FoundEdit {
  const count = findWords(steady).length / NUMBERS_PER_WORD;
  // A word or two, such as "Read more", may come and go on unrelated sites by chance.
  const [key, place] = [keyOf(side, steady, count <= FEW_WORDS ? site : ""), placeOf(block)];
  return side === "before"
    ? { kind: "text", key, place, before: text, wordsRemoved: count, wordsAdded: 0, blockBefore: at }
    : { kind: "text", key, place, after: text, wordsRemoved: 0, wordsAdded: count, blockAfter: at };
}

/** Sentences that follow one another in a block make one passage. */
function rejoined(changed: readonly Sentence[]): Piece[] {
  const numbered = changed.map((sentence, count) => ({ sentence, run: `${sentence.at} ${sentence.place - count}` }));
  return runsBy(numbered, (first, next) => first.run === next.run).map((run) => {
    const { block, at } = run[0].sentence;
    const joined = (field: "text" | "steady"): string => run.map(({ sentence }) => sentence[field]).join(" ");
    return { block, at, text: joined("text"), steady: joined("steady") };
  });
}

export function textEdits(before: Page, after: Page, site: string): FoundEdit[] {
  const [went, came] = changedBlocks(before, after);
  const [gone = [], come = []] = changedSentences(went.toRead, came.toRead);
  const pairs = pairsByWords(gone, come);
  const taken = new Set(pairs.values());
  const edits = [...pairs].map(([old, now]) => rewording(old, now));

  const byPosition = new Map([...positionsOf(after, come)].map(([now, position]) => [`${position}`, now]));
  for (const [old, position] of positionsOf(before, gone)) {
    const now = byPosition.get(`${position}`);
    if (!now || pairs.has(old) || taken.has(now) || now.block.tag !== old.block.tag) continue;
    pairs.set(old, now);
    taken.add(now);
    edits.push(rewording(old, now, position[0]));
  }
  const [removed, added] = [gone.filter((old) => !pairs.has(old)), come.filter((now) => !taken.has(now))];
  return [
    ...[...went.whole, ...rejoined(removed)].map((piece) => passageOf(piece, "before", site)),
    ...edits,
    ...[...came.whole, ...rejoined(added)].map((piece) => passageOf(piece, "after", site)),
  ];
}
