// What a profile needs of one page.
import type { Page } from "../../page/page.ts";
import { readability } from "../../page/readability.ts";
import { grammarOf, isStopWord } from "../../page/stems.ts";
import { visibleBlocks } from "../../page/text.ts";
import { sentences, words } from "../../page/tokens.ts";
import { isoDay } from "../../ports/clock.ts";
import { mean, sum } from "../../stats/descriptive.ts";
import {
  type Clues,
  type DateReader,
  type Dating,
  datesInContent,
  datesInMarkup,
  datesInUrl,
  earliestOf,
} from "./dates.ts";
import { entitiesIn } from "./entities.ts";

export type Traits = Readonly<{
  /** Each sentence's words, less stop words and numbers, joined by spaces. */
  phrases: readonly string[];
  entities: readonly string[];
  /** The mean of the three readability measures. Only English prose has one, since they were fitted to that. */
  grade?: number;
  published?: Dating;
  contentDatesMs: readonly number[];
}>;

/** About 3,000 words. The rest of a longer page is not read. */
export const MOST_CHARACTERS = 20_000;
const MOST_CONTENT_DATES = 100;
const PROSE_CHARACTERS = 80;
const LEAST_PROSE_CHARACTERS = 200;

const lengthOf = (texts: readonly string[]): number => sum(texts.map(({ length }) => length));

function upToLimit(texts: readonly string[]): string[] {
  let room = MOST_CHARACTERS;
  return texts.flatMap((text) => {
    const kept = text.slice(0, room);
    room -= kept.length;
    return kept || [];
  });
}

/** The page's paragraphs, without menus, captions and lists of links. A page that has too few gives all its text. */
function contentOf(page: Page): Readonly<{ texts: string[]; isProse: boolean }> {
  const linked = new Map<number | undefined, number>();
  for (const { block, text } of page.links) linked.set(block, (linked.get(block) ?? 0) + text.length);
  const prose = page.blocks
    .filter(({ text, region, hidden }, at) => {
      const isLinks = (linked.get(at) ?? 0) > text.length / 2;
      return region === "main" && !hidden && !isLinks && text.length >= PROSE_CHARACTERS;
    })
    .map(({ text }) => text);
  const isProse = lengthOf(prose) >= LEAST_PROSE_CHARACTERS;
  const visible = visibleBlocks(page);
  const main = visible.filter(({ region }) => region === "main");
  return { texts: upToLimit(isProse ? prose : (main.length > 0 ? main : visible).map(({ text }) => text)), isProse };
}

/** Numbers and lone letters say nothing of a topic. A lone Han character is a word. */
const MEANINGLESS = /^(?:\p{N}+|\P{sc=Han})$/u;

const phraseOf = (sentence: string, language: string): string =>
  words(sentence)
    .filter((word) => !isStopWord(word, language) && !MEANINGLESS.test(word))
    .join(" ");

/** `clues` are what is known of the page's date from its headers and from archives. */
export type Seen = Readonly<{ url: string; seenMs: number; clues?: Clues }>;

export function traitsOf(page: Page, { url, seenMs, clues }: Seen, readDates: DateReader): Traits {
  const { texts, isProse } = contentOf(page);
  const language = grammarOf(texts.join("\n"));
  const all = texts.flatMap(sentences);
  const markup = datesInMarkup(page.markup, seenMs, readDates);
  const published = earliestOf({ ...clues, markup, url: datesInUrl(url) }, seenMs);
  const contentDatesMs = datesInContent(all, published?.timeMs ?? seenMs, readDates).slice(0, MOST_CONTENT_DATES);
  const named = [...entitiesIn(all, language)];
  return {
    phrases: all.map((sentence) => phraseOf(sentence, language)).filter(Boolean),
    entities: named.length > 0 ? [...named, ...contentDatesMs.map((timeMs) => isoDay(timeMs))] : [],
    grade: isProse && language === "en" ? mean(Object.values(readability(texts))) : undefined,
    published,
    contentDatesMs,
  };
}
