// The bad page that a curator was told of, and whether a later bad page is a different one.
import type { Page } from "../page/page.ts";
import { textOf } from "../page/text.ts";
import { hashOf, hashOfPair, scanWords, words } from "../page/tokens.ts";
import { DAY_MS } from "../ports/clock.ts";
import { range } from "../stats/descriptive.ts";
import type { Observation } from "./contract.ts";
import { versionOf } from "./turn.ts";

/** It is kept in the track, so it is small. */
export type ReportedPage = Readonly<{
  version?: string;
  title: string;
  words: string;
  /** It stayed as it was for days, so it does not rotate its text. */
  steady?: true;
  /** How many other pages this incident reported before it. */
  earlier?: number;
}>;

const SAMPLES = 40;

/** One-digit MinHash (Li and König 2010): two signatures agree in about the share of words that their pages share. */
function wordsOf(page: Page): string {
  const vocabulary = new Set<number>();
  scanWords(textOf(page), (hash) => vocabulary.add(hash));
  const digits = range(SAMPLES).map((seed) => {
    let least = 2 ** 32;
    for (const word of vocabulary) least = Math.min(least, hashOfPair(seed, word) >>> 0);
    return (least % 36).toString(36);
  });
  return digits.join("");
}

const sharedWords = (reported: ReportedPage, signature: string): number =>
  [...signature].filter((digit, at) => digit === reported.words[at]).length / SAMPLES;

/** Numbers are left out, since a title may hold a date or a count. */
const titleOf = ({ title }: Page): string => (hashOf(words(title.replace(/\d/g, "")).join()) >>> 12).toString(36);

/** Two unrelated texts in one language share up to a fifth of their words. */
const MOST_SHARED_BY_ANOTHER = 0.3;
const LEAST_SHARED_BY_THE_SAME = 0.8;
/** After this many more titles in one incident, the page is taken to rotate its title as well as its text. */
const MOST_RETITLINGS = 2;

/** New words alone may be the next day's edition or spam. They make another page under a new title, or after a steady one. */
export function isAnotherPage(reported: ReportedPage | undefined, { page }: Observation): boolean {
  if (!reported || !page || sharedWords(reported, wordsOf(page)) > MOST_SHARED_BY_ANOTHER) return false;
  return reported.steady ?? (titleOf(page) !== reported.title && (reported.earlier ?? 0) < MOST_RETITLINGS);
}

/** The page of this visit, as the one that is reported after `before`. */
export function reportedPage(observation: Observation, before?: ReportedPage): ReportedPage | undefined {
  const { page } = observation;
  if (!page) return before;
  const earlier = before && (before.earlier ?? 0) + 1;
  return { version: versionOf(observation), title: titleOf(page), words: wordsOf(page), earlier };
}

/** The reported page after a visit that found no other. Each further page must stand four times as long to be steady. */
export function seenAgain(reported: ReportedPage, observation: Observation, sinceMs: number): ReportedPage {
  const { page, timeMs } = observation;
  if (reported.steady || timeMs - sinceMs < 2 * DAY_MS * 4 ** (reported.earlier ?? 0)) return reported;
  const isSame = page
    ? sharedWords(reported, wordsOf(page)) >= LEAST_SHARED_BY_THE_SAME
    : versionOf(observation) === reported.version;
  return isSame ? { ...reported, steady: true } : reported;
}
