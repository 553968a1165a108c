// Fills an empty store from a backup. Cut off, it can be begun again with the same backup.

import { RefusalError, untilUncontested } from "../../ports/errors.ts";
import { batches, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Row } from "../../ports/table.ts";
import { readEdition } from "../../store/catalogue/edition.ts";
import { startRebuild } from "../../store/catalogue/rebuild.ts";
import { allCollections } from "../../store/collections.ts";
import { type MigrationOptions, migrate } from "../../store/migration/migrate.ts";
import { COLLECTIONS_PK } from "../../store/records/collection.ts";
import { linkRecords } from "../../store/records/link.ts";
import { reindex } from "../../store/reindex.ts";
import { type Counts, type Header, type Line, readLines } from "./format.ts";
import { unfinished } from "./unfinished.ts";

const ROWS_AT_ONCE = 500;
const BLOBS_AT_ONCE = 32;

/** The rest sets work going, as a due time or a job does, so it goes in once all that the work needs is there. */
const isHistory = ({ pk, i1pk }: Row): boolean => (/^[rc]#/.test(pk) || pk === COLLECTIONS_PK) && i1pk === undefined;
const isLink = ({ pk, sk, id }: Row): boolean => pk.startsWith("r#") && sk === linkRecords.key({ id: String(id) }).sk;

async function* rowsIn(lines: AsyncIterable<Line>, wanted: (row: Row) => boolean): AsyncGenerator<Row> {
  for await (const line of lines) {
    if ("blob" in line) return;
    if ("row" in line && wanted(line.row)) yield line.row;
  }
}

async function* blobsIn(lines: AsyncIterable<Line>): AsyncGenerator<Extract<Line, { blob: string }>> {
  for await (const line of lines) if ("blob" in line) yield line;
}

/** Reads it to its end, so that a damaged backup changes nothing. */
async function verify(lines: AsyncIterable<Line>): Promise<Header & Counts> {
  const found = {};
  for await (const line of lines) Object.assign(found, "linkdrift" in line && line, "end" in line && line.end);
  return found as Header & Counts;
}

/** `open` gives the backup's bytes from the start, each time that it is called. */
export async function restore(
  ports: Ports,
  name: string,
  open: () => AsyncIterable<Uint8Array>,
  onProgress?: (done: number, total: number) => void,
  onMigration?: MigrationOptions["onProgress"],
): Promise<Header & Counts> {
  const { table, blobs } = ports;
  const lines = (): AsyncIterable<Line> => readLines(name, open());
  const backup = await verify(lines());
  const begun = await unfinished.get(table, {});
  if (begun ? begun.backupId !== backup.id : (await allCollections(table)).length > 0) {
    const why = begun ? "is half filled from another backup" : "has collections already";
    throw new RefusalError("conflict", `This store ${why}. Restore into an empty one.`);
  }
  await table.put(unfinished.toRow({ backupId: backup.id }));

  let done = 0;
  async function put<T>(items: AsyncIterable<T>, size: number, write: (some: T[]) => Promise<unknown>): Promise<void> {
    for await (const some of batches(items, size)) {
      await write(some);
      done += some.length;
      onProgress?.(done, backup.rows + backup.blobs);
    }
  }
  await put(blobsIn(lines()), BLOBS_AT_ONCE, (some) =>
    mapLimited(some, BLOBS_AT_ONCE, ({ blob, bytes }) => blobs.put(blob, bytes)),
  );
  await put(rowsIn(lines(), isHistory), ROWS_AT_ONCE, (rows) => table.putMany(rows));
  await put(
    rowsIn(lines(), (row) => !isHistory(row)),
    ROWS_AT_ONCE,
    (rows) => table.putMany(rows),
  );
  for await (const rows of batches(rowsIn(lines(), isLink), ROWS_AT_ONCE)) {
    await mapLimited(rows, 100, ({ id }) => reindex(ports, String(id)));
  }
  // On AWS a sweep may have built a catalogue before all of its links were there.
  for (const { id } of await allCollections(table))
    await untilUncontested(async () => startRebuild(ports, await readEdition(ports, id)));
  await migrate(ports, { afresh: true, onProgress: onMigration });
  await table.delete(unfinished.key({}));
  return backup;
}
