// Ranking the pages that were found, with the evidence for each.
import { containment, resemblance, SAME_RESEMBLANCE, type Shingles, shinglesOf } from "../../page/resemblance.ts";
import { words } from "../../page/tokens.ts";
import { sum } from "../../stats/descriptive.ts";
import { percent } from "../../stats/figures.ts";
import { cosine, type SparseVector } from "../../stats/sparse.ts";
import { type Content, contentOfText, type Weigher, weigherFor } from "../archives/index.ts";
import { restorationError } from "./restoration.ts";

/** How a page was found. */
export const SOURCES = ["redirect", "canonical", "address", "sitemap", "parent", "collection", "search"] as const;
export type Source = (typeof SOURCES)[number];

/** A healthy page that we fetched. `searchRank` is its place among the results for the signature. */
export type Found = Readonly<{ url: string; source: Source; content: Content; searchRank?: number }>;

/** `same`: confidently the lost page. `similar`: like it. `substitute`: on its subject, where no copy is known. */
export const KINDS = ["same", "similar", "substitute"] as const;

export type Replacement = Readonly<{
  url: string;
  source: Source;
  /** From 0 to 1. */
  score: number;
  kind: (typeof KINDS)[number];
  title: string;
  reasons: readonly string[];
  /** Of three-word shingles. Absent for a substitute. */
  resemblance?: number;
  cosine: number;
  /** How much it would disturb the collection: see `restorationError`. */
  restorationError?: number;
  /** Which of the dissertation's two rules chose a substitute. */
  pick?: "top-ranked" | "top-similar";
}>;

const MOST_OFFERED = 10;
const RETITLED_RESEMBLANCE = 0.75;
const LEAST_SCORE = 0.1;

const rounded = (value: number): number => Math.round(value * 1000) / 1000;

const shingled = new WeakMap<Content, Shingles>();
function shinglesIn(content: Content): Shingles {
  const shingles = shingled.get(content) ?? shinglesOf(content.blocks.join("\n"));
  shingled.set(content, shingles);
  return shingles;
}

/**
 * An edit changes words here and there, whereas another page on the same template lacks whole blocks. An index that
 * quotes all of the lost page lacks none, so it does not make that page look like template.
 */
function isAnotherPage(lost: Content, blocks: readonly Shingles[], other: Content): boolean {
  const lacking = blocks.filter((block) => containment(block, shinglesIn(other)) < 0.3);
  const share = sum(lacking.map(({ size }) => size)) / (sum(blocks.map(({ size }) => size)) || 1);
  return share > (titlesAgree(lost, other) ? 0.1 : 0.03);
}

/** Blocks that stand on other pages are their site's template, and prove nothing. Each is given with two of those pages. */
function templateOf(lost: Content, others: readonly Content[]): Map<string, Content[]> {
  const blocks = lost.blocks.map((block) => shinglesOf(block));
  const pagesWith = new Map<string, Content[]>();
  for (const other of others.filter((page) => isAnotherPage(lost, blocks, page))) {
    for (const block of new Set(other.blocks))
      pagesWith.set(block, [...(pagesWith.get(block) ?? []).slice(0, 1), other]);
  }
  return pagesWith;
}

/** A site's name is often added to a title or dropped from it, so one need only hold the other. */
function titlesAgree(a: Content, b: Content): boolean {
  const [first, second] = [new Set(words(a.title)), new Set(words(b.title))];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared >= 0.85 * Math.min(first.size, second.size) && shared * 3 >= Math.max(first.size, second.size);
}

type Likeness = Readonly<{ resemblance: number; cosine: number; kept: number; same: boolean }>;

function likeness(lost: Content, found: Content, template: Map<string, Content[]>, weigh: Weigher): Likeness {
  const ownPart = (content: Content): Content => {
    const own = content.blocks.filter((block) => !template.get(block)?.some((page) => page !== found));
    return own.length === content.blocks.length ? content : contentOfText(content.title, own);
  };
  const [before, after] = [ownPart(lost), ownPart(found)];
  const alike = resemblance(shinglesIn(before), shinglesIn(after));
  return {
    resemblance: alike,
    cosine: cosine(weigh(before.counts), weigh(after.counts)),
    kept: containment(shinglesIn(before), shinglesIn(after)),
    same: alike >= (titlesAgree(lost, found) ? SAME_RESEMBLANCE : RETITLED_RESEMBLANCE),
  };
}

