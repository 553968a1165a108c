// The sentences that went, came or were reworded. Order is ignored, so text that only moved is no edit.
// This runs for every changed page, so equal blocks are struck out first, and nothing is aligned word by word.
import type { Block, Page } from "../../../page/page.ts";
import { shorten } from "../../../page/text.ts";
import { sentences, words } from "../../../page/tokens.ts";
import { maskVolatile, steadyTextOf } from "../../../page/volatile.ts";
import { runsBy } from "../../../ports/many.ts";
import { type Edit, type FoundEdit, keyOf, unmatched, withoutTokens } from "./edit.ts";

/** `at` is the index of the block, and -1 for the title. `steady` is the text less whatever changes by itself. */
type Piece = Readonly<{ block: Block; at: number; text: string; steady: string }>;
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

function piecesOf({ title, blocks, focus }: Page): Piece[] {
  const pieces = blocks.map((block, at) => ({ block, at, text: block.text, steady: block.text }));
  if (!title || focus === "applied") return pieces;
  return [{ block: { text: title, tag: "title", region: "main" }, at: -1, text: title, steady: title }, ...pieces];
}

const unspaced = ({ steady }: Piece): string => steady.replaceAll(" ", "");
const steadied = (piece: Piece): Piece => ({ ...piece, steady: withoutTokens(steadyTextOf(piece.block)) });

function sentencesOf(piece: Piece): Piece[] {
  const all = sentences(piece.text);
  return all.length === 1
    ? [piece]
    : all.map((text) => ({ ...piece, text, steady: withoutTokens(maskVolatile(text)) }));
}

/** Of a page that was read only in part, nothing is known beyond the last block that both versions have. */
function beforeTheCut(pieces: readonly Piece[], all: readonly Piece[]): Piece[] {
  const changed = new Set(pieces);
  const lastCommon = all.findLast((piece) => !changed.has(piece))?.at ?? -1;
  return pieces.filter(({ at }) => at < lastCommon);
}

function changedSentences(before: Page, after: Page): Sentence[][] {
  const [old, now] = [piecesOf(before), piecesOf(after)];
  const [went, came] = unmatched(old, now, ({ text }) => text);
  const isCut = before.cutShort || after.cutShort;
  const [gone, come] = unmatched(
    (isCut ? beforeTheCut(went, old) : went).map(steadied),
    (isCut ? beforeTheCut(came, now) : came).map(steadied),
    unspaced,
  );
  return unmatched(gone.flatMap(sentencesOf), come.flatMap(sentencesOf), unspaced).map((side) =>
    side
      .map((piece, place) => ({ ...piece, place, words: words(piece.steady) }))
      .filter((sentence) => sentence.words.length > 0),
  );
}

/** Each sentence that went, with the one that came that shares most of its words, if that is half of them. */
function pairsByWords(gone: readonly Sentence[], come: readonly Sentence[]): Map<Sentence, Sentence> {
  const pairs = new Map<Sentence, Sentence>();
  const free: (readonly string[] | undefined)[] = come.slice(0, MOST_PAIRED).map(({ words }) => [...new Set(words)]);
  let last = 0;
  for (const sentence of gone.slice(0, MOST_PAIRED)) {
    const own = new Set(sentence.words);
    let [best, bestShare] = [-1, 0];
    for (let at = Math.max(0, last - PAIRING_REACH); at < Math.min(free.length, last + PAIRING_REACH); at++) {
      const other = free[at];
      if (!other || sentence.at < 0 !== (come[at] as Sentence).at < 0) continue;
      let common = 0;
      for (const word of other) if (own.has(word)) common++;
      const share = common / Math.max(own.size, other.length);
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

/** Sentences that follow one another in a block make one passage. */
function passages(changed: readonly Sentence[], side: "before" | "after", site: string): FoundEdit[] {
  const numbered = changed.map((sentence, count) => ({ sentence, run: `${sentence.at} ${sentence.place - count}` }));
  return runsBy(numbered, (first, next) => first.run === next.run).map((run) => {
    const { block, at } = run[0].sentence;
    const all = run.flatMap(({ sentence }) => sentence.words);
    const text = run.map(({ sentence }) => sentence.text).join(" ");
    // A word or two, such as "Read more", may come and go on unrelated sites by chance.
    const key = keyOf(side, all.join(" "), all.length <= FEW_WORDS ? site : "");
    const common = { kind: "text", key, place: placeOf(block) } as const;
    return side === "before"
      ? { ...common, before: text, wordsRemoved: all.length, wordsAdded: 0, blockBefore: at }
      : { ...common, after: text, wordsRemoved: 0, wordsAdded: all.length, blockAfter: at };
  });
}

export function textEdits(before: Page, after: Page, site: string): FoundEdit[] {
  const [gone = [], come = []] = changedSentences(before, after);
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
  return [...passages(removed, "before", site), ...edits, ...passages(added, "after", site)];
}
