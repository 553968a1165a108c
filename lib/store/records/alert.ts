import type { IncidentEvent } from "../../judge/contract.ts";
import type { Problem } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import { idFrom, shardOf } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import type { Citation, Owner } from "./citation.ts";

export type CitingPlace = Pick<Citation, "title" | "url" | "recordId" | "owner">;

/** News of an incident, written in the transaction that changes it, and waiting for the sweep. It holds all that a message says. */
export type Alert = Readonly<{
  /** Derived from the visit, so that judging it twice raises one alert. */
  id: string;
  /** `recovered` and `settled` are notices, not alerts. */
  event: IncidentEvent["type"];
  problem: Problem;
  collectionId: string;
  resourceId: string;
  incidentId: string;
  url: string;
  host: string;
  title?: string;
  owner?: string;
  /** The owners of the pages and records that cite the link, some of those places, and how many citations there are. */
  owners?: readonly Owner[];
  citedBy?: readonly CitingPlace[];
  citationCount?: number;
  since: Iso;
  raisedAt: Iso;
  reasons: readonly string[];
  /** The start of the last good text, and of the present one. */
  usedToSay?: string;
  nowSays?: string;
  /** The link has not been seen healthy since it was added. These go out together, as one summary. */
  fromTheStart?: boolean;
}>;

/** Stored in keys, so it cannot change without a migration. */
const SHARDS = 8;
const UNSHARDED_PK = "alerts";

/** An id starts with its shard. One of format 1 does not, and so its alert is still found where it was written. */
export function alertIdFrom(...parts: readonly string[]): string {
  const id = idFrom(...parts);
  return `${shardOf(id, SHARDS)}-${id}`;
}

export const PENDING_ALERTS_PKS = [
  UNSHARDED_PK,
  ...Array.from({ length: SHARDS }, (_, shard) => `${UNSHARDED_PK}#${shard}`),
];

export const alerts = recordType<Alert, { id: string }>(({ id }) => ({
  pk: id[1] === "-" ? `${UNSHARDED_PK}#${id[0]}` : UNSHARDED_PK,
  sk: id,
}));
