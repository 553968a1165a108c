// Learning pages' habits from their archived copies.

import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { line, moment, typedUrl } from "../../../app/fields.ts";
import { uploadKey } from "../../../app/imports/operations.ts";
import { defineJob, type JobView, jobView, startJob } from "../../../app/jobs/job.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { uploaded } from "../../../app/uploaded.ts";
import { blobSource } from "../../../formats/source.ts";
import { archiveKeyOf, isHopToItself } from "../../../formats/warc/captures.ts";
import { readCaptures } from "../../../formats/warc/read.ts";
import type { Sighted } from "../../../pipeline/captures.ts";
import { DAY_MS, type Iso, iso } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { HashedIds } from "../../../ports/hashed.ts";
import type { Home } from "../../../settings/home.ts";
import { addressKeyOf } from "../../../store/catalogue/lists.ts";
import { batchesOf, type LinkBatch } from "../../../store/catalogue/read.ts";
import { findByAddress } from "../../../store/links.ts";
import { linkRecords } from "../../../store/records/link.ts";
import { loadWatched, type Watched } from "../../../store/watched.ts";
import { isClearedFor } from "../../../web/public.ts";
import { isServiceFault } from "../access.ts";
import {
  type BackfillRow,
  citedOn,
  finishBackfill,
  mayKeepCopies,
  storeFromArchive,
  storeFromFile,
} from "../backfill.ts";
import { type ArchiveChoice, archiveUrlOf, openArchive } from "../client/open.ts";
import { type BackfillTally, NOTHING_YET, withShortfall } from "../tally.ts";

const BACKFILL_LIMITS = { usualCaptures: 60, mostCaptures: 1000, failuresInARow: 3, files: 100 } as const;

type Scope = Readonly<{ collectionId: string; resourceId?: string; since?: Iso; citedAt?: Iso }>;

const tallied = (tally: BackfillTally, rows: readonly BackfillRow[]): BackfillTally => ({
  ...tally,
  links: tally.links + Number(rows.length > 0),
  captures: tally.captures + rows.length,
  wentWrong: tally.wentWrong + Number(rows.some(({ wentWrong }) => wentWrong)),
});

/** One at a time: the link that was named, or else every link of the collection. */
async function* linksInScope(home: Home, { collectionId, resourceId }: Scope, after = ""): AsyncGenerator<LinkBatch> {
  if (resourceId === undefined) return yield* batchesOf(home, collectionId, 1, { after });
  const link = after ? undefined : await linkRecords.get(home.table, { id: resourceId });
  if (link) yield { some: [link], last: addressKeyOf(link), progress: { done: 1, total: 1 } };
}

export const backfillJob = defineJob<
  Scope & Readonly<{ choice: ArchiveChoice; trusted: boolean; mostCaptures: number }>,
  Readonly<{ after: string; tally: BackfillTally; begun?: Readonly<{ id: string; triedToMs: number }> }>
>({
  kind: "backfill",
  async *run(home, { input, checkpoint }) {
    const { collectionId, resourceId, choice, trusted, mostCaptures, since, citedAt } = input;
    const archive = openArchive({ web: home.web, trusted }, choice);
    const options = { mostCaptures, sinceMs: since === undefined ? undefined : Date.parse(since) };
    let { after, tally } = checkpoint ?? { after: "", tally: NOTHING_YET };
    let failuresInARow = 0;
    for await (const { some, last, progress } of linksInScope(home, { collectionId, resourceId }, after)) {
      const [{ id, url, paused }] = some;
      const found = (resourceId !== undefined || !paused) && (await loadWatched(home.table, id));
      if (!found) continue;
      const watched = await citedOn(home, found, citedAt);
      if (
        (await isClearedFor(home.web, url, archiveUrlOf(home.settings, choice))) &&
        (await mayKeepCopies(home, url))
      ) {
        try {
          const resumeMs = checkpoint?.begun?.id === id ? checkpoint.begun.triedToMs : undefined;
          for await (const { toMs, shortfall } of storeFromArchive(home, archive, watched, options, resumeMs)) {
            if (shortfall) tally = withShortfall(tally, shortfall);
            yield {
              checkpoint: { after, tally, begun: { id, triedToMs: toMs } },
              ...progress,
              done: progress.done - 1,
            };
          }
          failuresInARow = 0;
        } catch (error) {
          if (!isServiceFault(error)) throw error;
          tally = withShortfall(tally, { kind: "failed", problem: error.message });
          failuresInARow++;
        }
      } else tally = withShortfall(tally, { kind: "skipped" });
      const rows = await finishBackfill(home, watched);
      [after, tally] = [last, tallied(tally, rows)];
      yield { checkpoint: { after, tally }, rows, ...progress };
      if (failuresInARow === BACKFILL_LIMITS.failuresInARow)
        throw new RefusalError(
          "conflict",
          `${tally.problem} What was fetched is kept: start the backfill again to go on.`,
        );
    }
    return tally;
  },
});

export const backfillFilesJob = defineJob<
  Scope & Readonly<{ files: readonly Readonly<{ key: string; name: string }>[] }>,
  Readonly<{ read: number; tally: BackfillTally }>
