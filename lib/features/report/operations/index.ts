// The report for the head of a library.
import { z } from "zod";
import { time } from "../../../app/fields.ts";
import { jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { masked } from "../../../page/credentials.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { type Report, reports } from "../record.ts";
import { reportJob } from "./job.ts";

export { reportJob };

const figures = z
  .object({
    name: z
      .string()
      .describe("A month such as 2026-01, an owner or a guide. It is empty for the total, and for no owner."),
    watched: z.int(),
    broken: z.int().describe("Found broken in the period."),
    fixed: z.int().describe("A replacement was accepted or the source was mended, whichever came first."),
    accepted: z.int(),
    mended: z.int(),
    recovered: z.int().describe("Came back by themselves. They do not count as fixed."),
    open: z.int().describe("Still broken when the report was made. It is 0 for a month."),
    medianDaysToFix: z.number().optional(),
    medianDaysToMend: z.number().optional(),
  })
  .meta({ id: "ReportFigures" });

const reportView = z.object({
  madeAt: time,
  total: figures,
  months: z.array(figures).readonly(),
  owners: z.array(figures).readonly().describe("Those with the most broken links."),
  ownerCount: z.int(),
  guides: z.array(figures).readonly().describe("The pages and records with the most broken links."),
  guideCount: z.int(),
});

async function storedReport({ home, collection }: InCollection): Promise<Report | undefined> {
  const stored = await reports.get(home.table, { collectionId: collection.id });
  return stored && reportView.parse(stored);
}

export const makeReport = onCollection({
  method: "POST",
  path: "/collections/{id}/report",
  summary: "Work out how many links were watched, found broken and fixed, by month, owner and guide",
  status: 202,
  needs: "curator",
  input: { months: z.int().min(1).max(60).default(12).describe("How many months it covers, up to the present one.") },
  output: jobView,
  run(context, { months }) {
    const input = { collectionId: context.collection.id, months, atMs: context.home.clock.nowMs() };
    return startJob(context, reportJob, input, { key: WHOLE_COLLECTION });
  },
});

export const getReport = onCollection({
  method: "GET",
  path: "/collections/{id}/report",
  summary: "Show the figures of the latest report",
  needs: "viewer",
  input: {},
  output: z.object({ report: reportView.optional(), job: latestJobView }),
  async run(context) {
    const job = await latestJob(context, reportJob, WHOLE_COLLECTION);
    return { report: await storedReport(context), job };
  },
});

export const getReportFile = onCollection({
  method: "GET",
  path: "/collections/{id}/report/file",
  summary: "Get the latest report as one printable HTML file",
  needs: "viewer",
  input: {},
  output: z.object({ html: z.string().describe("It has no scripts and fetches nothing.") }),
  async run(context) {
    const report = await storedReport(context);
    if (!report) throw new RefusalError("not-found", `"${context.collection.name}" has no report yet. Make one first.`);
    const { fileOf } = await import("../file.tsx");
    // Once an address has been escaped for HTML, its credentials can no longer be told.
    return { html: fileOf(context.collection.name, masked(report)) };
  },
});
