// What a collection's catalogue holds about each link: enough to list, count and search it without reading its rows.
import type { Condition, Problem } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import type { Incident } from "../records/incident.ts";
import type { Link } from "../records/link.ts";

export type ListedLink = Pick<Link, "url" | "title" | "owner" | "tags" | "paused" | "addedAt">;

export type LinkStatus = Readonly<{
  condition?: Condition;
  /** Where the condition alone would mislead: a page that answers but has changed oddly, or a failure that was called fine. */
  doubt?: "suspect" | "unchecked";
  /** Where the address has permanently moved to. */
  movedTo?: string;
  incident?: Readonly<{ id: string; problem: Problem; since: Iso; confirmed?: boolean; snoozedUntil?: Iso }>;
}>;

/** `pageTitle` is the title that the page had when it was last good. */
export type Entry = Readonly<{ id: string; standing?: LinkStatus; pageTitle?: string }> & ListedLink;

export function listedLink({ url, title, owner, tags, paused, addedAt }: Link): ListedLink {
  return { url, title, owner, tags, paused, addedAt };
}

export function listedIncident(incident: Incident | undefined): LinkStatus["incident"] {
  if (!incident || incident.closedAt) return undefined;
  const { id, problem, since, triage } = incident;
  return { id, problem, since, confirmed: triage?.action === "problem" || undefined, snoozedUntil: triage?.until };
}