>({
  kind: "backfill-files",
  async *run(home, { input: { collectionId, resourceId, files, since, citedAt }, checkpoint, signal }) {
    const [idByKey, idByUrl] = [new HashedIds(), new HashedIds()];
    for await (const { some } of linksInScope(home, { collectionId, resourceId })) {
      const [{ id, url }] = some;
      // A link needs its whole address only where another shares its key.
      if (idByKey.get(archiveKeyOf(url))) idByUrl.set(url, id);
      else idByKey.set(archiveKeyOf(url), id);
    }
    const idOf = (url: string): string | undefined => idByUrl.get(url) ?? idByKey.get(archiveKeyOf(url));
    let { read, tally } = checkpoint ?? { read: 0, tally: NOTHING_YET };
    let [done, total] = [0, 0];
    const captures = readCaptures(await Promise.all(files.map(({ key, name }) => blobSource(home.blobs, key, name))), {
      isUpload: true,
      signal,
      keep: (url) => idOf(url) !== undefined,
      onCount: (count) => {
        total = count;
      },
      onProblem: ({ message }) => {
        tally = { ...tally, problem: message };
      },
    });
    // Storing comes first for all, since one link's captures may stand under several spellings of its address.
    const touched = new Set<string>();
    let current: { id: string; watched?: Watched; last?: Sighted } | undefined;
    for await (const capture of captures) {
      const id = idOf(capture.url) ?? "";
      touched.add(id);
      if (
        ++done <= read ||
        isHopToItself(capture) ||
        iso(capture.timeMs) < (since ?? "") ||
        capture.timeMs > home.clock.nowMs()
      )
        continue;
      if (current?.id !== id)
        current = {
          id,
          watched: (await mayKeepCopies(home, capture.url)) ? await loadWatched(home.table, id) : undefined,
        };
      if (current.watched) current.last = await storeFromFile(home, current.watched, capture, current.last);
      yield { checkpoint: { read: done, tally }, done, total: total + touched.size };
    }
    for (const id of touched) {
      const watched = ++done > read && (await loadWatched(home.table, id));
      if (!watched) continue;
      if (!(await mayKeepCopies(home, watched.link.url))) tally = withShortfall(tally, { kind: "skipped" });
      const rows = await finishBackfill(home, await citedOn(home, watched, citedAt));
      tally = tallied(tally, rows);
      yield { checkpoint: { read: done, tally }, rows, done, total: total + touched.size };
    }
    return tally;
  },
});

async function linkAt({ home, collection }: InCollection, typed: string): Promise<string> {
  const url = typedUrl(typed);
  const id = await findByAddress(home, collection.id, url);
  if (id === undefined) throw new RefusalError("not-found", `${url} is not in the collection "${collection.name}".`);
  return id;
}

const isoOf = (time: string | undefined): Iso | undefined => time && iso(Date.parse(time));

async function startFromArchive(
  context: InCollection,
  scope: Scope,
  choice: ArchiveChoice,
  mostCaptures: number,
): Promise<JobView> {
  const { name } = openArchive({ web: context.home.web }, choice);
  // Only someone who could change the installation's settings anyway may name an archive at a private address.
  const trusted = context.actor.role === "admin";
  const job = await startJob(context, backfillJob, { ...scope, choice, trusted, mostCaptures });
  await recordActivity(context, `started a backfill from ${name}`, { resourceId: scope.resourceId });
  return job;
}

async function startFromFiles(
  context: InCollection,
  scope: Scope,
  uploads: readonly z.infer<typeof uploaded>[],
): Promise<JobView> {
  const files = uploads.map(({ upload, name }) => ({ key: uploadKey(scope.collectionId, upload), name }));
  for (const { key, name } of files) await blobSource(context.home.blobs, key, name);
  const job = await startJob(context, backfillFilesJob, { ...scope, files });
  await recordActivity(context, "started a backfill from files", { resourceId: scope.resourceId });
  return job;
}

export const startBackfill = onCollection({
  method: "POST",
  path: "/collections/{id}/backfill",
  summary: "Learn links' habits from a web archive's copies. The job's rows are those copies, as they were judged",
  status: 202,
  needs: "curator",
  input: {
    url: z
      .string()
      .max(20_000)
      .optional()
      .describe("One link's address. The default is every link that is not paused."),
    archive: line(2000)
      .optional()
      .describe("The base of a CDX server and its replay, in place of the Wayback Machine."),
    archiveIt: line(40).optional().describe("The number of an Archive-It collection."),
    timemap: line(2000).optional().describe("What goes before a page's address to make its Memento TimeMap's."),
    uploads: z
      .array(uploaded)
      .min(1)
      .max(BACKFILL_LIMITS.files)
      .optional()
      .describe("WARC or WACZ files, in place of an archive."),
    captures: z
      .int()
      .min(1)
      .max(BACKFILL_LIMITS.mostCaptures)
      .default(BACKFILL_LIMITS.usualCaptures)
      .describe("The most copies to fetch of each page."),
    since: moment.optional().describe("Leave out older copies."),
    citedAt: moment.optional().describe("When the links were cited, for those that have no such date of their own."),
  },
  output: jobView,
  async run(context, { url, uploads, archive, archiveIt, timemap, captures, since, citedAt }) {
    // A page is accepted as it stood when it was cited, so a mistyped year would vouch for whatever is there now.
    if (Date.parse(citedAt ?? "") > context.home.clock.nowMs() + DAY_MS)
      throw new RefusalError("invalid", "citedAt: must not be in the future");
    const resourceId = url === undefined ? undefined : await linkAt(context, url);
    const scope = { collectionId: context.collection.id, resourceId, since: isoOf(since), citedAt: isoOf(citedAt) };
    const choice = { archive, archiveIt, timemap };
    if (uploads && Object.values(choice).some(Boolean))
      throw new RefusalError("invalid", "Give files or an archive, not both.");
    return uploads ? startFromFiles(context, scope, uploads) : startFromArchive(context, scope, choice, captures);
  },
});
