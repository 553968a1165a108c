// Does following a suspect page's links help? Cross-validated by site. See docs/researchers/conditions.md.
// node bench/second-look.mjs [--data DIR]
import { parseArgs } from "node:util";
import { assess } from "../dist/lib/judge/condition/assess.js";
import { FOREST_LIMIT, isSuspect, linksShowSpam, spamAmong } from "../dist/lib/judge/condition/deceiving.js";
import { mean, range } from "../dist/lib/stats/descriptive.js";
import { forestProbabilities } from "../dist/lib/stats/forest.js";
import { deceivingCases, forestFrom } from "./lib/deceiving-cases.mjs";
import { FOLDS } from "./lib/labelled-pages.mjs";

const { data } = parseArgs({ options: { data: { type: "string", default: "../shared/data" } } }).values;
const cases = await deceivingCases(data);
const forests = range(FOLDS).map((fold) => forestFrom(cases.filter((one) => one.fold !== fold)));
const results = cases.map(({ exchange, page, children, features, fold, deceiving }) => {
  const first = assess(exchange, page);
  const forest = forestProbabilities(forests[fold], features)[1];
  return {
    deceiving,
    first: first.condition === "spam",
    suspect: isSuspect(page, first),
    forest,
    spam: spamAmong(children),
  };
});

const RULES = {
  "first look": ({ first }) => first,
  "forest alone": ({ forest }) => forest >= FOREST_LIMIT,
  "one spam child": ({ spam }) => spam > 0,
  "two spam children": ({ spam }) => spam > 1,
  "two, or one and the forest": ({ forest, spam }) => linksShowSpam(spam, forest),
  "as shipped: first look, then that for suspects": ({ first, suspect, forest, spam }) =>
    first || (suspect && linksShowSpam(spam, forest)),
};
const share = (rule, deceiving) =>
  Number(mean(results.filter((one) => one.deceiving === deceiving).map((one) => Number(rule(one)))).toFixed(3));
console.table(
  Object.fromEntries(
    Object.entries(RULES).map(([name, rule]) => [
      name,
      { caught: share(rule, true), "honest accused": share(rule, false) },
    ]),
  ),
);
console.log(`${cases.length} cases. Honest pages that get a second look: ${share(({ suspect }) => suspect, false)}`);
