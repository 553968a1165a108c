// The two-stage model of Zhao and Hauff (2016): a random forest judges each passage alone, then a CRF hears its neighbours.

import { type Forest, forestProbabilities } from "../../stats/forest.ts";
import { type Crf, crfMarginals } from "./crf.ts";

export type PeriodModel = Readonly<{
  /** The greatest age in days of each period but the last, which has no limit. */
  limitsDays: readonly number[];
  forest: Forest;
  crf: Crf;
}>;

/** So that a period with no votes can still be argued for by the neighbours. */
const SPARE_VOTE = 0.01;

/** What the CRF sees at each passage: the logarithm of the forest's vote for each period. */
export const logVotes = (forest: Forest, rows: readonly (readonly number[])[]): number[][] =>
  rows.map((row) => forestProbabilities(forest, row).map((vote) => Math.log(vote + SPARE_VOTE)));

/** For the features of a page's passages in order, the probability of each period for each passage. */
export const periodScores = ({ forest, crf }: PeriodModel, rows: readonly (readonly number[])[]): number[][] =>
  crfMarginals(crf, logVotes(forest, rows));
