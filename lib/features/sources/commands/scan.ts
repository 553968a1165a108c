import { realpath, stat } from "node:fs/promises";
import { basename } from "node:path";
import { enterCollection, OPERATOR } from "../../../app/access.ts";
import type { JobView } from "../../../app/jobs/job.ts";
import { EXIT } from "../../../cli/command.ts";
import { quoted } from "../../../cli/commands/lists.ts";
import { findCollectionId, intoCollection } from "../../../cli/find.ts";
import { namesAFile } from "../../../cli/inputs.ts";
import { followJob, rowsOfJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { upload } from "../../../cli/transfer.ts";
import { bytesSource, fileSource } from "../../../formats/source.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { collect } from "../../../ports/many.ts";
import { counted, grouped } from "../../../stats/figures.ts";
import type { ScanResult } from "../operations/scan/job.ts";
import type { ScanRow } from "../operations/scan/run.ts";
import { NO_SCHEDULE, type ScanWishes, scanOrigin, sourceName } from "../operations/start.ts";

type Place = Readonly<{ url: string } | { path: string; isFolder: boolean }>;

async function placeOf(typed: string): Promise<Place> {
  const found = /^https?:\/\//i.test(typed) ? undefined : await stat(typed).catch(() => undefined);
  if (found?.isFile() && found.size === 0) throw new RefusalError("invalid", `${typed} is empty.`);
  if (found) return { path: await realpath(typed), isFolder: found.isDirectory() };
  if (!namesAFile(typed) && /[.:]/.test(typed)) return { url: typed };
  throw new RefusalError(
    "not-found",
    `There is no file or folder ${typed}. If it is an address, start it with https://.`,
  );
}

/** A server never opens a path. It is sent the file, or what this machine finds in the folder. */
async function startOnServer(
  session: Session,
  id: string,
  path: string,
  isFolder: boolean,
  wishes: ScanWishes,
): Promise<JobView> {
  if (wishes.everyHours !== undefined)
    throw new RefusalError("invalid", `${NO_SCHEDULE} Run this command from cron instead.`);
  if (!isFolder)
    return session.call("startScan", {
      id,
      ...wishes,
      fileName: basename(path),
      upload: await upload(session, id, await fileSource(path)),
    });
  const reports = await collect((await import("../connectors/folder.ts")).readFolder(path));
  const listing = bytesSource(path, Buffer.from(JSON.stringify(reports)));
  return session.call("startScan", {
    id,
    ...wishes,
    kind: "folder",
    fileName: path,
    upload: await upload(session, id, listing),
  });
}

async function startScanOf(session: Session, id: string, place: Place, wishes: ScanWishes): Promise<JobView> {
  if ("url" in place) return session.call("startScan", { id, ...wishes, url: place.url });
  const { path, isFolder } = place;
  if (session.server !== undefined) return startOnServer(session, id, path, isFolder, wishes);
  if (!sourceName.optional().safeParse(wishes.name).success)
    throw new RefusalError("invalid", "A source's name must be one short line.");
  const home = await session.home();
  const collection = await enterCollection(home.table, OPERATOR, id, "curator");
  const given = isFolder ? { folder: path } : { file: await fileSource(path) };
  return scanOrigin({ home, actor: OPERATOR, collection }, { given, key: path, path }, wishes);
}

function suggestRemoving(session: Session, collection: string, { likelyReplaces }: ScanResult): void {
  if (!likelyReplaces) return;
  const { id, name, links, shared } = likelyReplaces;
  session.say(`It has ${grouped(shared)} of the ${counted(links, "link")} of "${name}". Does it replace that source?`);
  const remedy = `linkdrift sources ${quoted(collection)} ${id} --remove --retire`;
  session.say(
    `Until you say so, both count, and each fix is listed twice. If it does, run this after the scan: ${remedy}`,
  );
}

export async function showScan(session: Session, started: JobView, dryRun?: boolean): Promise<ScanResult> {
  const job = await followJob(session, started, "pages read");
  await session.print(["url", "title", "outcome", "reason"], rowsOfJob<ScanRow>(session, job));
  const { pages, changedPages, links, added, retired, broken, invalid, failedPages, problems } =
    job.result as ScanResult;
  for (const { page, reason } of problems) session.say(`${page}: ${reason}`);
  if (failedPages > problems.length)
    session.say(`${counted(failedPages - problems.length, "more page")} could not be read.`);
  if (failedPages > 0) session.say("A page that fails keeps its citations, unless it is no longer there.");
  session.say(
    `Found ${counted(links, "link")} on ${counted(pages, "page")} (${grouped(changedPages)} changed). ${dryRun ? "Would add" : "Added"} ${grouped(added)}.`,
  );
  if (invalid > 0)
    session.say(`Found ${counted(invalid, "link")} that cannot be followed. Each invalid row says where.`);
  if (broken > 0) session.say(`Found ${counted(broken, "broken link")} within the site.`);
  if (retired > 0)
    session.say(`${dryRun ? "Would retire" : "Retired"} ${counted(retired, "link")} that nothing cites any more.`);
  return job.result as ScanResult;
}

/** A source whose first scan has failed with nothing found is removed again. */
async function forgetIfUnread(session: Session, id: string, job: JobView): Promise<void> {
  const source = (await session.call("listSources", { id })).items.find((each) => each.job?.id === job.id);
  if (!source || source.lastReading || source.job?.state !== "failed") return;
  if ((await session.call("listCitations", { id, source: source.id, limit: 1 })).items.length > 0) return;
  await followJob(session, await session.call("deleteSource", { id, source: source.id }), "links looked at");
}

export async function scan(session: Session, name: string, typed: string, wishes: ScanWishes): Promise<void> {
  const place = await placeOf(typed);
  if (wishes.dryRun) {
    const known = await findCollectionId(session, name);
    const preview = async (where: Session, id: string): Promise<void> =>
      suggestRemoving(session, name, await showScan(where, await startScanOf(where, id, place, wishes), true));
    if (known !== undefined) return preview(session, known);
    // A dry run is a job, and a job needs a collection.
    session.say(`Would make the collection "${name}".`);
    return session.rehearse(async (empty) => preview(empty, (await empty.call("createCollection", { name })).id), {
      onDisk: true,
    });
  }
  await intoCollection(session, name, async (id) => {
    const job = await startScanOf(session, id, place, wishes);
    const result = await showScan(session, job).catch(async (error) => {
      // The scan's own failure is the one to tell of.
      await forgetIfUnread(session, id, job).catch(() => undefined);
      throw error;
    });
    suggestRemoving(session, name, result);
    return EXIT.done;
  });
  if (wishes.everyHours) session.say(`It will be scanned every ${counted(wishes.everyHours, "hour")}.`);
}
