// What a bulletin says, in any channel. Each string is one line, with fetched text made inert, and has yet to be escaped.

import { PROBLEM_WORDS } from "../../judge/problems.ts";
import type { Problem } from "../../judge/terms.ts";
import { spelledOut } from "../../ports/clock.ts";
import { groupBy } from "../../ports/many.ts";
import { counted, grouped } from "../../stats/figures.ts";
import type { Alert } from "../../store/records/alert.ts";
import type { Bulletin, Tally } from "../../store/records/delivery.ts";
import { BULLETIN_LIMITS, MOST_URL_CHARS, totalOf } from "../bulletin.ts";
import { isNotice } from "../grouping.ts";
import { inert, oneLine } from "./inert.ts";

export type Item = Readonly<{
  label: string;
  isNotice: boolean;
  title?: string;
  address: string;
  /** Absent where a click could do harm. */
  href?: string;
  /** Empty for the items that get only a line. */
  sentences: readonly string[];
  facts: readonly Readonly<{ name: string; value: string }>[];
  incidentUrl?: string;
}>;

/** Something that the reader can do: in the console if it has an address, and otherwise with a command. */
export type Action = Readonly<{ label: string } & ({ url: string } | { command: string })>;

export type Message = Readonly<{
  subject: string;
  collection: string;
  heading: string;
  intro?: string;
  counts: readonly Readonly<{ label: string; count: string }>[];
  items: readonly Item[];
  total: number;
  action: Action;
}>;

/** Whoever runs these pages now may mean harm. Their address is given exactly, to search for, but not as a link. */
const HOSTILE: readonly Problem[] = ["spam", "parked"];
const TITLE_CHARS = 120;
const SUBJECT_TITLE_CHARS = 70;
const COLLECTION_CHARS = 60;

function labelOf({ event, problem }: Pick<Alert, "event" | "problem">): string {
  if (event === "recovered") return "Back to normal";
  return event === "settled" ? "Settled into a new normal" : PROBLEM_WORDS[problem].name;
}

function sentencesOf(alert: Alert): string[] {
  if (alert.event === "recovered") return ["The problem has gone, so its incident is closed."];
  if (alert.event === "settled")
    return ["The page has kept its new ways, which now count as normal. Its incident is closed."];
  return [
    ...(alert.event === "changed" ? ["This link already had a problem, which has turned into another."] : []),
    PROBLEM_WORDS[alert.problem].description,
    ...alert.reasons.map((reason) => inert(reason, BULLETIN_LIMITS.textChars)),
    ...(HOSTILE.includes(alert.problem) ? ["Take care if you open it."] : []),
  ];
}

/** The guides and records by name, with whose they are. */
function placesOf({ citedBy = [], citationCount = 0 }: Alert): string | undefined {
  const names = citedBy.map(({ title, url, recordId, owner }) => {
    const record = recordId && !url ? `record ${recordId}` : undefined;
    const [name, ...details] = [title ? `“${title}”` : url, record, owner].flatMap((part) =>
      part ? inert(part, TITLE_CHARS + 2) : [],
    );
    return details.length > 0 ? `${name} (${details.join(", ")})` : name;
  });
  const more = citationCount > names.length ? `; and ${grouped(citationCount - names.length)} more` : "";
  return names.length > 0 ? names.join("; ") + more : undefined;
}

/** Even an item that gets only a line says where its link is cited. */
function factsOf(alert: Alert, inFull: boolean): Item["facts"] {
  const quote = (text?: string): string | undefined => text && `“${inert(text, BULLETIN_LIMITS.textChars)}”`;
  const since = spelledOut(alert.since);
  const facts = isNotice(alert)
    ? { "The problem was": `${PROBLEM_WORDS[alert.problem].name}, from ${since}` }
    : {
        Since: alert.fromTheStart ? `${since} (not seen working since it was added)` : since,
        "It used to say": quote(alert.usedToSay),
        "It now says": quote(alert.nowSays),
        Owner: alert.citedBy?.some(({ owner }) => owner === alert.owner) ? undefined : alert.owner,
      };
  return Object.entries({ ...(inFull && facts), "Cited in": placesOf(alert) }).flatMap(([name, value]) =>
    value ? { name, value } : [],
  );
}

