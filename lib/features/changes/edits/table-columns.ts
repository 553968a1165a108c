// A column that has left a table on a web page. Its cells are a word or a figure each, and would weigh next to nothing.
import type { Block, Page } from "../../../page/page.ts";
import { partEdit } from "./data.ts";
import { type FoundEdit, unmatched } from "./edit.ts";

/** The indexes of a run of heading cells, and the end of the cells that follow it. */
type Grid = Readonly<{ headings: readonly string[]; start: number; body: number; end: number }>;

const LEAST_CELLS = 3;

function gridsIn(blocks: readonly Block[]): Grid[] {
  const grids: Grid[] = [];
  const tagAt = (at: number): string | undefined => blocks[at]?.tag;
  for (let start = 0; start < blocks.length; start++) {
    if (tagAt(start) !== "th") continue;
    let body = start;
    while (tagAt(body) === "th") body++;
    let end = body;
    // A heading by itself is that of a row, and two together begin another table.
    while (tagAt(end) === "td" || (tagAt(end) === "th" && tagAt(end + 1) === "td")) end++;
    if (end > body) grids.push({ headings: blocks.slice(start, body).map(({ text }) => text), start, body, end });
    start = end - 1;
  }
  return grids;
}

/** The headings that a table has lost, if it is still there with all its others and no new one. */
function lostHeadings(old: Grid, now: readonly Grid[]): string[] {
  const losses = now.flatMap(({ headings }) => {
    const [lost, gained] = unmatched(old.headings, headings, String);
    return gained.length === 0 && lost.length <= headings.length ? [lost] : [];
  });
  return losses.sort((a, b) => a.length - b.length)[0] ?? [];
}

const isRemoval = ({ before, after, blockBefore }: FoundEdit): boolean =>
  before !== undefined && after === undefined && blockBefore !== undefined;

/** The edits of the text, with one for each lost column in the place of those of its cells. */
export function withLostColumns(edits: readonly FoundEdit[], before: Page, after: Page): readonly FoundEdit[] {
  const removals = edits.filter(isRemoval);
  const within = (start: number, end: number): FoundEdit[] =>
    removals.filter(({ blockBefore = -1 }) => blockBefore >= start && blockBefore < end);
  const removedBlocks = new Set(removals.map(({ blockBefore }) => before.blocks[blockBefore ?? -1]));
  if (![...removedBlocks].some((block) => block?.tag === "th")) return edits;
  const [now, folded, columns] = [gridsIn(after.blocks), new Set<FoundEdit>(), [] as FoundEdit[]];
  for (const grid of gridsIn(before.blocks)) {
    const { headings, start, body, end } = grid;
    const hasLostHeading = before.blocks.slice(start, body).some((block) => removedBlocks.has(block));
    const lost = hasLostHeading ? lostHeadings(grid, now) : [];
    const cells = lost.length > 0 ? within(body, end) : [];
    // An empty cell is no block, so half of a full column's cells are enough.
    if (cells.length < Math.max(LEAST_CELLS, ((end - body) * lost.length) / headings.length / 2)) continue;
    for (const edit of within(start, end)) folded.add(edit);
    for (const [at, name] of lost.entries()) {
      const values = () => cells.flatMap(({ before = "" }, place) => (place % lost.length === at ? before : []));
      const edit = partEdit({ change: "removed", what: "column", name, within: " from a table", values }, at);
      columns.push({ ...edit, blockBefore: start });
    }
  }
  return [...edits.filter((edit) => !folded.has(edit)), ...columns];
}
