// How notable some edits are. The points are set by hand, and docs/curators/changes.md gives their scale.
import { sum } from "../../stats/descriptive.ts";
import type { FoundEdit } from "./edits/edit.ts";
import { type Measures, netTerms, type Particulars, particularsAt, weightAt } from "./measures.ts";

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
  /** On how many pages the edits were made. */
  pages: number;
  /** Whether a term, or `fileMove(kind)`, has come or gone on this page at other times too. */
  recurs(what: string): boolean;
}>;

const strongestFirst = (points: readonly number[]): number =>
  points.length === 0 ? 0 : FURTHER_SHARE * sum(points) + (1 - FURTHER_SHARE) * Math.max(...points);

function termPoints(particulars: readonly Particulars[], routine: number, { recurs }: Circumstances): number[] {
  return netTerms(particulars).map(({ 0: term, 1: by }) => {
    const isReworded = particulars.some((it) => it.isReworded && it.terms?.[term]);
    const discount = recurs(term) ? ROUTINE_DISCOUNT.text : isReworded ? 0 : ROUTINE_DISCOUNT.once;
    return ((by < 0 ? POINTS.termLost : POINTS.termGained) + Math.log2(Math.abs(by))) * (1 - discount * routine);
  });
}

/** No term starts with a space. */
export const fileMove = (kind: string): string => ` ${kind}`;

function filePoints(particulars: readonly Particulars[], routine: number, { recurs }: Circumstances): number[] {
  if (!particulars.some(({ files }) => files)) return [];
  return (["data", "document"] as const).flatMap((kind) => {
    const [lost = 0, gained = 0] = [0, 1].map((side) => sum(particulars.map((it) => it.files?.[kind]?.[side] ?? 0)));
    // Where files keep coming and going, one that goes is a press release rolling off, and says no more than its text.
    const discount = recurs(fileMove(kind)) ? 1 : kind === "data" ? 0 : ROUTINE_DISCOUNT.once;
    if (lost > gained) return (POINTS[kind] + Math.log2(lost - gained)) * (1 - discount * routine) ** 2;
    return lost > 0 ? POINTS[kind] * REPLACED_SHARE * (1 - routine) : [];
  });
}

/** Scores those of a change's edits that have these keys. */
export function scoreOf(measures: Measures, keys: readonly number[], circumstances: Circumstances): number {
  const { liveliness, surprise, pages } = circumstances;
  const weight = weightAt(measures, keys);
  const share = keys === measures.keys ? 1 : weight / (weightAt(measures) || 1);
  const routine = Math.max(liveliness, TEMPLATE_ROUTINE * (1 - 1 / Math.sqrt(pages)));
  const text = POINTS.perDoubling * Math.log2(1 + weight) * (1 - ROUTINE_DISCOUNT.text * routine);
  const deviations = Math.max(0, Math.min(surprise, DEVIATIONS.most) - DEVIATIONS.usual);
  const unusual = POINTS.perDeviation * deviations * share * (1 - ROUTINE_DISCOUNT.surprise * routine);
  const particulars = particularsAt(measures, keys);
  if (particulars.length === 0) return text + unusual;
  const points = termPoints(particulars, routine, circumstances).concat(
    filePoints(particulars, routine, circumstances),
  );
  return text + unusual + strongestFirst(points);
}
