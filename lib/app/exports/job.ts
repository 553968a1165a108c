// An export is staged in parts, so that it can be resumed, and then joined into one file.

import { type Columns, type Field, type TableFormat, writeTable } from "../../formats/report.ts";
import { warcInfo, writeWarc } from "../../formats/warc/write.ts";
import { masked } from "../../page/credentials.ts";
import { type Blobs, SCRATCH } from "../../ports/blobs.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { batchesOf } from "../../store/catalogue/read.ts";
import type { Search } from "../../store/catalogue/search.ts";
import type { Health } from "../../store/health.ts";
import { packPages, unpackPages } from "../../store/packing.ts";
import { defineJob, type Progress } from "../jobs/job.ts";
import { CHANGE_COLUMNS, type ChangeRow, changeRows } from "./changes.ts";
import { type Losses, MOST_LOST_NAMED } from "./losses.ts";
import { type Corrected, correctRecords } from "./marc.ts";
import { REPORT_COLUMNS, reportRows } from "./report.ts";
import { capturesOf } from "./snapshots.ts";

export const CONTENTS = ["report", "changes", "snapshots"] as const;

export type ExportInput = Omit<Search, "problem"> &
  Readonly<{
    content: (typeof CONTENTS)[number];
    format: TableFormat | "warc" | "mrc";
    health?: Health;
    filename: string;
    /** Whether credentials are masked in the file. Only curators may download one in which they are not. */
    masked?: boolean;
  }>;

type Bytes = AsyncIterable<Uint8Array>;

type Exporter = Readonly<{
  linksPerPart: number;
  /** Answers with how many rows or captures the part holds. */
  stage(ports: Ports, entries: readonly Entry[], key: string, onLost: (copy: string) => void): Promise<number>;
  join(ports: Ports, parts: AsyncIterable<Bytes>, input: ExportInput): Bytes;
}>;

function tableOf<Row extends Partial<Record<keyof Row, Field>>>(
  columns: Columns<Row>,
  rowsOf: (ports: Ports, entries: readonly Entry[]) => AsyncIterable<Row[]>,
): Exporter {
  async function* rowsIn(parts: AsyncIterable<Bytes>, input: ExportInput): AsyncGenerator<Row> {
    for await (const part of parts) {
      for await (const rows of unpackPages<Row>(part)) yield* input.masked ? masked(rows) : rows;
    }
  }
  return {
    linksPerPart: 1000,
    async stage(ports, entries, key) {
      let count = 0;
      async function* pages(): AsyncGenerator<Row[]> {
        for await (const rows of rowsOf(ports, entries)) {
          count += rows.length;
          yield rows;
        }
      }
      await ports.blobs.put(key, packPages(pages()));
      return count;
    },
    join: (_, parts, input) => writeTable(input.format as TableFormat, columns, rowsIn(parts, input)),
  };
}

const archive: Exporter = {
  linksPerPart: 20,
  async stage(ports, entries, key, onLost) {
    let count = 0;
    async function* records(): Bytes {
      for await (const record of writeWarc(capturesOf(ports, entries, onLost))) {
        count++;
        yield record;
      }
    }
    await ports.blobs.put(key, records());
    return count;
  },
  async *join({ clock }, parts, { filename }) {
    yield warcInfo(clock.nowMs(), { description: filename });
    yield* joined(parts);
  },
};

const EXPORTERS = {
  report: tableOf(REPORT_COLUMNS, reportRows),
  changes: tableOf(CHANGE_COLUMNS, changeRows),
  snapshots: archive,
};

export const exportKey = (jobId: string): string => `${SCRATCH}exports/${jobId}/file`;
const partKey = (jobId: string, part: number): string => `${SCRATCH}exports/${jobId}/part-${part}`;

async function* partsAt(blobs: Blobs, keys: readonly string[]): AsyncGenerator<Bytes> {
  for (const key of keys) {
    const part = await blobs.stream(key);
    if (!part)
      throw new RefusalError("not-found", "The export waited so long that part of it expired. Start it again.");
    yield part;
  }
}

type Staged = Readonly<{ after: string; parts: number; rows: number }> & Losses;
type Reached = Staged & Readonly<{ corrected?: Corrected; marc?: Omit<Staged, "after"> }>;

async function* joined(parts: AsyncIterable<Bytes>): Bytes {
  for await (const part of parts) yield* part;
}

const keysOf = (jobId: string, parts: number, first = 0): string[] =>
  Array.from({ length: parts }, (_, part) => partKey(jobId, first + part));

/** The fixes have been staged as rows. The corrected records become further parts, which alone make the file. */
async function* stageRecords(
  blobs: Blobs,
  jobId: string,
  collectionId: string,
  from: Reached,
): AsyncGenerator<Progress<Reached>, Omit<Staged, "after">> {
  if (from.marc) return from.marc;
  async function* rows(): AsyncGenerator<ChangeRow> {
    for await (const part of partsAt(blobs, keysOf(jobId, from.parts)))
      for await (const page of unpackPages<ChangeRow>(part)) yield* page;
  }
  const steps = correctRecords(
    blobs,
    collectionId,
    rows(),
    (part) => partKey(jobId, from.parts + part),
    from.corrected,
  );
  for (let step = await steps.next(); ; step = await steps.next()) {
    yield { checkpoint: { ...from, [step.done ? "marc" : "corrected"]: step.value }, note: "Correcting the records" };
    if (step.done) return step.value;
  }
}

export const exportJob = defineJob<ExportInput, Reached>({
  kind: "export",
  async *run(home, { id, input, checkpoint, collectionId = "" }) {
    const { blobs } = home;
    const exporter = EXPORTERS[input.content];
    let { after = "", parts = 0, rows = 0, lost, lostExamples } = checkpoint ?? {};
    function onLost(copy: string): void {
      lost = (lost ?? 0) + 1;
      lostExamples = [...(lostExamples ?? []), copy].slice(0, MOST_LOST_NAMED);
    }
    const isStaged = checkpoint?.corrected ?? checkpoint?.marc;
    const links = isStaged ? [] : batchesOf(home, collectionId, exporter.linksPerPart, { ...input, after });
    for await (const { some: entries, last, progress } of links) {
      rows += await exporter.stage(home, entries, partKey(id, parts++), onLost);
      after = last;
      yield { checkpoint: { after, parts, rows, lost, lostExamples }, ...progress };
    }

    const reached = { ...checkpoint, after, parts, rows };
    const marc = input.format === "mrc" ? yield* stageRecords(blobs, id, collectionId, reached) : undefined;
    const { parts: recordParts, ...result } = marc ?? { parts: 0, rows, lost, lostExamples };
    const [keys, recordKeys] = [keysOf(id, parts), keysOf(id, recordParts, parts)];
    const bytes = (): Bytes =>
      marc ? joined(partsAt(blobs, recordKeys)) : exporter.join(home, partsAt(blobs, keys), input);
    // After a crash the file may be there already, and its parts gone.
    const isJoined = (await blobs.sizeBytes(exportKey(id))) !== undefined;
    if (!isJoined) await blobs.put(exportKey(id), bytes());
    await blobs.deleteMany([...keys, ...recordKeys]);
    return { filename: input.filename, sizeBytes: await blobs.sizeBytes(exportKey(id)), ...result };
  },
});
