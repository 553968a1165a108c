// Fills in the rows that are about to be shown, from the links' own rows.
import type { Home } from "../../settings/home.ts";
import { sum } from "../../stats/descriptive.ts";
import { unpackJson } from "../../store/packing.ts";
import type { Collection } from "../../store/records/collection.ts";
import { parsePublicId, publicIdOf } from "../../store/records/visit.ts";
import type { Contents } from "./contents.ts";
import { byDay, type Entry, visitIdOf } from "./days.ts";
import { netTerms, particularsAt } from "./measures.ts";
import { type Group, idOfGroup, type Marked } from "./ranking.ts";
import { type Change, changeRecords, type EditId, type Mark, marks } from "./records.ts";
import type { ChangeRow } from "./row-shape.ts";
import { SCORES } from "./score.ts";
import { tellingEdits } from "./telling.ts";
import { termFinder } from "./terms.ts";
import { dropGone } from "./update.ts";
import { isShortened, shownEditOf, summaryOf } from "./wording.ts";

export type Place = Readonly<{ group: Group; entry: Entry }>;

export const firstPlaceOf = (group: Group): Place => ({ group, entry: group.entries[0] });

export function* placesOf(groups: readonly Group[]): Generator<Place> {
  for (const group of groups) for (const entry of group.entries) yield { group, entry };
}

const idOfEdit = (id: EditId): string => `${publicIdOf(id)}-${id.key.toString(36)}`;

export function parseEditId(id: string): EditId | undefined {
  const [, visit = "", key = ""] = id.match(/^(.+)-([0-9a-z]{1,10})$/) ?? [];
  const visitId = parsePublicId(visit);
  return visitId && { ...visitId, key: Number.parseInt(key, 36) };
}

const editIdOf = ({ entry, key }: Pick<Marked, "entry" | "key">): EditId => ({ ...visitIdOf(entry), key });

const EDITS_SHOWN = { most: 4, ofARoutineChange: 2 };

async function rowOf({ group, entry }: Place, change: Change, noted: Mark | undefined): Promise<ChangeRow> {
  const { keys } = group;
  const contents = await unpackJson<Contents>(change.bytes);
  const edits = contents.edits.filter(({ key }) => keys.includes(key));
  const places = keys.map((key) => contents.measures.keys.indexOf(key));
  const moves = netTerms(particularsAt(entry.measures, keys));
  const facts = {
    termsGained: moves.filter(([, by]) => by > 0).map(([term]) => term),
    termsLost: moves.filter(([, by]) => by < 0).map(([term]) => term),
    linksRemoved: edits.flatMap(({ kind, before }) => (kind === "link" && before) || []),
    wordsRemoved: sum(places.map((at) => contents.wordsRemoved[at] ?? 0)),
    wordsAdded: sum(places.map((at) => contents.wordsAdded[at] ?? 0)),
  };
  const isRoutine = group.score < SCORES.routine;
  const termsIn = termFinder([...facts.termsLost, ...facts.termsGained], change.languages);
  const telling = tellingEdits(edits, termsIn, isRoutine);
  const most = isRoutine ? EDITS_SHOWN.ofARoutineChange : EDITS_SHOWN.most;
  const shown = telling.slice(0, most).map(({ edit, at }) => ({ at, edit: shownEditOf(edit, termsIn) }));
  const leading = shown.map(({ edit }) => edit);
  const [lead] = telling;
  const [latest] = group.marked;
  const { resourceId, url, time, title, beforeAt, beforeTime, surprise } = change;
  return {
    ...{ url, time, score: group.score, summary: summaryOf(facts, leading, telling.length, termsIn) },
    ...facts,
    ...{ group: idOfGroup(group), pages: group.pages, title, resourceId, beforeTime, surprise },
    id: idOfEdit(editIdOf(latest ?? { entry, key: lead?.edit.key ?? keys[0] ?? 0 })),
    visitId: publicIdOf(change),
    beforeVisitId: publicIdOf({ resourceId, dueAt: beforeAt }),
    edits: shown.sort((a, b) => a.at - b.at).map(({ edit }) => edit),
    hasMoreEdits: telling.length > most || leading.some(isShortened),
    seen: latest?.flags.seen ?? false,
    important: latest?.flags.important ?? false,
    note: noted?.note,
    markedBy: noted?.by,
  };
}

async function marksOn({ table }: Home, places: readonly Place[]): Promise<Map<Group, Mark | undefined>> {
  const groups = [...new Set(places.map(({ group }) => group))].filter(({ marked }) => marked.length > 0);
  const ids = groups.map(({ marked }) => editIdOf(marked.find(({ flags }) => flags.hasNote) ?? (marked[0] as Marked)));
  const found = await marks.getMany(table, ids);
  return new Map(groups.map((group, at) => [group, found[at]]));
}

/** A place whose link has been removed gets no row. */
export async function rowsAt(home: Home, places: readonly Place[]): Promise<(ChangeRow | undefined)[]> {
  const ids = [...new Map(places.map(({ entry }) => [entry, visitIdOf(entry)]))];
  const [changes, marked] = await Promise.all([
    changeRecords.getMany(
      home.table,
      ids.map(([, id]) => id),
    ),
    marksOn(home, places),
  ]);
  const byEntry = new Map(ids.map(([entry], at) => [entry, changes[at]]));
  return Promise.all(
    places.map((place) => {
      const change = byEntry.get(place.entry);
      return change && rowOf(place, change, marked.get(place.group));
    }),
  );
}

/** A larger group may count a removed link until its pages are listed. */
const MOST_ENTRIES_CHECKED = 500;

/** The entries that these groups count but do not show, and whose links have been removed. */
async function goneFromGroups({ table }: Home, places: readonly Place[]): Promise<Entry[]> {
  const shown = new Set(places.map(({ entry }) => entry));
  const others: Entry[] = [];
  for (const { entries } of new Set(places.map(({ group }) => group)))
    if (others.length + entries.length <= MOST_ENTRIES_CHECKED)
      others.push(...entries.filter((entry) => !shown.has(entry)));
  const distinct = [...new Set(others)];
  const stored = await changeRecords.getMany(table, distinct.map(visitIdOf));
  return distinct.filter((_, at) => !stored[at]);
}

/** The rows at the places that `choose` picks. If the index names a link that is gone, it is mended, and they are picked again. */
export async function chosenRows<Choice extends Readonly<{ places: readonly Place[] }>>(
  home: Home,
  collection: Collection,
  choose: () => Promise<Choice>,
): Promise<Choice & Readonly<{ rows: ChangeRow[] }>> {
  const mendings = new Map<string, number>();
  for (;;) {
    const choice = await choose();
    const [rows, unshown] = await Promise.all([rowsAt(home, choice.places), goneFromGroups(home, choice.places)]);
    const gone = choice.places.filter((_, at) => !rows[at]).map(({ entry }) => entry);
    const days = [...byDay([...gone, ...unshown])].filter(([day]) => (mendings.get(day) ?? 0) < 2);
    if (days.length === 0) return { ...choice, rows: rows.filter((row) => row !== undefined) };
    for (const [day, known] of days) {
      // If more turn up, many links have been removed, and it is worth looking for all of the day's.
      await dropGone(home, { collectionId: collection.id, day }, mendings.has(day) ? undefined : known);
      mendings.set(day, (mendings.get(day) ?? 0) + 1);
    }
  }
}
