// A span's changes as a file, with a row for each page.
import { z } from "zod";
import { exportKey } from "../../../app/exports/job.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { requireCollection } from "../../../app/jobs/walk.ts";
import { onCollection } from "../../../app/operation.ts";
import { type Columns, TABLE_FORMATS, type TableFormat, writeTable } from "../../../formats/report.ts";
import { masked } from "../../../page/credentials.ts";
import { isoDay, SECOND_MS } from "../../../ports/clock.ts";
import { batches } from "../../../ports/many.ts";
import type { Span } from "../days.ts";
import { type Filter, listGroups } from "../listing.ts";
import type { ChangeRow } from "../row-shape.ts";
import { placesOf, rowsAt } from "../rows.ts";
import { filterInput, spanOf } from "./list.ts";

type Shown =
  | "score"
  | "time"
  | "url"
  | "title"
  | "summary"
  | "termsLost"
  | "termsGained"
  | "linksRemoved"
  | "wordsRemoved"
  | "wordsAdded"
  | "pages"
  | "group"
  | "note"
  | "id"
  | "seen"
  | "important";
type SheetRow = Pick<ChangeRow, Shown> & Readonly<{ before: string; after: string }>;

const column = (heading: string, widthChars: number) => ({ heading, widthChars });

const COLUMNS: Columns<SheetRow> = {
  score: column("Score", 8),
  time: column("Seen at", 24),
  url: column("Address", 50),
  title: column("Title", 36),
  summary: column("Summary", 70),
  before: column("Text before", 60),
  after: column("Text after", 60),
  termsLost: column("Terms lost", 20),
  termsGained: column("Terms gained", 20),
  linksRemoved: column("Links removed", 50),
  wordsRemoved: column("Words removed", 10),
  wordsAdded: column("Words added", 10),
  pages: column("Pages with this edit", 10),
  group: column("Group", 20),
  seen: column("Marked seen", 10),
  important: column("Important", 10),
  note: column("Note", 40),
  id: column("Id", 20),
};

const sideOf = ({ edits }: ChangeRow, other: "added" | "removed"): string =>
  edits
    .filter(({ kind, change }) => (kind === "text" || kind === "data") && change !== other)
    .map(({ spans }) => spans.flatMap(({ text, change }) => (change === other ? [] : text)).join(""))
    .join("\n");

const ROWS_AT_ONCE = 500;
const STEP_MS = 20 * SECOND_MS;

export const exportChangesJob = defineJob<
  { format: TableFormat; filename: string; span: Span; filter: Filter; masked: true },
  { isBegun: true }
>({
  kind: "export-changes",
  async *run(home, { id, input: { format, filename, span, filter }, collectionId = "" }) {
    const { blobs } = home;
    const collection = await requireCollection(home, collectionId);
    const list = () => listGroups(home, collection, span, filter, STEP_MS);
    let listing = await list();
    for (; !listing.isUpToDate; listing = await list())
      yield { checkpoint: { isBegun: true }, note: "Comparing pages" };
    const { groups, leftOut } = listing;
    let count = 0;
    async function* rows(): AsyncGenerator<SheetRow> {
      for await (const places of batches(placesOf(groups), ROWS_AT_ONCE)) {
        for (const row of masked(await rowsAt(home, places)).filter((row) => row !== undefined)) {
          count++;
          yield { ...row, before: sideOf(row, "added"), after: sideOf(row, "removed") };
        }
      }
    }
    await blobs.put(exportKey(id), writeTable(format, COLUMNS, rows()));
    return { filename, rows: count, leftOut, sizeBytes: await blobs.sizeBytes(exportKey(id)) };
  },
});

export const exportChanges = onCollection({
  method: "POST",
  path: "/collections/{id}/changes/exports",
  summary: "Make a spreadsheet of a collection's changes, to be downloaded like any other export",
  status: 202,
  needs: "viewer",
  input: { format: z.enum(TABLE_FORMATS).default("xlsx"), ...filterInput },
  output: jobView,
  async run(context, { id: _, format, since, until, ...filter }) {
    const nowMs = context.home.clock.nowMs();
    const name = context.collection.name.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "links";
    const filename = `${name}-what-changed-${isoDay(nowMs)}.${format}`;
    return startJob(context, exportChangesJob, {
      format,
      filename,
      span: spanOf({ since, until }, nowMs),
      filter,
      masked: true,
    });
  },
});
