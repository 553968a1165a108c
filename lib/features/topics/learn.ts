// Gathers a collection's pages, learns its topic from them, and applies it to the members and the suggestions.

import { hashOf } from "../../page/tokens.ts";
import { iso, MINUTE_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { chunks, lowest, mapLimited } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { linksOf, SAMPLE_SIZE } from "../../store/catalogue/read.ts";
import type { Collection } from "../../store/records/collection.ts";
import { linkKeyOf, listQueue, type MemberKeys, memberKeysOf, offerLinks } from "../suggestions/index.ts";
import { relevanceOf, type Topic } from "./classifier/model.ts";
import { scanTerms, type Terms, termsOf } from "./classifier/terms.ts";
import { FEWEST_PAGES, TRAINING_STEPS, type Trained, type TrainingPages, trainInSteps } from "./classifier/train.ts";
import { keepTerms, keptTerms, nextRound, sample } from "./samples.ts";
import { type LearntTopic, lastGoodPage, noteRelevance } from "./store.ts";

/** Of each collection. They are read and learnt from within one turn of a job. */
const MOST_TRAINING_PAGES = 1500;
/** The latest of each kind. */
const MOST_DECISIONS_LEARNT = 200;
/** Decided links that discovery never read are fetched, in this many rounds of one link a host. */
const MOST_FETCH_ROUNDS = 10;
/** Learning has no checkpoint, so slow hosts must not use up the job's turn: it would begin again for ever. */
const MOST_FETCHING_MS = MINUTE_MS;
const MOST_RESCORED = 1000;
const AT_ONCE = 32;
const SHOWN_TERMS = 20;
const PAGES_TO_SPELL_BY = 3;

type Step = Readonly<{ note: string; done?: number; total?: number }>;
type Read = Readonly<{ url: string; terms: Terms }>;
type Member = Read & Readonly<{ id: string }>;

async function memberTerms(home: Home, { id }: Entry): Promise<Terms | undefined> {
  const page = await lastGoodPage(home, id);
  const terms = page && termsOf(page);
  return terms?.counts.length ? terms : undefined;
}

/**
 * Reads a collection's pages in an order that does not depend on their hosts, so that the first of them are a fair
 * sample.
 */
async function* readPages(home: Home, { id, name }: Collection, excluded?: MemberKeys): AsyncGenerator<Step, Member[]> {
  const seen = await lowest(linksOf(home, id), SAMPLE_SIZE, ({ url, standing }) =>
    standing?.condition === undefined || excluded?.has(linkKeyOf(url)) ? undefined : hashOf(url),
  );
  const pages: Member[] = [];
  for (const some of chunks(seen, AT_ONCE)) {
    if (pages.length >= MOST_TRAINING_PAGES) break;
    const read = await Promise.all(
      some.map(async (entry) => ({ id: entry.id, url: entry.url, terms: await memberTerms(home, entry) })),
    );
    pages.push(...read.flatMap(({ id, url, terms }) => (terms ? { id, url, terms } : [])));
    yield { note: `Reading "${name}"`, done: pages.length, total: Math.min(seen.length, MOST_TRAINING_PAGES) };
  }
  return pages.slice(0, MOST_TRAINING_PAGES);
}

async function* decidedPages(
  home: Home,
  collectionId: string,
  state: "accepted" | "rejected",
  memberKeys: MemberKeys,
  known: ReadonlyMap<string, Terms>,
): AsyncGenerator<Step, Read[]> {
  const { items } = await listQueue(home.table, collectionId, state, { limit: MOST_DECISIONS_LEARNT });
  // An accepted link that has since been removed no longer speaks for the topic.
  const standing = items.filter(({ url }) => memberKeys.has(linkKeyOf(url)) === (state === "accepted"));
  const pages = await mapLimited(standing, AT_ONCE, async ({ url }) => ({
    url,
    terms: known.get(linkKeyOf(url)) ?? (await keptTerms(home.blobs, collectionId, url)),
  }));
  // An accepted link has a visit coming anyway.
  let unread = state === "rejected" ? pages.filter(({ terms }) => !terms) : [];
  const endMs = home.clock.nowMs() + MOST_FETCHING_MS;
  for (let round = 0; round < MOST_FETCH_ROUNDS && unread.length > 0 && home.clock.nowMs() < endMs; round++) {
    const some = nextRound(unread);
    await mapLimited(some, some.length, async (page) => {
      const got = await sample(home, page.url);
      if (got.outcome === "read") page.terms = got.terms;
      if (got.outcome === "read" && got.mayKeep) await keepTerms(home.blobs, collectionId, page.url, got.terms);
    });
    unread = unread.filter((page) => !some.includes(page));
    yield { note: "Reading rejected links" };
  }
  return pages.flatMap(({ url, terms }) => (terms ? { url, terms } : []));
}

function requireEnough(pages: readonly Read[], { name }: Collection, apartFrom?: Collection): void {
  if (pages.length >= FEWEST_PAGES) return;
  const has = `${pages.length} readable ${pages.length === 1 ? "page" : "pages"}${apartFrom ? ` outside "${apartFrom.name}"` : ""}`;
  throw new RefusalError(
    "conflict",
    `"${name}" has ${has}, which is too few: a topic needs at least ${FEWEST_PAGES}. ` +
      "A page counts once a visit or an archived copy has shown it healthy. Add links, or visit those that it has.",
  );
}

function* train(pages: TrainingPages): Generator<Step, Trained> {
  const steps = trainInSteps(pages);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    yield { note: "Learning the topic", done: step.value, total: TRAINING_STEPS };
  }
}

