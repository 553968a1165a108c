import { z } from "zod";
import { RefusalError } from "../../ports/errors.ts";
import { mapLimited } from "../../ports/many.ts";
import { findCollection } from "../../store/collections.ts";
import { requireRole, roleIn } from "../access.ts";
import type { Context } from "../operation.ts";
import { type Batch, batches } from "./record.ts";

export const batchId = z.string().describe("A `batchId`, from a decision's answer or from the activity.");

/** The caller must curate every collection that it covers. */
export async function requireBatch({ home, actor }: Context, id: string): Promise<Batch> {
  const batch = /^\w{1,40}$/.test(id) ? await batches.get(home.table, { id }) : undefined;
  if (!batch?.collectionIds.some((each) => roleIn(actor, each)))
    throw new RefusalError("not-found", "There is no decision with that id.");
  for (const collection of await mapLimited(batch.collectionIds, 8, (each) => findCollection(home.table, each))) {
    if (collection) requireRole(roleIn(actor, collection.id), "curator", "in each collection that the decision covers");
  }
  return batch;
}