function itemOf(alert: Alert, inFull: boolean, publicUrl?: string): Item {
  const linkable = !HOSTILE.includes(alert.problem) && alert.url.length < MOST_URL_CHARS;
  return {
    label: labelOf(alert),
    isNotice: isNotice(alert),
    title: alert.title && inert(alert.title, TITLE_CHARS),
    address: alert.url,
    href: linkable ? alert.url : undefined,
    sentences: inFull ? sentencesOf(alert) : [],
    facts: factsOf(alert, inFull),
    incidentUrl: publicUrl && `${publicUrl}/incidents/${alert.incidentId}`,
  };
}

function countsOf(tallies: readonly Tally[]): Message["counts"] {
  return [...groupBy(tallies, labelOf)].map(([label, same]) => ({ label, count: grouped(totalOf(same)) }));
}

function digestHeading(tallies: readonly Tally[]): string {
  const closed = totalOf(tallies.filter(isNotice));
  const opened = totalOf(tallies) - closed;
  const problems = opened > 0 ? counted(opened, "new problem") : "no new problems";
  return `Digest: ${problems}${closed > 0 ? `, ${counted(closed, "incident")} closed` : ""}`;
}

function headingOf({ kind, tallies, host, listed: [first] }: Bulletin): string {
  const total = totalOf(tallies);
  if (kind === "digest") return digestHeading(tallies);
  // Most often a first check, but a link that kept us out for months can end up here too.
  if (kind === "summary") return `Not yet seen working: ${grouped(total)} links`;
  if (first && total === 1) return `${labelOf(first)}: ${first.title ? inert(first.title, SUBJECT_TITLE_CHARS) : host}`;
  const links = `${grouped(total)} links on ${host ?? "several sites"}`;
  if (first && countsOf(tallies).length === 1) return `${labelOf(first)}: ${links}`;
  return kind === "notice" ? `Incidents closed: ${links}` : `${links} need attention`;
}

function introOf({ kind, tallies, host }: Bulletin): string | undefined {
  if (kind === "notice") return "This is only a notice. There is nothing you need to do.";
  if (kind === "summary")
    return "These links have not been seen working since they were added. From now on you will hear of them only if something changes.";
  if (kind === "digest") return "This is what has happened since the last digest.";
  return host && totalOf(tallies) > 1 ? "They are on one site, so they may well share a cause." : undefined;
}

/** The collection as it can be typed into any shell. */
export function commandWord({ id, name }: Bulletin["collection"]): string {
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.-]*$/u.test(name)) return id;
  return name.includes(" ") ? `"${name}"` : name;
}

function actionOf({ collection }: Bulletin, publicUrl?: string): Action {
  return publicUrl
    ? { label: "Open the collection", url: `${publicUrl}/collections/${collection.id}` }
    : { label: "To see the incidents", command: `linkdrift incidents ${commandWord(collection)}` };
}

export const subjectOf = (bulletin: Bulletin): string =>
  `${headingOf(bulletin)} (${oneLine(bulletin.collection.name, COLLECTION_CHARS)})`;

export const andMore = ({ total }: Message, shown: number): string | undefined =>
  total > shown ? `And ${grouped(total - shown)} more.` : undefined;

export function messageFor(bulletin: Bulletin, publicUrl?: string): Message {
  const counts = countsOf(bulletin.tallies);
  return {
    subject: subjectOf(bulletin),
    collection: oneLine(bulletin.collection.name, COLLECTION_CHARS),
    heading: headingOf(bulletin),
    intro: introOf(bulletin),
    counts: counts.length > 1 ? counts : [],
    items: bulletin.listed.map((alert, place) => itemOf(alert, place < BULLETIN_LIMITS.quoted, publicUrl)),
    total: totalOf(bulletin.tallies),
    action: actionOf(bulletin, publicUrl),
  };
}

/** `render` of as many of the first items as fit the channel. */
export function cutToFit(message: Message, mostBytes: number, render: (message: Message) => string): string {
  for (let shown = message.items.length; ; shown = Math.floor(shown * 0.8)) {
    const body = render({ ...message, items: message.items.slice(0, shown) });
    if (shown === 0 || Buffer.byteLength(body) <= mostBytes) return body;
  }
}
