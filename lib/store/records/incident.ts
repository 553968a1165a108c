import type { Problem } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import { shardPk } from "../shards.ts";
import { linkPk } from "./link.ts";
import type { Visit } from "./visit.ts";

/** The first two are the judge's doing, and the rest a curator's. */
export const RESOLUTIONS = ["recovered", "settled", "fine", "replaced", "stopped"] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export const TRIAGE_ACTIONS = ["fine", "problem", "snooze", "replace", "stop"] as const;

/** A curator's latest decision, with what it takes to undo it. */
export type Triage = Readonly<{
  action: (typeof TRIAGE_ACTIONS)[number];
  /** The decisions of one batch share it. Older records have none. */
  id?: string;
  by: string;
  at: Iso;
  /** The end of a snooze. */
  until?: Iso;
  /** The due time of the visit that it labelled. */
  labelledAt?: Iso;
  /** The label that this visit had before. */
  earlierLabel?: Visit["label"];
  /** The address that replaced the link. */
  url?: string;
  /** The decision that stood before it. */
  earlier?: Triage;
}>;

export type Incident = Readonly<{
  id: string;
  collectionId: string;
  resourceId: string;
  url: string;
  problem: Problem;
  reasons: readonly string[];
  /** When the problem was first seen, and when it was confirmed. */
  since: Iso;
  openedAt: Iso;
  /** The due times of the last good visit, and of the one that shows the problem. */
  goodAt?: Iso;
  shownAt: Iso;
  /** A reported change that nobody had reviewed when a worse problem took its place. It is shown again when that ends. */
  unreviewed?: Pick<Incident, "reasons" | "shownAt">;
  /** The first check found it, and no later visit has confirmed it. It has a row only once a curator has acted on it. */
  unconfirmed?: true;
  triage?: Triage;
  closedAt?: Iso;
  resolution?: Resolution;
}>;

export const INCIDENT_PREFIX = "incident#";

/** Open incidents are in the catalogue. Closed ones are listed in the shards of index i2, latest last. */
export const closedListOf = (collectionId: string): string => `closed#${collectionId}`;

export const incidents = recordType<Incident, Pick<Incident, "resourceId" | "id">>(
  ({ resourceId, id }) => ({ pk: linkPk(resourceId), sk: INCIDENT_PREFIX + id }),
  ({ collectionId, resourceId, closedAt }) =>
    closedAt ? { i2pk: shardPk(closedListOf(collectionId), resourceId), i2sk: closedAt } : {},
);
