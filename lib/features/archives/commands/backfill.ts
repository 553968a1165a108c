import type { InputOf } from "../../../app/registry.ts";
import { uploadAll } from "../../../cli/captures.ts";
import { EXIT } from "../../../cli/command.ts";
import { followJob, rowsOfJob } from "../../../cli/jobs.ts";
import { VISIT_COLUMNS } from "../../../cli/output/columns.ts";
import type { Session } from "../../../cli/session.ts";
import { counted } from "../../../stats/figures.ts";
import type { BackfillRow } from "../backfill.ts";
import { type BackfillTally, isWorthRepeating, shortfallsIn } from "../tally.ts";

export type BackfillOptions = Omit<InputOf<"startBackfill">, "id" | "uploads"> & Readonly<{ from?: readonly string[] }>;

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
