// An import reads its list, recalls the last import of it, adds the entries, and reviews what the list has dropped.
// Each step holds one page of the list at a time, beside a hash of each address and citation.
import { RefusalError } from "../../ports/errors.ts";
import { HashedIds, HashedSet } from "../../ports/hashed.ts";
import { batches } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { batchesOf } from "../../store/catalogue/read.ts";
import { updateSteps } from "../../store/catalogue/update.ts";
import { citationOf } from "../../store/links.ts";
import { citationIdOf } from "../../store/records/citation.ts";
import { defineJob, type Progress, tallied } from "../jobs/job.ts";
import { entriesOf, type Gathered, gather, type Origin, type Staged } from "./gather.ts";
import { editionOf, isRemembered, learnFrom, type Memory, type Remembered, recall, remember } from "./memory.ts";
import { addEntries, type Cited, dropStaleCitations, type Importing, type ImportRow, linksAt } from "./reconcile.ts";
import { stagingOf } from "./staging.ts";

export type ImportInput = Origin &
  Readonly<{
    /** The list's name, by which a later import of it is known. */
    source?: string;
    dryRun?: boolean;
    retire?: boolean;
    /** A dry run whose pages are used, so that what is imported is what was shown. */
    preview?: Readonly<{ jobId: string; pages: number }>;
  }>;

export type Tally = Readonly<Record<ImportRow["outcome"], number>>;

type Reached = Readonly<{
  pages: number;
  /** In a first import: how many pages were learnt from the collection's links, and the last link if more follow. */
  learnt?: Readonly<{ pages: number; after?: string }>;
  /** How many entries are done. */
  added: number;
  /** How many links of the last import have been looked at. */
  reviewed: number;
  /** How many pages have been prepared for the next import to recall. */
  noted: number;
  /** The memory of the last import has been replaced with that of this one. */
  isRemembered?: boolean;
  tally: Tally;
}>;
type Checkpoint = Staged & Partial<Reached>;
type Step = AsyncGenerator<Progress<Checkpoint>, Reached>;

/** `recalled` reads the memory of the last import from its start. */
type Run = Importing & Readonly<{ jobId: string; list: Gathered; cited: Cited; recalled(): Memory }>;

const AT_A_TIME = 500;
const LINKS_LEARNT_AT_A_TIME = 2000;
const NOTHING: Tally = { added: 0, duplicate: 0, invalid: 0, skipped: 0, uncited: 0, retired: 0 };

export const importJob = defineJob<ImportInput, Checkpoint>({
  kind: "import",
  async *run(home, { id: jobId, input, checkpoint, collectionId = "", by }) {
    const { source, dryRun, retire, preview } = input;
    const list = yield* gather(home, preview?.jobId ?? jobId, input, preview ?? checkpoint ?? { pages: 0 });
    if (list.count === 0) throw new RefusalError("invalid", `${source ?? "The text"} holds no links.`);

    const edition = dryRun && source !== undefined ? await editionOf(home, collectionId, source) : undefined;
    const { learnt, added = 0, reviewed = 0, noted = 0, tally = NOTHING } = checkpoint ?? {};
    let reached: Reached = { pages: list.pages, learnt, added, reviewed, noted, tally };
    if (!checkpoint?.isRemembered) {
      const isKnown = !learnt && source !== undefined && (await isRemembered(home, collectionId, source));
      if (!isKnown) reached = yield* learn(home, jobId, collectionId, source, reached);
      const learntPages = reached.learnt?.pages ?? 0;
      const recalled = (): Memory =>
        isKnown
          ? recall(home, collectionId, source)
          : stagingOf<Remembered[]>(home, jobId, "learnt").first(learntPages);
      const memory = new HashedIds();
      for await (const page of recalled()) for (const [url, id] of page) memory.set(url, id);

      const cited = { urls: new HashedSet(), citations: new HashedSet() };
      const run = { ports: home, jobId, collectionId, source, dryRun, retire, by, memory, list, cited, recalled };
      reached = yield* addAll(run, reached);
      if (source !== undefined && showsAbsence(list)) reached = yield* review(run, source, reached);
      if (source !== undefined && !dryRun) reached = yield* rememberAll(run, source, reached);
    }
    for await (const _ of dryRun ? [] : updateSteps(home, collectionId))
      yield { checkpoint: { ...reached, isRemembered: true }, note: "Indexing the links" };
    return { ...reached.tally, ...list.kind, pages: list.pages, source, edition };
  },
});

