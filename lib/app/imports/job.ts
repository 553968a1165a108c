import type { LinkEntry } from "../../formats/links/entry.ts";
import { RefusalError } from "../../ports/errors.ts";
import { chunks } from "../../ports/many.ts";
import { updateCatalogue } from "../../store/catalogue/update.ts";
import { defineJob, type Progress, tallied } from "../jobs/job.ts";
import { type Gathered, gather, type Origin, type Staged } from "./gather.ts";
import { editionOf, type Memory, recall, remember } from "./memory.ts";
import { addEntries, citedIn, dropStaleCitations, type Importing, type ImportRow, linksCitedBy } from "./reconcile.ts";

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

/** `added` counts the entries that are done, and `reviewed` the links of the last import. */
type Checkpoint = Staged & Readonly<{ added?: number; reviewed?: number; tally?: Tally }>;
type Reached = Required<Omit<Checkpoint, "waits">>;

const AT_A_TIME = 500;
const NOTHING: Tally = { added: 0, duplicate: 0, invalid: 0, skipped: 0, uncited: 0, retired: 0 };

export const importJob = defineJob<ImportInput, Checkpoint>({
  kind: "import",
  async *run(home, { id, input, checkpoint, collectionId = "", by }) {
    const { source, dryRun, retire, preview } = input;
    const list = yield* gather(home, preview?.jobId ?? id, input, preview ?? checkpoint ?? { pages: 0 });
    if (list.entries.length === 0) throw new RefusalError("invalid", `${source ?? "The text"} holds no links.`);

    const edition = dryRun && source !== undefined ? await editionOf(home, collectionId, source) : undefined;
    const importing = {
      ports: home,
      collectionId,
      source,
      dryRun,
      retire,
      by,
      memory: await recall(home, collectionId, source),
    };
    const { added = 0, reviewed = 0, tally = NOTHING } = checkpoint ?? {};
    let reached = yield* addAll(importing, list.entries, { pages: list.pages, added, reviewed, tally });
    if (source !== undefined) reached = yield* review(importing, source, list, reached);
    if (!dryRun) await updateCatalogue(home, collectionId);
    return { ...reached.tally, ...list.kind, pages: list.pages, source, edition };
  },
});

async function* addAll(
  importing: Importing,
  entries: readonly LinkEntry[],
  from: Reached,
): AsyncGenerator<Progress<Checkpoint>, Reached> {
  let reached = from;
  // A dry run stores nothing, so the store cannot tell it what it has met before.
  const seen = new Set(entries.slice(0, from.added).map(({ url }) => url));
  for (const some of chunks(entries.slice(from.added), AT_A_TIME)) {
    const rows = (await addEntries(importing, some)).map(
      (row): ImportRow => (row.outcome === "added" && seen.has(row.url) ? { ...row, outcome: "duplicate" } : row),
    );
    for (const { url } of some) seen.add(url);
    reached = { ...reached, added: reached.added + some.length, tally: tallied(reached.tally, rows) };
    yield { checkpoint: reached, rows, done: reached.added, total: entries.length };
  }
  return reached;
}

/** Looks at the links that the list brought last time, and remembers those that it brings now. */
async function* review(
  importing: Importing,
  source: string,
  list: Gathered,
  from: Reached,
): AsyncGenerator<Progress<Checkpoint>, Reached> {
  const { ports, collectionId, memory, dryRun, retire } = importing;
  const links = await linksCitedBy(importing, list.entries);
  // A feed drops its old items as a matter of course, and a list with no good link is more likely an error page.
  const showsAbsence = list.isWhole && list.kind.format !== "feed" && list.entries.some(({ url }) => url);
  const cited = citedIn(list.entries, links);
  let reached = from;
  for (const ids of showsAbsence ? chunks([...new Set(memory.values())].slice(from.reviewed), AT_A_TIME) : []) {
    const rows = await dropStaleCitations(importing, ids, cited);
    reached = { ...reached, reviewed: reached.reviewed + ids.length, tally: tallied(reached.tally, rows) };
    yield { checkpoint: reached, rows, note: "Looking for links that are no longer cited" };
  }
  const isSettled = list.kind.format === "feed" || (showsAbsence && (retire || reached.tally.uncited === 0));
  const next: Memory = isSettled ? links : new Map([...memory, ...links]);
  if (!dryRun) await remember(ports, collectionId, source, next);
  return reached;
}
