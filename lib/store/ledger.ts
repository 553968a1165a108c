// Reads and commits where a resource stands. The head, the incident, its alert and the catalogue change together.
import { decodeModel, encodeModel, type Model } from "../judge/step.ts";
import { groupOf } from "../judge/terms.ts";
import { GuardFailedError, RefusalError } from "../ports/errors.ts";
import { idFrom } from "../ports/ids.ts";
import { fieldIs, type Guard, rowAbsent, rowExists, type Table, type Write } from "../ports/table.ts";
import { listedIncident, type Standing } from "./catalogue/entry.ts";
import { notePageTitle, noteStanding } from "./catalogue/notes.ts";
import { type Head, heads, models, type StoredModel } from "./records/head.ts";
import { type Incident, incidents } from "./records/incident.ts";
import { resources } from "./records/resource.ts";
import { type Visit, visits } from "./records/visit.ts";
import { loadWatched, type Watched } from "./watched.ts";

export type Ledger = Watched & Readonly<{ head: Head; incident?: Incident }>;

/** `incident` is the open one. */
export async function loadLedger(table: Table, resourceId: string): Promise<Ledger | undefined> {
  const [watched, stored] = await Promise.all([loadWatched(table, resourceId), heads.get(table, { resourceId })]);
  if (!watched) return undefined;
  const head = stored ?? { resourceId, revision: 0, visits: 0 };
  const id = head.incidentId;
  return { ...watched, head, incident: id === undefined ? undefined : await incidents.get(table, { resourceId, id }) };
}

export async function requireLedger(table: Table, resourceId: string): Promise<Ledger> {
  const ledger = await loadLedger(table, resourceId);
  if (!ledger) throw new RefusalError("not-found", "That link has been removed.");
  return ledger;
}

export const visitAt = async (
  table: Table,
  resourceId: string,
  dueAt: string | undefined,
): Promise<Visit | undefined> => (dueAt === undefined ? undefined : visits.get(table, { resourceId, dueAt }));

export type Entries = Readonly<{
  head?: Partial<Head>;
  /** The latest visit through the present lens. */
  visit?: Visit;
  /** The title of a good page. */
  pageTitle?: string;
  /** The incident as it now is, open or closed, if it changes. */
  incident?: Incident;
  writes?: readonly Write[];
}>;

function doubtOf(condition: Head["condition"], track: Head["track"]): Standing["doubt"] {
  if (condition === "ok") return track?.suspicion || track?.incident ? "suspect" : undefined;
  const isExcused = [condition, track?.tolerated].every((each) => each !== undefined && groupOf(each) === "failed");
  return isExcused ? "unchecked" : undefined;
}

/** `latest` is the latest visit through the present lens. */
export function standingOf(
  { condition, track }: Head,
  latest: Visit | undefined,
  open: Incident | undefined,
): Standing {
  // Where a redirect ends at a page that the judge takes for another, the page has not moved there.
  const isThePage = condition === "ok" && track?.odd === undefined;
  return {
    condition,
    doubt: doubtOf(condition, track),
    movedTo: isThePage ? latest?.exchange.movedTo : undefined,
    incident: listedIncident(open),
  };
}

const digest = (value: unknown): string => idFrom(JSON.stringify(value)).slice(0, 6);

/** Throws `GuardFailedError` if another commit came since `ledger` was read. */
export async function commit(table: Table, ledger: Ledger, entries: Entries): Promise<Ledger> {
  const { resource, head: before } = ledger;
  const incident = entries.incident ?? ledger.incident;
  const open = incident?.closedAt ? undefined : incident;
  const changed = { ...before, ...entries.head };
  const standing = standingOf(changed, entries.visit, open);
  const titled = entries.pageTitle === undefined ? before.titled : digest(entries.pageTitle);
  const head = { ...changed, revision: before.revision + 1, incidentId: open?.id, listed: digest(standing), titled };

  const writes = [...(entries.writes ?? [])];
  if (entries.incident) writes.push({ put: incidents.toRow(entries.incident) });
  if (head.listed !== before.listed) writes.push(noteStanding(resource, standing));
  if (entries.pageTitle !== undefined && titled !== before.titled)
    writes.push(notePageTitle(resource, entries.pageTitle));
  if (before.revision === 0) writes.push({ check: resources.key(resource), guard: rowExists });

  const headUnchanged: Guard = before.revision === 0 ? rowAbsent : fieldIs("revision", before.revision);
  if (writes.length === 0) await table.put(heads.toRow(head), headUnchanged);
  else await table.transact([{ put: heads.toRow(head), guard: headUnchanged }, ...writes]);
  return { ...ledger, head, incident: open };
}

/** Names the model that the next commit would bring, and what for. */
export const stampFor = ({ head }: Ledger, cause: string): string => `${head.revision + 1}-${digest(cause)}`;

export async function saveModel(
  table: Table,
  { head }: Ledger,
  stamp: string,
  model: Model,
  outcome?: StoredModel["outcome"],
): Promise<void> {
  const revision = head.revision + 1;
  const noLaterModel: Guard = { any: [rowAbsent, { field: "revision", op: "le", value: revision }] };
  const stored = { resourceId: head.resourceId, revision, stamp, bytes: encodeModel(model), outcome };
  await table.put(models.toRow(stored), noLaterModel);
}

export type LoadedModel =
  | Readonly<{ state: "ready"; model?: Model }>
  /** The step that `stamp` names has been taken, and only its commit is missing. */
  | Readonly<{ state: "stepped"; outcome: NonNullable<StoredModel["outcome"]> }>
  /** It is not the one that the head names, or was made with other features. */
  | Readonly<{ state: "lost" }>;

export async function loadModel(table: Table, { head }: Ledger, stamp?: string): Promise<LoadedModel> {
  const stored = await models.get(table, head);
  if (stored && stored.revision > head.revision + 1) throw new GuardFailedError("Another process is further on.");
  if (stored?.outcome && stored.stamp === stamp) return { state: "stepped", outcome: stored.outcome };
  if (head.model === undefined) return { state: "ready" };
  const model = stored?.stamp === head.model ? decodeModel(stored.bytes) : undefined;
  return model ? { state: "ready", model } : { state: "lost" };
}
