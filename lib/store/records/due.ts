import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import { resourcePk } from "./resource.ts";

/** When a resource is next visited. A paused one has no such row. */
export type Due = Readonly<{
  resourceId: string;
  collectionId: string;
  host: string;
  dueAt: Iso;
  /** The time was chosen for it (a host's slot, or a confirming visit), so it does not queue behind a backlog. */
  reserved?: boolean;
  /** The resource's own setting. */
  everyHours?: number;
  /** The interval that its change rate suggests, where the collection allows that. */
  suggestedHours?: number;
  /** How many new links on the topic discovery has lately found on the page. */
  relevantLinksPerDay?: number;
}>;

/** Stored in keys, so it cannot change without a migration. Each shard can take 1,000 writes a second. */
export const DUE_SHARDS = Array.from({ length: 16 }, (_, shard) => `due#${shard.toString(16)}`);

export const dues = recordType<Due, { resourceId: string }>(
  ({ resourceId }) => ({ pk: resourcePk(resourceId), sk: "due" }),
  ({ resourceId, dueAt }) => ({ i1pk: `due#${idFrom(resourceId)[0]}`, i1sk: dueAt }),
);

/** A host that has more visits waiting than one round of dispatch has slots for. */
export type Backlog = Readonly<{
  host: string;
  /** Its first slot that is not yet given away. */
  until: Iso;
  /** Its links wait longer than their interval. */
  oversubscribed?: boolean;
}>;

export const BACKLOGS_PK = "backlogs";

export const backlogs = recordType<Backlog, { host: string }>(({ host }) => ({ pk: BACKLOGS_PK, sk: host }));