const weightiest = ({ weights }: Topic): string[] =>
  [...weights]
    .sort((a, b) => b[1] - a[1])
    .slice(0, SHOWN_TERMS)
    .flatMap(([term, weight]) => (weight > 0 ? term : []));

/** Each stem as the word that it most often is, on a few of the pages that have it. */
async function asWords(home: Home, stems: readonly string[], members: readonly Member[]): Promise<string[]> {
  const having = (stem: string): Member[] =>
    members.filter(({ terms }) => terms.counts.some(([term]) => term === stem)).slice(0, PAGES_TO_SPELL_BY);
  const uses = new Map(stems.map((stem) => [stem, new Map<string, number>()]));
  for (const { id } of new Set(stems.flatMap(having))) {
    const page = await lastGoodPage(home, id);
    if (page) scanTerms(page, (term, word) => uses.get(term)?.set(word, (uses.get(term)?.get(word) ?? 0) + 1));
  }
  return [...uses.values()].flatMap((counts) => [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? []);
}

/** A link that is in both collections counts only for the first. */
export async function* learnTopic(
  home: Home,
  collection: Collection,
  against?: Collection,
): AsyncGenerator<Step, LearntTopic> {
  const memberKeys = await memberKeysOf(home, collection.id);
  const own = yield* readPages(home, collection);
  requireEnough(own, collection);
  const known = new Map(own.map(({ url, terms }) => [linkKeyOf(url), terms]));

  const others = against && (yield* readPages(home, against, memberKeys));
  if (against && others) requireEnough(others, against, collection);
  const accepted = yield* decidedPages(home, collection.id, "accepted", memberKeys, known);
  const rejected = yield* decidedPages(home, collection.id, "rejected", memberKeys, known);

  const vouchedFor = new Set(accepted.map(({ url }) => linkKeyOf(url)));
  const members = own.filter(({ url }) => !vouchedFor.has(linkKeyOf(url)));
  const termsIn = (pages: readonly Read[]): Terms[] => pages.map(({ terms }) => terms);
  const { topic, f1 } = yield* train({
    members: termsIn(members),
    others: others && termsIn(others),
    accepted: termsIn(accepted),
    rejected: termsIn(rejected),
  });
  const pages = {
    members: members.length,
    others: others?.length ?? 0,
    accepted: accepted.length,
    rejected: rejected.length,
  };
  return { topic, f1, pages, againstId: against?.id, terms: await asWords(home, weightiest(topic), own) };
}

/** Flags those that are off the topic, clears the others' flags, and answers with how many it flagged. */
export async function flagStrays(
  home: Home,
  collectionId: string,
  topic: Topic,
  entries: readonly Entry[],
): Promise<number> {
  const time = iso(home.clock.nowMs());
  const flags = await mapLimited(entries, AT_ONCE, async (entry) => {
    const terms = await memberTerms(home, entry);
    return noteRelevance(home.table, { id: entry.id, collectionId }, terms && relevanceOf(topic, terms), time);
  });
  return flags.filter(Boolean).length;
}

/** Scores the best of the waiting suggestions again, from their kept terms. */
export async function rescoreSuggestions(home: Home, collectionId: string, topic: Topic): Promise<void> {
  const { items } = await listQueue(home.table, collectionId, "waiting", { limit: MOST_RESCORED });
  const rescored = await mapLimited(items, AT_ONCE, async ({ url }) => {
    const terms = await keptTerms(home.blobs, collectionId, url);
    return terms ? [{ url, score: relevanceOf(topic, terms) }] : [];
  });
  await offerLinks(home, collectionId, rescored.flat());
}
