// Learns the words that many spam sites use and few others do.
import { fold } from "../../dist/lib/judge/condition/phrases/notation.js";
import { spamSampleOf } from "../../dist/lib/judge/condition/spam-signs.js";
import { words } from "../../dist/lib/page/tokens.js";

const LEAST_SPAM_SITES = 3;
const EVERYDAY_WORDS = 7000;
const MOST_SHARED = 0.33;
/** A word must be on this many times as large a share of the spam sites as of the healthy ones. */
const LEAST_LIFT = 30;

const known = new WeakMap();

/** Pairs of letters from scripts without spaces say too little, unless each letter is a word. */
const isTelling = (word) => /^\p{sc=Han}{2}$/u.test(word) || (word.length > 2 && /\p{L}/u.test(word));

/** Enough of a word to stand for all its endings. */
const stemOf = (word) => word.slice(0, 7);

/** `lists` are texts with a word on each line, the commonest first. */
export const everydayWords = (lists) =>
  new Set(lists.flatMap((list) => words(fold(list.split("\n", EVERYDAY_WORDS).join(" "))).map(stemOf)));

function wordsOf(page) {
  if (!known.has(page))
    known.set(page, [...new Set(words(Object.values(spamSampleOf(page)).join("\n")))].filter(isTelling));
  return known.get(page);
}

function sitesByWord(samples, isWanted = () => true) {
  const sites = new Map();
  for (const { page, site } of samples) {
    for (const word of wordsOf(page).filter(isWanted)) sites.set(word, (sites.get(word) ?? new Set()).add(site));
  }
  return { count: new Set(samples.map(({ site }) => site)).size, sites };
}

/** A network of sites that share one text counts as one site, or its every word would be learnt. */
function withoutCopies(samples) {
  const kept = [];
  for (const sample of samples) {
    const own = new Set(wordsOf(sample.page));
    const shared = ({ page }) => wordsOf(page).filter((word) => own.has(word)).length;
    const original = kept.find((other) => shared(other) > own.size * MOST_SHARED);
    kept.push(original ? { ...sample, site: original.site } : sample);
  }
  return kept;
}

/** In some languages nearly all our pages are spam, so a list must rule out their `everyday` words. */
export function learnVocabulary(samples, everyday) {
  const spam = sitesByWord(withoutCopies(samples.filter(({ label }) => label === "spam")));
  const isCommon = (word) => spam.sites.get(word)?.size >= LEAST_SPAM_SITES && !everyday.has(stemOf(word));
  const healthy = sitesByWord(
    samples.filter(({ label }) => label === "ok"),
    isCommon,
  );
  const liftOf = (word) =>
    spam.sites.get(word).size / spam.count / (((healthy.sites.get(word)?.size ?? 0) + 1) / healthy.count);
  return new Set([...spam.sites.keys()].filter((word) => isCommon(word) && liftOf(word) >= LEAST_LIFT).sort());
}
