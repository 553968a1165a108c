// A scan has its connector report the source's pages, and then settles the collection's citations to match.

import { defineJob, type Progress, tallied } from "../../../../app/jobs/job.ts";
import { type Iso, iso, SECOND_MS } from "../../../../ports/clock.ts";
import { RefusalError } from "../../../../ports/errors.ts";
import { batches } from "../../../../ports/many.ts";
import { updateSteps } from "../../../../store/catalogue/update.ts";
import { connectorNamed } from "../../connectors/index.ts";
import { LINKED_FILES } from "../../linked-files.ts";
import { type Memory, memoryOf } from "../../memory.ts";
import { mergeReports, type Reading } from "../../reading/merge.ts";
import { editSource, type LastReading, type Problem, sourceRecords } from "../../record.ts";
import { earlierVersionOf } from "./earlier.ts";
import { type ReadSoFar, readPages, stagedReports } from "./read.ts";
import { BROKEN, NOTHING, type Run, type ScanInput, type ScanRow, type Tally } from "./run.ts";
import { type Settled, settle, UNSETTLED } from "./settle.ts";
import { within } from "./within.ts";

export type ScanResult = LastReading & Tally;

type Checkpoint = Readonly<{
  startedAt: Iso;
  read: ReadSoFar;
  /** How often a first scan has stored what it had found so far. */
  interims: number;
  /** Decided once, because the source's memory changes as the scan ends. */
  changedPages?: number;
  settled?: Settled;
}>;

/** A first scan at a polite pace may take an hour, so it stores its finds after this long, and then ever more seldom. */
const FIRST_INTERIM_MS = 15 * SECOND_MS;
const MOST_PROBLEMS_KEPT = 50;
const ROWS_AT_A_TIME = 5000;

function readingOf(run: Run, { reports, ending }: ReadSoFar): Promise<Reading> {
  const { pages } = memoryOf(run.home, { collectionId: run.collectionId, id: run.input.id });
  return mergeReports(pages.read, () => stagedReports(run, reports), ending ? ending.isPartial === true : true);
}

/** A source that gives nothing at all is far more likely out of reach than emptied. */
function refuseIfEmpty({ key }: ScanInput, { hasReadAny, pageCount }: Reading, [problem]: readonly Problem[]): void {
  if (hasReadAny || (pageCount > 0 && !problem)) return;
  const cause = problem
    ? `${problem.page === key ? "" : `${problem.page}: `}${problem.reason}`
    : "It has no pages or documents.";
  throw new RefusalError("invalid", `Nothing could be read from ${key}, so nothing was changed. ${cause}`);
}

/** When no page has changed, the collection is in line already, and the last scan's addresses are this one's rows. */
async function* repeatRows(run: Run, from: Settled, citations: number): AsyncGenerator<Progress<Settled>, Tally> {
  let tally = { ...NOTHING, citations };
  const { addresses } = memoryOf(run.home, { collectionId: run.collectionId, id: run.input.id });
  for await (const some of batches(addresses.read(), ROWS_AT_A_TIME)) {
    const rows = some.map(
      ({ url, title = null, isBroken, problem }): ScanRow => ({
        url,
        title,
        outcome: problem ? "invalid" : "known",
        reason: isBroken ? BROKEN : problem,
        isBroken,
      }),
    );
    tally = { ...tallied(tally, rows), broken: tally.broken + rows.filter(({ isBroken }) => isBroken).length };
    const cited = tally.known + tally.invalid;
    if (cited > from.cited) yield { checkpoint: { ...from, cited }, rows };
  }
  return tally;
}

async function firstInvalid({ addresses }: Memory): Promise<LastReading["invalidLinks"]> {
  const found: Readonly<{ cited: string; reason: string }>[] = [];
  for await (const { url, problem } of addresses.read()) {
    if (problem) found.push({ cited: url.slice(0, 500), reason: problem.slice(0, 500) });
    if (found.length === MOST_PROBLEMS_KEPT) break;
  }
  return found;
}

