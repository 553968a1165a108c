// The blocks that differ between two versions, and which of them are worth reading sentence by sentence.
import type { Block, Page } from "../../../page/page.ts";
import { sum } from "../../../stats/descriptive.ts";
import { unmatched } from "./edit.ts";

/** `at` is the index of the block, and -1 for the title. `steady` is the text less whatever changes by itself. */
export type Piece = Readonly<{ block: Block; at: number; text: string; steady: string }>;

/** `whole` are taken to have gone or come just as they are. */
export type ChangedBlocks = Readonly<{ toRead: readonly Piece[]; whole: readonly Piece[] }>;

/** A larger change is most often a feed's new items, and reading them all would cost as much as judging the page. */
const MOST_CHARS_READ = 20_000;
/** A block that has only been edited nearly always keeps its start or its end. */
const END_CHARS = 24;

function piecesOf({ title, blocks, focus }: Page): Piece[] {
  const pieces = blocks.map((block, at) => ({ block, at, text: block.text, steady: block.text }));
  if (!title || focus === "applied") return pieces;
  return [{ block: { text: title, tag: "title", region: "main" }, at: -1, text: title, steady: title }, ...pieces];
}

/** Of a page that was read only in part, nothing is known beyond the last block that both versions have. */
function beforeTheCut(pieces: readonly Piece[], all: readonly Piece[]): Piece[] {
  const changed = new Set(pieces);
  const lastCommon = all.findLast((piece) => !changed.has(piece))?.at ?? -1;
  return pieces.filter(({ at }) => at < lastCommon);
}

/** Without their figures, so that a clock or a counter finds its other self. */
const endsOf = ({ text }: Piece): string[] =>
  [text.slice(0, END_CHARS), text.slice(-END_CHARS)].map((end) => end.replace(/\d+/g, "0"));

function sorted(pieces: readonly Piece[], own: readonly string[][], others: readonly string[][]): ChangedBlocks {
  const known = new Set(others.flat());
  const [toRead, whole]: [Piece[], Piece[]] = [[], []];
  for (const [at, piece] of pieces.entries()) {
    const mayBeEdited = piece.at < 0 || piece.block.region !== "main" || own[at]?.some((end) => known.has(end));
    (mayBeEdited ? toRead : whole).push(piece);
  }
  return { toRead, whole };
}

export function changedBlocks(before: Page, after: Page): [went: ChangedBlocks, came: ChangedBlocks] {
  const [old, now] = [piecesOf(before), piecesOf(after)];
  let [went, came] = unmatched(old, now, ({ text }) => text);
  if (before.cutShort || after.cutShort) [went, came] = [beforeTheCut(went, old), beforeTheCut(came, now)];
  if (sum([...went, ...came].map(({ text }) => text.length)) <= MOST_CHARS_READ)
    return [
      { toRead: went, whole: [] },
      { toRead: came, whole: [] },
    ];
  const [oldEnds, newEnds] = [went.map(endsOf), came.map(endsOf)];
  return [sorted(went, oldEnds, newEnds), sorted(came, newEnds, oldEnds)];
}