/** A feed drops its old items as a matter of course, and a list with no good link is more likely an error page. */
const showsAbsence = ({ isWhole, kind, hasLinks }: Gathered): boolean => isWhole && kind.format !== "feed" && hasLinks;

async function* learn(
  ports: Ports,
  jobId: string,
  collectionId: string,
  source: string | undefined,
  from: Reached,
): Step {
  if (from.learnt && from.learnt.after === undefined) return from;
  const staging = stagingOf<Remembered[]>(ports, jobId, "learnt");
  let { pages = 0, after } = from.learnt ?? {};
  for await (const { some, last, progress } of batchesOf(ports, collectionId, LINKS_LEARNT_AT_A_TIME, { after })) {
    const page = await learnFrom(ports, some, source);
    if (page.length > 0) await staging.put(pages++, page);
    // A small collection needs no checkpoint of its own.
    if (progress.done < progress.total)
      yield { checkpoint: { ...from, learnt: { pages, after: last } }, ...progress, note: "Reading the collection" };
  }
  return { ...from, learnt: { pages } };
}

/** It also fills `cited`, so it goes through the entries that are done as well. */
async function* addAll(run: Run, from: Reached): Step {
  const { ports, list, source, cited } = run;
  let [reached, passed] = [from, 0];
  for await (const some of batches(entriesOf(ports, list), AT_A_TIME)) {
    const isFirst = some.map(({ url }) => url !== undefined && cited.urls.add(url));
    for (const entry of some) if (entry.url) cited.citations.add(citationIdOf(citationOf(entry, source)));
    passed += some.length;
    if (passed <= from.added) continue;
    // A dry run stores nothing, so the store cannot tell it what it has met before.
    const rows = (await addEntries(run, some)).map(
      (row, at): ImportRow => (row.outcome === "added" && !isFirst[at] ? { ...row, outcome: "duplicate" } : row),
    );
    reached = { ...reached, added: passed, tally: tallied(reached.tally, rows) };
    yield { checkpoint: reached, rows, done: passed, total: list.count };
  }
  return reached;
}

async function* distinctIds(memory: Memory): AsyncGenerator<string> {
  const seen = new HashedSet();
  for await (const page of memory) for (const [, id] of page) if (seen.add(id)) yield id;
}

/** Looks at the links that the list brought last time. */
async function* review(run: Run, source: string, from: Reached): Step {
  let [reached, passed] = [from, 0];
  for await (const ids of batches(distinctIds(run.recalled()), AT_A_TIME)) {
    passed += ids.length;
    if (passed <= from.reviewed) continue;
    const rows = await dropStaleCitations({ ...run, source }, ids, run.cited);
    reached = { ...reached, reviewed: passed, tally: tallied(reached.tally, rows) };
    yield { checkpoint: reached, rows, note: "Looking for links that are no longer cited" };
  }
  return reached;
}

/** Remembers the links that the list brings now, and those of the last import that are still to be settled. */
async function* rememberAll(run: Run, source: string, from: Reached): Step {
  const { ports, jobId, collectionId, list, cited, retire } = run;
  const staging = stagingOf<Remembered[]>(ports, jobId, "links");
  let [reached, passed] = [from, 0];
  for await (const some of batches(entriesOf(ports, list), 20 * AT_A_TIME)) {
    if (++passed <= from.noted) continue;
    const urls = some.flatMap(({ url }) => url ?? []);
    await staging.put(passed - 1, [...(await linksAt(run, urls))]);
    reached = { ...reached, noted: passed };
    yield { checkpoint: reached, note: "Remembering the list" };
  }
  const isSettled = list.kind.format === "feed" || (showsAbsence(list) && (retire || reached.tally.uncited === 0));
  async function* next(): Memory {
    yield* staging.first(passed);
    for await (const page of isSettled ? [] : run.recalled()) yield page.filter(([url]) => !cited.urls.has(url));
  }
  await remember(ports, collectionId, source, next());
  return reached;
}
