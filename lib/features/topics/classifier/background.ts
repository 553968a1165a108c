// What pages in general are like, for learning a topic that has no other collection to be told from.
import { groupBy } from "../../../ports/many.ts";
import { mean, range } from "../../../stats/descriptive.ts";
import { seededRandom } from "../../../stats/random.ts";
import type { Terms } from "./terms.ts";

/** For each language and term: the percentage of pages that use it, and how often they typically do. */
export type Background = Readonly<Record<string, Readonly<Record<string, readonly number[]>>>>;

const STAND_INS = 100;
/** A term of fewer pages says what those were about, rather than what is common. */
const FEWEST_PAGES_WITH_A_TERM = 3;

export function backgroundOf(pages: readonly Terms[]): Background {
  const languages = [...groupBy(pages, ({ language }) => language)].map(([language, some]) => {
    const uses = groupBy(
      some.flatMap(({ counts }) => counts),
      ([term]) => term,
    );
    const common = [...uses].filter(([, used]) => used.length >= FEWEST_PAGES_WITH_A_TERM);
    const entries = common.map(([term, used]) => {
      const typical = Math.exp(mean(used.map(([, count]) => Math.log(count))));
      return [term, [Math.ceil((100 * used.length) / some.length), Math.ceil(typical)]] as const;
    });
    return [language, entries.sort(([a], [b]) => (a < b ? -1 : 1))] as const;
  });
  return Object.fromEntries(
    languages.flatMap(([language, entries]) => (entries.length > 0 ? [[language, Object.fromEntries(entries)]] : [])),
  );
}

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
