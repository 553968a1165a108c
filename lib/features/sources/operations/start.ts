// Starting a scan, of a new source or of one that the collection has.
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { line, typedUrl } from "../../../app/fields.ts";
import { listAddress, uploadKey } from "../../../app/imports/operations.ts";
import { type JobView, jobView, jobViewOf, keyedJobId, startJob, stopJob } from "../../../app/jobs/job.ts";
import { isUnderWay, type Job, jobs } from "../../../app/jobs/record.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { blobSource } from "../../../formats/source.ts";
import { echoMaskOf, isMasked, NEEDS_WHOLE_ADDRESS, withUserOf } from "../../../page/credentials.ts";
import { shorten } from "../../../page/text.ts";
import { HOUR_MS, iso } from "../../../ports/clock.ts";
import { RefusalError, untilUncontested } from "../../../ports/errors.ts";
import { fieldIs } from "../../../ports/table.ts";
import { basicAuthorization, withoutCredentials } from "../../../web/wire/headers.ts";
import type { Recognized } from "../connectors/connector.ts";
import { CONNECTORS } from "../connectors/index.ts";
import { credentials } from "../credentials.ts";
import { memoryOf } from "../memory.ts";
import type { Given } from "../recognize.ts";
import { editSource, isFetchable, type Source, sourceIdFor, sourcesOf } from "../record.ts";
import { scanJob } from "./scan/job.ts";
import { sourceRemovalJob } from "./scan/removal.ts";
import type { ScanInput } from "./scan/run.ts";

const MOST_SOURCES = 200;
const MOST_NAME_CHARS = 200;

export const NO_SCHEDULE = "What is uploaded cannot be fetched again, so it cannot have a schedule.";

export const sourceName = line(MOST_NAME_CHARS);
export const everyHours = z
  .number()
  .min(1)
  .max(366 * 24);
export const afresh = z
  .boolean()
  .optional()
  .describe("Read every page again, even those that seem not to have changed.");

export const scanJobIdOf = ({ collectionId, id }: Pick<Source, "collectionId" | "id">): string =>
  keyedJobId(scanJob, collectionId, id);

/** A job that only waits for its source's next turn is not scanning. */
export const isScanning = (job: Job | undefined, nowMs: number): job is Job =>
  isUnderWay(job) && (job?.state === "running" || job?.checkpoint !== undefined || (job?.runAt ?? "") <= iso(nowMs));

/** Gives a scan that is under way a new interval. Its worker loses it, and the next goes on from its checkpoint. */
export function scanUnderWay(
  { home: { table, clock } }: InCollection,
  source: Source,
  input?: ScanInput,
): Promise<JobView | undefined> {
  const everyMs = source.everyHours && source.everyHours * HOUR_MS;
  return untilUncontested(async () => {
    const job = await jobs.get(table, { id: scanJobIdOf(source) });
    if (!isScanning(job, clock.nowMs()) || (input && !isDeepStrictEqual(job.input, JSON.parse(JSON.stringify(input)))))
      return undefined;
    if (job.everyMs !== everyMs)
      await table.put(jobs.toRow({ ...job, everyMs, revision: job.revision + 1 }), fieldIs("revision", job.revision));
    return jobViewOf(job);
  });
}

export const inputFor = ({ id, key, kind, url, path, options }: Omit<ScanInput, "blob">): ScanInput => ({
  id,
  key,
  kind,
  url,
  path,
  options,
});

/** A scan of the same thing that is under way goes on, and no other is started. */
async function beginScan(context: InCollection, source: Source, input: ScanInput): Promise<JobView> {
  const everyMs = source.everyHours && source.everyHours * HOUR_MS;
  return (await scanUnderWay(context, source, input)) ?? startJob(context, scanJob, input, { key: source.id, everyMs });
}

/** It opens the source's `path`, so an operation must not call it for a source that has one. */
export async function startRescan(context: InCollection, source: Source, afresh?: boolean): Promise<JobView> {
  if (!isFetchable(source) && source.path === undefined)
    throw new RefusalError(
      "conflict",
      `"${source.name}" was uploaded, so it cannot be fetched. Scan its newest version instead.`,
    );
  return beginScan(context, source, {
    ...inputFor(source),
    afreshAt: afresh ? iso(context.home.clock.nowMs()) : undefined,
  });
}

/** What is to be scanned. `key` is what it is known by, unless its connector knows better. */
export type Origin = Readonly<{ given: Given; key: string } & Pick<ScanInput, "path" | "blob" | "fileName">>;
export type ScanWishes = Readonly<{
  kind?: string;
  name?: string;
  everyHours?: number;
  dryRun?: boolean;
  afresh?: boolean;
}>;

async function identify(
  context: InCollection,
  { given, key }: Origin,
  known: readonly Source[],
  kind?: string,
): Promise<Recognized & Pick<Source, "key" | "kind">> {
  const same =
    "url" in given
      ? known.find((source) => source.key === key && source.url && (kind ?? source.kind) === source.kind)
      : undefined;
  if (same) return same;
  const found = await (await import("../recognize.ts")).recognize(context.home, given, kind);
  const url = "url" in given ? withoutCredentials(found.url ?? given.url) : undefined;
  // One site may be given with and without "www", or by its front page and by its API.
  const twin = url === undefined ? undefined : known.find((source) => source.url === url && source.kind === found.kind);
  const name = ("url" in given && echoMaskOf(given.url)?.data(found.name)) || found.name;
  return { ...found, name, url, key: twin?.key ?? found.key ?? key };
}

