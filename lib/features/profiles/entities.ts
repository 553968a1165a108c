// The names, sums of money and percentages in a text. The paper used Stanford's trained recognizer. This goes by
// capital letters, so it finds no names in a script that has none.
import { isStopWord } from "../../page/stems.ts";

const WORD = String.raw`\p{Lu}[\p{L}\p{M}\d]{0,30}(?:[-.&]\p{L}[\p{L}\p{M}]{0,30}){0,3}`;
const JOINT = "(?:of|for|de|del|da|van|von|al) ";
const NAME = new RegExp(String.raw`(?<![\p{L}\p{M}\d])${WORD}(?: (?:${JOINT})?${WORD}){0,5}`, "gu");
const AMOUNT = /\p{Sc} ?\d[\d,.]{0,15}(?<=\d)(?: [mb]illion)?|\b\d[\d,.]{0,15} ?(?:%|per ?cent\b|\p{Sc})/gu;

/** In lower case. Empty unless there is a name, since amounts alone say too little of what a page is about. */
export function entitiesIn(sentences: readonly string[], language: string): Set<string> {
  const found = new Set<string>();
  for (const sentence of sentences) {
    const firstLetterAt = sentence.search(/[\p{L}\d]/u);
    for (const { 0: name, index } of sentence.matchAll(NAME)) {
      const words = name.toLowerCase().split(" ");
      // Any word has a capital at the start of a sentence. An acronym such as WHO is no stop word.
      const isAcronym = /^\p{Lu}{2}/u.test(name);
      if (index === firstLetterAt && words.length === 1 && !isAcronym) continue;
      const start = isAcronym ? 0 : words.findIndex((word) => !isStopWord(word, language));
      if (start >= 0 && name.length > 1) found.add(words.slice(start).join(" "));
    }
  }
  if (found.size === 0) return found;
  for (const [amount] of sentences.join("\n").matchAll(AMOUNT))
    found.add(amount.replace(/per ?cent/, "%").replaceAll(" ", ""));
  return found;
}
