// Reads and commits where a link stands. The head, the incident, its alert and the catalogue change together.
import { RefusalError } from "../ports/errors.ts";
import { idFrom } from "../ports/ids.ts";
import { fieldIs, type Guard, rowAbsent, rowExists, type Table, type Write } from "../ports/table.ts";
import { notePageTitle, noteStatus } from "./catalogue/notes.ts";
import { type Head, heads } from "./records/head.ts";
import { type Incident, incidents } from "./records/incident.ts";
import { linkRecords } from "./records/link.ts";
import { type Visit, visits } from "./records/visit.ts";
import { statusOf, stillVouched } from "./status.ts";
import { loadWatched, type Watched } from "./watched.ts";

export type LinkState = Watched & Readonly<{ head: Head; incident?: Incident }>;

/** `incident` is the open one. */
export async function loadLinkState(table: Table, resourceId: string): Promise<LinkState | undefined> {
  const [watched, stored] = await Promise.all([loadWatched(table, resourceId), heads.get(table, { resourceId })]);
  if (!watched) return undefined;
  const head = stored ?? { resourceId, revision: 0, visits: 0 };
  const id = head.incidentId;
  return { ...watched, head, incident: id === undefined ? undefined : await incidents.get(table, { resourceId, id }) };
}

export async function requireLinkState(table: Table, resourceId: string): Promise<LinkState> {
  const linkState = await loadLinkState(table, resourceId);
  if (!linkState) throw new RefusalError("not-found", "That link has been removed.");
  return linkState;
}

export const visitAt = async (
  table: Table,
  resourceId: string,
  dueAt: string | undefined,
): Promise<Visit | undefined> => (dueAt === undefined ? undefined : visits.get(table, { resourceId, dueAt }));

export type Entries = Readonly<{
  head?: Partial<Head>;
  /** The latest visit with the present watch key. */
  visit?: Visit;
  /** The title of a good page. */
  pageTitle?: string;
  /** The incident as it now is, open or closed, if it changes. */
  incident?: Incident;
  writes?: readonly Write[];
}>;

export const digest = (value: unknown): string => idFrom(JSON.stringify(value)).slice(0, 6);

/** Throws `GuardFailedError` if another commit came since `linkState` was read. */
export async function commit(table: Table, linkState: LinkState, entries: Entries): Promise<LinkState> {
  const { link, head: before } = linkState;
  const incident = entries.incident ?? linkState.incident;
  const open = incident?.closedAt ? undefined : incident;
  const merged = { ...before, ...entries.head };
  const changed = { ...merged, vouched: stillVouched(merged) };
  const standing = statusOf(changed, entries.visit, open);
  const titled = entries.pageTitle === undefined ? before.titled : digest(entries.pageTitle);
  const head = { ...changed, revision: before.revision + 1, incidentId: open?.id, listed: digest(standing), titled };

  const writes = [...(entries.writes ?? [])];
  if (entries.incident) writes.push({ put: incidents.toRow(entries.incident) });
  if (head.listed !== before.listed) writes.push(noteStatus(link, standing));
  if (entries.pageTitle !== undefined && titled !== before.titled) writes.push(notePageTitle(link, entries.pageTitle));
  if (before.revision === 0) writes.push({ check: linkRecords.key(link), guard: rowExists });

  const headUnchanged: Guard = before.revision === 0 ? rowAbsent : fieldIs("revision", before.revision);
  if (writes.length === 0) await table.put(heads.toRow(head), headUnchanged);
  else await table.transact([{ put: heads.toRow(head), guard: headUnchanged }, ...writes]);
  return { ...linkState, head, incident: open };
}
