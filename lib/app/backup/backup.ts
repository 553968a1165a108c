// Copies a whole store out. It may be in use meanwhile.
import { SCRATCH } from "../../ports/blobs.ts";
import { iso } from "../../ports/clock.ts";
import { newId } from "../../ports/ids.ts";
import { chunks } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { everyItem, FORMAT } from "../../ports/records.ts";
import type { Row } from "../../ports/table.ts";
import { refuseIfMigrating } from "../../store/migration/migrate.ts";
import { isCanary } from "../../store/records/collection.ts";
import { dues } from "../../store/records/due.ts";
import { dueAfter } from "../../store/schedule.ts";
import { type Counts, type Line, writeLines } from "./format.ts";
import { refuseIfHalfRestored } from "./unfinished.ts";

/** Caches, leases and the means to sign in, none of which should follow the data to another place. */
const OF_THIS_PLACE =
  /^(h#|allowance#|attempts#|form#|session#|sign-in#|network|backlogs$|clock$|restore$|migration$|sweep$)/;
/** A scan sees different rows at different moments, so what must agree with the links is made again from them. */
const isDerived = ({ pk, sk }: Row): boolean =>
  /^c#\w+#(urls|notes)(#\w)?$/.test(pk) || (pk.startsWith("c#") && sk === "catalogue");
const isOfCanary = (key: string): boolean => isCanary(key.match(/^(?:[rc]#|resources\/)(\w+)/)?.[1] ?? "");
const isKept = (blob: string): boolean =>
  !blob.startsWith(SCRATCH) && !isOfCanary(blob) && !/^collections\/\w+\/catalogue[-/]/.test(blob);

/** Only dispatch on AWS follows a due time that repeats daily, so a backup holds the next one instead. */
function withoutRepeats(row: Row, nowMs: number): Row {
  if (row.sk !== "due" || !row.daily) return row;
  const due = dues.fromRow(row);
  return dues.toRow({ ...due, dueAt: dueAfter(due, nowMs), daily: undefined });
}

const BLOBS_AT_ONCE = 16;

export function backUp(
  { table, blobs, clock }: Ports,
  onProgress?: (counts: Counts) => void,
): AsyncIterable<Uint8Array> {
  const counts = { rows: 0, blobs: 0 };
  async function* lines(): AsyncGenerator<Line> {
    await refuseIfHalfRestored(table);
    await refuseIfMigrating(table);
    yield { linkdrift: "backup", v: FORMAT, id: newId(), madeAt: iso(clock.nowMs()) };
    for await (const { wakes: _, ...row } of everyItem((cursor) => table.scan(cursor))) {
      if (OF_THIS_PLACE.test(row.pk) || isDerived(row) || isOfCanary(row.pk)) continue;
      yield { row: withoutRepeats(row, clock.nowMs()) };
      counts.rows++;
      onProgress?.(counts);
    }
    // Blobs come second, because each is written before the row that names it.
    let cursor: string | undefined;
    do {
      const page = await blobs.list("", cursor);
      for (const keys of chunks(page.items.filter(isKept), BLOBS_AT_ONCE)) {
        for (const [blob, bytes] of await Promise.all(keys.map(async (key) => [key, await blobs.get(key)] as const))) {
          if (!bytes) continue;
          yield { blob, bytes };
          counts.blobs++;
          onProgress?.(counts);
        }
      }
      cursor = page.cursor;
    } while (cursor !== undefined);
    yield { end: counts };
  }
  return writeLines(lines());
}
