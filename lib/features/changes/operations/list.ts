import { z } from "zod";
import { COLLECTION_MADE, listenFor } from "../../../app/events.ts";
import { moment, time } from "../../../app/fields.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { keyAfter, pageInput, pageOf } from "../../../app/paging.ts";
import { searchInput } from "../../../app/search.ts";
import { DAY_MS, iso, SECOND_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import type { Span } from "../days.ts";
import { type Filter, lastWeek, listGroups, STATES } from "../listing.ts";
import { idOfGroup } from "../ranking.ts";
import { saveProgress } from "../records.ts";
import { changeRow } from "../row-shape.ts";
import { chosenRows, firstPlaceOf, type Place, placesOf } from "../rows.ts";
import { updateChanges } from "../update.ts";

const spanInput = {
  since: moment.optional().describe("The default is a week before the end."),
  until: moment.optional().describe("A date stands for the end of that day, in UTC. The default is now."),
};

export const filterInput = {
  ...spanInput,
  state: z.enum(STATES).optional(),
  term: z.string().max(100).optional().describe("Only the changes that gained or lost this watched term."),
  group: z.string().max(100).optional(),
  ...searchInput,
};

type Asked = Readonly<{ since?: string; until?: string }>;

export function spanOf({ since, until }: Asked, nowMs: number): Span {
  const untilMs = until === undefined ? undefined : Date.parse(until) + (until.includes("T") ? 0 : DAY_MS);
  const sinceMs = Date.parse(since ?? lastWeek(untilMs ?? nowMs).since);
  if (untilMs !== undefined && untilMs <= sinceMs)
    throw new RefusalError("invalid", "until: It must be later than the start.");
  const isOpen = untilMs === undefined || untilMs >= Date.UTC(9000, 0);
  return { since: iso(sinceMs), until: isOpen ? undefined : iso(untilMs) };
}

const CATCHING_UP_MS = 5 * SECOND_MS;

const isUpToDate = z.boolean().describe("False while pages are still being compared, or searched for new terms.");

const listing = pageOf(changeRow).extend({
  since: time,
  until: time.optional(),
  total: z.int().describe("How many rows there are on all pages."),
  leftOut: z.int().describe("How many of the least notable changes are not listed, because the span has too many."),
  isUpToDate,
});

/** Places are in order of score, and a cursor is found again by its name or, if that row has gone, by its score. */
const nameOf = ({ group, entry }: Place): string =>
  `${group.score} ${idOfGroup(group)} ${entry.resourceId} ${entry.dueAtMs}`;

function startAfter(places: readonly Place[], cursor: string | undefined): number {
  const name = keyAfter(cursor);
  if (name === undefined) return 0;
  const score = Number.parseFloat(name);
  const at = places.findIndex((place) => place.group.score === score && nameOf(place) === name);
  const start = at >= 0 ? at + 1 : places.findIndex(({ group }) => group.score <= score);
  return start < 0 ? places.length : start;
}

async function list(
  { home, collection }: InCollection,
  input: Asked & Filter & Readonly<{ limit: number; cursor?: string }>,
  byPage: boolean,
): Promise<z.infer<typeof listing>> {
  const span = spanOf(input, home.clock.nowMs());
  const { rows, total, leftOut, isUpToDate, last } = await chosenRows(home, collection, async () => {
    const { groups, ...about } = await listGroups(home, collection, span, input);
    const all = byPage ? [...placesOf(groups)] : groups.map(firstPlaceOf);
    const start = startAfter(all, input.cursor);
    const places = all.slice(start, start + input.limit);
    return { ...about, places, total: all.length, last: start + input.limit < all.length ? places.at(-1) : undefined };
  });
  const cursor = last && Buffer.from(nameOf(last)).toString("base64url");
  return { items: rows, cursor, ...span, total, leftOut, isUpToDate };
}

export const listChanges = onCollection({
  method: "GET",
  path: "/collections/{id}/changes",
  summary: "List a collection's changes, the most notable first, with a row for each page that has an edit",
  needs: "viewer",
  input: { ...filterInput, ...pageInput },
  output: listing,
  run: (context, input) => list(context, input, true),
});

export const listChangeGroups = onCollection({
  method: "GET",
  path: "/collections/{id}/change-groups",
  summary: "List a collection's changes with one row for each group: that of the latest page to have its edit",
  needs: "viewer",
  input: { ...filterInput, ...pageInput },
  output: listing,
  run: (context, input) => list(context, input, false),
});

export const catchUpOnChanges = onCollection({
  method: "GET",
  path: "/collections/{id}/changes/readiness",
  summary: "Work for a few seconds on what the list of changes still lacks, and show whether it is now whole",
  needs: "viewer",
  input: spanInput,
  output: z.object({ isUpToDate, since: time, until: time.optional() }),
  async run({ home, collection }, input) {
    const nowMs = home.clock.nowMs();
    const span = spanOf(input, nowMs);
    return {
      ...span,
      isUpToDate: await updateChanges(home, collection, span, { deadlineMs: nowMs + CATCHING_UP_MS }),
    };
  },
});

/** Every visit of a new collection will leave its note, so there are no histories to read. */
export const startWithoutHistory = listenFor(COLLECTION_MADE, ({ home, collection }) =>
  saveProgress(home.table, collection.id, { isScanned: true }),
);
