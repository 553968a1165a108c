// Cross-validates the topic classifier. Each fold chooses its own vocabulary, and calibrates on its own training pages.
import { parseArgs } from "node:util";
import { relevanceOf } from "../dist/lib/features/topics/classifier/model.js";
import { trainTopic } from "../dist/lib/features/topics/classifier/train.js";
import { isRelevant } from "../dist/lib/judge/relevance.js";
import { groupBy } from "../dist/lib/ports/many.js";
import { range } from "../dist/lib/stats/descriptive.js";
import { seededRandom, shuffled } from "../dist/lib/stats/random.js";
import { confusionOf, scoresOf } from "../dist/lib/stats/scores.js";
import { DATA_OPTION } from "./lib/data.mjs";
import { topicPages } from "./lib/topic-pages.mjs";

const FOLDS = 10;
const FEW = 10;
const { values } = parseArgs({
  options: { ...DATA_OPTION, seed: { type: "string", default: "1" }, f1: { type: "string", default: "0.95" } },
});
const pages = shuffled(await topicPages(values.data), seededRandom(Number(values.seed)));

/** Deals out groups of pages in turn, those with the topic first, so that the folds have about equal shares of it. */
function foldsOf(groups) {
  const hasTopic = (group) => Number(group.some(({ positive }) => positive));
  const ordered = [...groups].sort((a, b) => hasTopic(b) - hasTopic(a));
  return range(FOLDS).map((fold) => ordered.filter((_, index) => index % FOLDS === fold).flat());
}

function measure(name, folds, choose) {
  const outcomes = folds.flatMap((held) => {
    const rest = folds.filter((fold) => fold !== held).flat();
    const side = (wanted) => rest.filter(({ positive }) => positive === wanted).map(({ terms }) => terms);
    const { topic } = trainTopic(choose(side(true), side(false)));
    return held.map(({ positive, terms }) => ({
      actual: positive,
      predicted: isRelevant(relevanceOf(topic, terms) ?? 0),
    }));
  });
  const { precision, recall, f1 } = scoresOf(confusionOf(outcomes));
  console.log(`${name.padEnd(52)} precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}  F ${f1.toFixed(3)}`);
  return f1;
}

const byPage = foldsOf(pages.map((page) => [page]));
const sites = groupBy(pages, ({ site }) => site);
const bySite = foldsOf(sites.values());
console.log(
  `${pages.length} pages, ${pages.filter(({ positive }) => positive).length} on the topic, from ${sites.size} sites`,
);
measure(`against the background, ${FEW} members, split by site`, bySite, (members) => ({
  members: members.slice(0, FEW),
}));
measure("against the background, split by site", bySite, (members) => ({ members }));
measure("against the background, split by page", byPage, (members) => ({ members }));
measure(`against the others, ${FEW} of each, split by site`, bySite, (members, others) => ({
  members: members.slice(0, FEW),
  others: others.slice(0, FEW),
}));
measure("against the others, split by site", bySite, (members, others) => ({ members, others }));
const f1 = measure("against the others, split by page", byPage, (members, others) => ({ members, others }));
process.exitCode = f1 >= Number(values.f1) ? 0 : 1;