export const scanJob = defineJob<ScanInput, Checkpoint>({
  kind: "scan",
  async *run(home, { id: jobId, input, checkpoint, collectionId = "", by, signal }) {
    const { table, clock } = home;
    const id = { collectionId, id: input.id };
    const { memo, lastReading: last } = (await sourceRecords.get(table, id)) ?? {};
    const isAfresh = input.afreshAt !== undefined && input.afreshAt >= (last?.at ?? "");
    const run: Run = { home, jobId, collectionId, by, input, isAfresh, signal };
    const connector = (await connectorNamed(input.kind)?.load())?.connector;
    if (!connector)
      throw new RefusalError("invalid", `This version of linkdrift cannot read a source of the kind "${input.kind}".`);
    const sharesFrames = connector.sharesFrames === true;
    let reached: Checkpoint = checkpoint ?? { startedAt: iso(clock.nowMs()), read: { reports: 0 }, interims: 0 };

    const reader = reached.read.ending ? undefined : readPages(run, connector, reached.read, memo);
    const read =
      reader &&
      (yield* within(reader, async function* (progress) {
        reached = { ...reached, read: progress.checkpoint ?? reached.read };
        const isTime = clock.nowMs() - Date.parse(reached.startedAt) >= FIRST_INTERIM_MS * 2 ** reached.interims;
        const storesNow = isTime && !last && !input.dryRun && progress.waitUntilMs === undefined;
        // It is counted before it is begun, so that one which outlasts its worker is not begun for ever.
        if (storesNow)
          reached = {
            ...reached,
            interims: Math.floor(Math.log2((clock.nowMs() - Date.parse(reached.startedAt)) / FIRST_INTERIM_MS)) + 1,
          };
        yield { ...progress, checkpoint: reached };
        if (storesNow)
          for await (const _ of settle(run, await readingOf(run, reached.read), UNSETTLED, { sharesFrames }))
            yield { note: "Storing what has been found so far" };
      }));
    reached = { ...reached, read: read ?? reached.read };

    const reading = await readingOf(run, reached.read);
    const problems = [...(reached.read.ending?.problems ?? []), ...reading.problems];
    // A collection's own pages are never out of reach.
    if (input.kind !== LINKED_FILES) refuseIfEmpty(input, reading, problems);
    const { changedPages = reading.changedCount, settled = UNSETTLED, startedAt, interims } = reached;
    reached = { ...reached, changedPages };
    const placed = (progress: Progress<Settled>): Progress<Checkpoint>[] => [
      { ...progress, checkpoint: { ...reached, settled: progress.checkpoint } },
    ];
    const memory = memoryOf(home, id);
    let tally: Tally;
    if (last && changedPages === 0 && !isAfresh)
      tally = yield* within(repeatRows(run, settled, last.citations), placed);
    else {
      const addedSince = interims > 0 ? startedAt : undefined;
      const outcome = yield* within(settle(run, reading, settled, { sharesFrames, addedSince }), placed);
      tally = outcome.settled.tally;
      for await (const _ of input.dryRun ? [] : updateSteps(home, collectionId))
        yield* placed({ checkpoint: outcome.settled, note: "Indexing the links" });
      if (!input.dryRun) await memory.addresses.write(outcome.addresses());
    }

    const { added, known, skipped, retired, broken, invalid, citations } = tally;
    const lastReading: LastReading = {
      ...{
        at: iso(clock.nowMs()),
        pages: reading.pageCount,
        changedPages,
        links: added + known + skipped,
        citations,
        added,
        retired,
        broken,
        invalid,
      },
      invalidLinks: invalid > 0 && !input.dryRun ? await firstInvalid(memory) : undefined,
      likelyReplaces: last ? undefined : await earlierVersionOf(run, reading),
      failedPages: problems.length,
      problems: problems
        .slice(0, MOST_PROBLEMS_KEPT)
        .map(({ page, reason }) => ({ page: page.slice(0, 1000), reason: reason.slice(0, 500) })),
    };
    if (!input.dryRun) {
      await memory.pages.write(reading.pages());
      await editSource(table, id, (source) => source && { ...source, lastReading, memo: reached.read.ending?.memo });
    }
    return { ...tally, ...lastReading };
  },
});
