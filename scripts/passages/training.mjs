// Trains and calibrates the two forests. The benchmark and the shipped weights both come from here.
import { siteGroup } from "../../bench/lib/held-out.mjs";
import { dateOf, evidenceOf, likeliestDateline, likeliestPeriods } from "../../dist/lib/features/passages/model.js";
import { PERIOD_LIMITS_DAYS } from "../../dist/lib/features/passages/periods.js";
import { scaleBetween } from "../../dist/lib/features/topics/classifier/calibration.js";
import { DAY_MS } from "../../dist/lib/ports/clock.js";
import { groupBy } from "../../dist/lib/ports/many.js";
import { range } from "../../dist/lib/stats/descriptive.js";
import { seededRandom, shuffled } from "../../dist/lib/stats/random.js";
import { trainForest } from "../lib/forest-training.mjs";

/** So that a few long pages do not outweigh the rest. */
const PASSAGES_A_VISIT = 10;
const ROWS_A_SITE = 150;
const DRAWS = 20;
const TREES = { trees: 2, minLeaf: 20 };
const CALIBRATION_FOLDS = 4;

/** Passages of known age drawn from each visit, as evidence with its `site`, `trueMs` and `period`. */
export function examplesOf(visits) {
  const random = seededRandom(1);
  return visits.flatMap(({ site, page, timeMs, trueMs }) => {
    const known = evidenceOf(page, timeMs).flatMap((evidence, at) => {
      const period = PERIOD_LIMITS_DAYS.filter((days) => timeMs - trueMs[at] > days * DAY_MS).length;
      return trueMs[at] ? { ...evidence, site: siteGroup(site), trueMs: trueMs[at], period } : [];
    });
    return shuffled(known, random).slice(0, PASSAGES_A_VISIT);
  });
}

export const isRight = ({ afterMs = -Infinity, byMs }, { trueMs }) => afterMs <= trueMs && trueMs <= byMs;

/** Each fold's examples, and the examples of all other sites. */
export function foldsBySite(examples, folds) {
  const foldOf = new Map([...new Set(examples.map(({ site }) => site))].map((site, at) => [site, at % folds]));
  return range(folds).map((fold) => ({
    held: examples.filter(({ site }) => foldOf.get(site) === fold),
    rest: examples.filter(({ site }) => foldOf.get(site) !== fold),
  }));
}

/** Each tree sees half of the sites. Otherwise the trees agree on one site's habits, and the forest is too sure of them. */
function forestOverSites(rows, options) {
  const [sites, random] = [[...groupBy(rows, ({ site }) => site).values()], seededRandom(1)];
  const forests = range(DRAWS).map((draw) => {
    const drawn = shuffled(sites, random)
      .slice(0, sites.length / 2)
      .flatMap((site) => shuffled(site, random).slice(0, ROWS_A_SITE));
    const [features, labels] = [drawn.map((row) => row.features), drawn.map((row) => row.label)];
    return trainForest(features, labels, { ...TREES, ...options, seed: draw + 1 });
  });
  return { classCount: forests[0].classCount, trees: forests.flatMap(({ trees }) => trees) };
}

function trainForests(examples) {
  const datelines = examples.flatMap((example) =>
    example.datelines.map((date) => ({ ...date, site: example.site, label: Number(isRight(date, example)) })),
  );
  const periods = examples.map(({ site, features, period }) => ({ site, features, label: period }));
  return {
    datelines: forestOverSites(datelines, { maxDepth: 7 }),
    periods: forestOverSites(periods, { maxDepth: 8, featuresPerSplit: 5 }),
  };
}

/** Platt's fit weighs the right and the wrong alike, so their real odds are added back. */
function calibration(trials, basis, likeliest) {
  const [right, wrong] = [[], []];
  for (const { example, forests } of trials) {
    const estimate = likeliest(forests[basis], example);
    if (estimate) (isRight(estimate, example) ? right : wrong).push(estimate.logOdds);
  }
  const { slope, edge } = scaleBetween(right, wrong);
  return { slope, intercept: Math.log(right.length / wrong.length) - slope * edge };
}

/** Each site's votes come from forests that never saw it. Periods are calibrated on the passages that datelines leave to them. */
export function trainModel(examples) {
  const trials = foldsBySite(examples, CALIBRATION_FOLDS).flatMap(({ held, rest }) => {
    const forests = trainForests(rest);
    return held.map((example) => ({ example, forests }));
  });
  const ofDatelines = calibration(trials, "datelines", likeliestDateline);
  const left = trials.filter(({ example, forests }) => {
    const datelines = { forest: forests.datelines, ...ofDatelines };
    return !dateOf({ datelines, periods: { forest: forests.periods, slope: 0, intercept: 0 } }, example);
  });
  const { datelines, periods } = trainForests(examples);
  return {
    datelines: { forest: datelines, ...ofDatelines },
    periods: { forest: periods, ...calibration(left, "periods", likeliestPeriods) },
  };
}
