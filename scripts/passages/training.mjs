// Trains the forest and the CRF. The benchmark and the shipped weights both come from here.

import { trainCrf } from "../../dist/lib/features/passages/crf.js";
import { logVotes } from "../../dist/lib/features/passages/model.js";
import { groupBy } from "../../dist/lib/ports/many.js";
import { range } from "../../dist/lib/stats/descriptive.js";
import { trainForest } from "../../dist/lib/stats/forest.js";
import { randomBelow, seededRandom } from "../../dist/lib/stats/random.js";
import { OLDEST_LIMIT_DAYS } from "./examples.mjs";

/** The day of the visit, the week, the month, the quarter, and anything older. */
const LIMITS_DAYS = [0, 7, 30, OLDEST_LIMIT_DAYS];
export const PERIODS = LIMITS_DAYS.length + 1;

const FOREST = { trees: 40, maxDepth: 8, minLeaf: 25 };
const PASSAGES_A_PERIOD = 1500;
const RUNS_A_PERIOD = 200;
const CRF_STEPS = 20;
const INNER_FOLDS = 4;

const periodOf = (ageDays) => LIMITS_DAYS.filter((limit) => ageDays > limit).length;
const pick = (items, random) => items[randomBelow(items.length, random)];

/** `count` passages of each period, as `{ visit, at, period }`. Sites are drawn by the root of their passages, so that a few long feeds do not swamp the rest. */
export function balancedSample(visits, count, seed) {
  const random = seededRandom(seed);
  const passages = visits.flatMap((visit) => visit.agesDays.map((age, at) => ({ visit, at, period: periodOf(age) })));
  return [...groupBy(passages, ({ period }) => period).values()].flatMap((ofPeriod) => {
    const sites = [...groupBy(ofPeriod, ({ visit }) => visit.site).values()];
    const tickets = sites.flatMap((site) => range(Math.ceil(Math.sqrt(site.length))).map(() => site));
    return range(count).map(() => pick(pick(tickets, random), random));
  });
}

/** Each fold's visits, and the visits of all other sites. */
export function foldsBySite(visits, folds) {
  const sites = [...new Set(visits.map(({ site }) => site))];
  return range(folds).map((fold) => ({
    held: visits.filter(({ site }) => sites.indexOf(site) % folds === fold),
    rest: visits.filter(({ site }) => sites.indexOf(site) % folds !== fold),
  }));
}

/** Only the first `featureCount` features are used. */
export function trainFirstStage(visits, featureCount) {
  const sample = balancedSample(visits, PASSAGES_A_PERIOD, 1);
  const rows = sample.map(({ visit, at }) => visit.rows[at].slice(0, featureCount));
  return trainForest(
    rows,
    sample.map(({ period }) => period),
    FOREST,
  );
}

/**
 * The CRF takes the forest's votes at face value, and learns only how neighbours' periods go together: with so few sites,
 * learning more made it worse than the forest. Each site's votes come from a forest that never saw it, as they will in use.
 */
export function trainModel(visits) {
  const seenByCrf = new Map();
  for (const { held, rest } of foldsBySite(visits, INNER_FOLDS)) {
    const forest = trainFirstStage(rest);
    for (const visit of held) seenByCrf.set(visit, logVotes(forest, visit.rows));
  }
  const runs = balancedSample(visits, RUNS_A_PERIOD, 2).map(({ visit, at }) => {
    const around = (items) => items.slice(Math.max(0, at - 1), at + 2);
    return { rows: around(seenByCrf.get(visit)), labels: around(visit.agesDays).map(periodOf) };
  });
  const emission = range(PERIODS).map((period) => range(PERIODS).map((vote) => Number(vote === period)));
  const crf = trainCrf(runs, { labelCount: PERIODS, emission, steps: CRF_STEPS });
  return { limitsDays: LIMITS_DAYS, forest: trainFirstStage(visits), crf };
}
