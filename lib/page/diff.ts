// Two versions of a page side by side, for a curator to see what changed.

import { diffArrays } from "diff";
import { compareData, notesOf } from "./files/compare.ts";
import { dataRows, dataSummary } from "./files/diff.ts";
import { steadyAddress } from "./link-noise.ts";
import type { Block, Page } from "./page.ts";
import { words } from "./tokens.ts";
import { steadyTextOf } from "./volatile.ts";

export type Span = Readonly<{ text: string; change: "same" | "added" | "removed" }>;

/** One block. For `edited`, the spans without `added` spell the old text, and those without `removed` the new. */
export type Row = Readonly<{
  change: "same" | "moved" | "added" | "removed" | "edited";
  tag: string;
  hidden?: true;
  spans: readonly Span[];
}>;

export type Comparison = Readonly<{
  rows: readonly Row[];
  /** Sentences on what became of a data file's sheets, columns, keys and rows. */
  summary?: readonly string[];
  linksAdded: readonly string[];
  linksRemoved: readonly string[];
}>;

// Aligning costs the square of the number of edits. Past these, the answer is coarser but still true.
const MAX_BLOCK_EDITS = 1000;
const MAX_WORD_EDITS = 200;
const MAX_BLOCKS_PAIRED = 500;
const MAX_PAIRED_CHARS = 10_000;
/** How far ahead an added block looks for the one that it replaces. */
const LOOK_AHEAD = 4;
const PIECE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+|./gsu;

type Keyed = Readonly<{ block: Block; key: string }>;
/** Blocks that went, the blocks that took their place, and then blocks that stayed. */
type Hunk = { gone: Keyed[]; come: Keyed[]; stayed: Keyed[] };

const keyed = ({ blocks }: Pick<Page, "blocks">): Keyed[] =>
  blocks.map((block) => ({ block, key: steadyTextOf(block) }));
const keysOf = (blocks: readonly Keyed[]): string[] => blocks.map(({ key }) => key);

function rowOf({ text, tag, hidden }: Block, change: Row["change"], spans?: readonly Span[]): Row {
  const whole: Span = { text, change: change === "added" || change === "removed" ? change : "same" };
  return { change, tag, ...(hidden && { hidden }), spans: spans ?? [whole] };
}

function hunksOf(before: Keyed[], after: Keyed[]): Hunk[] {
  const parts = diffArrays(keysOf(before), keysOf(after), { maxEditLength: MAX_BLOCK_EDITS });
  if (!parts) return [{ gone: before, come: after, stayed: [] }];
  let hunk: Hunk = { gone: [], come: [], stayed: [] };
  const hunks = [hunk];
  let [inBefore, inAfter] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (removed) hunk.gone = hunk.gone.concat(before.slice(inBefore, inBefore + count));
    else if (added) hunk.come = hunk.come.concat(after.slice(inAfter, inAfter + count));
    else {
      hunk.stayed = after.slice(inAfter, inAfter + count);
      hunk = { gone: [], come: [], stayed: [] };
      hunks.push(hunk);
    }
    if (!added) inBefore += count;
    if (!removed) inAfter += count;
  }
  return hunks;
}

/** A test that is true of as many blocks with each key as `blocks` has, and then false. */
function drawFrom(blocks: readonly Keyed[]): (one: Keyed) => boolean {
  const left = new Map<string, number>();
  for (const { key } of blocks) left.set(key, (left.get(key) ?? 0) + 1);
  return ({ key }) => {
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count > 0;
  };
}

function areAlike(before: string, after: string): boolean {
  if (before.length + after.length > MAX_PAIRED_CHARS) return false;
  const [old, now] = [new Set(words(before)), new Set(words(after))];
  return [...now].filter((word) => old.has(word)).length * 2 >= Math.max(old.size, now.size);
}

function spansOf(before: string, after: string): Span[] {
  const parts = diffArrays(before.match(PIECE) ?? [], after.match(PIECE) ?? [], { maxEditLength: MAX_WORD_EDITS });
  if (!parts)
    return [
      { text: before, change: "removed" },
      { text: after, change: "added" },
    ];
  return parts.map(({ value, added, removed }) => ({
    text: value.join(""),
    change: added ? "added" : removed ? "removed" : "same",
  }));
}

type Version = Pick<Page, "blocks" | "links" | "data" | "format">;

/** Clocks and counters count as the same, and a block that only changed its place is `moved`. Data is compared as data. */
export function comparePages(before: Version, after: Version): Comparison {
  if (!before.data || !after.data) return compareTexts(before, after);
  const [notes, changes] = [compareTexts(notesOf(before), notesOf(after)), compareData(before, after)];
  return { ...notes, rows: [...notes.rows, ...dataRows(changes)], summary: dataSummary(changes) };
}

function compareTexts(before: Version, after: Version): Comparison {
  const hunks = hunksOf(keyed(before), keyed(after));
  const cameFromElsewhere = drawFrom(hunks.flatMap(({ gone }) => gone));
  const wentElsewhere = drawFrom(hunks.flatMap(({ come }) => come));
  const rows: Row[] = [];
  let pairings = 0;
  for (const { gone, come, stayed } of hunks) {
    const lost = gone.filter((one) => !wentElsewhere(one)).map(({ block }) => block);
    let next = 0;
    for (const one of come) {
      const moved = cameFromElsewhere(one);
      const near =
        moved || next >= lost.length || pairings++ >= MAX_BLOCKS_PAIRED ? [] : lost.slice(next, next + LOOK_AHEAD);
      const at = near.findIndex(({ text }) => areAlike(text, one.block.text));
      const original = near[at];
      for (const skipped of near.slice(0, Math.max(at, 0))) rows.push(rowOf(skipped, "removed"));
      next += at + 1;
      if (original) rows.push(rowOf(one.block, "edited", spansOf(original.text, one.block.text)));
      else rows.push(rowOf(one.block, moved ? "moved" : "added"));
    }
    for (const block of lost.slice(next)) rows.push(rowOf(block, "removed"));
    for (const { block } of stayed) rows.push(rowOf(block, "same"));
  }
  return { rows, linksAdded: linksOnlyIn(after, before), linksRemoved: linksOnlyIn(before, after) };
}

function linksOnlyIn(page: Pick<Page, "links">, other: Pick<Page, "links">): string[] {
  const known = new Set(other.links.map(({ url }) => steadyAddress(url)));
  return [...new Set(page.links.map(({ url }) => url))].filter((url) => !known.has(steadyAddress(url)));
}
