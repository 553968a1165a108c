// How notable some edits are. The points are set by hand, and docs/curators/changes.md gives their scale.
import { sum } from "../../stats/descriptive.ts";
import type { FileKind, FoundEdit } from "./edits/edit.ts";
import type { TermMoves } from "./terms.ts";

/** What only a few edits have. */
export type Particulars = Readonly<{
  /** How many links to each kind of file were lost and gained. */
  files?: Readonly<Partial<Record<FileKind, readonly [lost: number, gained: number]>>>;
  terms?: TermMoves;
  /** The terms moved within a sentence that stayed. */
  isReworded?: boolean;
  /** It may be a counter. This is the key of the words around the figures. */
  shape?: number;
}>;

/** All that ranking needs of the edits of one page that have one key. It is a list, because a week has very many. */
export type Measure = readonly [
  key: number,
  weight: number,
  wordsRemoved: number,
  wordsAdded: number,
  more?: Particulars,
];

/** Weights are in words removed. One word, such as "not", can turn a sentence round, so a rewording has this much more. */
const WEIGHT = { wordAdded: 0.5, rewording: 5, slight: 0.2, linkRemoved: 3, linkChanged: 1, linkAdded: 0.3, file: 10 };
const PLACE_SHARE = { title: 1, hidden: 0.4, frame: 0.25 };

function fullWeightOf({ kind, before, after, isSlight, wordsRemoved, wordsAdded, amount }: FoundEdit): number {
  if (amount !== undefined) return amount;
  if (kind === "file") return WEIGHT.file;
  if (isSlight) return WEIGHT.slight;
  if (kind === "link") return before ? (after ? WEIGHT.linkChanged : WEIGHT.linkRemoved) : WEIGHT.linkAdded;
  const rewording = before && after ? WEIGHT.rewording : 0;
  return rewording + wordsRemoved + WEIGHT.wordAdded * wordsAdded;
}

export const weightOf = (edit: FoundEdit): number => fullWeightOf(edit) * (edit.place ? PLACE_SHARE[edit.place] : 1);

const POINTS = { termLost: 10, termGained: 8, data: 7, document: 5, perDoubling: 0.8, perDeviation: 0.75 };
/** A change that scores less than the first is routine, and one that reaches the second stands out. */
export const SCORES = { routine: 1.5, notable: 4 } as const;
/** Further terms or kinds of file add this share of their points. */
const FURTHER_SHARE = 0.25;
/** A file that made way for another of its kind is most often superseded, and not withdrawn. */
const REPLACED_SHARE = 0.3;
/** The filter's prediction is off by up to one deviation at most changes. */
const DEVIATIONS = { usual: 1, most: 5 };
/** The share of its points that an edit loses on a page that always changes. A term or file that moves only once loses less. */
const ROUTINE_DISCOUNT = { text: 0.9, once: 0.4, surprise: 0.4 };
/** An edit on very many pages is the site's template, and counts as this routine. */
const TEMPLATE_ROUTINE = 0.3;

export type Circumstances = Readonly<{
  /** The share of the page's last visits that found it changed. */
  liveliness: number;
  /** The Kalman filter's surprise at the whole change, in standard deviations. */
  surprise: number;
  /** The share of the whole change's weight that these edits have. */
  share: number;
  /** On how many pages they were made. */
  pages: number;
  /** Whether a term, or `fileMove(kind)`, has come or gone on this page at other times too. */
  recurs(what: string): boolean;
}>;

const strongestFirst = (points: readonly number[]): number =>
  points.length === 0 ? 0 : FURTHER_SHARE * sum(points) + (1 - FURTHER_SHARE) * Math.max(...points);

/** A term that left one sentence for another has not moved at all. */
export function netTerms(measures: readonly Measure[]): [term: string, by: number][] {
  const net: [string, number][] = [];
  for (const { 4: more } of measures) {
    for (const term in more?.terms) {
      const by = more.terms[term] as number;
      const known = net.find((move) => move[0] === term);
      if (known) known[1] += by;
      else net.push([term, by]);
    }
  }
  return net.filter((move) => move[1] !== 0);
}

function termPoints(measures: readonly Measure[], routine: number, { recurs }: Circumstances): number[] {
  return netTerms(measures).map(({ 0: term, 1: by }) => {
    const isReworded = measures.some(({ 4: more }) => more?.isReworded && more.terms?.[term]);
    const discount = recurs(term) ? ROUTINE_DISCOUNT.text : isReworded ? 0 : ROUTINE_DISCOUNT.once;
    return ((by < 0 ? POINTS.termLost : POINTS.termGained) + Math.log2(Math.abs(by))) * (1 - discount * routine);
  });
}

/** No term starts with a space. */
export const fileMove = (kind: string): string => ` ${kind}`;

function filePoints(measures: readonly Measure[], routine: number, { recurs }: Circumstances): number[] {
  if (!measures.some(({ 4: more }) => more?.files)) return [];
  return (["data", "document"] as const).flatMap((kind) => {
    const [lost = 0, gained = 0] = [0, 1].map((side) => sum(measures.map((it) => it[4]?.files?.[kind]?.[side] ?? 0)));
    // Where files keep coming and going, one that goes is a press release rolling off, and says no more than its text.
    const discount = recurs(fileMove(kind)) ? 1 : kind === "data" ? 0 : ROUTINE_DISCOUNT.once;
    if (lost > gained) return (POINTS[kind] + Math.log2(lost - gained)) * (1 - discount * routine) ** 2;
    return lost > 0 ? POINTS[kind] * REPLACED_SHARE * (1 - routine) : [];
  });
}

export function totalWeightOf(measures: readonly Measure[]): number {
  let total = 0;
  for (const measure of measures) total += measure[1];
  return total;
}

export function scoreOf(measures: readonly Measure[], circumstances: Circumstances): number {
  const { liveliness, surprise, share, pages } = circumstances;
  const routine = Math.max(liveliness, TEMPLATE_ROUTINE * (1 - 1 / Math.sqrt(pages)));
  const text = POINTS.perDoubling * Math.log2(1 + totalWeightOf(measures)) * (1 - ROUTINE_DISCOUNT.text * routine);
  const deviations = Math.max(0, Math.min(surprise, DEVIATIONS.most) - DEVIATIONS.usual);
  const unusual = POINTS.perDeviation * deviations * share * (1 - ROUTINE_DISCOUNT.surprise * routine);
  if (measures.every((measure) => measure[4] === undefined)) return text + unusual;
  const points = termPoints(measures, routine, circumstances).concat(filePoints(measures, routine, circumstances));
  return text + unusual + strongestFirst(points);
}
