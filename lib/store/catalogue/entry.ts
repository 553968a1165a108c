// What a collection's catalogue holds about each link: enough to list, count and search it without reading its rows.
import type { Condition, Problem } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import type { Owned } from "../citations/owners.ts";
import { ownedOf } from "../citations/summary.ts";
import type { Incident } from "../records/incident.ts";
import { isReaddressed, type Link } from "../records/link.ts";

export type ListedLink = Pick<Link, "url" | "title" | "tags" | "paused" | "addedAt"> &
  Owned &
  Readonly<{
    /** It has had another address or proxy, which some of its citations may still have. */
    isReaddressed?: true;
  }>;

type ListedIncident = Readonly<{ id: string; problem: Problem; since: Iso; confirmed?: boolean; snoozedUntil?: Iso }>;

export type LinkStatus = Readonly<{
  condition?: Condition;
  /** Where the condition alone would mislead: a page that answers but has changed oddly, or a failure that was called fine. */
  doubt?: "suspect" | "unchecked";
  /** Where the address has permanently moved to. */
  movedTo?: string;
  incident?: ListedIncident;
  /** A problem that awaits confirmation. `goodAt` is when the page was last good. */
  unconfirmed?: ListedIncident & Readonly<{ goodAt?: Iso }>;
  /** A curator has looked at a page that we cannot check. */
  vouched?: Readonly<{ by: string; until: Iso }>;
}>;

/** `pageTitle` is the title that the page had when it was last good. */
export type Entry = Readonly<{ id: string; standing?: LinkStatus; pageTitle?: string }> & ListedLink;

export function listedLink(link: Link): ListedLink {
  const { url, title, tags, paused, addedAt } = link;
  return { url, title, ...ownedOf(link), tags, paused, addedAt, isReaddressed: isReaddressed(link) || undefined };
}

export function listedIncident(incident: Incident | undefined): LinkStatus["incident"] {
  if (!incident || incident.closedAt) return undefined;
  const { id, problem, since, triage } = incident;
  return { id, problem, since, confirmed: triage?.action === "problem" || undefined, snoozedUntil: triage?.until };
}

/**
 * What the inbox shows of a link. A page that has been good since it was added is probably only down for a moment, so
 * its problem waits for confirmation. One that has never been good is shown at once.
 */
export function inboxItemOf({
  standing,
  paused,
  addedAt,
}: Pick<Entry, "standing" | "paused" | "addedAt">): ListedIncident | undefined {
  const { incident, unconfirmed } = standing ?? {};
  return incident ?? (paused || (unconfirmed?.goodAt ?? "") >= addedAt ? undefined : unconfirmed);
}
