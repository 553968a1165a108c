// What pages in general are like, for learning a topic that has no other collection to be told from.
import { range } from "../../../stats/descriptive.ts";
import { seededRandom } from "../../../stats/random.ts";
import type { Terms } from "./terms.ts";

/** For each language and term: the percentage of pages that use it, and how often they typically do. */
export type Background = Readonly<Record<string, Readonly<Record<string, readonly number[]>>>>;

const STAND_INS = 100;

/**
 * Makes artificial pages on no topic, as negative examples. They have the members' mix of languages, so that the
 * classifier does not take a language for the topic.
 */
export function standInsFor(members: readonly Terms[], background: Background): Terms[] {
  const random = seededRandom(1);
  const languages = members.map(({ language }) => language).sort();
  return range(STAND_INS).map((index) => {
    const language = languages[Math.floor(((index + 0.5) * languages.length) / STAND_INS)] ?? "";
    const drawn = Object.entries(background[language] ?? {}).filter(([, [percent = 0]]) => 100 * random() < percent);
    return { language, counts: drawn.map(([term, [, count = 1]]) => [term, count] as const) };
  });
}
