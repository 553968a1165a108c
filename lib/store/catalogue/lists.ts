// The sorted lists that make up a catalogue: which links each holds, in what order, and what they are counted by.
import { PROBLEM_WORDS, severityRank } from "../../judge/problems.ts";
import { hostOf } from "../../page/address.ts";
import { masked } from "../../page/credentials.ts";
import { idFrom } from "../../ports/ids.ts";
import { healthOf, moveOf } from "../health.ts";
import { type Entry, inboxItemOf } from "./entry.ts";
import { searchLineOf } from "./search.ts";
import type { Line } from "./segments.ts";

/**
 * A catalogue of another layout is rebuilt from the rows. Raise the number whenever a stored line would come out
 * differently, as it does after a change to this file, to `searchLineOf`, to `healthOf` or to what is masked.
 */
export const LAYOUT = idFrom("3", ...Object.keys(PROBLEM_WORDS));

/** A link's place in order of address. Neither the order nor a cursor may depend on a credential. */
export const addressKeyOf = ({ url, id }: Pick<Entry, "url" | "id">): string => `${masked(url)} ${id}`;

/** The part of an open incident's key that it shares with those of the same problem on the same host. */
export const groupOfKey = (key: string): string => key.split(" ", 2).join(" ");

/** Each gives a link's key and facet, or nothing if the link is not in that list. */
const LISTS = {
  /** Every link, by address. The facet is its health. */
  links: (entry) => ({ key: addressKeyOf(entry), facet: healthOf(entry) }),
  /** The links in the inbox, worst first. The facet is `confirmed`, `new`, `unconfirmed`, or the time at which a snooze ends. */
  incidents(entry) {
    const { id, url, standing } = entry;
    const item = inboxItemOf(entry);
    if (!item) return undefined;
    const { problem, confirmed, snoozedUntil = standing?.incident ? "new" : "unconfirmed" } = item;
    const key = `${100 + severityRank(problem)} ${hostOf(url)} ${masked(url).slice(0, 200)} ${id}`;
    return { key, facet: confirmed ? "confirmed" : snoozedUntil };
  },
  /** The links that could not be checked, which the overview counts. The facet is `hostFacetOf`. */
  unchecked: (entry) =>
    healthOf(entry) === "unchecked" ? { key: addressKeyOf(entry), facet: hostFacetOf(entry) } : undefined,
  /** The links whose page has moved for good, by address. */
  moves: (entry) => (moveOf(entry) ? { key: addressKeyOf(entry), facet: "moved" } : undefined),
} satisfies Record<string, (entry: Entry) => Pick<Line, "key" | "facet"> | undefined>;

/** The host and the condition, with a space between. */
export const hostFacetOf = ({ url, standing }: Entry): string => `${hostOf(url)} ${standing?.condition ?? ""}`;

export type ListName = keyof typeof LISTS;
export const LIST_NAMES = Object.keys(LISTS) as ListName[];

/** The lines of those entries that belong in a list. */
export function linesOf(name: ListName, entries: readonly Entry[]): Line[] {
  return entries.flatMap((entry) => {
    const place = LISTS[name](entry);
    return place ? { ...place, search: searchLineOf(entry), json: JSON.stringify(entry) } : [];
  });
}

export const entryOf = ({ json }: Pick<Line, "json">): Entry => JSON.parse(json);

/** Every key ends with its link's id. */
export const idOfKey = (key: string): string => key.slice(key.lastIndexOf(" ") + 1);
