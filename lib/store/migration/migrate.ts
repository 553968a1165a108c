// Runs the migration steps that a store has not had yet, and keeps how far they have come in one row.
import { type Iso, iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { recordType } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import { allCollections } from "../collections.ts";
import { MIGRATION_STEPS, type MigrationStep } from "./steps.ts";

type MigrationState = Readonly<{
  /** The names of the steps that have ended. */
  done: readonly string[];
  /** When this version first found that steps were needed. */
  foundAt?: Iso;
  /** Where the step that is under way has got to. Collections are taken in order of id. */
  reached?: Readonly<{ step: string; collectionId: string; checkpoint?: string; count: number }>;
}>;

// Its writes need no guard: a slower process can only set it back, and then a part of a step is done twice.
const states = recordType<MigrationState, object>(() => ({ pk: "migration", sk: "state" }));

export type MigrationProgress = Readonly<{ label: string; collection: string; count: number }>;

export type MigrationOptions = Readonly<{
  /** Nothing is begun until this long after the need was first found, so that the earlier version has stopped. */
  waitMs?: number;
  /** Nothing more is begun after this time. The next call goes on from there. */
  deadlineMs?: number;
  /** Runs every step from its beginning, as a store needs when it has been filled from a backup. */
  afresh?: boolean;
  onProgress?: (progress: MigrationProgress) => void;
  steps?: readonly MigrationStep[];
}>;

/** Answers with whether the store is up to date. If it was already, this costs one read. */
export async function migrate(ports: Ports, options: MigrationOptions = {}): Promise<boolean> {
  const { table, clock } = ports;
  const { waitMs = 0, deadlineMs = Infinity, afresh, onProgress, steps = MIGRATION_STEPS } = options;
  const stored = afresh ? undefined : await states.get(table, {});
  const { foundAt = iso(clock.nowMs()), reached } = stored ?? {};
  const done = [...(stored?.done ?? [])];
  const needed = steps.filter(({ name }) => !done.includes(name));
  if (needed.length === 0) return true;
  if (waitMs > 0 && clock.nowMs() < Date.parse(foundAt) + waitMs) {
    if (!stored?.foundAt) await table.put(states.toRow({ done, foundAt }));
    return false;
  }

  const all = (await allCollections(table)).sort((a, b) => (a.id < b.id ? -1 : 1));
  for (const { name: step, label, run } of needed) {
    const from = reached?.step === step ? reached : undefined;
    for (const { id: collectionId, name } of all.filter(({ id }) => id >= (from?.collectionId ?? ""))) {
      let { checkpoint, count = 0 } = from?.collectionId === collectionId ? from : {};
      async function saveProgress(): Promise<void> {
        await table.put(states.toRow({ done, foundAt, reached: { step, collectionId, checkpoint, count } }));
        onProgress?.({ label, collection: name, count });
      }
      await saveProgress();
      for await (const progress of run(ports, collectionId, checkpoint)) {
        [checkpoint, count] = [progress.checkpoint, count + progress.count];
        await saveProgress();
        if (clock.nowMs() >= deadlineMs) return false;
      }
    }
    done.push(step);
  }
  await table.put(states.toRow({ done }));
  return true;
}

/** A backup sees different rows at different moments, so it could miss what a step moves from one row to another. */
export async function refuseIfMigrating(table: Table): Promise<void> {
  if (!(await states.get(table, {}))?.reached) return;
  throw new RefusalError("conflict", "This store is being upgraded. Try again when that has ended.");
}
