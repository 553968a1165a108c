// Stop words and stems: what is left of a text's words when grammar is set aside.

import { stemmer as arabicStem } from "@orama/stemmers/arabic";
import { stemmer as danishStem } from "@orama/stemmers/danish";
import { stemmer as dutchStem } from "@orama/stemmers/dutch";
import { stemmer as englishStem } from "@orama/stemmers/english";
import { stemmer as finnishStem } from "@orama/stemmers/finnish";
import { stemmer as frenchStem } from "@orama/stemmers/french";
import { stemmer as germanStem } from "@orama/stemmers/german";
import { stemmer as italianStem } from "@orama/stemmers/italian";
import { stemmer as norwegianStem } from "@orama/stemmers/norwegian";
import { stemmer as portugueseStem } from "@orama/stemmers/portuguese";
import { stemmer as russianStem } from "@orama/stemmers/russian";
import { stemmer as spanishStem } from "@orama/stemmers/spanish";
import { stemmer as swedishStem } from "@orama/stemmers/swedish";
import { stemmer as turkishStem } from "@orama/stemmers/turkish";
import { stopwords as arabic } from "@orama/stopwords/arabic";
import { stopwords as danish } from "@orama/stopwords/danish";
import { stopwords as dutch } from "@orama/stopwords/dutch";
import { stopwords as english } from "@orama/stopwords/english";
import { stopwords as finnish } from "@orama/stopwords/finnish";
import { stopwords as french } from "@orama/stopwords/french";
import { stopwords as german } from "@orama/stopwords/german";
import { stopwords as italian } from "@orama/stopwords/italian";
import { stopwords as japanese } from "@orama/stopwords/japanese";
import { stopwords as mandarin } from "@orama/stopwords/mandarin";
import { stopwords as norwegian } from "@orama/stopwords/norwegian";
import { stopwords as portuguese } from "@orama/stopwords/portuguese";
import { stopwords as russian } from "@orama/stopwords/russian";
import { stopwords as spanish } from "@orama/stopwords/spanish";
import { stopwords as swedish } from "@orama/stopwords/swedish";
import { stopwords as turkish } from "@orama/stopwords/turkish";
import { findWords, hashOf, NUMBERS_PER_WORD, words } from "./tokens.ts";

type Grammar = Readonly<{ stopWords: ReadonlySet<string>; stem?: (word: string) => string }>;

/** English has Porter's stemmer, and the others Snowball's. */
const GRAMMARS: ReadonlyMap<string, Grammar> = new Map([
  ["en", { stopWords: new Set(english), stem: englishStem }],
  ["de", { stopWords: new Set(german), stem: germanStem }],
  ["fr", { stopWords: new Set(french), stem: frenchStem }],
  ["es", { stopWords: new Set(spanish), stem: spanishStem }],
  ["it", { stopWords: new Set(italian), stem: italianStem }],
  ["pt", { stopWords: new Set(portuguese), stem: portugueseStem }],
  ["nl", { stopWords: new Set(dutch), stem: dutchStem }],
  ["sv", { stopWords: new Set(swedish), stem: swedishStem }],
  ["da", { stopWords: new Set(danish), stem: danishStem }],
  ["no", { stopWords: new Set(norwegian), stem: norwegianStem }],
  ["fi", { stopWords: new Set(finnish), stem: finnishStem }],
  ["ru", { stopWords: new Set(russian), stem: russianStem }],
  ["tr", { stopWords: new Set(turkish), stem: turkishStem }],
  ["ar", { stopWords: new Set(arabic), stem: arabicStem }],
  ["ja", { stopWords: new Set(japanese) }],
  ["zh", { stopWords: new Set(mandarin) }],
]);

/** The tag for a language that has no stop words or stemmer here. Its words stand as they are. */
const UNKNOWN_LANGUAGE = "und";

const SAMPLE_CHARACTERS = 4000;
/** Running text is a third stop words, and headlines a sixth. Another language's list matches fewer by accident. */
const LEAST_STOP_SHARE = 0.04;
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const HAN = /\p{sc=Han}/gu;

const LANGUAGES = [...GRAMMARS.keys()];

/** By a stop word's hash, the places in `LANGUAGES` of those that have it. */
let languagesByStopWord: Map<number, number[]> | undefined;

function indexStopWords(): Map<number, number[]> {
  const index = new Map<number, number[]>();
  for (const [place, { stopWords }] of [...GRAMMARS.values()].entries()) {
    for (const word of stopWords)
      if (word.length > 1) index.set(hashOf(word), [...(index.get(hashOf(word)) ?? []), place]);
  }
  return index;
}

/** Whose stop words and stemmer suit a text best. It reads the start of the text only. */
export function grammarOf(text: string): string {
  const start = text.slice(0, SAMPLE_CHARACTERS);
  const sample = findWords(start);
  const count = sample.length / NUMBERS_PER_WORD;
  if ((start.match(KANA)?.length ?? 0) > count / 6) return "ja";
  if ((start.match(HAN)?.length ?? 0) > count / 3) return "zh";
  languagesByStopWord ??= indexStopWords();
  const hits = LANGUAGES.map(() => 0);
  for (let at = 0; at < sample.length; at += NUMBERS_PER_WORD) {
    for (const place of languagesByStopWord.get(sample[at] as number) ?? []) hits[place] = (hits[place] as number) + 1;
  }
  const most = Math.max(...hits);
  return most > count * LEAST_STOP_SHARE ? (LANGUAGES[hits.indexOf(most)] as string) : UNKNOWN_LANGUAGE;
}

export const hasGrammar = (language: string): boolean => GRAMMARS.has(language);

export const isStopWord = (word: string, language: string): boolean =>
  GRAMMARS.get(language)?.stopWords.has(word) ?? false;

const LONGEST_STEMMED = 40;

/** Numbers, identifiers and lone letters say nothing of what a text is about. A lone Han character is a word. */
const MEANINGLESS = /\p{N}|^\P{sc=Han}$/u;

/** The stem of a lower-case word that carries meaning, or else nothing. For a caller with a cache of its own. */
export function findTerm(word: string, language: string): string | undefined {
  if (MEANINGLESS.test(word) || isStopWord(word, language)) return undefined;
  const stem = GRAMMARS.get(language)?.stem;
  return stem && word.length <= LONGEST_STEMMED ? stem(word) : word;
}

const MOST_CACHED = 100_000;
const cached = new Map<string, string | undefined>();

/** `findTerm`, remembered. */
export function termOf(word: string, language: string): string | undefined {
  if (word.length > LONGEST_STEMMED) return findTerm(word, language);
  const key = `${language} ${word}`;
  if (cached.size >= MOST_CACHED) cached.clear();
  if (!cached.has(key)) cached.set(key, findTerm(word, language));
  return cached.get(key);
}

/** The stems of a text's words in order, without stop words and numbers. */
export const terms = (text: string, language: string = grammarOf(text)): string[] =>
  words(text).flatMap((word) => termOf(word, language) ?? []);
