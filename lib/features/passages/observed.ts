// When each passage first appeared, found by walking back through a page's earlier copies.
import type { Page } from "../../page/page.ts";
import { hashOf } from "../../page/tokens.ts";
import { iso } from "../../ports/clock.ts";
import { type Matcher, matcherFor } from "./matching.ts";
import { type ObservedPassage, passagesOf } from "./passage.ts";

/** A healthy copy of a page. */
export type Version = Readonly<{ timeMs: number; page: Page }>;

/** A little over 1, since the parts of a split block have some words in common. */
const MOST_OF_A_BLOCK = 1.3;

type Sighting = { firstMs: number; wordedMs: number; lastWithoutMs?: number };

/** For each block met so far, the passages that it is a wording of. */
type Wordings = Map<number, number[]>;

/**
 * Holding every text of a long history would take far more memory than these. A repeated text gets a key for each
 * repeat, so that the one repeat which has since been reworded shows up as a block that later copies lack.
 */
function keysOf(texts: readonly string[]): number[] {
  const repeats = new Map<number, number>();
  return texts.map((text) => {
    const key = hashOf(text) * 2 ** 21 + (text.length % 2 ** 9) * 2 ** 12;
    const repeat = repeats.get(key) ?? 0;
    repeats.set(key, repeat + 1);
    return key + (repeat % 2 ** 12);
  });
}

/** The indexes of each run of neighbouring blocks that no later copy had. */
function unmetRuns(keys: readonly number[], wordings: Wordings): number[][] {
  const runs: number[][] = [];
  for (const [at, key] of keys.entries()) {
    if (wordings.has(key)) continue;
    if (runs.at(-1)?.at(-1) === at - 1) runs.at(-1)?.push(at);
    else runs.push([at]);
  }
  return runs;
}

type Copy = Readonly<{ page: Page; keys: ReadonlySet<number>; passages: ReadonlySet<number> }>;

/**
 * Finds the passages that a copy has, in any wording. Each block is matched once, in the last copy that has it, and only
 * with passages that the next copy has and this one otherwise lacks. So the notices of two releases stay apart, however alike.
 */
function readCopy(page: Page, next: Copy, wordings: Wordings, match: Matcher): Copy {
  const texts = page.blocks.map(({ text }) => text);
  const keys = keysOf(texts);
  const passages = new Set(keys.flatMap((key) => wordings.get(key) ?? []));
  const isSought = (passage: number): boolean => next.passages.has(passage) && !passages.has(passage);
  const matches = unmetRuns(keys, wordings).flatMap((run) =>
    match(
      run.map((at) => texts[at] ?? ""),
      isSought,
    ).map((one) => ({ ...one, key: keys[run[one.block] ?? 0] ?? 0 })),
  );
  for (const key of keys) if (!wordings.has(key)) wordings.set(key, []);
  // A block may since have been split into several passages, but cannot hold more than its own length of them.
  const used = new Map<number, number>();
  for (const { key, passage, blockShare } of matches.sort((a, b) => b.share - a.share || b.blockShare - a.blockShare)) {
    const total = (used.get(key) ?? 0) + blockShare;
    if (passages.has(passage) || total > MOST_OF_A_BLOCK) continue;
    used.set(key, total);
    wordings.get(key)?.push(passage);
    passages.add(passage);
  }
  return { page, keys: new Set(keys), passages };
}

/** `earlier` gives the copies before `latest`, newest first. Only one is held at a time. */
export async function observeDates(
  latest: Version,
  earlier: AsyncIterable<Version> | Iterable<Version>,
): Promise<ObservedPassage[]> {
  const passages = passagesOf(latest.page);
  const texts = [...new Set(passages.map(({ text }) => text))];
  const [textKeys, match] = [keysOf(texts), matcherFor(texts)];
  const wordings: Wordings = new Map(keysOf(latest.page.blocks.map(({ text }) => text)).map((key) => [key, []]));
  for (const [passage, key] of textKeys.entries()) wordings.set(key, [passage]);
  const sightings = texts.map((): Sighting => ({ firstMs: latest.timeMs, wordedMs: latest.timeMs }));

  let copy: Copy = { page: latest.page, keys: new Set(textKeys), passages: new Set(texts.keys()) };
  let lastWhole = copy;
  for await (const { timeMs, page } of earlier) {
    if (page !== copy.page) copy = readCopy(page, lastWhole, wordings, match);
    if (!page.cutShort) lastWhole = copy;
    for (const [passage, sighting] of sightings.entries()) {
      if (copy.keys.has(textKeys[passage] ?? 0)) sighting.wordedMs = timeMs;
      if (copy.passages.has(passage)) Object.assign(sighting, { firstMs: timeMs, lastWithoutMs: undefined });
      else if (!page.cutShort) sighting.lastWithoutMs ??= timeMs;
    }
  }

  const sightingOf = new Map(texts.map((text, passage) => [text, sightings[passage]]));
  return passages.map((passage) => {
    const { firstMs = latest.timeMs, wordedMs = firstMs, lastWithoutMs } = sightingOf.get(passage.text) ?? {};
    return {
      ...passage,
      firstSeen: iso(firstMs),
      method: "observed",
      after: lastWithoutMs === undefined ? undefined : iso(lastWithoutMs),
      by: iso(firstMs),
      editedAt: wordedMs === firstMs ? undefined : iso(wordedMs),
    };
  });
}