/** The user name and password in a source's address are kept apart from it. */
async function keepCredential({ home, collection, actor }: InCollection, source: string, url: string): Promise<void> {
  const encoded = basicAuthorization(new URL(url))?.slice("Basic ".length);
  if (!encoded) return;
  const [, user = "", secret = ""] = /^([^:]*):(.*)$/s.exec(Buffer.from(encoded, "base64").toString()) ?? [];
  const saved = { savedAt: iso(home.clock.nowMs()), savedBy: actor.name };
  await home.table.put(
    credentials.toRow({ collectionId: collection.id, source, url: withoutCredentials(url), user, secret, ...saved }),
  );
}

/** Only the command line gives an origin with a `path`. */
export async function scanOrigin(context: InCollection, origin: Origin, wishes: ScanWishes): Promise<JobView> {
  const { home, collection, actor } = context;
  const { given, path, blob, fileName } = origin;
  if (blob !== undefined && wishes.everyHours !== undefined) throw new RefusalError("invalid", NO_SCHEDULE);
  const known = await sourcesOf(home.table, collection.id);
  const { key, kind, url, options, name: found } = await identify(context, origin, known, wishes.kind);
  const id = { collectionId: collection.id, id: sourceIdFor(key) };
  const now = iso(home.clock.nowMs());
  const input = {
    ...inputFor({ id: id.id, key, kind, url, path, options }),
    blob,
    fileName,
    afreshAt: wishes.afresh ? now : undefined,
  };
  if (wishes.dryRun)
    return startJob(context, scanJob, {
      ...input,
      url: url && "url" in given ? withUserOf(given.url, url) : url,
      dryRun: true,
    });

  const before = known.find((source) => source.id === id.id);
  if (!before && known.length >= MOST_SOURCES)
    throw new RefusalError("too-many", `A collection can have ${MOST_SOURCES} sources. Remove one first.`);
  // Another connector's pages have other keys and versions.
  const isAnotherKind = before !== undefined && before.kind !== kind;
  if (isAnotherKind) await memoryOf(home, id).pages.forget();
  if ("url" in given) await keepCredential(context, key, given.url);
  const source = await editSource(home.table, id, (stored) => ({
    ...{ addedAt: now, addedBy: actor.name, revision: 0, ...stored, ...id, key, kind, url, path, options },
    name: wishes.name ?? stored?.name ?? shorten(found || (url === undefined ? basename(key) : key), MOST_NAME_CHARS),
    everyHours: blob === undefined ? (wishes.everyHours ?? stored?.everyHours) : undefined,
    ...(isAnotherKind && { memo: undefined, lastReading: undefined }),
  }));
  // The source may have been removed a moment ago.
  if (!before) await stopJob(home, keyedJobId(sourceRemovalJob, collection.id, source.id));
  const job = await beginScan(context, source, input);
  await recordActivity(context, `scanned ${key}`);
  return job;
}

const originFields = {
  url: listAddress.optional().describe("A site, a sitemap, a repository, an API, a document or an export."),
  upload: z
    .string()
    .regex(/^\w{1,40}$/)
    .optional()
    .describe("From `createUpload`, once the file is there."),
  fileName: line(2000).optional().describe("The upload's name. Give the same to scan a newer version of it."),
  kind: z.enum(Object.keys(CONNECTORS)).optional().describe("What it is, if that should not be worked out."),
};

async function originOf(
  { home, collection }: InCollection,
  { url: typed, upload, fileName }: z.infer<z.ZodObject<typeof originFields>>,
): Promise<Origin> {
  if (typed !== undefined && upload === undefined) {
    const url = typedUrl(typed);
    if (isMasked(url)) throw new RefusalError("invalid", NEEDS_WHOLE_ADDRESS);
    return { given: { url }, key: withoutCredentials(url) };
  }
  if (typed !== undefined || upload === undefined || fileName === undefined)
    throw new RefusalError("invalid", "Give either url, or upload and fileName.");
  const blob = uploadKey(collection.id, upload);
  return { given: { file: await blobSource(home.blobs, blob, fileName) }, key: fileName, blob, fileName };
}

export const recognizeSource = onCollection({
  method: "POST",
  path: "/collections/{id}/source-kind",
  summary: "Work out what kind of source an address or an upload is. The kind `list` is one to import",
  needs: "curator",
  input: originFields,
  output: z.object({ kind: z.string() }),
  async run(context, input) {
    const known = await sourcesOf(context.home.table, context.collection.id);
    return { kind: (await identify(context, await originOf(context, input), known, input.kind)).kind };
  },
});

export const startScan = onCollection({
  method: "POST",
  path: "/collections/{id}/scans",
  summary: "Scan a source, or preview that, and watch what it cites. The job's rows say what became of each link",
  status: 202,
  needs: "curator",
  input: {
    ...originFields,
    name: sourceName.optional().describe("What to call the source."),
    everyHours: everyHours
      .optional()
      .describe("Scan it again at this interval. A schedule that it has stays if this is left out."),
    dryRun: z.boolean().optional(),
    afresh,
  },
  output: jobView,
  run: async (context, input) => scanOrigin(context, await originOf(context, input), input),
});
