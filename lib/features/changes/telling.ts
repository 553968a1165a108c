// Which of a change's edits a row shows.
import type { StoredEdit, TermFinder } from "./contents.ts";

/** `at` is its place in the page's order. */
export type Telling = Readonly<{ edit: StoredEdit; at: number }>;

/** A link and its words need not both be shown, nor an edit that was made twice. */
function distinct(edits: readonly StoredEdit[]): StoredEdit[] {
  const named = new Set(edits.map(({ kind, file, label }) => kind === "link" && file && label));
  const worded = new Set(edits.map(({ kind, key }) => kind === "text" && key));
  const nameOf = ({ kind, label, before, after }: StoredEdit): string =>
    `${kind === "data" && label} ${before} ${after}`;
  return [...new Map(edits.map((edit) => [nameOf(edit), edit])).values()].filter(
    ({ kind, key, file, before, after }) =>
      kind === "link" ? file || !worded.has(key) : (before && after) || !named.has(before ?? after),
  );
}

const ENDS_A_SENTENCE = /[\p{Sentence_Terminal}:…]["'”’)]?$/u;

/** Blocks that went or came one after another are one passage, so that a section is shown from its heading on. */
function inPassages(edits: readonly StoredEdit[]): StoredEdit[] {
  const passages: StoredEdit[] = [];
  const latest = { before: -1, after: -1 };
  for (const edit of edits) {
    const side = edit.before ? "before" : "after";
    const last = passages[latest[side]];
    if (last?.block !== undefined && edit.block === last.block + 1 && edit.place === last.place) {
      const text = `${last[side]}${ENDS_A_SENTENCE.test(`${last[side]}`) ? " " : " · "}${edit[side]}`;
      passages[latest[side]] = { ...last, [side]: text, block: edit.block, weight: last.weight + edit.weight };
      continue;
    }
    if (edit.block !== undefined) latest[side] = passages.length;
    passages.push(edit);
  }
  return passages;
}

/** The edits worth a reader's time, best first: those with a term that moved, then lost files, then the heaviest. */
export function tellingEdits(edits: readonly StoredEdit[], termsIn: TermFinder, isRoutine: boolean): Telling[] {
  const claimOf = (edit: StoredEdit): number =>
    edit.weight + (termsIn(edit) ? 2e6 : 0) + (!isRoutine && edit.file && edit.before && edit.weight >= 0.25 ? 1e6 : 0);
  return inPassages(distinct(edits))
    .map((edit, at) => ({ edit, at, claim: claimOf(edit) }))
    .sort((a, b) => b.claim - a.claim);
}
