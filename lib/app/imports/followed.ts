// The lists that a collection follows, and which list someone means by an address.

import { isMasked, masked, NEEDS_WHOLE_ADDRESS } from "../../page/credentials.ts";
import { RefusalError } from "../../ports/errors.ts";
import { collect } from "../../ports/many.ts";
import { recordType } from "../../ports/records.ts";
import { collectionPk } from "../../store/records/collection.ts";
import { withoutCredentials } from "../../web/wire/headers.ts";
import { typedUrl } from "../fields.ts";
import { type Job, jobs } from "../jobs/record.ts";
import type { InCollection } from "../operation.ts";

const PREFIX = "follow#";

/** Lists the repeating jobs, which hold all else. */
type Follow = Readonly<{ collectionId: string; jobId: string }>;

export const follows = recordType<Follow, Follow>(({ collectionId, jobId }) => ({
  pk: collectionPk(collectionId),
  sk: PREFIX + jobId,
}));

export async function followingJobs({ home: { table }, collection }: InCollection): Promise<Job[]> {
  const listed = await collect(follows.all(table, { pk: collectionPk(collection.id), prefix: PREFIX }));
  const found = await jobs.getMany(
    table,
    listed.map(({ jobId }) => ({ id: jobId })),
  );
  return found.flatMap((job) => (job?.runAt ? job : []));
}

/** A followed list would bring its citations back at its next reading. */
export async function refuseIfFollowed(context: InCollection, name: string): Promise<void> {
  if ((await followingJobs(context)).some(({ input }) => input.source === name || masked(input.source) === name))
    throw new RefusalError("conflict", `The collection follows ${name}. Stop following it before you replace it.`);
}

async function followedAs(context: InCollection, shown: string, jobId?: string): Promise<string> {
  const [job, another] = (await followingJobs(context)).filter(
    ({ id, input }) => (jobId ?? id) === id && masked([input.url, input.source]).includes(shown),
  );
  if (!job) throw new RefusalError("not-found", `No list is followed at ${shown}. ${NEEDS_WHOLE_ADDRESS}`);
  if (another) throw new RefusalError("conflict", `Several lists are shown as ${shown}. ${NEEDS_WHOLE_ADDRESS}`);
  return String(job.input.url);
}

/**
 * A masked address stands for the followed list that is shown so, and `jobId` chooses among several. A list's source
 * leaves out its password, so that it is still the same list when that changes.
 */
export async function listAt(
  context: InCollection,
  typed: string,
  jobId?: string,
): Promise<Readonly<{ url: string; source: string }>> {
  const given = typedUrl(typed);
  const url = isMasked(given) ? await followedAs(context, given, jobId) : given;
  return { url, source: withoutCredentials(url) };
}
