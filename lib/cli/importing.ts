// Starts the import of a file, or finds the one that an interrupted command left unfinished.
import { resumableJobId } from "../app/imports/operations.ts";
import type { JobView } from "../app/jobs/job.ts";
import { isUnderWay } from "../app/jobs/record.ts";
import type { InputOf } from "../app/registry.ts";
import { chosenEncoding } from "../formats/links/encodings.ts";
import { MOST_LIST_BYTES, MOST_STREAMED_BYTES, tooLargeToStream } from "../formats/links/gatherer.ts";
import { RefusalError } from "../ports/errors.ts";
import { idFrom } from "../ports/ids.ts";
import { firstPartOf, type ListFile } from "./inputs.ts";
import type { Session } from "./session.ts";
import { upload } from "./transfer.ts";
import { tuneForManyLinks } from "./tuning.ts";

/** Refuses a very large file that cannot be imported, before the time is spent on uploading it. */
export async function refuseEarly(file: ListFile, encoding?: string): Promise<void> {
  if (file.sizeBytes > MOST_STREAMED_BYTES) throw tooLargeToStream();
  if (file.sizeBytes > MOST_LIST_BYTES) await firstPartOf(file, await chosenEncoding(encoding));
}

async function unfinishedJob(session: Session, id: string): Promise<JobView | undefined> {
  const job = await session.call("getJob", { id }).catch((error) => {
    if (error instanceof RefusalError && error.kind === "not-found") return undefined;
    throw error;
  });
  return isUnderWay(job) ? job : undefined;
}

export async function startFileImport(
  session: Session,
  file: ListFile,
  given: InputOf<"startImport">,
): Promise<JobView> {
  // With --server no store is opened here, which is what sets this for other commands.
  if (file.version && session.server !== undefined) tuneForManyLinks();
  const input = { ...given, source: given.source ?? file.name };
  const resumeKey = file.version && idFrom(file.version, JSON.stringify(input));
  const unfinished = resumeKey && (await unfinishedJob(session, resumableJobId(input.id, resumeKey)));
  if (!unfinished)
    return session.call("startImport", { ...input, resumeKey, upload: await upload(session, input.id, file) });
  session.say(`Going on with the unfinished import of ${file.name}.`);
  return unfinished;
}
