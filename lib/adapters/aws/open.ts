import type { Log, Ports } from "../../ports/ports.ts";
import { systemClock } from "../clock.ts";
import { s3Blobs } from "./blobs.ts";
import { pacedTable } from "./pacing.ts";
import { sqsQueue } from "./queue.ts";
import { dynamoTable } from "./table.ts";

export type Stores = Readonly<Record<"table" | "bucket" | "queue" | "deadVisits", string>>;

/** Mail and the topic are added by the functions that may use them. */
export const openAws = (stores: Stores, log: Log): Ports => ({
  table: pacedTable(dynamoTable(stores.table), systemClock),
  blobs: s3Blobs(stores.bucket),
  queue: sqsQueue(stores.queue, stores.deadVisits),
  clock: systemClock,
  log,
});
