import { basename } from "node:path";
import type { InputOf } from "../../../app/registry.ts";
import { EXIT } from "../../../cli/command.ts";
import { followJob, rowsOfJob } from "../../../cli/jobs.ts";
import { VISIT_COLUMNS } from "../../../cli/output/columns.ts";
import type { Session } from "../../../cli/session.ts";
import { upload } from "../../../cli/transfer.ts";
import { fileSource } from "../../../formats/source.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import type { BackfillRow } from "../backfill.ts";
import { type BackfillTally, isWorthRepeating, shortfallsIn } from "../tally.ts";

export type BackfillOptions = Omit<InputOf<"startBackfill">, "id" | "uploads"> & Readonly<{ from?: readonly string[] }>;

export async function uploadAll(
  session: Session,
  collection: string,
  paths: readonly string[],
): Promise<{ upload: string; name: string }[]> {
  const { id } = await session.call("getCollection", { id: collection });
  const sources = await Promise.all(paths.map((path) => fileSource(path)));
  const empty = sources.find(({ sizeBytes }) => sizeBytes === 0);
  if (empty) throw new RefusalError("invalid", `${empty.name} is empty. Give a .warc, .warc.gz or .wacz file.`);
  const uploads = [];
  for (const source of sources) {
    session.progress.show("files copied", uploads.length, paths.length);
    uploads.push({ upload: await upload(session, id, source, "captures"), name: basename(source.name) });
  }
  return uploads;
}

export async function backfill(session: Session, id: string, options: BackfillOptions): Promise<number> {
  const { url, archive, archiveIt, timemap, captures, since, citedAt } = options;
  const uploads = options.from && (await uploadAll(session, id, options.from));
  const input = { id, url, uploads, archive, archiveIt, timemap, captures, since, citedAt };
  const job = await followJob(session, await session.call("startBackfill", input), "backfilling");
  const rows = await session.rows<BackfillRow>(VISIT_COLUMNS);
  const findings: string[] = [];
  for await (const row of rowsOfJob<BackfillRow>(session, job)) {
    rows.write(row);
    if (row.wentWrong) findings.push(`${row.url}: ${row.wentWrong}`);
  }
  rows.end();

  const tally = job.result as BackfillTally;
  for (const finding of findings) session.say(finding);
  const shortfalls = shortfallsIn(tally);
  if (tally.captures > 0)
    session.say(`Learnt from ${counted(tally.captures, "capture")} of ${counted(tally.links, "link")}.`);
  else session.say(shortfalls.length > 0 ? "Nothing was learnt." : "No copies were found.");
  for (const sentence of shortfalls) session.say(sentence);
  return isWorthRepeating(tally) ? EXIT.failed : EXIT.done;
}
