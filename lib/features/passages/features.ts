// The 44 features by which Zhao and Hauff (2016) date a passage with no history. Times count back from the visit,
// so that a model does not age. docs/passage-dates.md lists them.
import type { Page } from "../../page/page.ts";
import { sentences, words } from "../../page/tokens.ts";
import { DAY_MS } from "../../ports/clock.ts";
import { mean, range, sum } from "../../stats/descriptive.ts";
import { type Expression, expressionsIn } from "./expressions.ts";
import { type Passage, SHORTEST_PASSAGE_CHARACTERS } from "./passage.ts";

/** The first features are those of the paper's baseline. */
export const BASELINE_FEATURES = 21;

const YEARS = 17;
/** The age in days that stands for "no date". A tree sets it apart with one split. */
const UNDATED = 99_999;
/** A longer passage is read only this far. */
const MOST_CHARACTERS = 5000;
/** How many short blocks away a dateline is looked for. */
const DATELINE_REACH = 4;

/** The paper tags verbs with CoreNLP. Auxiliaries and endings give nearly the same counts in English. */
const TENSES = [
  /\b(?:was|were|did|had|went|said|made|took|came|got|gave|found|won|became|began|\w{3,30}(?<!e)ed)\b/g,
  /\b(?:has|have|had) (?:been|\w{2,30}(?:ed|en))\b/g,
  /\b(?:is|are|am|has|have|do|does|says|can|may|must)\b/g,
  /\b\w{3,30}ing\b/g,
  /\b(?:will|shall|going to)\b|['’]ll\b/g,
];

const agesOf = (expressions: readonly Expression[], visitMs: number): number[] =>
  expressions.flatMap(({ timeMs }) => (timeMs === undefined ? [] : Math.round((visitMs - timeMs) / DAY_MS)));

function termFeatures(text: string): number[] {
  const lengths = sentences(text).map((sentence) => words(sentence).length);
  return [sum(lengths), lengths.length, Math.max(...lengths), Math.min(...lengths), mean(lengths)];
}

function timeFeatures(expressions: readonly Expression[], characters: number, visitMs: number): number[] {
  const ages = agesOf(expressions, visitMs);
  const [oldest, newest] = ages.length > 0 ? [Math.max(...ages), Math.min(...ages)] : [UNDATED, UNDATED];
  const [firstAt = -characters, lastAt = -characters] = [expressions[0]?.at, expressions.at(-1)?.at];
  return [
    expressions.length,
    ...["date", "time", "duration", "set"].map((wanted) => expressions.filter(({ type }) => type === wanted).length),
    oldest,
    newest,
    ages[0] ?? UNDATED,
    oldest - newest,
    firstAt / characters,
    lastAt / characters,
    (lastAt - firstAt) / Math.max(1, expressions.length - 1),
  ];
}

/** How often the visit's year is named, then the year before, and so on. Later and earlier years count at the ends. */
function yearFeatures(expressions: readonly Expression[], visitMs: number): number[] {
  const yearOf = (timeMs: number): number => new Date(timeMs).getUTCFullYear();
  const back = expressions.flatMap(({ timeMs }) =>
    timeMs === undefined ? [] : Math.min(YEARS - 1, Math.max(0, yearOf(visitMs) - yearOf(timeMs))),
  );
  return range(YEARS).map((years) => back.filter((one) => one === years).length);
}

/** The age of the nearest date in the short blocks around a passage, where bylines and headings put it. */
function datelineAge({ blocks }: Page, block: number, visitMs: number): number {
  for (const offset of range(DATELINE_REACH).flatMap((distance) => [-distance - 1, distance + 1])) {
    const text = blocks[block + offset]?.text ?? "";
    const [age] =
      /\d/.test(text) && text.length < SHORTEST_PASSAGE_CHARACTERS ? agesOf(expressionsIn(text, visitMs), visitMs) : [];
    if (age !== undefined) return age;
  }
  return UNDATED;
}

/** One row for each passage. */
export function featuresOf(page: Page, passages: readonly Passage[], visitMs: number): number[][] {
  const offsets = [0];
  for (const { text } of page.blocks) offsets.push((offsets.at(-1) ?? 0) + text.length);
  const pageCharacters = offsets.at(-1) || 1;
  let [previousEnd, expressionsBefore] = [0, 0];
  return passages.map((passage) => {
    const [text, start] = [passage.text.slice(0, MOST_CHARACTERS), offsets[passage.block] ?? 0];
    const expressions = expressionsIn(text, visitMs);
    const place = [start / pageCharacters, text.length / pageCharacters, start - previousEnd, expressionsBefore];
    previousEnd = start + passage.text.length;
    expressionsBefore += expressions.length;
    return [
      ...place,
      ...termFeatures(text),
      ...timeFeatures(expressions, text.length, visitMs),
      ...yearFeatures(expressions, visitMs),
      ...TENSES.map((tense) => text.toLowerCase().match(tense)?.length ?? 0),
      datelineAge(page, passage.block, visitMs),
    ];
  });
}
