// Carries a batch out, or undoes it, a few links at a time. A link that is refused does not stop the rest.

import { RefusalError } from "../../ports/errors.ts";
import { chunks, groupBy, mapLimited } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import { counted } from "../../stats/figures.ts";
import { parsePublicId } from "../../store/records/visit.ts";
import { writeActivity } from "../activity.ts";
import { defineJob, type Progress } from "../jobs/job.ts";
import { STEPS } from "./actions.ts";
import { type Batch, batches, type Target, targetsIn } from "./record.ts";

export type BatchRow = Omit<Target, "collectionId" | "proxies"> & Readonly<{ outcome: "done" | "skipped" }>;

/** `part` counts collections. `at` and `doneHere` count the targets of the one that is under way. */
export type Reached = Readonly<{ part: number; at: number; doneHere: number; done: number; skipped: number }>;
const NOT_BEGUN: Reached = { part: 0, at: 0, doneHere: 0, done: 0, skipped: 0 };

/** Who takes a batch back, and when. */
type Undoing = Readonly<{ by: string; at: string }>;

/** Few enough that a step which replays each link's history ends within seconds. */
const AT_A_TIME = 25;

/** The target with the warning that a step gives, or with the reason for which it is refused. */
export async function tried(target: Target, step: () => Promise<string | undefined> | undefined): Promise<Target> {
  try {
    const warning = target.reason ? undefined : await step();
    return warning ? { ...target, warning: `${target.warning ?? ""} ${warning}`.trim() } : target;
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    return { ...target, warning: undefined, reason: error.message };
  }
}

async function stepOver(home: Home, batch: Batch, some: readonly Target[], undoing?: Undoing): Promise<BatchRow[]> {
  const { vet, inTurn, [undoing ? "undo" : "act"]: step } = STEPS[batch.action];
  const targets = undoing
    ? some.map(({ warning: _, ...target }): Target => target)
    : await mapLimited(some, AT_A_TIME, (target) => tried(target, () => vet?.(home, batch, target)));
  // Links that get one address are merged, and each merging writes to the link that holds it.
  const lanes = groupBy(targets.entries(), ([, { id, newUrl = id }]) => (inTurn ? "" : newUrl));
  await mapLimited([...lanes.values()], AT_A_TIME, async (lane) => {
    for (const [at, target] of lane)
      targets[at] = await tried(target, async () => void (await step?.(home, batch, target, (undoing ?? batch).by)));
  });
  return targets.map(({ collectionId: _, proxies: __, ...row }) => ({
    ...row,
    outcome: row.reason ? "skipped" : "done",
  }));
}

/** One entry tells of the whole batch. It is written again as the count grows, so it is true wherever the batch stops. */
async function logProgress(
  home: Home,
  batch: Batch,
  targets: readonly Target[],
  count: number,
  undoing?: Undoing,
): Promise<void> {
  const [only] = targets.length === 1 ? targets : [];
  const collectionId = targets.find((target) => target.collectionId)?.collectionId;
  if (collectionId === undefined || count === 0 || batch.action === "remove" || batch.action === "check") return;
  const what = only?.url ?? counted(count, "link");
  const visit = only && parsePublicId(only.id);
  const { by, at } = undoing ?? batch;
  await writeActivity(home.table, {
    ...{ collectionId, by, at, resourceId: visit?.resourceId ?? only?.id, incidentId: visit && only?.id },
    ...(undoing
      ? { id: `${batch.id}-undone`, did: `undid this: ${batch.by} ${STEPS[batch.action].did(what, batch)}` }
      : { id: batch.id, did: STEPS[batch.action].did(what, batch), batchId: batch.id }),
  });
}

export type BatchProgress = Omit<Progress<Reached>, "rows"> &
  Readonly<{ checkpoint: Reached; rows: readonly BatchRow[] }>;

export async function* runBatch(
  home: Home,
  batch: Batch,
  from = NOT_BEGUN,
  undoing?: Undoing,
): AsyncGenerator<BatchProgress> {
  const stored = await mapLimited(batch.collectionIds, 8, (id) => targetsIn(home, batch, id));
  // What was left alone from the start has nothing to undo.
  const parts = stored.map((targets) => targets.filter(({ reason }) => !(undoing && reason)));
  const total = parts.flat().length;
  let { at, doneHere, done, skipped } = from;
  for (const [part, targets] of parts.entries()) {
    if (part < from.part) continue;
    if (part > from.part) [at, doneHere] = [0, 0];
    for (const some of chunks(targets.slice(at), AT_A_TIME)) {
      const rows = await stepOver(home, batch, some, undoing);
      const count = rows.filter(({ outcome }) => outcome === "done").length;
      [at, doneHere, done, skipped] = [at + rows.length, doneHere + count, done + count, skipped + rows.length - count];
      await logProgress(home, batch, targets, doneHere, undoing);
      yield { checkpoint: { part, at, doneHere, done, skipped }, rows, done: done + skipped, total };
    }
  }
}

export type BatchResult = Readonly<{ batchId: string; done: number; skipped: number; did: string; undoable: boolean }>;

export const batchJob = defineJob<{ batchId: string; undoing?: Undoing }, Reached>({
  kind: "batch",
  async *run(home, { input: { batchId, undoing }, checkpoint }) {
    const batch = await batches.get(home.table, { id: batchId });
    if (!batch) throw new RefusalError("not-found", "That decision is not kept any more.");
    let reached = checkpoint ?? NOT_BEGUN;
    for await (const stride of runBatch(home, batch, reached, undoing)) {
      reached = stride.checkpoint;
      yield stride;
    }
    if (undoing) await home.table.put(batches.toRow({ ...batch, undoneBy: undoing.by }));
    const { done, skipped } = reached;
    const [steps, links] = [STEPS[batch.action], counted(done, "link")];
    const did = undoing ? `undid the decision on ${links}` : steps.did(links, batch);
    return {
      batchId,
      done,
      skipped,
      did,
      undoable: !undoing && done > 0 && steps.undo !== undefined,
    } satisfies BatchResult;
  },
});
