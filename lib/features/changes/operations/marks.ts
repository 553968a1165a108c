// What a curator does with a change: marks it, notes something on it, or makes it an incident.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { type InCollection, onCollection, onLink } from "../../../app/operation.ts";
import { DONE, done } from "../../../app/paging.ts";
import { requireVisit } from "../../../app/visits.ts";
import { alertOf } from "../../../pipeline/incidents.ts";
import { iso } from "../../../ports/clock.ts";
import { RefusalError, untilUncontested } from "../../../ports/errors.ts";
import { groupBy, mapLimited } from "../../../ports/many.ts";
import { commit, requireLinkState, visitAt } from "../../../store/link-state.ts";
import { unpackJson } from "../../../store/packing.ts";
import type { Incident } from "../../../store/records/incident.ts";
import { linkRecords } from "../../../store/records/link.ts";
import { publicIdOf, type Visit } from "../../../store/records/visit.ts";
import { compareVisit, entryUnder } from "../compare.ts";
import type { Contents } from "../contents.ts";
import { byDay, editDay, flagsOf, nameOfEntry } from "../days.ts";
import { rank } from "../ranking.ts";
import { type Change, changeRecords, type EditId, keepVisitsOf, marks } from "../records.ts";
import { firstPlaceOf, parseEditId, rowsAt } from "../rows.ts";

export const NOTE_CHARS = 2000;

async function requireEdit(
  { home: { table }, collection }: InCollection,
  id: string,
): Promise<EditId & Readonly<{ change: Change }>> {
  const edit = parseEditId(id);
  const [link, change] = edit
    ? await Promise.all([linkRecords.get(table, { id: edit.resourceId }), changeRecords.get(table, edit)])
    : [];
  const contents =
    link?.collectionId === collection.id && change ? await unpackJson<Contents>(change.bytes) : undefined;
  if (edit && change && contents?.measures.keys.includes(edit.key)) return { ...edit, change };
  throw new RefusalError("not-found", `"${collection.name}" has no change with the id "${id}".`);
}

export const markChanges = onCollection({
  method: "POST",
  path: "/collections/{id}/change-marks",
  summary: "Mark changes as seen or important, or put a note on them. What is left out stays as it is",
  needs: "curator",
  input: {
    ids: z.array(z.string().max(100)).min(1).max(200),
    seen: z.boolean().optional(),
    important: z.boolean().optional().describe("An important change keeps its two snapshots for good."),
    note: z.string().trim().max(NOTE_CHARS).optional().describe("An empty note takes the old one away."),
  },
  output: done,
  async run(context, { ids, seen, important, note }) {
    const { home, actor, collection } = context;
    const { table, clock } = home;
    const given = Object.fromEntries(
      Object.entries({ seen, important, note }).filter(([, value]) => value !== undefined),
    );
    const edits = await mapLimited([...new Set(ids)], 16, (id) => requireEdit(context, id));
    const saved = await mapLimited(edits, 16, async ({ change, ...edit }) => {
      if (important || note) await keepVisitsOf(table, change);
      const { pk, sk, ...set } = marks.toRow({ ...edit, ...given, by: actor.name, at: iso(clock.nowMs()) });
      const mark = marks.fromRow(
        await table.update({ pk, sk }, { set: note === "" ? { ...set, note: undefined } : set }),
      );
      return { mark, resourceId: edit.resourceId, dueAtMs: Date.parse(edit.dueAt), timeMs: Date.parse(change.time) };
    });
    for (const [day, some] of byDay(saved)) {
      const byEntry = groupBy(some, nameOfEntry);
      await editDay(home, { collectionId: collection.id, day }, (contents) => ({
        ...contents,
        entries: contents.entries.map((entry) => {
          const own = byEntry.get(nameOfEntry(entry))?.map(({ mark }) => [mark.key, flagsOf(mark)]);
          return own ? { ...entry, marks: { ...entry.marks, ...Object.fromEntries(own) } } : entry;
        }),
      }));
    }
    return DONE;
  },
});

async function requireChange(
  { home, collection }: InCollection,
  visit: Visit,
): Promise<Readonly<{ change: Change; summary?: string }>> {
  const { terms = [] } = collection;
  const known = await changeRecords.get(home.table, visit);
  const entry = await (known ? entryUnder(home, known, terms) : compareVisit(home, visit, terms));
  const change = entry && (known ?? (await changeRecords.get(home.table, visit)));
  if (!change) throw new RefusalError("not-found", "That visit found no change in its page.");
  const [row] = await rowsAt(home, rank([entry]).map(firstPlaceOf));
  return { change, summary: row?.summary };
}

export const reportChange = onLink({
  method: "POST",
  path: "/visits/{id}/incident",
  summary: "Make an incident of the change that a visit found, and alert the subscribers",
  status: 201,
  needs: "curator",
  input: {},
  output: z.object({
    incidentId: z.string(),
    isNew: z.boolean().describe("False if this change has an open incident already."),
  }),
  async run(context, { id }) {
    const { home, actor, link } = context;
    const visit = await requireVisit(context, id);
    const { change, summary } = await requireChange(context, visit);
    const reasons = [`This change was made an incident by ${actor.name}.`, ...(summary ? [summary] : [])];
    const result = await untilUncontested(async () => {
      const linkState = await requireLinkState(home.table, link.id);
      const { incident: open, head, watchKey } = linkState;
      if (open?.shownAt === visit.dueAt) return { incidentId: open.id, isNew: false };
      if (open) throw new RefusalError("conflict", "This link has another incident open. Decide that one first.");
      if (linkState.link.paused) throw new RefusalError("conflict", "This link is paused. Resume it first.");
      if (linkState.link.url !== change.url)
        throw new RefusalError("conflict", "The link has been given another address since.");
      const incident: Incident = {
        ...{ id: publicIdOf(visit), collectionId: link.collectionId, resourceId: link.id, url: link.url },
        ...{ problem: "changed", reasons, since: visit.time, openedAt: iso(home.clock.nowMs()) },
        ...{ goodAt: change.beforeAt, shownAt: visit.dueAt },
      };
      const explained = { ...visit, judged: visit.judged && { ...visit.judged, reasons } };
      const alert = await alertOf(home, linkState, incident, explained, "opened");
      const latest = await visitAt(home.table, link.id, head.cursor);
      await commit(home.table, linkState, {
        incident,
        visit: latest?.lens === watchKey ? latest : undefined,
        writes: [alert],
      });
      return { incidentId: incident.id, isNew: true };
    });
    const about = { resourceId: link.id, incidentId: result.incidentId };
    if (result.isNew) await recordActivity(context, `made an incident of a change to ${link.url}`, about);
    return result;
  },
});
