// Learns a topic: a linear SVM on the terms of highest document frequency, as in the study of topic dynamics
// that was made with the ACHE crawler.

import { isStray } from "../../../judge/relevance.ts";
import { range } from "../../../stats/descriptive.ts";
import { confusionOf, scoresOf } from "../../../stats/scores.ts";
import type { SparseVector } from "../../../stats/sparse.ts";
import { standInsFor } from "./background.ts";
import shipped from "./background.weights.json" with { type: "json" };
import { type Scale, scaleAround, scaleBetween } from "./calibration.ts";
import { type LinearSvm, linearMargin, trainLinearSvm } from "./linear-svm.ts";
import { chanceOf, type Topic } from "./model.ts";
import { type Terms, vectorOf } from "./terms.ts";

export const VOCABULARY_SIZE = 5000;
const FOLDS = 5;
/** Cross-validation needs a page for each of its folds. */
export const FEWEST_PAGES = FOLDS;
/** A curator's decision counts as this many pages. */
const DECISION_WEIGHT = 4;
/** A soft margin keeps to what the members share, where a hard one would learn the quirks of the stand-ins. */
const COST = { againstPages: 2, againstBackground: 0.1 };
/**
 * Off-topic members are left out of training only if there are at least this many members, and at most this share is
 * off. Otherwise they show that the topic is broad.
 */
const STRAYS = { fewestMembers: 8, mostShare: 0.2 };

export type TrainingPages = Readonly<{
  members: readonly Terms[];
  /** Pages on other topics. Without them, the shipped background stands in. */
  others?: readonly Terms[];
  accepted?: readonly Terms[];
  rejected?: readonly Terms[];
}>;

export type Trained = Readonly<{
  topic: Topic;
  /** The cross-validated F-measure on the members and the others, if there were others. */
  f1?: number;
}>;

type Example = Readonly<{ vector: SparseVector; positive: boolean; decided: boolean }>;
type Tried = Readonly<{ example: Example; margin: number }>;

function vocabularyOf(examples: readonly Example[]): Set<string> {
  const frequencies = new Map<string, number>();
  for (const { vector } of examples)
    for (const term of vector.keys()) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  const ranked = [...frequencies].sort((a, b) => b[1] - a[1]);
  return new Set(ranked.slice(0, VOCABULARY_SIZE).map(([term]) => term));
}

function learn(examples: readonly Example[], hasOthers: boolean): LinearSvm {
  const weighted = examples.flatMap((example) => range(example.decided ? DECISION_WEIGHT : 1).map(() => example));
  const vocabulary = vocabularyOf(weighted);
  const svm = trainLinearSvm(
    weighted.map(({ vector, positive }) => ({
      positive,
      vector: new Map([...vector].filter(([term]) => vocabulary.has(term))),
    })),
    { cost: hasOthers ? COST.againstPages : COST.againstBackground, balanced: true },
  );
  return hasOthers ? svm : { ...svm, bias: 0 };
}

/** Each example's margin under an SVM that has not seen it. Examples come side by side, so every fold has both. */
function* crossValidate(examples: readonly Example[], hasOthers: boolean): Generator<number, Tried[]> {
  const tried: Tried[] = [];
  for (const fold of range(FOLDS)) {
    const svm = learn(
      examples.filter((_, index) => index % FOLDS !== fold),
      hasOthers,
    );
    const held = examples.filter((_, index) => index % FOLDS === fold);
    tried.push(...held.map((example) => ({ example, margin: linearMargin(svm, example.vector) })));
    yield fold + 1;
  }
  return tried;
}

function scaleOf(tried: readonly Tried[], hasOthers: boolean): Scale {
  const side = (positive: boolean): number[] =>
    tried.filter(({ example }) => example.positive === positive).map(({ margin }) => margin);
  return hasOthers ? scaleBetween(side(true), side(false)) : scaleAround(side(true));
}

/**
 * The members that a classifier trained on the others finds off the topic. They are left out, because an SVM that was
 * trained on one would learn to call it relevant.
 */
function straysAmong(tried: readonly Tried[], { slope, edge }: Scale): Set<Example> {
  const members = tried.filter(({ example }) => example.positive && !example.decided);
  const strays = members.filter(({ margin }) => isStray(chanceOf(slope * (margin - edge))));
  const most = members.length < STRAYS.fewestMembers ? 0 : STRAYS.mostShare * members.length;
  const worst = strays.sort((a, b) => a.margin - b.margin).slice(0, most);
  return new Set(worst.map(({ example }) => example));
}

export const TRAINING_STEPS = FOLDS + 1;

/** A step can take seconds, so this pauses after each, with the number that it has taken. */
export function* trainInSteps(pages: TrainingPages): Generator<number, Trained> {
  const { members, others, accepted = [], rejected = [] } = pages;
  const hasOthers = others !== undefined;
  const side = (some: readonly Terms[], positive: boolean, decided = false): Example[] =>
    some.map((terms) => ({ vector: vectorOf(terms), positive, decided }));
  const examples = [
    ...side(members, true),
    ...side(accepted, true, true),
    ...side(others ?? standInsFor([...members, ...accepted], shipped), false),
    ...side(rejected, false, true),
  ];
  const tried = yield* crossValidate(examples, hasOthers);
  const scale = scaleOf(tried, hasOthers);
  const strays = straysAmong(tried, scale);
  const { weights, bias } = learn(
    examples.filter((example) => !strays.has(example)),
    hasOthers,
  );
  const { slope, edge } = scale;
  const outcomes = tried.map(({ example, margin }) => ({ actual: example.positive, predicted: margin >= edge }));
  return {
    topic: {
      weights: new Map([...weights].map(([term, weight]) => [term, slope * weight])),
      bias: slope * (bias - edge),
    },
    f1: hasOthers ? scoresOf(confusionOf(outcomes)).f1 : undefined,
  };
}

/** Needs `FEWEST_PAGES` members, and as many others if there are any. The same pages give the same topic. */
export function trainTopic(pages: TrainingPages): Trained {
  const steps = trainInSteps(pages);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
