// Saving a collection, a link, an incident, a change or one original.
import { z } from "zod";
import { compareVisits } from "../../../app/comparisons.ts";
import { time } from "../../../app/fields.ts";
import { requireIncident } from "../../../app/incidents.ts";
import { type JobView, jobView, startJob } from "../../../app/jobs/job.ts";
import { type OnLink, onCollection, onLink } from "../../../app/operation.ts";
import { searchInput } from "../../../app/search.ts";
import { requireVisit } from "../../../app/visits.ts";
import { masked } from "../../../page/credentials.ts";
import { type Iso, iso, isoDay } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { HEALTHS } from "../../../store/health.ts";
import { describeOriginal, fileStemOf, loadOriginal } from "../originals.ts";
import type { Selection } from "../wacz/records.ts";
import { changePageJob, originalJob, requireOriginal } from "./files.ts";
import { waczJob } from "./wacz-job.ts";

const STARTS_A_FILE = { method: "POST", status: 202, needs: "viewer", output: jobView } as const;

const format = z
  .enum(["wacz", "html"])
  .default("wacz")
  .describe("`html` is one page with both versions and their difference.");

function startLinkWacz(context: OnLink, what: string, at: Iso, selection?: Selection): Promise<JobView> {
  const { id: resourceId, url } = context.link;
  const filename = `${fileStemOf(url, at)}-${what}.wacz`;
  return startJob(context, waczJob, {
    filename,
    title: `Evidence: ${masked(url)}`,
    masked: true,
    resourceId,
    selection,
  });
}

function startChangePage(context: OnLink, beforeAt: Iso | undefined, dueAt: Iso): Promise<JobView> {
  if (beforeAt === undefined)
    throw new RefusalError(
      "conflict",
      "No earlier version of the page is kept to compare it with. A WACZ holds what there is.",
    );
  const { id: resourceId, url } = context.link;
  const filename = `${fileStemOf(url, dueAt)}-change.html`;
  return startJob(context, changePageJob, { filename, masked: true, resourceId, beforeAt, dueAt });
}

export const exportEvidence = onCollection({
  ...STARTS_A_FILE,
  path: "/collections/{id}/evidence",
  summary: "Make a WACZ of every kept visit to a collection's links",
  input: { health: z.enum(HEALTHS).optional(), ...searchInput },
  async run(context, { id: _, ...filter }) {
    const { name } = context.collection;
    const stem = name.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "links";
    const filename = `${stem}-evidence-${isoDay(context.home.clock.nowMs())}.wacz`;
    return startJob(context, waczJob, { filename, title: `Evidence: ${name}`, masked: true, filter });
  },
});

export const exportResourceEvidence = onLink({
  ...STARTS_A_FILE,
  path: "/resources/{id}/evidence",
  summary: "Make a WACZ of every kept visit to a link",
  input: {},
  run: (context) => startLinkWacz(context, "history", iso(context.home.clock.nowMs())),
});

export const exportIncidentEvidence = onLink({
  ...STARTS_A_FILE,
  path: "/incidents/{id}/evidence",
  summary: "Make a WACZ of the last good visit and all those of an incident, or a page of the change that it shows",
  input: { format },
  async run(context, input) {
    const { goodAt, shownAt, since, closedAt: until } = await requireIncident(context, input.id);
    if (input.format === "html") return startChangePage(context, goodAt, shownAt);
    return startLinkWacz(context, "incident", since, { dueAts: [goodAt ?? shownAt, shownAt], since, until });
  },
});

export const exportChangeEvidence = onLink({
  ...STARTS_A_FILE,
  path: "/visits/{id}/evidence",
  summary: "Make a WACZ or a page of the change between an earlier visit and this one",
  input: {
    before: z
      .string()
      .max(100)
      .optional()
      .describe("A visit to the same link. The default is the latest earlier one that saw another page."),
    format,
  },
  async run(context, input) {
    const { dueAt } = await requireVisit(context, input.id);
    const beforeId = input.before ?? (await compareVisits.perform(context, { id: input.id })).before?.id;
    const before = beforeId === undefined ? undefined : await requireVisit(context, beforeId);
    if (input.format === "html") return startChangePage(context, before?.dueAt, dueAt);
    return startLinkWacz(context, "change", dueAt, { dueAts: [before?.dueAt ?? dueAt, dueAt] });
  },
});

export const getOriginal = onLink({
  method: "GET",
  path: "/visits/{id}/original",
  summary: "Show the hash, time and headers of the copy that is kept for a visit",
  needs: "viewer",
  input: {},
  output: z.object({
    sha256: z.string().optional().describe("Of the copy's bytes. Absent when no copy is kept."),
    sizeBytes: z.int().optional(),
    url: z.string().optional().describe("The address that answered."),
    fetchedAt: time.optional().describe("Earlier than the visit, if that found the page as it was."),
    status: z.int().optional(),
    headers: z.record(z.string(), z.string()).optional(),
    redirects: z.array(z.object({ url: z.string(), status: z.int() })),
    notes: z.array(z.string()).describe("What the copy lacks, and how it stands to this visit."),
  }),
  async run(context, { id }) {
    const visit = await requireVisit(context, id);
    return describeOriginal(visit, await loadOriginal(context.home, visit));
  },
});

export const exportOriginal = onLink({
  ...STARTS_A_FILE,
  path: "/visits/{id}/original",
  summary: "Make a file of the bytes that are kept for a visit",
  input: {},
  async run(context, { id }) {
    const visit = await requireVisit(context, id);
    const { filename } = await requireOriginal(context.home, visit);
    return startJob(context, originalJob, { filename, masked: true, resourceId: visit.resourceId, dueAt: visit.dueAt });
  },
});