/** A quick test, by which a search can stop early. */
export const looksLike = (lost: Content, found: Content): boolean =>
  titlesAgree(lost, found) && resemblance(shinglesIn(lost), shinglesIn(found)) >= SAME_RESEMBLANCE;

const HOW_FOUND: Readonly<Record<Source, string>> = {
  redirect: "The old address leads, or once led, to it.",
  canonical: "The page named it as its own address.",
  address: "Its address is a variant of the old one.",
  sitemap: "The site's sitemap lists it.",
  parent: "The site's own pages lead to it.",
  collection: "It is already in this collection.",
  search: "A web search found it.",
};

/** Best first. `siblings` are other pages of the collection. */
export function rankAgainstCopy(lost: Content, found: readonly Found[], siblings: readonly Content[]): Replacement[] {
  const fetched = found.map(({ content }) => content);
  const weigh = weigherFor([...siblings, ...fetched]);
  const template = templateOf(lost, fetched);
  const rest = siblings.map(({ counts }) => ({ before: counts }));
  return found
    .map((one) => ({ ...one, alike: likeness(lost, one.content, template, weigh) }))
    .map((one) => ({ ...one, score: rounded((one.alike.resemblance + one.alike.cosine) / 2) }))
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => Number(b.alike.same) - Number(a.alike.same) || b.score - a.score)
    .slice(0, MOST_OFFERED)
    .map(({ url, source, score, content, alike }) => ({
      url,
      source,
      score,
      kind: alike.same ? "same" : "similar",
      title: content.title,
      reasons: [
        `It has ${percent(alike.kept)} of the lost page's wording.`,
        ...(lost.title && lost.title === content.title ? ["It has the same title."] : []),
        HOW_FOUND[source],
      ],
      resemblance: rounded(alike.resemblance),
      cosine: rounded(alike.cosine),
      restorationError:
        rest.length > 0
          ? rounded(restorationError([{ before: lost.counts, after: content.counts }, ...rest]))
          : undefined,
    }));
}

/** The dissertation looks at this many results. */
const TOP_RESULTS = 5;

/** Of the two results that are most like each other, the one that is ranked higher. */
function topSimilar(results: readonly Found[], weigh: Weigher): Found | undefined {
  const pairs = results.flatMap((first, at) =>
    results
      .slice(at + 1)
      .map((second) => ({ first, alike: cosine(weigh(first.content.counts), weigh(second.content.counts)) })),
  );
  return pairs.sort((a, b) => b.alike - a.alike)[0]?.first;
}

const WHY_PICKED = {
  "top-ranked": "It ranks first for the link's text and the collection's subject.",
  "top-similar": "It is the better of the two results that agree most with each other.",
} as const;

/** Where no copy is known. With no search results, the site's own pages are ranked by their likeness to `theme`. */
export function rankSubstitutes(
  anchor: Content,
  theme: SparseVector,
  found: readonly Found[],
  weigh: Weigher,
): Replacement[] {
  const scoreOf = ({ content }: Found): number => rounded(cosine(theme, weigh(content.counts)));
  // A few words of anchor text have a small cosine with any long page, even the one that they name.
  const isNamed = ({ content }: Found): boolean => anchor.title !== "" && titlesAgree(anchor, content);
  const fitting = found
    .filter((one) => isNamed(one) || scoreOf(one) >= LEAST_SCORE)
    .sort((a, b) => Number(isNamed(b)) - Number(isNamed(a)) || scoreOf(b) - scoreOf(a));
  const searched = found
    .filter(({ searchRank }) => searchRank !== undefined)
    .sort((a, b) => (a.searchRank ?? 0) - (b.searchRank ?? 0));
  const results = (searched.length > 0 ? searched : fitting).slice(0, TOP_RESULTS);
  const picks = { "top-ranked": results[0], "top-similar": topSimilar(results, weigh) };
  const offered = new Set([...Object.values(picks).flatMap((one) => one ?? []), ...fitting]);
  return [...offered].slice(0, MOST_OFFERED).map((one) => {
    const chosenBy = (["top-ranked", "top-similar"] as const).filter((rule) => picks[rule] === one);
    return {
      url: one.url,
      source: one.source,
      score: scoreOf(one),
      kind: "substitute",
      title: one.content.title,
      reasons: [
        "No copy of the lost page is known to compare it with.",
        ...(isNamed(one) ? ["Its title matches the link's text."] : []),
        ...chosenBy.map((rule) => WHY_PICKED[rule]),
        HOW_FOUND[one.source],
      ],
      cosine: scoreOf(one),
      pick: chosenBy[0],
    };
  });
}
