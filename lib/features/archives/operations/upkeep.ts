// The repair work that every collection has done for it unasked.

import { startJob } from "../../../app/jobs/job.ts";
import { WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import type { InCollection } from "../../../app/operation.ts";
import { HOUR_MS } from "../../../ports/clock.ts";
import { CHECK_DOMAINS, checkDomainsJob } from "../../domains/operations/domains.ts";
import { findCopiesJob } from "./copies.ts";

/** It begins after an hour, by when a new collection has its links. */
export async function startUpkeep(context: InCollection): Promise<void> {
  const input = { collectionId: context.collection.id };
  const startAtMs = context.home.clock.nowMs() + HOUR_MS;
  await startJob(context, findCopiesJob, input, { key: WHOLE_COLLECTION, everyMs: HOUR_MS, startAtMs });
  await startJob(context, checkDomainsJob, input, { ...CHECK_DOMAINS, startAtMs });
}
