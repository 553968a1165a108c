// All that has been learnt of one page's content, how a new version compares with it, and learning from that version.

import type { Page } from "../../page/page.ts";
import type { Observation } from "../contract.ts";
import { type FileMemory, hasOutgrown, isFirstReading, rememberFile } from "../files.ts";
import { remember, type SignMemory } from "../signs/index.ts";
import { FITTED } from "./chance.ts";
import { firstHabit, type Habit, habitAfter, type Innovations, innovationsOf } from "./habit.ts";
import { type Readings, readingsOf } from "./identity.ts";
import { type Memory, memoryOf, type Past, pastOf } from "./memory.ts";
import { pathKeysOf } from "./path.ts";
import { type Reading, readingFor, type Sketch, sketchOf } from "./sketch.ts";
import { keysIn } from "./terms.ts";

export type Model = Readonly<{
  /** A file that has no text to read is watched by its hash alone. */
  isFile: boolean;
  /** It has been found to be on its collection's topic. */
  onTopic: boolean;
  reading: Reading;
  /** The terms of the link's path. They stay if the link gets another address, since the memory counts these. */
  pathKeys: readonly number[];
  memory: Memory;
  habit: Habit;
  signs: SignMemory;
  /** For a document or a data file. */
  file?: FileMemory;
  /** A second form that the page may have, as it was when the page left it. It has no `other` of its own. */
  other?: Readonly<{ model: Model; leftMs: number }>;
}>;

export type Comparison = Readonly<{
  page: Page;
  sketch: Sketch;
  past: Past;
  readings: Readings;
  innovations: Innovations;
}>;

/** The chance of being on the collection's topic from which a page counts as on it. */
export const ON_TOPIC = 0.7;

const isOnTopic = ({ relevance = 0 }: Observation): boolean => relevance >= ON_TOPIC;

export function firstModel(page: Page, observation: Observation): Model {
  const reading = readingFor(page);
  const pathKeys = pathKeysOf(observation.url, reading.language);
  return {
    isFile: page.kind === "other",
    onTopic: isOnTopic(observation),
    reading,
    pathKeys,
    memory: memoryOf(sketchOf(page, reading), observation.timeMs, pathKeys),
    habit: firstHabit(FITTED.priors),
    signs: remember(page),
    ...(page.format && { file: rememberFile(page) }),
  };
}

/** `untilMs` is when the last good version stopped being served. */
export function compare(model: Model, page: Page, { url, citedTitle = "" }: Observation, untilMs: number): Comparison {
  const { reading, pathKeys, memory, habit } = model;
  const sketch = sketchOf(page, reading);
  const past = pastOf(memory, untilMs);
  const readings = readingsOf(memory, past, sketch, { url, pathKeys, titleKeys: keysIn(citedTitle, reading.language) });
  return { page, sketch, past, readings, innovations: innovationsOf(habit, readings) };
}

/**
 * How unusual the change is for this page, in standard deviations: Stouffer's sum of three innovations. A redesign
 * moves them together, whereas on a lively page one or another passes its prediction by chance every week.
 */
export const surpriseOf = ({ innovations: { wording, departure, shrinkage } }: Comparison): number =>
  Math.max(0, (wording + departure + Math.abs(shrinkage)) / Math.sqrt(3));

const NOTABLE_DEVIATIONS = 2;

/** A change that is unusual for this page, such as a redesign. */
export const isNotable = (comparison: Comparison): boolean => surpriseOf(comparison) >= NOTABLE_DEVIATIONS;

/** After a redesign the old design counts for only this long, or each later edit would look like the redesign again. */
const DAYS_BEFORE_A_REDESIGN = 2;
const LEAST_WORDING_OF_A_REDESIGN = 0.5;

/** The model after a harmless change. */
export function learn(model: Model, comparison: Comparison, observation: Observation): Model {
  const { page, sketch, past, readings, innovations } = comparison;
  if (isFirstReading(model, page)) return firstModel(page, observation);
  if ((sketch.partial && !page.data) || hasOutgrown(model, page)) return model;
  // A drift is notable too, but comes in small steps, and must not shorten the memory that shows it.
  const isRedesign = readings.wording >= LEAST_WORDING_OF_A_REDESIGN && innovations.wording >= 2;
  const days = isRedesign ? Math.min(past.days, DAYS_BEFORE_A_REDESIGN) : past.days;
  return {
    ...model,
    onTopic: model.onTopic || isOnTopic(observation),
    memory: memoryOf(sketch, observation.timeMs, model.pathKeys, { ...past, days }, model.memory.domains),
    habit: habitAfter(model.habit, readings, FITTED.priors),
    signs: remember(page, model.signs),
    ...((page.format || model.file) && { file: rememberFile(page, model.file) }),
  };
}

/** The model after an abnormal change that is to be the new normal. How far the page is apt to move is not forgotten. */
export const relearn = (model: Model, { page }: Comparison, observation: Observation): Model => ({
  ...firstModel(page, observation),
  habit: model.habit,
  signs: remember(page, model.signs),
});
