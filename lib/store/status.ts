// How a link stands, as its catalogue is told.
import { type Condition, groupOf } from "../judge/terms.ts";
import { iso } from "../ports/clock.ts";
import { type LinkStatus, listedIncident } from "./catalogue/entry.ts";
import type { Head } from "./records/head.ts";
import type { Incident } from "./records/incident.ts";
import { publicIdOf, type Visit } from "./records/visit.ts";

const cannotTell = (condition: Condition): boolean => groupOf(condition) === "cannot-tell";

function doubtOf({ condition, track }: Head): LinkStatus["doubt"] {
  if (condition === "ok") return track?.suspicion || track?.incident ? "suspect" : undefined;
  const isExcused = [condition, track?.tolerated].every((each) => each !== undefined && groupOf(each) === "failed");
  return isExcused ? "unchecked" : undefined;
}

/** Its id comes from when it was first seen, so that it stays the same over the visits that follow. */
function suspicionOf({ resourceId, condition, track, goodAt }: Head): LinkStatus["unconfirmed"] {
  if (!track?.suspicion || condition === undefined || cannotTell(condition)) return undefined;
  const since = iso(track.suspicion.sinceMs);
  return { id: publicIdOf({ resourceId, dueAt: since }), problem: track.suspicion.problem, since, goodAt };
}

/** A curator's word ends at the first visit after its time, and as soon as a visit finds something else wrong. */
export function stillVouched({ vouched, condition, lastVisitAt = "" }: Head): Head["vouched"] {
  if (!vouched || condition === undefined || lastVisitAt >= vouched.until) return undefined;
  return condition === "ok" || condition === vouched.condition || cannotTell(condition) ? vouched : undefined;
}

/** A curator who calls it a real problem has confirmed it. */
export const isConfirmedIncident = ({ unconfirmed, triage }: Incident): boolean =>
  !unconfirmed || triage?.action === "problem";

/** `latest` is the latest visit with the present watch key. */
export function statusOf(head: Head, latest: Visit | undefined, open: Incident | undefined): LinkStatus {
  const { condition, track, vouched } = head;
  // Where a redirect ends at a page that the judge takes for another, the page has not moved there.
  const isThePage = condition === "ok" && track?.odd === undefined;
  const isConfirmed = open !== undefined && isConfirmedIncident(open);
  return {
    condition,
    doubt: doubtOf(head),
    movedTo: isThePage ? latest?.exchange.movedTo : undefined,
    incident: isConfirmed ? listedIncident(open) : undefined,
    unconfirmed: isConfirmed ? undefined : (listedIncident(open) ?? suspicionOf(head)),
    vouched: vouched && condition !== "ok" ? { by: vouched.by, until: vouched.until } : undefined,
  };
}
