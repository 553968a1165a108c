// What the store knows of this machine's clock, so that it can tell when the clock has been wrong.
import { type Iso, iso, MINUTE_MS } from "../../ports/clock.ts";
import type { Ports } from "../../ports/ports.ts";
import { recordType } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import { allCollections } from "../../store/collections.ts";
import { healthDays, healthDaysOf } from "../../store/health.ts";

/** A clock that is put back by less than this delays nothing that matters. */
const SLACK_MS = 10 * MINUTE_MS;

/** A time in which the store was not used, because the machine was idle or because its clock leapt ahead. */
type Gap = Readonly<{ fromMs: number; toMs: number }>;
type Times = Readonly<{ latestMs: number; gaps: readonly Gap[] }>;

const times = recordType<Times, object>(() => ({ pk: "clock", sk: "times" }));

/** The store has been used at a later time than the clock shows. */
export type ClockRollback = Readonly<{
  latest: Iso;
  /** The clock is back within a gap that it had leapt, so it was wrong then, and is not wrong now. */
  isCorrection: boolean;
}>;

/**
 * Works out when the store was last used, for one that has no record of that. A store without collections gives
 * nothing.
 */
async function timesShown(table: Table): Promise<Times | undefined> {
  const seen: number[] = [];
  for (const { id, createdAt } of await allCollections(table)) {
    const [day] = (await healthDays.query(table, { ...healthDaysOf(id), reverse: true, limit: 1 })).items;
    seen.push(Date.parse(createdAt), Date.parse(day?.date ?? createdAt));
  }
  return seen.length > 0 ? { latestMs: Math.max(...seen), gaps: [] } : undefined;
}

function rollbackOf({ latestMs, gaps }: Times, nowMs: number): ClockRollback | undefined {
  if (nowMs >= latestMs - SLACK_MS) return undefined;
  const isCorrection = gaps.some(({ fromMs, toMs }) => nowMs >= fromMs - SLACK_MS && nowMs < toMs);
  return { latest: iso(latestMs), isCorrection };
}

/** Writes nothing. */
export async function findRollback({ table, clock }: Ports): Promise<ClockRollback | undefined> {
  const known = (await times.get(table, {})) ?? (await timesShown(table));
  return known && rollbackOf(known, clock.nowMs());
}

/** Records that the store is in use now, unless the clock has gone back. */
export async function noteTime({ table, clock }: Ports): Promise<ClockRollback | undefined> {
  const stored = await times.get(table, {});
  const known = stored ?? (await timesShown(table));
  if (!known) return undefined;
  const [nowMs, { latestMs }] = [clock.nowMs(), known];
  const rollback = rollbackOf(known, nowMs);
  if (rollback) return rollback;
  if (stored && nowMs < latestMs + MINUTE_MS) return undefined;
  // Once the store has been used for as long as a gap lasted, the times after it are believed.
  const gaps = [...known.gaps, { fromMs: latestMs, toMs: nowMs }].filter(
    ({ fromMs, toMs }) => toMs - fromMs > Math.max(SLACK_MS, nowMs - toMs),
  );
  await table.put(times.toRow({ latestMs: nowMs, gaps }));
  return undefined;
}

const runs = recordType<Readonly<{ at: Iso }>, object>(() => ({ pk: "clock", sk: "run" }));

/** Records that `run` or `serve` is at work, so that the doctor can tell when neither is. */
export const noteRun = ({ table, clock }: Ports): Promise<void> => table.put(runs.toRow({ at: iso(clock.nowMs()) }));

export const lastRunAt = async (table: Table): Promise<Iso | undefined> => (await runs.get(table, {}))?.at;

/** Call it once nothing in the store is dated ahead of the clock. */
export const acceptTime = ({ table, clock }: Ports): Promise<void> =>
  table.put(times.toRow({ latestMs: clock.nowMs(), gaps: [] }));
