// Which language a text is in, by its script and then by its commonest words. It answers only when it is sure.
import { words } from "./tokens.ts";

const SAMPLE_CHARS = 3000;
/** How far the best language must be ahead of the next. */
const LEAD = 1.5;

const SCRIPTS = {
  Latin: /\p{sc=Latin}/gu,
  Cyrillic: /\p{sc=Cyrillic}/gu,
  Han: /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu,
  Hangul: /\p{sc=Hangul}/gu,
  Arabic: /\p{sc=Arabic}/gu,
  Greek: /\p{sc=Greek}/gu,
  Hebrew: /\p{sc=Hebrew}/gu,
  Thai: /\p{sc=Thai}/gu,
  Devanagari: /\p{sc=Devanagari}/gu,
};
export type Script = keyof typeof SCRIPTS;

const ONLY_LANGUAGE: Partial<Record<Script, string>> = {
  Hangul: "ko",
  Greek: "el",
  Hebrew: "he",
  Thai: "th",
  Devanagari: "hi",
};

const COMMON_WORDS = Object.entries({
  en: "the of and to for is on with that by from are this was at as it an you",
  de: "der die und das den von zu mit ist für auf im des nicht ein eine sich dem auch zur",
  fr: "le la les de des et du en un une est pour dans que qui sur au par pas aux",
  es: "el la los las de del y en que un una por con para es se al su más como",
  pt: "o os de do da dos das e em que um uma para com não no na por ao mais",
  it: "il la di del della e che un una per con non è sono le dei nel alla gli delle",
  nl: "de het een van en op te dat voor met zijn niet aan ook bij naar wordt uit",
  sv: "och att det som en på är av för med till den har inte om ett från",
  da: "og at det som en på er af for med til den har ikke om et fra efter blev",
  no: "og å det som en på er av for med til den har ikke om et fra etter ble",
  fi: "ja on ei että oli se myös kun mutta ovat tai sekä kanssa hän joka mukaan",
  pl: "i w na z się sie do nie jest że ze o od po dla oraz przez jak czy są",
  cs: "v se na je že z o do pro jsou ve jako ale nebo také které který při",
  hu: "az és hogy nem egy meg van volt csak már vagy még mint szerint",
  ro: "și şi în de la cu pe din pentru este care nu să un mai sunt",
  tr: "ve bir bu için ile olarak daha çok olan gibi en sonra kadar her",
  id: "yang dan di untuk dengan ini dari dalam tidak akan pada juga ke itu adalah",
  vi: "và của là các có trong được cho không với những một người này",
  ru: "и в не на что с по это как из для от к о или был также",
  uk: "і в не на що з та це як із для від до у або був також",
  bg: "и в не на че с за да се от е са като това или ще",
}).map(([language, list]) => [language, new Set(list.split(" "))] as const);

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** The script of most of a text's letters. A Han or Hangul character counts as three. */
export function scriptOf(text: string): Script | undefined {
  const sample = text.slice(0, SAMPLE_CHARS);
  const counts = Object.entries(SCRIPTS).map(
    ([script, letters]) => [script as Script, countOf(letters, sample) * (script.startsWith("Han") ? 3 : 1)] as const,
  );
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  return counts.find(([, count]) => count > total * 0.6)?.[0];
}

function byCommonWords(sample: string): string | undefined {
  const all = words(sample);
  const [best, next] = COMMON_WORDS.map(([language, common]) => ({
    language,
    hits: all.filter((word) => common.has(word)).length,
  })).sort((a, b) => b.hits - a.hits);
  if (!best || best.hits < all.length * 0.08) return undefined;
  // A short text is taken for English without a clear lead. A title may have only one stop word, and English shares
  // "on" with Finnish and "for" with Danish.
  if (best.language === "en" && all.length < 30) return "en";
  return best.hits > (next?.hits ?? 0) * LEAD ? best.language : undefined;
}

/** An ISO 639-1 code, or undefined for a text that is too short, mixed, or in a language not known here. */
export function languageOf(text: string): string | undefined {
  const sample = text.slice(0, SAMPLE_CHARS);
  const script = scriptOf(sample);
  if (!script) return undefined;
  if (script === "Han") return countOf(/[ぁ-ヿ]/g, sample) > countOf(SCRIPTS.Han, sample) / 20 ? "ja" : "zh";
  if (script === "Arabic") return countOf(/[پچژگکی]/g, sample) > countOf(SCRIPTS.Arabic, sample) / 30 ? "fa" : "ar";
  return ONLY_LANGUAGE[script] ?? byCommonWords(sample);
}

export const languageName = (code: string): string =>
  new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;
