import { z } from "zod";
import { TABLE_FORMATS } from "../../formats/report.ts";
import { iso, isoDay, MINUTE_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { HEALTHS } from "../../store/health.ts";
import { atLeast, requireRole, roleIn } from "../access.ts";
import { time } from "../fields.ts";
import { jobView, startJob } from "../jobs/job.ts";
import { requireJob } from "../jobs/operations.ts";
import { onCollection, onOwn } from "../operation.ts";
import { searchInput } from "../search.ts";
import { CONTENTS, exportJob, exportKey } from "./job.ts";

const DOWNLOAD_VALID_MS = 15 * MINUTE_MS;

export const startExport = onCollection({
  method: "POST",
  path: "/collections/{id}/exports",
  summary: "Make a file of a collection's report, its old and new addresses, or its snapshots",
  status: 202,
  needs: "viewer",
  input: {
    content: z.enum(CONTENTS).default("report"),
    format: z
      .enum([...TABLE_FORMATS, "warc", "mrc"])
      .optional()
      .describe("The default is csv, and warc for snapshots. The changes as mrc are the corrected MARC records."),
    health: z.enum(HEALTHS).optional(),
    ...searchInput,
  },
  output: jobView,
  async run(context, { id: _, content, format = content === "snapshots" ? "warc" : "csv", ...filters }) {
    if ((content === "snapshots") !== (format === "warc")) {
      throw new RefusalError(
        "invalid",
        "Snapshots are exported as WARC; the report and the changes as CSV, XLSX or JSON.",
      );
    }
    const role = roleIn(context.actor, context.collection.id);
    if (format === "mrc" && content !== "changes")
      throw new RefusalError("invalid", "Only the changes are exported as MARC. On the command line, add --changes.");
    // A record with a masked address would spoil the catalogue that loaded it.
    if (format === "mrc") requireRole(role, "curator", "to export MARC records");
    const name = context.collection.name.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "links";
    const filename = `${name}-${content}-${isoDay(context.home.clock.nowMs())}.${format === "warc" ? "warc.gz" : format}`;
    // A source is corrected by its real addresses, so a curator gets those in the list of changes.
    const masked = content !== "changes" || !atLeast(role, "curator");
    return startJob(context, exportJob, { content, format, filename, masked, ...filters });
  },
});

export const getDownload = onOwn({
  method: "GET",
  path: "/jobs/{id}/download",
  summary: "Get an address from which anyone can download a finished export, for a quarter of an hour",
  needs: "viewer",
  revealsSecret: true,
  input: { id: z.string() },
  output: z.object({
    url: z.string().describe("May be relative to the server's address."),
    filename: z.string(),
    sizeBytes: z.int(),
    expiresAt: time,
  }),
  async run(context, { id }) {
    const { blobs, clock } = context.home;
    const { kind, state, input } = await requireJob(context, id, "viewer");
    // A feature's export has a kind such as "export-changes", and keeps its file where the core's does.
    if (!kind.startsWith(exportJob.kind)) throw new RefusalError("not-found", "That job is not an export.");
    if (!input.masked) await requireJob(context, id, "curator");
    if (state !== "done") throw new RefusalError("conflict", `That export has no file: it is ${state}.`);
    const sizeBytes = await blobs.sizeBytes(exportKey(id));
    if (sizeBytes === undefined) throw new RefusalError("not-found", "That export has expired. Start it again.");
    const filename = String(input.filename);
    const url = await blobs.signedUrl(exportKey(id), { method: "GET", filename, validForMs: DOWNLOAD_VALID_MS });
    return { url, filename, sizeBytes, expiresAt: iso(clock.nowMs() + DOWNLOAD_VALID_MS) };
  },
});
