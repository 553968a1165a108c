// Puts what a source gave into the queue of suggestions, under the addresses that were meant.

import { shorten, squeeze } from "../../page/text.ts";
import type { Iso } from "../../ports/clock.ts";
import { groupBy, mapLimited } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import type { Web } from "../../web/contract.ts";
import { type Candidate, linkKeyOf, type MemberKeys, type Offered, offerLinks } from "../suggestions/index.ts";
import { type Expanded, expand, isShortened, tidyAddress } from "./addresses.ts";
import { leadsOutside } from "./posts.ts";

/** One link in one post or article. */
export type SeedRow = Readonly<{
  url: string;
  outcome: Offered;
  title?: string;
  source?: string;
  /** The post, article or story that has the link. */
  foundIn?: string;
  date?: Iso;
  /** The address that was posted, if that was another. */
  postedAs?: string;
  /** Why a shortened link is still short. */
  reason?: string;
}>;

export type Seed = Readonly<{ candidate: Candidate; expanded?: Expanded }>;

const SHOWN_CHARS = 300;

/** A batch must take under a minute, even when all of its shortened links wait their turn at one host. */
const BATCH = { links: 500, shortened: 25 };

export function batchAt(candidates: readonly Candidate[], offset: number): Candidate[] {
  const some = candidates.slice(offset, offset + BATCH.links);
  const shortened = some.filter(({ url }) => {
    const tidied = tidyAddress(url);
    return tidied !== undefined && isShortened(tidied);
  });
  const firstLeftOut = shortened[BATCH.shortened];
  return firstLeftOut ? some.slice(0, some.indexOf(firstLeftOut)) : some;
}

const oneLine = (text: string | undefined): string | undefined =>
  shorten(squeeze(text?.replace(/\p{Cc}/gu, " ") ?? ""), SHOWN_CHARS) || undefined;

const offerable = ({ candidate: { title, pageTitle, excerpt, mention }, expanded }: Seed): Candidate => ({
  url: expanded?.url ?? "",
  title: oneLine(title),
  pageTitle: oneLine(pageTitle),
  excerpt: oneLine(excerpt),
  mention: mention && { ...mention, title: oneLine(mention.title) },
});

/** `known` saves asking a shortener twice about one link. */
export async function expandAll(
  web: Web,
  candidates: readonly Candidate[],
  known: Map<string, Expanded>,
): Promise<Seed[]> {
  const tidied = candidates.map(({ url }) => tidyAddress(url));
  const unknown = tidied.flatMap((url) => (url && (!known.has(url) || known.get(url)?.busyUntilMs) ? url : []));
  await mapLimited([...new Set(unknown)], 8, async (url) => known.set(url, await expand(web, url)));
  return candidates.map((candidate, index) => ({ candidate, expanded: known.get(tidied[index] ?? "") }));
}

/** A post often has one link twice: in its text, and in its preview. */
function oncePerPost(seeds: readonly Seed[]): Seed[] {
  const keyOf = ({ candidate: { url, mention }, expanded }: Seed): string =>
    `${linkKeyOf(expanded?.url ?? url)} ${mention?.url} ${mention?.date}`;
  return [...groupBy(seeds, keyOf).values()].flatMap(
    (same) => same.find(({ candidate }) => candidate.title ?? candidate.pageTitle) ?? same.slice(0, 1),
  );
}

export async function offerSeeds(
  home: Home,
  collectionId: string,
  all: readonly Seed[],
  members: MemberKeys,
): Promise<SeedRow[]> {
  // Only now is it known which shortened links lead back to the network.
  const seeds = oncePerPost(all).filter(
    ({ candidate, expanded }) => !expanded || leadsOutside(expanded.url, candidate.mention?.source),
  );
  const outcomes = await offerLinks(home, collectionId, seeds.map(offerable), members);
  return seeds.map(({ candidate: { url, title, pageTitle, mention }, expanded }, index) => ({
    url: expanded?.url ?? shorten(url, SHOWN_CHARS),
    outcome: outcomes[index] ?? "invalid",
    title: oneLine(title ?? pageTitle),
    source: mention?.source,
    foundIn: mention?.url,
    date: mention?.date,
    postedAs: expanded && expanded.url !== url ? url : undefined,
    reason: expanded?.problem,
  }));
}
