// Counts the terms that pages in general use, in the form that lib/features/topics/classifier/background.ts reads.
import { groupBy } from "../../dist/lib/ports/many.js";
import { mean } from "../../dist/lib/stats/descriptive.js";

/** A term of fewer pages says what those were about, rather than what is common. */
const FEWEST_PAGES_WITH_A_TERM = 3;

export function backgroundOf(pages) {
  const languages = [...groupBy(pages, ({ language }) => language)].map(([language, some]) => {
    const uses = groupBy(
      some.flatMap(({ counts }) => counts),
      ([term]) => term,
    );
    const common = [...uses].filter(([, used]) => used.length >= FEWEST_PAGES_WITH_A_TERM);
    const entries = common.map(([term, used]) => {
      const typical = Math.exp(mean(used.map(([, count]) => Math.log(count))));
      return [term, [Math.ceil((100 * used.length) / some.length), Math.ceil(typical)]];
    });
    return [language, entries.sort(([a], [b]) => (a < b ? -1 : 1))];
  });
  return Object.fromEntries(
    languages.flatMap(([language, entries]) => (entries.length > 0 ? [[language, Object.fromEntries(entries)]] : [])),
  );
}
