// Drives a connector, and stages what it reports, so that a scan which is cut off fetches nothing twice.
import { stagingOf } from "../../../../app/imports/staging.ts";
import type { Progress } from "../../../../app/jobs/job.ts";
import { type Source as Bytes, blobSource, bytesSource, fileSource } from "../../../../formats/source.ts";
import { type EchoMask, echoMaskOf } from "../../../../page/credentials.ts";
import { SECOND_MS } from "../../../../ports/clock.ts";
import { RefusalError } from "../../../../ports/errors.ts";
import type { Fields } from "../../../../ports/table.ts";
import { grouped } from "../../../../stats/figures.ts";
import { ServiceBusyError, ServiceError } from "../../../../web/contract.ts";
import type { Connector, Ending, PageReport, Scan } from "../../connectors/connector.ts";
import { knownVersions } from "../../memory.ts";
import type { Run } from "./run.ts";

/** How many reports are staged, and where the connector had got to by then. `ending` says that it has finished. */
export type ReadSoFar = Readonly<{ reports: number; cursor?: Fields; ending?: Ending }>;

const REPORTS_PER_PART = 100;
const STAGE_EVERY_MS = SECOND_MS;
/** A scan holds a few hundred bytes for each page. */
const MOST_REPORTS = 500_000;

const partsOf = ({ home, jobId }: Run): ReturnType<typeof stagingOf<PageReport[]>> => stagingOf(home, jobId, "reports");

/** The last part is written again as it fills, so it may hold more than a checkpoint counts. */
export async function* stagedReports(run: Run, count: number): AsyncGenerator<PageReport> {
  let left = count;
  for await (const part of partsOf(run).first(Math.ceil(count / REPORTS_PER_PART))) {
    yield* part.slice(0, left);
    left -= part.length;
  }
}

async function fileOf(run: Run): Promise<Bytes> {
  const { blob, path, url = "", fileName } = run.input;
  if (blob !== undefined) return blobSource(run.home.blobs, blob, fileName);
  if (path !== undefined) return fileSource(path);
  const { fetchIfChanged, withStoredUser } = await import("../../reading/fetch.ts");
  const whole = await withStoredUser({ ...run, ...run.input });
  const { state, problem = "It is no longer there.", body } = await fetchIfChanged(run, whole);
  if (state !== "changed") throw new RefusalError("invalid", `${url} could not be read. ${problem}`);
  return bytesSource(url, body);
}

async function scanFor(run: Run, { reports, cursor }: ReadSoFar, memo?: Fields): Promise<Scan<Fields>> {
  const { home, collectionId, signal, input, isAfresh } = run;
  const { id, key, url, path, options } = input;
  const known = await knownVersions(home, { collectionId, id });
  if (isAfresh) for (const page of known.keys()) known.set(page, "");
  return {
    ...{ home, collectionId, key, url, path, options, cursor, known, signal, dryRun: input.dryRun },
    memo: isAfresh ? undefined : memo,
    file: () => fileOf(run),
    reported: () => stagedReports(run, reports),
  };
}

/** A page may repeat the credential in its source's address. Addresses stay whole, since visits need them. */
function withoutEchoes({ page, ...report }: PageReport, mask: EchoMask): PageReport {
  const links =
    page?.links.map((link) => ({ ...mask.data(link), url: link.url, cited: link.cited, toPage: link.toPage })) ?? [];
  return { ...report, page: page && { ...mask.data({ ...page, links: [] }), url: page.url, links } };
}

/** Each checkpoint that it yields has been staged. */
export async function* readPages(
  run: Run,
  connector: Connector,
  from: ReadSoFar,
  memo?: Fields,
): AsyncGenerator<Progress<ReadSoFar>, ReadSoFar> {
  const [parts, { clock }] = [partsOf(run), run.home];
  let { reports: count, cursor } = from;
  const inLastPart = count % REPORTS_PER_PART;
  let part = inLastPart > 0 ? (await parts.get(Math.floor(count / REPORTS_PER_PART))).slice(0, inLastPart) : [];
  let stagedAtMs = clock.nowMs();
  async function stage(): Promise<ReadSoFar> {
    if (part.length > 0) await parts.put(Math.floor((count - 1) / REPORTS_PER_PART), part);
    if (part.length === REPORTS_PER_PART) part = [];
    stagedAtMs = clock.nowMs();
    return { reports: count, cursor };
  }

  const { home, collectionId, input } = run;
  const whole =
    input.url && (await (await import("../../reading/fetch.ts")).withStoredUser({ home, collectionId, ...input }));
  const mask = whole ? echoMaskOf(whole) : undefined;
  const steps = connector.read(await scanFor(run, from, memo));
  try {
    for (;;) {
      const { done, value } = await steps.next();
      if (done) return { ...(await stage()), cursor: undefined, ending: value ?? {} };
      const { reports = [], total, waitUntilMs } = value;
      if (count + reports.length > MOST_REPORTS)
        throw new RefusalError(
          "too-large",
          `The source has more than ${grouped(MOST_REPORTS)} pages. Scan a part of it at a time.`,
        );
      for (const report of reports) {
        count++;
        if (part.push(mask ? withoutEchoes(report, mask) : report) === REPORTS_PER_PART) await stage();
      }
      cursor = value.cursor ?? cursor;
      const isDue = part.length === 0 || waitUntilMs !== undefined || clock.nowMs() - stagedAtMs >= STAGE_EVERY_MS;
      const note = waitUntilMs === undefined ? "Reading the pages" : "The server has asked us to wait.";
      if (isDue)
        yield { checkpoint: await stage(), done: count, total: total && Math.max(total, count), note, waitUntilMs };
    }
  } catch (error) {
    if (error instanceof ServiceBusyError)
      yield { checkpoint: await stage(), note: error.message, waitUntilMs: error.untilMs };
    // Trying again within minutes would not help, and whoever is waiting wants to hear the cause.
    throw error instanceof ServiceError ? new RefusalError("invalid", error.message, { cause: error }) : error;
  } finally {
    await steps.return(undefined);
  }
}
