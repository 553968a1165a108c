// Brings a collection into line with a reading of its source, without undoing what a curator has done.
import { followMoves } from "../../../../app/imports/moves.ts";
import type { Importing } from "../../../../app/imports/reconcile.ts";
import { type Progress, tallied } from "../../../../app/jobs/job.ts";
import { setPaused } from "../../../../pipeline/curation/triage.ts";
import type { Iso } from "../../../../ports/clock.ts";
import { RefusalError } from "../../../../ports/errors.ts";
import { HashedIds, HashedSet } from "../../../../ports/hashed.ts";
import { batches, mapLimited } from "../../../../ports/many.ts";
import { addLinks, citationOf } from "../../../../store/links.ts";
import { citationIdOf } from "../../../../store/records/citation.ts";
import { type CitedAddress, memoryOf } from "../../memory.ts";
import { entriesOf, type ScannedEntry } from "../../reading/entries.ts";
import type { Reading } from "../../reading/merge.ts";
import { review } from "./review.ts";
import { BROKEN, NOTHING, type Run, type ScanRow, type Tally } from "./run.ts";
import { digestOf, type Surveyed, type SurveyedLink, survey, surveyedParts } from "./survey.ts";
import { within } from "./within.ts";

/** `cited` counts the citations that are done, and `reviewed` the parts of the survey. */
export type Settled = Readonly<{ surveyed?: Surveyed; cited: number; reviewed: number; tally: Tally }>;
export const UNSETTLED: Settled = { cited: 0, reviewed: 0, tally: NOTHING };

type Options = Readonly<{
  sharesFrames: boolean;
  /** The links that the source has brought since this time count as added by this scan. */
  addedSince?: Iso;
}>;

/** Hashes of what the collection has: every address, those that the source has cited, and its citations' digests. */
type Held = Readonly<Record<"urls" | "citedUrls" | "freshUrls" | "digests", HashedSet>>;

type Moves = Pick<Importing, "memory" | "moving">;

const AT_A_TIME = 500;
const AT_ONCE = 16;
const REMOVED = "It was removed from the collection. Add it by itself to have it back.";

async function heldIn(run: Run, surveyed: Surveyed, addedSince?: Iso): Promise<Held> {
  const held = {
    urls: new HashedSet(),
    citedUrls: new HashedSet(),
    freshUrls: new HashedSet(),
    digests: new HashedSet(),
  };
  for await (const part of surveyedParts(run, surveyed)) {
    for (const { urls, citations, addedAt } of part) {
      for (const url of urls) held.urls.add(url);
      for (const url of citations.length > 0 ? urls : []) held.citedUrls.add(url);
      if (addedSince && addedAt >= addedSince && citations.length > 0) held.freshUrls.add(urls[0]);
      for (const { digest, droppedAt } of citations) if (!droppedAt) held.digests.add(digest);
    }
  }
  return held;
}

type Wanted = Readonly<{ entry: ScannedEntry; digest: string; isFirstOfUrl: boolean }>;

/** What is no address has a row for each page that has it, since no citation will say where it is. */
const rowKeyOf = ({ url, cited, problem }: ScannedEntry): string => url ?? `${cited} ${problem}`;

/** Each citation once. `seen` fills as it goes. */
async function* distinct(
  pages: AsyncIterable<ScannedEntry[]>,
  source: string,
  seen = { ids: new HashedSet(), urls: new HashedSet() },
): AsyncGenerator<Wanted> {
  for await (const entries of pages) {
    for (const entry of entries) {
      const citation = citationOf(entry, source);
      const id = citationIdOf(citation);
      if (seen.ids.add(id))
        yield { entry, digest: digestOf(id, citation), isFirstOfUrl: seen.urls.add(rowKeyOf(entry)) };
    }
  }
}

/** Links take the addresses that their pages have moved to, if the source cites those. A dry run only notes which would. */
async function* takeMoves(
  { home: ports, collectionId, by, input }: Run,
  reading: Reading,
): AsyncGenerator<Progress<never>, Moves> {
  const moves = { memory: new HashedIds(), moving: new HashedSet() };
  let addresses: Promise<HashedSet> | undefined;
  async function addressesOf(): Promise<HashedSet> {
    const urls = new HashedSet();
    for await (const { page } of reading.pages()) for (const { url } of page?.links ?? []) if (url) urls.add(url);
    return urls;
  }
  const importing = { ports, collectionId, by, dryRun: input.dryRun, ...moves };
  for await (const _ of followMoves(importing, () => (addresses ??= addressesOf())))
    yield { note: "Looking for corrected addresses" };
  return moves;
}

