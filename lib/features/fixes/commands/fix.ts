import { enterCollection, OPERATOR } from "../../../app/access.ts";
import type { JobView } from "../../../app/jobs/job.ts";
import { EXIT } from "../../../cli/command.ts";
import { followJob, rowsOfJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { messageOf, RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import type { FixResult } from "../operations/jobs.ts";
import { startFixing, startUndoing } from "../operations/start.ts";
import type { FixRow } from "../rows.ts";
import { stateOf, summaryOf } from "../wording.ts";

export type FixOptions = Readonly<{
  dryRun?: boolean;
  preview?: string;
  undo?: boolean;
  run?: number;
  history?: boolean;
}>;

async function start(session: Session, id: string, { dryRun, preview, undo, run }: FixOptions): Promise<JobView> {
  if (run !== undefined && !Number.isInteger(run))
    throw new RefusalError("invalid", "Give a run's number from --history.");
  if (session.server !== undefined)
    return undo ? session.call("undoFix", { id, run, dryRun }) : session.call("startFix", { id, preview, dryRun });
  const home = await session.home();
  const context = { home, actor: OPERATOR, collection: await enterCollection(home.table, OPERATOR, id, "curator") };
  const options = { dryRun, withFiles: true };
  return undo ? startUndoing(context, { ...options, run }) : startFixing(context, { ...options, preview });
}

async function listRuns(session: Session, id: string): Promise<undefined> {
  const columns = ["number", "startedAt", "by", "fixed", { name: "state", value: stateOf }] as const;
  await session.print(columns, session.all("listFixes", { id }), "Nothing has been written yet.");
}

export async function fix(session: Session, id: string, options: FixOptions): Promise<number | undefined> {
  if (options.history) return listRuns(session, id);
  const job = await followJob(session, await start(session, id, options), "pages");
  const result = job.result as FixResult;
  const where = { name: "citingUrl", value: (row: FixRow) => row.citingUrl ?? row.recordId ?? row.source };
  await session.print<FixRow>([where, "oldUrl", "newUrl", "outcome", "reason"], rowsOfJob(session, job));
  session.say(summaryOf(result, options.undo === true));
  if (result.leftOut)
    session.say(`There was no room for ${counted(result.leftOut, "citation")}. Run fix again for those.`);
  if (result.unconnected?.length)
    session.say("To have more written for you, give the password with linkdrift connect.");
  if (result["would-fix"] > 0)
    session.say(`To write exactly this, run the same command with --preview ${job.id} in place of --dry-run.`);
  if (result.fixed > 0) session.say("To put it back, run the same command with --undo.");
  for (const scan of result.scans) {
    await followJob(session, await session.call("getJob", { id: scan }), "pages read again").catch((error) =>
      session.say(
        `A source could not be read again, so its citations will change with its next scan. ${messageOf(error)}`,
      ),
    );
  }
  return result.failed > 0 ? EXIT.found : EXIT.done;
}
