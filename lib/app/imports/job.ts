// An import reads its list, recalls the last import of it, adds the entries, and reviews what the list has dropped.
// Each step holds one page of the list at a time, beside a hash of each address and citation.
import { iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { HashedIds, HashedSet } from "../../ports/hashed.ts";
import { batches } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { updateSteps } from "../../store/catalogue/update.ts";
import { citationOf } from "../../store/links.ts";
import { forgetRecords } from "../../store/marc-records.ts";
import { citationIdOf } from "../../store/records/citation.ts";
import type { Link } from "../../store/records/link.ts";
import { importedLists } from "../../store/records/list.ts";
import { defineJob, type Progress, tallied } from "../jobs/job.ts";
import { INCOMING, isLikelyReplaced, type Overlap, overlapsWith, requireList } from "./census.ts";
import { entriesOf, type Gathered, gather, type Origin, type Staged } from "./gather.ts";
import { KEEPING_NOTE, keepRecords } from "./keeping.ts";
import {
  distinctIds,
  editionOf,
  forgetList,
  isRemembered,
  type Memory,
  type Remembered,
  recall,
  remember,
} from "./memory.ts";
import { followMoves } from "./moves.ts";
import { addEntries, type Importing, type ImportRow, linksAt } from "./reconcile.ts";
import { dropStaleCitations } from "./review.ts";
import { stagingOf } from "./staging.ts";
import { type Findings, type Surveyed, survey } from "./survey.ts";

export type ImportInput = Origin &
  Readonly<{
    /** The list's name, by which a later import of it is known. */
    source?: string;
    /** The name under which an earlier version of it was imported. */
    replaces?: string;
    dryRun?: boolean;
    retire?: boolean;
    /** A dry run whose pages are used, so that what is imported is what was shown. */
    preview?: Readonly<{ jobId: string; pages: number }>;
  }>;

export type Tally = Readonly<Record<ImportRow["outcome"], number>>;

/** For a list with a new name: the collection's other lists, and the one that it seems to be a later version of. */
export type Earlier = Readonly<{ earlierLists?: readonly Overlap[]; likelyReplaces?: Overlap }>;

type Reached = Readonly<{
  pages: number;
  /** For a list with a new name: how far the collection's links have been gone through. */
  learnt?: Surveyed;
  /** The last of the collection's moved links that has been looked at. */
  lastMove?: string;
  /** How many entries are done. */
  added: number;
  /** How many links of the last import have been looked at. */
  reviewed: number;
  /** How many pages have been prepared for the next import to recall. */
  noted: number;
  /** How many pages of MARC records are kept. */
  kept?: number;
  /** The memory of the last import has been replaced with that of this one. */
  isRemembered?: boolean;
  tally: Tally;
}>;
type Checkpoint = Staged & Partial<Reached>;
type Step = AsyncGenerator<Progress<Checkpoint>, Reached>;

/** What a list cites: each address, and each citation by its id. */
type Cited = Readonly<{ urls: HashedSet; citations: HashedSet }>;

/** `recalled` reads the memory of the last import from its start. */
type Run = Importing & Readonly<{ jobId: string; list: Gathered; cited: Cited; replaced?: string; recalled(): Memory }>;

const AT_A_TIME = 500;
const NOTHING: Tally = { added: 0, duplicate: 0, invalid: 0, skipped: 0, uncited: 0, retired: 0 };

export const importJob = defineJob<ImportInput, Checkpoint>({
  kind: "import",
  async *run(home, { id: jobId, input, checkpoint, collectionId = "", by }) {
    const { source, replaces, dryRun, retire, preview } = input;
    const list = yield* gather(home, preview?.jobId ?? jobId, input, preview ?? checkpoint ?? { pages: 0 });
    if (list.count === 0) throw new RefusalError("invalid", `${source ?? "The text"} holds no links.`);
    if (replaces !== undefined && !showsAbsence(list))
      throw new RefusalError("invalid", "A feed, or a list that could not be read whole, cannot replace another.");

    const edition = dryRun && source !== undefined ? await editionOf(home, collectionId, source) : undefined;
    const { learnt, lastMove, kept, added = 0, reviewed = 0, noted = 0, tally = NOTHING } = checkpoint ?? {};
    let reached: Reached = { pages: list.pages, learnt, lastMove, added, reviewed, noted, kept, tally };
    let addresses: Promise<HashedSet> | undefined;
    const incoming = (): Promise<HashedSet> => (addresses ??= addressesOf(home, list));
    const isKnown = !learnt && !replaces && source !== undefined && (await isRemembered(home, collectionId, source));
    // `add` may have brought the same list in, so its first import learns from the links themselves.
    const wanted = { ports: home, jobId, collectionId, names: [source ?? [], replaces ?? []].flat(), incoming };
    const findings = isKnown ? undefined : yield* survey(wanted, learnt, (at) => ({ ...reached, learnt: at }));
    reached = { ...reached, learnt: findings?.surveyed };
    const replaced = findings && replaces !== undefined ? requireList(findings.census, replaces) : undefined;

    if (!checkpoint?.isRemembered) {
      async function* recalled(): Memory {
        for (const name of [replaced ?? [], source ?? []].flat()) yield* recall(home, collectionId, name);
        yield* findings?.found() ?? [];
      }
      const [memory, moving] = [new HashedIds(), new HashedSet()];
      for await (const page of recalled()) for (const [url, id] of page) memory.set(url, id);
      const cited = { urls: new HashedSet(), citations: new HashedSet() };
      const importing = { ports: home, collectionId, source, dryRun, retire, by, memory, moving };
      const run = { ...importing, jobId, list, cited, replaced, recalled };
      for await (const key of followMoves(importing, incoming, lastMove)) {
        reached = { ...reached, lastMove: key };
        yield { checkpoint: reached, note: "Looking for corrected addresses" };
      }
      reached = yield* addAll(run, reached);
      if (source !== undefined && showsAbsence(list)) reached = yield* review(run, source, reached);
      if (!dryRun) reached = yield* keepAll(run, reached);
      if (source !== undefined && !dryRun) reached = yield* rememberAll(run, source, reached);
    }
    for await (const _ of dryRun ? [] : updateSteps(home, collectionId))
      yield { checkpoint: { ...reached, isRemembered: true }, note: "Indexing the links" };
    if (replaced !== undefined && !dryRun) await forgetList(home, collectionId, replaced);
    if (source !== undefined && !dryRun) {
      const links = reached.tally.added + reached.tally.duplicate;
      await home.table.put(
        importedLists.toRow({ collectionId, name: source, importedAt: iso(home.clock.nowMs()), links }),
      );
    }
    const mayReplace = findings && source !== undefined && replaced === undefined && showsAbsence(list);
    const earlier = mayReplace ? earlierOf(findings, source, reached.tally) : {};
    return { ...reached.tally, ...list.kind, pages: list.pages, source, edition, replaces: replaced, ...earlier };
  },
});

/** A feed drops its old items as a matter of course, and a list with no good link is more likely an error page. */
const showsAbsence = ({ isWhole, kind, hasLinks }: Gathered): boolean => isWhole && kind.format !== "feed" && hasLinks;

async function addressesOf(ports: Ports, list: Gathered): Promise<HashedSet> {
  const addresses = new HashedSet();
  for await (const { url } of entriesOf(ports, list)) if (url) addresses.add(url);
  return addresses;
}

function earlierOf({ census }: Findings, source: string, { added }: Tally): Earlier {
  const earlierLists = overlapsWith(census, INCOMING).filter(({ name }) => name !== source);
  const likelyReplaces = earlierLists.find((list) => isLikelyReplaced(list, added + list.shared));
  return earlierLists.length > 0 ? { earlierLists, likelyReplaces } : {};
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

/** Looks at the links that the list brought last time. */
async function* review(run: Run, source: string, from: Reached): Step {
  async function cites({ id, url, formerUrls = [] }: Link): Promise<boolean> {
    const urls = [url, ...formerUrls].filter((address) => run.cited.urls.has(address));
    return run.moving.has(id) || (urls.length > 0 && [...(await linksAt(run, urls)).values()].includes(id));
  }
  const listed = { cites, hasCitation: (id: string) => run.cited.citations.has(id) };
  let [reached, passed] = [from, 0];
  for await (const ids of batches(distinctIds(run.recalled()), AT_A_TIME)) {
    passed += ids.length;
    if (passed <= from.reviewed) continue;
    const rows = await dropStaleCitations({ ...run, source }, ids, listed);
    reached = { ...reached, reviewed: passed, tally: tallied(reached.tally, rows) };
    yield { checkpoint: reached, rows, note: "Looking for links that are no longer cited" };
  }
  return reached;
}

/** Keeps the list's MARC records, in place of those of its last import unless part of it could not be read. */
async function* keepAll({ ports, collectionId, source, list }: Run, from: Reached): Step {
  let reached = from;
  for await (const kept of keepRecords(ports, collectionId, source ?? "", list, from.kept)) {
    reached = { ...reached, kept };
    yield { checkpoint: reached, note: KEEPING_NOTE };
  }
  if (source !== undefined && showsAbsence(list))
    await forgetRecords(ports.blobs, collectionId, source, list.records?.digest);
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