async function resume({ home, by }: Run, { id }: SurveyedLink): Promise<void> {
  await setPaused(home, id, false, { by }).catch((error) => {
    // The link has been removed since the survey.
    if (!(error instanceof RefusalError)) throw error;
  });
}

async function cite(
  run: Run,
  some: readonly Wanted[],
  held: Held,
  before: HashedSet,
  moves: Moves,
): Promise<ScanRow[]> {
  const { key: source, dryRun } = run.input;
  const isRemoved = (url = ""): boolean => !held.urls.has(url) && before.has(url);
  const changed = some.flatMap(({ entry, digest }) => (held.digests.has(digest) || isRemoved(entry.url) ? [] : entry));
  const results = await addLinks(run.home, run.collectionId, changed, { source, dryRun });
  const resultOf = new Map(changed.map((entry, at) => [entry, results[at]]));
  return some.flatMap(({ entry, isFirstOfUrl }): ScanRow[] => {
    if (!isFirstOfUrl) return [];
    const { url = entry.cited, title = null, isBroken } = entry;
    const { outcome, reason } = resultOf.get(entry) ?? {};
    if (outcome === "invalid") return [{ url, title, outcome, reason }];
    if (isRemoved(url)) return [{ url, title, outcome: "skipped", reason: REMOVED }];
    const isNew = (!held.urls.has(url) && !moves.memory.get(url)) || held.freshUrls.has(url);
    return [{ url, title, outcome: isNew ? "added" : "known", reason: isBroken ? BROKEN : reason, isBroken }];
  });
}

type Outcome = Readonly<{ settled: Settled; addresses(): AsyncGenerator<CitedAddress> }>;

export async function* settle(
  run: Run,
  reading: Reading,
  from: Settled,
  { sharesFrames, addedSince }: Options,
): AsyncGenerator<Progress<Settled>, Outcome> {
  const { home, collectionId, input } = run;
  const moves = yield* takeMoves(run, reading);
  const surveyed = yield* within(survey(run, from.surveyed), (progress) => [
    { ...progress, checkpoint: { ...from, surveyed: progress.checkpoint } },
  ]);
  let settled: Settled = { ...from, surveyed };

  const held = await heldIn(run, surveyed, addedSince);
  const entries = await entriesOf(reading, { sharesFrames, wasCited: (url) => held.citedUrls.has(url) });
  const cited = { ids: new HashedSet(), urls: new HashedSet() };
  let [total, citations] = [0, 0];
  for await (const { entry } of distinct(entries(), input.key, cited)) {
    total++;
    if (entry.url) citations++;
  }
  const before = new HashedSet();
  for await (const { url } of memoryOf(home, { collectionId, id: input.id }).addresses.read()) before.add(url);
  for await (const part of input.dryRun ? [] : surveyedParts(run, surveyed)) {
    const citedAgain = part.filter(({ isRetired, urls }) => isRetired && urls.some((url) => cited.urls.has(url)));
    await mapLimited(citedAgain, AT_ONCE, (link) => resume(run, link));
  }

  let passed = 0;
  for await (const some of batches(distinct(entries(), input.key), AT_A_TIME)) {
    passed += some.length;
    if (passed <= from.cited) continue;
    const rows = await cite(run, some, held, before, moves);
    const broken = settled.tally.broken + rows.filter(({ isBroken }) => isBroken).length;
    settled = { ...settled, cited: passed, tally: { ...tallied(settled.tally, rows), broken, citations } };
    yield { checkpoint: settled, rows, done: passed, total, note: "Storing the citations" };
  }

  let reviewed = 0;
  for await (const part of surveyedParts(run, surveyed)) {
    if (++reviewed <= from.reviewed) continue;
    const staying = part.filter(({ id }) => !moves.moving.has(id));
    const rows = (await mapLimited(staying, AT_ONCE, (link) => review(run, link, cited))).flat();
    settled = { ...settled, reviewed, tally: tallied(settled.tally, rows) };
    yield { checkpoint: settled, rows, note: "Looking for citations that are gone" };
  }

  async function* addresses(): AsyncGenerator<CitedAddress> {
    const seen = new HashedSet();
    for await (const some of entries()) {
      for (const entry of some.filter((each) => seen.add(rowKeyOf(each)))) {
        const { url, cited, title, isBroken, problem } = entry;
        yield url ? { url, title, isBroken } : { url: cited, title, problem };
      }
    }
  }
  return { settled, addresses };
}
