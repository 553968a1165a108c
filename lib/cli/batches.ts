// Follows a decision on many links to its end, and prints what came of each.
import type { BatchResult, BatchRow } from "../app/batches/run.ts";
import type { JobView } from "../app/jobs/job.ts";
import { EXIT } from "./command.ts";
import { offerBatchElsewhere } from "./elsewhere.ts";
import { followJob, rowsOfJob } from "./jobs.ts";
import type { Session } from "./session.ts";

export const sayHowToUndo = (session: Session, batchId: string): void =>
  session.say(`To take it back: linkdrift undo ${batchId}`);

/** Answers with the exit status. `mayRepeat` is for new addresses, which other collections may want too. */
export async function followBatch(session: Session, started: JobView, { mayRepeat = false } = {}): Promise<number> {
  const job = await followJob(session, started, "links done");
  await session.print(["id", "url", "outcome", "reason"], rowsOfJob<BatchRow>(session, job));
  const { batchId, did, skipped, undoable } = job.result as BatchResult;
  session.say(`You ${did}${skipped > 0 ? `; ${skipped} stayed unchanged` : ""}.`);
  if (undoable) sayHowToUndo(session, batchId);
  if (undoable && mayRepeat) await offerBatchElsewhere(session, batchId);
  return skipped > 0 ? EXIT.failed : EXIT.done;
}
