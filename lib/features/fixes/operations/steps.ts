// How the jobs that fix and undo go through their pages, and what they do at the end.
import { tallied } from "../../../app/jobs/job.ts";
import { SECOND_MS } from "../../../ports/clock.ts";
import { ServiceBusyError } from "../../../web/contract.ts";
import { startRescan } from "../../sources/operations/index.ts";
import { type FixRow, NO_OUTCOMES, type Tally } from "../rows.ts";
import type { Work } from "../work.ts";

const ROWS_AT_A_TIME = 100;
const STEP_MS = 3 * SECOND_MS;

export type Advance = Readonly<{ done: number; tally: Tally; stale: readonly string[] }>;

export const NOT_BEGUN: Advance = { done: 0, tally: NO_OUTCOMES, stale: [] };

/** Yields every few seconds with the rows since the last time. A source that asks for a pause ends a step, and then the turn. */
export async function* inSteps<Item>(
  { home: { clock }, stale }: Work,
  items: readonly Item[],
  from: Advance,
  handle: (item: Item) => Promise<FixRow[]>,
): AsyncGenerator<Readonly<{ advance: Advance; rows: FixRow[] }>> {
  let { done, tally } = from;
  while (done < items.length) {
    const rows: FixRow[] = [];
    const untilMs = clock.nowMs() + STEP_MS;
    let busy: ServiceBusyError | undefined;
    try {
      for (; done < items.length && rows.length < ROWS_AT_A_TIME && clock.nowMs() < untilMs; done++)
        rows.push(...(await handle(items[done] as Item)));
    } catch (error) {
      if (!(error instanceof ServiceBusyError)) throw error;
      busy = error;
    }
    tally = tallied(tally, rows);
    yield { advance: { done, tally, stale: [...stale] }, rows };
    if (busy) throw busy;
  }
}

/** Has the sources that changed read again, which brings their citations up to date. Answers with the scans' ids. */
export async function rescan({ home, collection, destinations, stale, by }: Work, actorId: string): Promise<string[]> {
  const context = { home, collection, actor: { id: actorId, name: by } };
  const scans: string[] = [];
  for (const source of [...stale].flatMap((key) => destinations.sourceFor(key) ?? []))
    scans.push((await startRescan(context, source)).id);
  return scans;
}
