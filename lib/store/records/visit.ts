import type { IncidentEvent, Judgement, Observation } from "../../judge/contract.ts";
import type { Assessment, Condition, Label } from "../../judge/terms.ts";
import type { Exchange } from "../../page/exchange.ts";
import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import type { Query } from "../../ports/table.ts";
import { linkPk } from "./link.ts";

/** What the judge was told beside the visit itself. It is kept, so that a replay is told the same. */
export type Advice = Pick<Observation, "excused" | "opinion" | "relevance" | "wasOnTopic">;

export type Judged = Judgement &
  Readonly<{
    /** Differs from the assessment's where a curator has accepted that one. */
    condition: Condition;
    event?: IncidentEvent["type"];
    advice?: Advice;
  }>;

/** One fetch, or one capture from an archive. Fetch writes it, and analyze adds `judged`. */
export type Visit = Readonly<{
  resourceId: string;
  /** With the link, this names the visit, so a message that arrives twice makes one. */
  dueAt: Iso;
  time: Iso;
  /** The watch key: a hash of the address and selectors with which the page was seen. Visits with another are not compared. */
  lens: string;
  /** The revision of the link that it was assessed against. */
  revision?: number;
  exchange: Exchange;
  assessment: Assessment;
  /** The version of the rules that made the assessment. */
  assessor?: number;
  title?: string;
  anchors?: Observation["anchors"];
  denied?: Observation["denied"];
  bodyHash?: string;
  /** Present when there is a snapshot, which it names. */
  fingerprint?: string;
  /** Names the stored copy of the answer, a snapshot or an error page. An older snapshot is named by its fingerprint alone. */
  copy?: string;
  /** The host's rule forbids copies, so the snapshot lasts only until the visit is judged. */
  fleeting?: boolean;
  cutShort?: boolean;
  /** The page was drawn by a browser, so the same body does not mean the same page. */
  rendered?: boolean;
  /** The archive or file that a capture came from. */
  archive?: string;
  judged?: Judged;
  /** Fetch wrote the verdict that it expected. Analyze still judges the visit, and corrects the verdict if need be. */
  presumed?: boolean;
  /** A curator wants it kept, so it is never thinned. */
  kept?: boolean;
  label?: Readonly<{ label: Label; by: string; at: Iso }>;
}>;

export type VisitId = Pick<Visit, "resourceId" | "dueAt">;

export const mayBeUnjudged = ({ judged, presumed }: Visit): boolean => !judged || presumed === true;

const PREFIX = "visit#";

export const visits = recordType<Visit, VisitId>(
  ({ resourceId, dueAt }) => ({ pk: linkPk(resourceId), sk: PREFIX + dueAt }),
  (visit) => ({ wakes: visit.archive === undefined && mayBeUnjudged(visit) ? "analyze" : undefined }),
);

/** Oldest first; with `after`, only those that were due later. */
export const visitsOf = (resourceId: string, after?: Iso): Query => ({
  pk: linkPk(resourceId),
  from: after === undefined ? PREFIX : `${PREFIX}${after}~`,
  to: `${PREFIX}~`,
});

/** The id that users see. An incident takes the id of the visit that opened it. */
export const publicIdOf = ({ resourceId, dueAt }: VisitId): string => `${resourceId}-${Date.parse(dueAt).toString(36)}`;

export function parsePublicId(id: string): VisitId | undefined {
  const [, resourceId, time] = id.match(/^(\w{1,40})-([0-9a-z]{1,9})$/) ?? [];
  return resourceId && time ? { resourceId, dueAt: new Date(Number.parseInt(time, 36)).toISOString() } : undefined;
}

export const visitIdOfKey = ({ pk, sk }: Readonly<{ pk: string; sk: string }>): VisitId => ({
  resourceId: pk.slice(linkPk("").length),
  dueAt: sk.slice(PREFIX.length),
});
