import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import { linkPk } from "./link.ts";

/** When a link is next visited. A paused one has no such row. */
export type Due = Readonly<{
  resourceId: string;
  collectionId: string;
  host: string;
  /** A digest of the link's address, by which visits to one page are found. Dispatch adds it where it is missing. */
  address?: string;
  dueAt: Iso;
  /** It is due again at that time of each later day, so `dueAt` may be long past. Only dispatch on AWS sets this. */
  daily?: boolean;
  /** The time was chosen for it (a host's slot, or a confirming visit), so it does not queue behind a backlog. */
  reserved?: boolean;
  /** Its host once had far more visits due together than it had slots. */
  crowded?: boolean;
  /** The link's own setting. */
  everyHours?: number;
  /** The interval that its change rate suggests, where the collection allows that. */
  suggestedHours?: number;
  /** How many new links on the topic discovery has lately found on the page. */
  relevantLinksPerDay?: number;
}>;

/** Stored in keys, so it cannot change without a migration. Each shard can take 1,000 writes a second. */
export const DUE_SHARDS = Array.from({ length: 16 }, (_, shard) => `due#${shard.toString(16)}`);

/** This sorts after every time, so the two kinds of index key do not mix. */
export const DAILY = "daily#";

export const dueShardOf = ({ resourceId }: Due): string => `due#${idFrom(resourceId)[0]}`;

export const dueIndexKey = ({ resourceId, dueAt, daily }: Pick<Due, "resourceId" | "dueAt" | "daily">): string =>
  daily ? `${DAILY}${dueAt.split("T")[1]}#${resourceId}` : dueAt;

export const dues = recordType<Due, { resourceId: string }>(
  ({ resourceId }) => ({ pk: linkPk(resourceId), sk: "due" }),
  (due) => ({ i1pk: dueShardOf(due), i1sk: dueIndexKey(due) }),
);

/** How far dispatch has got through the daily links: a time and, after "#", the last link of that time. */
export const dailyCursors = recordType<Readonly<{ reached: string }>, object>(() => ({ pk: "dispatch", sk: "daily" }));

/** How many visits dispatch has met on `day`, and on its busiest day. */
type DispatchLoad = Readonly<{ day: string; today: number; busiest: number }>;

export const dispatchLoads = recordType<DispatchLoad, object>(() => ({ pk: "dispatch", sk: "load" }));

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
