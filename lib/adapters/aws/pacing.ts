// DynamoDB gives a partition 1,000 write units a second, and throttles the whole table while an index is over that.
// One process that imports, dispatches or deletes in bulk could outrun it, so each spaces its own writes.
import { type Clock, SECOND_MS } from "../../ports/clock.ts";
import { chunks } from "../../ports/many.ts";
import { INDEXES, type Table, type Write } from "../../ports/table.ts";
import { keyOf, valueBytes } from "../limits.ts";

/** This leaves over half of a partition for the other processes. */
const UNITS_A_SECOND = 450;
/** Writes may run this far ahead of their pace, so that a few together never wait. */
const BURST_MS = 100;
const UNIT_BYTES = 1024;
/** An index entry that moves is deleted and put. */
const INDEX_UNITS = 2;
const ROWS_AT_A_TIME = 100;
const MOST_PARTITIONS = 20_000;

/** The partitions that a write is known to touch, with its units in each. An update must set an index's key to count there. */
function unitsOf(write: Write, price: number): [partition: string, units: number][] {
  const fields = ("put" in write && write.put) || ("update" in write && write.change.set) || {};
  const units: [string, number][] = [
    [keyOf(write).pk, price * Math.max(1, Math.ceil(valueBytes(fields) / UNIT_BYTES))],
  ];
  for (const index of INDEXES) if (fields[`${index}pk`]) units.push([`${index} ${fields[`${index}pk`]}`, INDEX_UNITS]);
  return units;
}

export function pacedTable(table: Table, clock: Clock): Table {
  /** When each partition will have had time for the writes that were started. */
  const freeAtMs = new Map<string, number>();

  /** A transaction's writes cost twice as much, which is its `price`. */
  async function turnFor(writes: readonly Write[], price = 1): Promise<void> {
    const nowMs = clock.nowMs();
    if (freeAtMs.size > MOST_PARTITIONS)
      for (const [name, atMs] of freeAtMs) if (atMs < nowMs + BURST_MS / 2) freeAtMs.delete(name);
    const touched = writes.flatMap((write) => unitsOf(write, price));
    const startMs = Math.max(nowMs, ...touched.map(([name]) => (freeAtMs.get(name) ?? 0) - BURST_MS));
    for (const [name, units] of touched)
      freeAtMs.set(name, Math.max(startMs, freeAtMs.get(name) ?? 0) + (units * SECOND_MS) / UNITS_A_SECOND);
    if (startMs > nowMs) await clock.sleep(startMs - nowMs);
  }

  return {
    ...table,
    put: (row, guard) => turnFor([{ put: row }]).then(() => table.put(row, guard)),
    update: (key, change, guard) => turnFor([{ update: key, change }]).then(() => table.update(key, change, guard)),
    delete: (key, guard) => turnFor([{ delete: key }]).then(() => table.delete(key, guard)),
    transact: (writes) => turnFor(writes, 2).then(() => table.transact(writes)),
    async putMany(rows) {
      for (const some of chunks(rows, ROWS_AT_A_TIME)) {
        await turnFor(some.map((row) => ({ put: row })));
        await table.putMany(some);
      }
    },
    async deleteMany(keys) {
      for (const some of chunks(keys, ROWS_AT_A_TIME)) {
        await turnFor(some.map((key) => ({ delete: key })));
        await table.deleteMany(some);
      }
    },
  };
}
