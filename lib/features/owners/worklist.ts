// An owner's worklist. A job lists the citations that need mending, and each is looked at afresh whenever it is read. So
// a request reads only what it shows, and what has been mended or handed over is gone from the list at once.
import type { Problem } from "../../judge/terms.ts";
import { type Iso, iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { batches, groupBy } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { everyItem } from "../../ports/records.ts";
import { historiesOf, type LinkHistory, type Mending, mendingOf } from "../../store/citations/mending.ts";
import { ownerKeyOf } from "../../store/citations/owners.ts";
import { citationsOf, inlineCitationsOf } from "../../store/citations/read.ts";
import { ownerOfCitation } from "../../store/citations/summary.ts";
import { type Citation, citations, type StoredCitation } from "../../store/records/citation.ts";
import { archivedCopiesOf } from "../archives/index.ts";
import {
  changeOwner,
  type OwnerRecord,
  ownerIdOf,
  ownerRecords,
  type TaskRecord,
  taskRecords,
  worklistPk,
} from "./records.ts";

const TASKS_AT_A_TIME = 100;

/** One citation that needs mending. */
export type Task = Readonly<{
  resourceId: string;
  owner?: string;
  /** The same for all the tasks of one page or record. */
  pageId: string;
  citedBy?: string;
  citingUrl?: string;
  recordId?: string;
  source?: string;
  editUrl?: string;
  citedAs: string;
  text?: string;
  sentence?: string;
  problem?: Problem;
  since?: Iso;
  newUrl?: string;
  archivedUrl?: string;
}>;

const pageIdOf = ({ source = "", recordId = "", url = "", title = "" }: Citation): string =>
  idFrom(source, recordId, url, title);

function placeOf(citation: StoredCitation): string {
  const { title, url, recordId, source, resourceId, id } = citation;
  const name = ownerKeyOf(title ?? url ?? recordId ?? source ?? "").slice(0, 100);
  return `${name.toWellFormed()} ${pageIdOf(citation)} ${resourceId} ${id}`;
}

/** One kind of failure that turns into another is no news to an owner, but a new address is. */
const asksOf = ({ newUrl, harm }: Mending): string => idFrom(newUrl ?? harm ?? "");

/** Puts those of a link's citations that need mending on their owners' worklists. */
export async function listTasks({ table, clock }: Ports, history: LinkHistory): Promise<void> {
  const { link } = history;
  const { id: resourceId, collectionId } = link;
  for await (const some of batches(citationsOf(table, link), TASKS_AT_A_TIME)) {
    const wanted = some.flatMap((citation) => {
      const mending = mendingOf(history, citation, clock.nowMs());
      if (!mending) return [];
      const name = ownerOfCitation(link, citation);
      const task = { resourceId, collectionId, citationId: citation.id, ownerId: ownerIdOf(name) };
      return { ...task, name, place: placeOf(citation), asks: asksOf(mending), listedAt: iso(clock.nowMs()) };
    });
    const stored = await taskRecords.getMany(table, wanted);
    const fresh = wanted.filter(({ ownerId, asks }, at) => stored[at]?.ownerId !== ownerId || stored[at].asks !== asks);
    // A worklist is found by its owner's record, which the catalogue gives only to the first owners of each link.
    for (const [id, [first]] of groupBy(fresh, ({ ownerId }) => ownerId))
      if (!(await ownerRecords.get(table, { collectionId, id })))
        await changeOwner(table, { collectionId, id, name: first?.name });
    await table.putMany(fresh.map(({ name: _, ...task }) => taskRecords.toRow(task)));
  }
}

/** `task` is absent if the citation no longer needs anything of this owner. */
export type Listed = Readonly<{ record: TaskRecord; task?: Task }>;

async function lookAt({ table, clock }: Ports, records: readonly TaskRecord[]): Promise<Listed[]> {
  const histories = await historiesOf(table, [...new Set(records.map(({ resourceId }) => resourceId))]);
  const copies = await archivedCopiesOf(
    table,
    histories.map(({ link }) => link),
  );
  const rows = await citations.getMany(
    table,
    records.map(({ resourceId, citationId: id }) => ({ resourceId, id })),
  );
  return records.map((record, at) => {
    const { resourceId, citationId, ownerId } = record;
    const history = histories.find(({ link }) => link.id === resourceId);
    const citation = rows[at] ?? (history && inlineCitationsOf(history.link).find(({ id }) => id === citationId));
    const mending = history && citation && mendingOf(history, citation, clock.nowMs());
    const owner = mending && ownerOfCitation(history.link, citation);
    if (!mending || ownerIdOf(owner) !== ownerId) return { record };
    const { title: citedBy, url: citingUrl, cited: citedAs, recordId, source, editUrl, text, sentence } = citation;
    const { problem, since, newUrl } = mending;
    const page = { pageId: pageIdOf(citation), citedBy, citingUrl, recordId, source, editUrl };
    const archivedUrl = newUrl ? undefined : copies.get(resourceId)?.url;
    return {
      record,
      task: { resourceId, owner, ...page, citedAs, text, sentence, problem, since, newUrl, archivedUrl },
    };
  });
}

/** Page by page. `after` is a record's `place`. */
export async function* readWorklist(ports: Ports, owner: OwnerRecord, after?: string): AsyncGenerator<Listed[]> {
  const { table } = ports;
  const query = { pk: worklistPk(owner), from: after, limit: TASKS_AT_A_TIME };
  const entries = everyItem((cursor) => table.queryIndex("i3", { ...query, cursor }));
  for await (const some of batches(entries, TASKS_AT_A_TIME)) {
    const rows = await table.getMany(some.flatMap(({ pk, sk, indexSk }) => (indexSk === after ? [] : { pk, sk })));
    // The index lags, so it may still list a task that has passed to someone else.
    const records = rows.flatMap((row) => (row?.ownerId === owner.id ? taskRecords.fromRow(row) : []));
    yield await lookAt(ports, records);
  }
}
