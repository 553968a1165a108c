// A collection's sources: listing, renaming, rescheduling, rescanning and removing them.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { time } from "../../../app/fields.ts";
import { type JobView, jobView, jobViewOf, startJob, stopJob } from "../../../app/jobs/job.ts";
import { type Job, jobs } from "../../../app/jobs/record.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { normalizeUrl } from "../../../page/address.ts";
import { isAddress } from "../../../page/credentials.ts";
import { HOUR_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { forgetRecords } from "../../../store/marc-records.ts";
import { connectorNamed } from "../connectors/index.ts";
import { credentials } from "../credentials.ts";
import { memoryOf } from "../memory.ts";
import { editSource, isFetchable, type Source, sourceRecords, sourcesOf } from "../record.ts";
import { scanJob } from "./scan/job.ts";
import { sourceRemovalJob } from "./scan/removal.ts";
import {
  afresh,
  everyHours,
  inputFor,
  isScanning,
  NO_SCHEDULE,
  scanJobIdOf,
  scanUnderWay,
  sourceName,
  startRescan,
} from "./start.ts";

const count = z.int();
const readingView = z
  .object({
    ...{ at: time, pages: count, changedPages: count, links: count, citations: count, added: count, retired: count },
    broken: count.describe("Addresses within the site that lead nowhere."),
    invalid: count.optional().describe("Links that are mistyped, or lead to no file of their folder."),
    invalidLinks: z
      .array(z.object({ cited: z.string(), reason: z.string() }))
      .readonly()
      .optional()
      .describe("The first few of them."),
    failedPages: count,
    problems: z
      .array(z.object({ page: z.string(), reason: z.string() }))
      .readonly()
      .describe("The first few of the pages that failed."),
    likelyReplaces: z
      .object({ id: z.string(), name: z.string(), links: count, shared: count })
      .optional()
      .describe("A source of which this one seems to be a later version. Remove that one if it is."),
  })
  .meta({ id: "Reading" });

const sourceView = z
  .object({
    id: z.string(),
    name: z.string(),
    kind: z.string(),
    kindLabel: z.string(),
    location: z.string().describe("Its address, path or file name, which its citations have as their `source`."),
    origin: z
      .enum(["address", "upload", "machine"])
      .describe("One on the `machine` is scanned only from its command line."),
    everyHours: z.number().optional(),
    lastReading: readingView.optional(),
    isScanning: z.boolean(),
    nextScanAt: time.optional(),
    job: jobView.optional().describe("Its latest scan of the last week."),
  })
  .meta({ id: "Source" });
export type SourceView = z.infer<typeof sourceView>;

function viewOf(source: Source, job: Job | undefined, nowMs: number): SourceView {
  const { id, name, kind, key, path, everyHours, lastReading } = source;
  const scanning: boolean = isScanning(job, nowMs);
  return {
    ...{ id, name, kind, kindLabel: connectorNamed(kind)?.label ?? kind, location: key, everyHours, lastReading },
    origin: isFetchable(source) ? "address" : path !== undefined ? "machine" : "upload",
    isScanning: scanning,
    nextScanAt: scanning ? undefined : job?.runAt,
    job: job && jobViewOf(job),
  };
}

async function viewsOf({ home: { table, clock } }: InCollection, sources: readonly Source[]): Promise<SourceView[]> {
  const found = await jobs.getMany(
    table,
    sources.map((source) => ({ id: scanJobIdOf(source) })),
  );
  return sources.map((source, at) => viewOf(source, found[at], clock.nowMs()));
}

const viewOfOne = async (context: InCollection, source: Source): Promise<SourceView> =>
  (await viewsOf(context, [source]))[0] as SourceView;

const sourceField = z.string().max(4000).describe("The source's id, name or location.");

export function matchingSources(all: readonly Source[], wanted: string): Source[] {
  const located = all.filter(
    ({ id, key }) => id === wanted || isAddress(key, wanted) || isAddress(key, normalizeUrl(wanted) ?? wanted),
  );
  return located.length > 0 ? located : all.filter(({ name }) => name === wanted);
}

async function requireSource({ home, collection }: InCollection, wanted: string): Promise<Source> {
  const [source, another] = matchingSources(await sourcesOf(home.table, collection.id), wanted);
  if (!source) throw new RefusalError("not-found", `"${collection.name}" has no source "${wanted.slice(0, 200)}".`);
  if (another)
    throw new RefusalError(
      "conflict",
      `Several sources match. Name one by its id, such as ${source.id} or ${another.id}.`,
    );
  return source;
}

function refuseIfOnMachine({ name, path }: Source): void {
  if (path === undefined) return;
  throw new RefusalError(
    "conflict",
    `"${name}" is a file or folder, which only the command line may open. Run "linkdrift scan" with its path.`,
  );
}

export const listSources = onCollection({
  method: "GET",
  path: "/collections/{id}/sources",
  summary: "List the sources that a collection scans, each with its schedule and last reading",
  needs: "viewer",
  input: {},
  output: z.object({ items: z.array(sourceView) }),
  async run(context) {
    const sources = await sourcesOf(context.home.table, context.collection.id);
    return {
      items: await viewsOf(
        context,
        sources.sort((a, b) => a.name.localeCompare(b.name, "en")),
      ),
    };
  },
});

export const getSource = onCollection({
  method: "GET",
  path: "/collections/{id}/sources/{source}",
  summary: "Show a source",
  needs: "viewer",
  input: { source: sourceField },
  output: sourceView,
  run: async (context, { source }) => viewOfOne(context, await requireSource(context, source)),
});

export const rescanSource = onCollection({
  method: "POST",
  path: "/collections/{id}/sources/{source}/scans",
  summary: "Scan a source again now. Only what has changed is fetched",
  status: 202,
  needs: "curator",
  input: { source: sourceField, afresh },
  output: jobView,
  async run(context, input) {
    const source = await requireSource(context, input.source);
    refuseIfOnMachine(source);
    return startRescan(context, source, input.afresh);
  },
});

async function reschedule(context: InCollection, source: Source): Promise<void> {
  if (await scanUnderWay(context, source)) return;
  const { home } = context;
  if (source.everyHours === undefined) return void (await stopJob(home, scanJobIdOf(source)));
  const everyMs = source.everyHours * HOUR_MS;
  const dueAtMs = source.lastReading ? Date.parse(source.lastReading.at) + everyMs : 0;
  await startJob(context, scanJob, inputFor(source), {
    key: source.id,
    everyMs,
    startAtMs: dueAtMs > home.clock.nowMs() ? dueAtMs : undefined,
  });
}

export const updateSource = onCollection({
  method: "PATCH",
  path: "/collections/{id}/sources/{source}",
  summary: "Rename a source, or change how often it is scanned",
  needs: "curator",
  input: {
    source: sourceField,
    name: sourceName.optional(),
    everyHours: everyHours.nullable().optional().describe("Null ends its schedule."),
  },
  output: sourceView,
  async run(context, { source: wanted, name, everyHours }) {
    const before = await requireSource(context, wanted);
    if (everyHours && everyHours !== before.everyHours) {
      refuseIfOnMachine(before);
      if (!isFetchable(before)) throw new RefusalError("invalid", NO_SCHEDULE);
    }
    const schedule = everyHours === undefined ? {} : { everyHours: everyHours ?? undefined };
    const after =
      (await editSource(
        context.home.table,
        before,
        (stored) => stored && { ...stored, name: name ?? stored.name, ...schedule },
      )) ?? before;
    if (everyHours === null || (everyHours && isFetchable(after))) await reschedule(context, after);
    await recordActivity(context, `changed the source "${after.name}"`);
    return viewOfOne(context, after);
  },
});

export async function removeSource(context: InCollection, source: Source, retire?: boolean): Promise<JobView> {
  const { home } = context;
  await stopJob(home, scanJobIdOf(source));
  const job = await startJob(context, sourceRemovalJob, { key: source.key, retire }, { key: source.id });
  await Promise.all(Object.values(memoryOf(home, source)).map((list) => list.forget()));
  await forgetRecords(home.blobs, source.collectionId, source.key);
  await home.table.deleteMany([credentials.key({ ...source, source: source.key }), sourceRecords.key(source)]);
  await recordActivity(context, `removed the source "${source.name}"`);
  return job;
}

export const deleteSource = onCollection({
  method: "DELETE",
  path: "/collections/{id}/sources/{source}",
  summary: "Remove a source, with its citations and its password. Its links stay",
  status: 202,
  needs: "curator",
  input: { source: sourceField, retire: z.boolean().optional().describe("Pause the links that nothing else cites.") },
  output: jobView,
  run: async (context, { source, retire }) => removeSource(context, await requireSource(context, source), retire),
});
