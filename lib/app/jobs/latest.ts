import type { InCollection } from "../operation.ts";
import type { JobKind, JobView } from "./job.ts";
import { jobView, jobViewOf, keyedJobId } from "./job.ts";
import { jobs } from "./record.ts";

export const latestJobView = jobView.optional().describe("The latest job of the last week that works this out.");

/** The key of a job that there is one of in each collection. */
export const WHOLE_COLLECTION = "collection";

/** To be read before what the job works out. Otherwise one that ends in between shows as done, without its result. */
export async function latestJob(
  { home, collection }: InCollection,
  kind: Pick<JobKind, "kind">,
  key: string,
): Promise<JobView | undefined> {
  const job = await jobs.get(home.table, { id: keyedJobId(kind, collection.id, key) });
  return job && jobViewOf(job);
}

/** The job that carries out a preview has the preview's id as its key. Unless it failed or was stopped, it is not started again. */
export async function confirmationOf(
  context: InCollection,
  kind: Pick<JobKind, "kind">,
  previewId: string,
): Promise<JobView | undefined> {
  const job = await latestJob(context, kind, previewId);
  return job?.state === "failed" || job?.state === "cancelled" ? undefined : job;
}
