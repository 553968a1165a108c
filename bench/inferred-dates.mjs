// How well are passages dated without a history? docs/curators/passage-dates.md explains the method.
// By default it cross-validates on two thirds of the sites. --held-out trains on those, and scores the other third.
import { parseArgs } from "node:util";
import { dateOf, LEAST_CHANCE } from "../dist/lib/features/passages/model.js";
import { DAY_MS } from "../dist/lib/ports/clock.js";
import { groupBy } from "../dist/lib/ports/many.js";
import { indexOfMax, mean, median } from "../dist/lib/stats/descriptive.js";
import { forestProbabilities } from "../dist/lib/stats/forest.js";
import { CLONES_OPTIONS, readVisits } from "../scripts/passages/examples.mjs";
import { examplesOf, foldsBySite, isRight, trainModel } from "../scripts/passages/training.mjs";
import { isHeldOut } from "./lib/held-out.mjs";

const { values: options } = parseArgs({ options: { ...CLONES_OPTIONS, "held-out": { type: "boolean" } } });
const shareOf = (items, test) => mean(items.map((item) => Number(Boolean(test(item)))));
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const meanOverGroups = (items, key, test) =>
  mean([...groupBy(items, (item) => item[key]).values()].map((group) => shareOf(group, test)));

function outcomesOf({ held, rest }) {
  const model = trainModel(rest);
  const counts = groupBy(rest, ({ period }) => period);
  return held.map((example) => {
    const votes = forestProbabilities(model.periods.forest, example.features);
    // The paper's periods hold as many passages each, which is the same as dividing each vote by its period's count.
    const balanced = indexOfMax(votes.map((vote, period) => vote / counts.get(period).length));
    return { ...example, date: dateOf(model, example), likeliest: indexOfMax(votes), balanced };
  });
}

const examples = examplesOf(await readVisits(options));
const [held, rest] = [true, false].map((wanted) => examples.filter(({ site }) => isHeldOut(site) === wanted));
const outcomes = (options["held-out"] ? [{ held, rest }] : foldsBySite(rest, 5)).flatMap(outcomesOf);
const dated = outcomes.filter(({ date }) => date);
const right = (outcome) => isRight(outcome.date, outcome);

console.log(`${outcomes.length} passages of ${new Set(outcomes.map(({ site }) => site)).size} sites`);
console.table(
  [...groupBy(dated, ({ date }) => date.basis), ["all", dated]].map(([basis, some]) => ({
    basis,
    dated: percent(some.length / outcomes.length),
    right: percent(shareOf(some, right)),
    "right, by site": percent(meanOverGroups(some, "site", right)),
    "mean confidence": percent(mean(some.map(({ date }) => date.chance))),
    "median error, days": Math.round(median(some.map(({ date, trueMs }) => Math.abs(date.timeMs - trueMs) / DAY_MS))),
  })),
);
const wrong = shareOf(outcomes, ({ period, likeliest }) => period !== likeliest);
const balancedWrong = meanOverGroups(outcomes, "period", ({ period, balanced }) => period !== balanced);
console.log(`Made to name one of five periods for every passage: ${percent(wrong)} wrong`);
console.log(`The same, with the periods weighed alike: ${percent(balancedWrong)} wrong (paper: 37-50%; chance: 80%)`);
process.exitCode = shareOf(dated, right) >= LEAST_CHANCE ? 0 : 1;
