// What the report counts as a broken link, and when it counts one as fixed.
import type { Iso } from "../../ports/clock.ts";
import { citedUrlsOf, newAddressFor } from "../../store/citations/state.ts";
import { harmOf } from "../../store/harm.ts";
import type { Citation } from "../../store/records/citation.ts";
import type { Incident } from "../../store/records/incident.ts";
import type { Link } from "../../store/records/link.ts";
import { isConfirmedIncident } from "../../store/status.ts";

/** A false alarm is no broken link, nor is a page that only could not be checked. One that a curator replaced was. */
export function isBreakage(incident: Incident): boolean {
  const { problem, resolution, triage } = incident;
  if (resolution === "replaced") return true;
  if (resolution === "fine" || resolution === "settled" || !isConfirmedIncident(incident)) return false;
  // A scan stops watching a link that has been taken off its last page, which may follow a curator's confirmation.
  const confirmed = [triage, triage?.earlier].some((decision) => decision?.action === "problem");
  return harmOf({ problem, confirmed }) !== undefined;
}

/** What became of a broken link on some of the pages that cite it. */
export type Breakage = Readonly<{
  foundAt: Iso;
  /** When a curator accepted a replacement. */
  acceptedAt?: Iso;
  /** When a scan had found the broken address gone from the last of those pages. */
  mendedAt?: Iso;
  recoveredAt?: Iso;
  isOpen: boolean;
}>;

/** Whether a citation led to the address while it was broken, as far as that can still be told. */
export function wasAffected({ url, since }: Incident, citation: Citation): boolean {
  const { mendedAt = "", droppedAt } = citation;
  if (droppedAt && droppedAt < since) return false;
  const cited = citedUrlsOf(citation);
  return mendedAt >= since || cited.length === 0 || cited.includes(url);
}

function mendedAtOf(link: Link, { since }: Incident, affected: readonly Citation[]): Iso | undefined {
  const times = affected.map((citation) => {
    const { mendedAt = "", droppedAt } = citation;
    return mendedAt >= since && newAddressFor(link, citation) === undefined ? mendedAt : droppedAt;
  });
  return times.every(Boolean) ? times.sort().at(-1) : undefined;
}

/** `affected` are the citations of those pages. */
export function breakageOf(link: Link, incident: Incident, affected: readonly Citation[]): Breakage {
  const { openedAt: foundAt, closedAt, resolution } = incident;
  if (resolution === "recovered") return { foundAt, recoveredAt: closedAt, isOpen: false };
  const mendedAt = mendedAtOf(link, incident, affected);
  return {
    foundAt,
    acceptedAt: resolution === "replaced" ? closedAt : undefined,
    mendedAt,
    isOpen: !closedAt && !mendedAt,
  };
}
