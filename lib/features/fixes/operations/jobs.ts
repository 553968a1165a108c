// The jobs that preview, fix and undo.
import { writeActivity } from "../../../app/activity.ts";
import { defineJob, type Started } from "../../../app/jobs/job.ts";
import { requireCollection } from "../../../app/jobs/walk.ts";
import { iso } from "../../../ports/clock.ts";
import { guardPassed } from "../../../ports/errors.ts";
import { fieldIs } from "../../../ports/table.ts";
import type { Home } from "../../../settings/home.ts";
import { counted } from "../../../stats/figures.ts";
import { sourceIdFor } from "../../sources/index.ts";
import { findBroken, type Looking } from "../checks.ts";
import { destinationsOf } from "../destinations.ts";
import { type Fixing, fixPage, type Previewed } from "../fix-page.ts";
import { forgetOldRuns, pageIdsOf, type RunId, readEntry, runs } from "../journal.ts";
import { type Gathering, makePlan, type Plan, readParts, readScratch, writeScratch } from "../plan.ts";
import { notePreview } from "../previews.ts";
import type { Tally } from "../rows.ts";
import { undoPage } from "../undo-page.ts";
import type { Work } from "../work.ts";
import { type Advance, inSteps, NOT_BEGUN, rescan } from "./steps.ts";

type Input = Readonly<{
  actorId: string;
  dryRun?: boolean;
  /** It was started by the command line, on the machine that has the files. */
  withFiles?: boolean;
  /** The number of the run. A preview has none. */
  run?: number;
}>;

/** `parts` is how many lists of pages the preview's job has stored. */
export type FixInput = Input & Readonly<{ preview?: Readonly<{ id: string; parts: number }>; isExact?: boolean }>;

export type FixResult = Tally &
  Readonly<{
    /** The ids of the jobs that read the changed sources again. */
    scans: readonly string[];
    run?: number;
    leftOut?: number;
    /** The ids of the sources that more could be written to if they were connected. */
    unconnected?: readonly string[];
    parts?: number;
  }>;

async function workFor(home: Home, job: Started<Input, unknown>, { stale }: Advance): Promise<Work> {
  const { collectionId = "", by, input } = job;
  return {
    ...{ home, by, dryRun: input.dryRun, stale: new Set(stale), troubles: new Map() },
    collection: await requireCollection(home, collectionId),
    destinations: await destinationsOf(home, collectionId, input.withFiles === true),
  };
}

/** The job's id makes this one entry, however often the step is taken. */
const logActivity = (
  { table }: Home,
  { collectionId }: RunId,
  { id, by }: Started<Input, unknown>,
  at: string,
  did: string,
) => writeActivity(table, { collectionId, id, at, by, did });

function asPreviewed({ pages }: Plan, previewed: Fixing["previewed"]): Plan {
  const shown = pages.map((page) => ({
    ...page,
    targets: page.targets.filter(({ citation }) => previewed.get(page.id)?.citationIds.includes(citation.id)),
  }));
  return { pages: shown.filter(({ targets }) => targets.length > 0), leftOut: 0 };
}

/** A run that has been taken over is left to the job that has it, and one that wrote nothing is not worth keeping. */
async function endRun(home: Home, id: RunId, job: Started<Input, unknown>): Promise<boolean> {
  const [run, isOurs] = [await runs.get(home.table, id), fieldIs("jobId", job.id)];
  if (run?.jobId !== job.id) return false;
  if ((await pageIdsOf(home, id)).length === 0) {
    await guardPassed(home.table.delete(runs.key(id), isOurs));
    return false;
  }
  await guardPassed(home.table.update(runs.key(id), { set: { endedAt: iso(home.clock.nowMs()) } }, isOurs));
  const { fixed = 0 } = run;
  if (fixed > 0) await logActivity(home, id, job, run.startedAt, `mended ${counted(fixed, "citation")} in the sources`);
  return true;
}

export const fixJob = defineJob<
  FixInput,
  Readonly<{ gathering?: Gathering; looking?: Looking; advance?: Advance; parts?: number }>
>({
  kind: "fix",
  async *run(home, job) {
    const { id, input, checkpoint, collectionId = "" } = job;
    let { advance = NOT_BEGUN, parts = 0 } = checkpoint ?? {};
    const { preview, isExact } = input;
    const run = input.run === undefined ? undefined : { collectionId, number: input.run };
    const seen = preview ? await readParts<Previewed>(home, preview.id, "shown", preview.parts) : [];
    const work = await workFor(home, job, advance);
    const previewed = new Map(seen.map((page) => [page.pageId, page]));

    const stored = await readScratch<Plan>(home, isExact && preview ? preview.id : id, "plan");
    const whole = stored ?? (yield* makePlan(home, { id, collectionId }, work.destinations, checkpoint?.gathering));
    const { pages, leftOut } = isExact ? asPreviewed(whole, previewed) : whole;
    const broken = yield* findBroken(work, id, pages, checkpoint?.looking);
    const fixing: Fixing = { ...work, run, isExact, previewed, broken, shown: [] };
    for await (const step of inSteps(work, pages, advance, (page) => fixPage(fixing, page))) {
      advance = step.advance;
      if (fixing.shown.length > 0) await writeScratch(home, id, `shown-${parts++}`, fixing.shown.splice(0));
      yield { checkpoint: { advance, parts }, rows: step.rows, done: advance.done, total: pages.length };
    }

    const unconnected = [...new Set(pages.flatMap((page) => (page.isUnconnected ? sourceIdFor(page.source) : [])))];
    const result = { ...advance.tally, leftOut, unconnected };
    if (!run) {
      await notePreview(home, collectionId, id);
      return { ...result, parts, scans: [] } satisfies FixResult;
    }
    const scans = await rescan(work, input.actorId);
    await forgetOldRuns(home, collectionId);
    const isKept = await endRun(home, run, job);
    return { ...result, scans, run: isKept ? run.number : undefined } satisfies FixResult;
  },
});

export const undoFixJob = defineJob<Input & Readonly<{ run: number }>, Advance>({
  kind: "undo-fix",
  async *run(home, job) {
    const { input, collectionId = "" } = job;
    const id = { collectionId, number: input.run };
    let advance = job.checkpoint ?? NOT_BEGUN;
    const work = await workFor(home, job, advance);
    const pageIds = await pageIdsOf(home, id);
    const undo = async (pageId: string) => {
      const entry = await readEntry(home, id, pageId);
      return entry ? undoPage(work, entry) : [];
    };
    for await (const step of inSteps(work, pageIds, advance, undo)) {
      advance = step.advance;
      yield { checkpoint: advance, rows: step.rows, done: advance.done, total: pageIds.length };
    }
    if (input.dryRun) return { ...advance.tally, run: id.number, scans: [] } satisfies FixResult;

    const scans = await rescan(work, input.actorId);
    const { undone, skipped, failed, "by-hand": byHand } = advance.tally;
    const begun = (await runs.get(home.table, id))?.undo;
    if (begun?.jobId === job.id) {
      const ended = {
        ...begun,
        endedAt: iso(home.clock.nowMs()),
        undone,
        left: skipped + byHand + failed,
        toRetry: failed,
      };
      await home.table.update(runs.key(id), { set: { undo: ended } });
      if (undone > 0)
        await logActivity(home, id, job, begun.startedAt, `undid the mending of ${counted(undone, "citation")}`);
    }
    return { ...advance.tally, run: id.number, scans } satisfies FixResult;
  },
});
