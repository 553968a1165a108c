// Fills in the rows that are about to be shown, from the links' own rows.
import type { Home } from "../../settings/home.ts";
import { sum } from "../../stats/descriptive.ts";
import { unpackJson } from "../../store/packing.ts";
import type { Collection } from "../../store/records/collection.ts";
import { parsePublicId, publicIdOf } from "../../store/records/visit.ts";
import type { Contents, StoredEdit } from "./contents.ts";
import { byDay, visitIdOf } from "./days.ts";
import type { Group, Marked, Member } from "./ranking.ts";
import { type Change, changeRecords, type EditId, type Mark, marks } from "./records.ts";
import type { ChangeRow } from "./row-shape.ts";
import { netTerms, SCORES } from "./score.ts";
import { termFinder } from "./terms.ts";
import { renewDay } from "./update.ts";
import { shownEditOf, summaryOf } from "./wording.ts";

export type Place = Readonly<{ group: Group; member: Member }>;

export const firstPlaceOf = (group: Group): Place => ({ group, member: group.members[0] });

export function* placesOf(groups: readonly Group[]): Generator<Place> {
  for (const group of groups) for (const member of group.members) yield { group, member };
}

const idOfEdit = (id: EditId): string => `${publicIdOf(id)}-${id.key.toString(36)}`;

export function parseEditId(id: string): EditId | undefined {
  const [, visit = "", key = ""] = id.match(/^(.+)-([0-9a-z]{1,10})$/) ?? [];
  const visitId = parsePublicId(visit);
  return visitId && { ...visitId, key: Number.parseInt(key, 36) };
}

const editIdOf = ({ entry, key }: Pick<Marked, "entry" | "key">): EditId => ({ ...visitIdOf(entry), key });

const EDITS_SHOWN = { most: 4, ofARoutineChange: 2 };

/** The edits worth a reader's time, best first: those with a term that moved, then lost files, then the heaviest. */
function tellingEdits(
  edits: readonly StoredEdit[],
  moved: readonly string[],
  languages: readonly string[],
  isRoutine: boolean,
): StoredEdit[] {
  const termsIn = termFinder(moved, languages);
  const named = new Set(edits.map(({ kind, file, label }) => kind === "link" && file && label));
  const worded = new Set(edits.map(({ kind, key }) => kind === "text" && key));
  const claimOf = (edit: StoredEdit): number =>
    edit.weight + (termsIn(edit) ? 2e6 : 0) + (!isRoutine && edit.file && edit.before && edit.weight >= 0.25 ? 1e6 : 0);
  const distinct = new Map(edits.map((edit) => [`${edit.before} ${edit.after}`, edit]));
  return (
    [...distinct.values()]
      // A link and its words need not both be shown.
      .filter(({ kind, key, file, before, after }) =>
        kind === "link" ? file || !worded.has(key) : (before && after) || !named.has(before ?? after),
      )
      .map((edit) => ({ edit, claim: claimOf(edit) }))
      .sort((a, b) => b.claim - a.claim)
      .map(({ edit }) => edit)
  );
}

async function rowOf({ group, member }: Place, change: Change, noted: Mark | undefined): Promise<ChangeRow> {
  const { entry, measures } = member;
  const keys = new Set(measures.map(([key]) => key));
  const edits = (await unpackJson<Contents>(change.bytes)).edits.filter(({ key }) => keys.has(key));
  const moves = netTerms(measures);
  const facts = {
    termsGained: moves.filter(([, by]) => by > 0).map(([term]) => term),
    termsLost: moves.filter(([, by]) => by < 0).map(([term]) => term),
    linksRemoved: edits.flatMap(({ kind, before }) => (kind === "link" && before) || []),
    wordsRemoved: sum(measures.map((measure) => measure[2])),
    wordsAdded: sum(measures.map((measure) => measure[3])),
  };
  const isRoutine = group.score < SCORES.routine;
  const telling = tellingEdits(edits, [...facts.termsLost, ...facts.termsGained], change.languages, isRoutine);
  const most = isRoutine ? EDITS_SHOWN.ofARoutineChange : EDITS_SHOWN.most;
  const shown = new Map(telling.slice(0, most).map((edit) => [edit, shownEditOf(edit)]));
  const [lead] = telling;
  const [latest] = group.marked;
  const { resourceId, url, time, title, beforeAt, beforeTime, surprise } = change;
  return {
    ...{ url, time, score: group.score, summary: summaryOf(facts, lead && shown.get(lead), telling.length === 1) },
    ...facts,
    ...{ group: group.id, pages: group.pages, title, resourceId, beforeTime, surprise },
    id: idOfEdit(editIdOf(latest ?? { entry, key: lead?.key ?? measures[0]?.[0] ?? 0 })),
    visitId: publicIdOf(change),
    beforeVisitId: publicIdOf({ resourceId, dueAt: beforeAt }),
    edits: edits.flatMap((edit) => shown.get(edit) ?? []),
    hasMoreEdits: telling.length > most,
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
  const ids = [...new Map(places.map(({ member: { entry } }) => [entry, visitIdOf(entry)]))];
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
      const change = byEntry.get(place.member.entry);
      return change && rowOf(place, change, marked.get(place.group));
    }),
  );
}

/** The rows at the places that `choose` picks. If the index names a link that is gone, it is mended, and they are picked again. */
export async function chosenRows<Choice extends Readonly<{ places: readonly Place[] }>>(
  home: Home,
  collection: Collection,
  choose: () => Promise<Choice>,
): Promise<Choice & Readonly<{ rows: ChangeRow[] }>> {
  const mended = new Set<string>();
  for (;;) {
    const choice = await choose();
    const rows = await rowsAt(home, choice.places);
    const gone = choice.places.filter((_, at) => !rows[at]).map(({ member }) => member.entry);
    const days = [...byDay(gone).keys()].filter((day) => !mended.has(day));
    if (days.length === 0) return { ...choice, rows: rows.filter((row) => row !== undefined) };
    for (const day of days) await renewDay(home, collection, { collectionId: collection.id, day });
    for (const day of days) mended.add(day);
  }
}
