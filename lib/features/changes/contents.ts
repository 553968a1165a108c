// Boils a change's edits down to what is stored of them: a bounded number of measures, and a bounded amount of text.
import { shorten } from "../../page/text.ts";
import { groupBy } from "../../ports/many.ts";
import { sum, twoPlaces } from "../../stats/descriptive.ts";
import { type Edit, type FoundEdit, keyOf } from "./edits/edit.ts";
import { excerpt } from "./excerpt.ts";
import { type Measures, netTerms, type Particulars } from "./measures.ts";
import { weightOf } from "./score.ts";
import type { TermMoves } from "./terms.ts";

export type StoredEdit = Edit &
  Readonly<{
    weight: number;
    /** For a passage that only one version has, the index of its block there. */
    block?: number;
  }>;

export type Contents = Readonly<{
  /** In the page's order. */
  edits: readonly StoredEdit[];
  /** They count no terms, since those can be changed at any time. */
  measures: Measures;
  /** For each of the measures' keys. */
  wordsRemoved: readonly number[];
  wordsAdded: readonly number[];
  /** Some of the text is left out, so that terms must be counted in the snapshots. */
  isCut?: boolean;
}>;

export type TermFinder = (edit: Edit) => TermMoves | undefined;

export const CONTENT_LIMITS = {
  keys: 40,
  chars: 16_000,
  cutEdits: 60,
  cutLinks: 200,
  cutChars: 400,
  urlChars: 1000,
} as const;

/** Past the limit, the lightest edits share one key. Those in the page's frame stay apart, as the likeliest to be on other pages. */
function withFewKeys(edits: readonly FoundEdit[]): readonly FoundEdit[] {
  const byKey = groupBy(edits, ({ key }) => key);
  if (byKey.size <= CONTENT_LIMITS.keys) return edits;
  const claimOf = (edit: FoundEdit): number => weightOf(edit) + (edit.file || edit.place === "frame" ? 1000 : 0);
  const ranked = [...byKey].map(([key, same]) => ({ key, claim: claimOf(same[0] as FoundEdit) }));
  const rest = ranked.sort((a, b) => b.claim - a.claim || a.key - b.key).slice(CONTENT_LIMITS.keys - 1);
  const [merged, key] = [new Set(rest.map(({ key }) => key)), keyOf(rest.map(({ key }) => key).join())];
  return edits.map((edit) => (merged.has(edit.key) ? { ...edit, key, shape: undefined } : edit));
}

function particularsOf(key: number, edits: readonly FoundEdit[], mayBeCounter: boolean): Particulars | undefined {
  const files = groupBy(
    edits.filter(({ file, isSlight }) => file && !isSlight),
    ({ file }) => file,
  );
  const shape = mayBeCounter && edits.every((edit) => edit.kind === "link" || edit.shape) ? edits[0]?.shape : undefined;
  if (files.size === 0) return shape === undefined ? undefined : { key, shape };
  const tallies = [...files].map(([kind, links]) => [
    kind,
    [links.filter(({ before }) => before).length, links.filter(({ after }) => after).length],
  ]);
  return { key, files: Object.fromEntries(tallies) };
}

/** A reworded passage is cut from a little before its first difference, and any passage keeps its watched term. */
function shortened(edit: StoredEdit, termsIn: TermFinder): StoredEdit {
  const { kind, before, after, label } = edit;
  const most = kind === "link" ? CONTENT_LIMITS.urlChars : CONTENT_LIMITS.cutChars;
  let same = 0;
  if (kind === "text" && before && after) while (same < before.length && before[same] === after[same]) same++;
  const start = same > most / 2 ? (before as string).lastIndexOf(" ", same - most / 4) + 1 : 0;
  const cut = (text?: string): string | undefined =>
    text && excerpt((start ? "…" : "") + text.slice(start), most, kind === "link" ? undefined : termsIn);
  return { ...edit, before: cut(before), after: cut(after), label: label && shorten(label, CONTENT_LIMITS.cutChars) };
}

/** Every key keeps an edit to show. Then come those with terms, and the heaviest. */
function mostTelling(edits: readonly StoredEdit[], termsIn: TermFinder): StoredEdit[] {
  const claimOf = (edit: StoredEdit): number => edit.weight + (edit.file || termsIn(edit) ? 1e6 : 0);
  const ranked = edits
    .map((edit) => ({ edit, claim: claimOf(edit) }))
    .sort((a, b) => b.claim - a.claim)
    .map(({ edit }) => edit);
  const kept = new Set([
    ...[...groupBy(ranked, ({ key }) => key).values()].map(([first]) => first),
    ...ranked.slice(0, CONTENT_LIMITS.cutEdits - CONTENT_LIMITS.keys),
    ...ranked.filter(({ kind, before }) => kind === "link" && before).slice(0, CONTENT_LIMITS.cutLinks),
  ]);
  return edits.filter((edit) => kept.has(edit)).map((edit) => shortened(edit, termsIn));
}

/** Adds to the measures the terms that their edits have moved. */
export function withTerms(measures: Measures, edits: readonly Edit[], termsIn: TermFinder): Measures {
  const found = edits.map((edit) => ({ edit, terms: termsIn(edit) })).filter(({ terms }) => terms);
  if (found.length === 0) return measures;
  const byKey = groupBy(found, ({ edit }) => edit.key);
  const particulars = measures.keys.flatMap((key) => {
    const [known, own] = [measures.particulars.find((it) => it.key === key), byKey.get(key)];
    if (!own) return known ?? [];
    const isReworded = own.some(({ edit }) => edit.before && edit.after) || undefined;
    return { key, files: known?.files, terms: Object.fromEntries(netTerms(own)), isReworded };
  });
  return { ...measures, particulars };
}

/** `measures` are the contents' own with the terms counted, in the whole text. */
export function contentsOf(
  found: readonly FoundEdit[],
  mayBeCounter: boolean,
  termsIn: TermFinder,
): Readonly<{ contents: Contents; measures: Measures }> {
  const keyed = withFewKeys(found);
  const byKey = groupBy(keyed, ({ key }) => key);
  const totals = (of: (edit: FoundEdit) => number): number[] => [...byKey.values()].map((same) => sum(same.map(of)));
  const measures = {
    keys: [...byKey.keys()],
    weights: totals(weightOf).map(twoPlaces),
    particulars: [...byKey].flatMap(([key, same]) => particularsOf(key, same, mayBeCounter) ?? []),
  };
  const words = { wordsRemoved: totals((it) => it.wordsRemoved), wordsAdded: totals((it) => it.wordsAdded) };
  const edits = keyed
    // A link that came with a passage tells a reader nothing more, unless it leads to a file.
    .filter((edit, at) => edit.kind !== "link" || edit.before || edit.file || keyed[at - 1]?.key !== edit.key)
    .map((edit) => {
      const { kind, key, before, after, label, place, file } = edit;
      const block = kind === "text" && !(before && after) ? (edit.blockBefore ?? edit.blockAfter) : undefined;
      return { kind, key, before, after, label, place, file, block, weight: twoPlaces(weightOf(edit)) };
    });
  const chars = sum(
    edits.map(({ before = "", after = "", label = "" }) => before.length + after.length + label.length + 40),
  );
  const isCut = chars > CONTENT_LIMITS.chars || undefined;
  return {
    contents: { edits: isCut ? mostTelling(edits, termsIn) : edits, measures, ...words, isCut },
    measures: withTerms(measures, edits, termsIn),
  };
}
