// Each collection's list of links, for searching and counting without reading every resource.
// It is a compressed blob, plus notes that are written with each change. Readers lay the notes over the blob, so
// they never lag; the sweep folds the notes in, so they stay few.
import type { Condition, Problem } from "../judge/terms.ts";
import type { Iso } from "../ports/clock.ts";
import { GuardFailedError, RefusalError, untilUncontested, won } from "../ports/errors.ts";
import { newId } from "../ports/ids.ts";
import { mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { recordType } from "../ports/records.ts";
import { fieldIs, type Write } from "../ports/table.ts";
import { packList, unlessDamaged, unpackJson } from "./packing.ts";
import { collectionFolder, collectionPk } from "./records/collection.ts";
import type { Incident } from "./records/incident.ts";
import type { Resource } from "./records/resource.ts";

type Link = Pick<Resource, "url" | "title" | "owner" | "tags" | "paused" | "addedAt">;

export type Standing = Readonly<{
  condition?: Condition;
  /** Where the condition alone would mislead: a page that answers but has changed oddly, or a failure that was called fine. */
  doubt?: "suspect" | "unchecked";
  /** Where the address has permanently moved to. */
  movedTo?: string;
  incident?: Readonly<{ id: string; problem: Problem; since: Iso; confirmed?: boolean; snoozedUntil?: Iso }>;
}>;

export type Entry = Readonly<{ id: string; standing?: Standing; pageTitle?: string }> & Link;

type Note = Readonly<{
  collectionId: string;
  resourceId: string;
  part: "link" | "standing" | "title";
  /** Tells a note from the one that overwrote it while it was being folded in. */
  stamp: string;
  /** A note on the link without this says that the resource was removed. */
  link?: Link;
  standing?: Standing;
  pageTitle?: string;
}>;

export const notesPk = (collectionId: string): string => `${collectionPk(collectionId)}#notes`;

// "link" sorts first, so a new resource's entry exists by the time its other parts are laid over it.
const notes = recordType<Note, Pick<Note, "collectionId" | "resourceId" | "part">>((note) => ({
  pk: notesPk(note.collectionId),
  sk: `${note.resourceId}#${note.part}`,
}));

const editions = recordType<{ collectionId: string; blob: string }, { collectionId: string }>(({ collectionId }) => ({
  pk: collectionPk(collectionId),
  sk: "catalogue",
}));

const note = ({ id, collectionId }: Resource, content: Omit<Note, "collectionId" | "resourceId" | "stamp">): Write => ({
  put: notes.toRow({ collectionId, resourceId: id, stamp: newId(), ...content }),
});

export function noteLink(resource: Resource): Write {
  const { url, title, owner, tags, paused, addedAt } = resource;
  return note(resource, { part: "link", link: { url, title, owner, tags, paused, addedAt } });
}

export const noteRemoval = (resource: Resource): Write => note(resource, { part: "link" });

export const noteStanding = (resource: Resource, standing: Standing): Write =>
  note(resource, { part: "standing", standing });

/** The title that the page had when it was last good. */
export const notePageTitle = (resource: Resource, pageTitle: string): Write =>
  note(resource, { part: "title", pageTitle });

export function listedIncident(incident: Incident | undefined): Standing["incident"] {
  if (!incident || incident.closedAt) return undefined;
  const { id, problem, since, triage } = incident;
  return { id, problem, since, confirmed: triage?.action === "problem" || undefined, snoozedUntil: triage?.until };
}

/** An edition's blob never changes, so those last read are kept, up to this many entries in all. */
const MOST_CACHED_ENTRIES = 150_000;
const cached = new Map<string, readonly Entry[]>();

function remember(blob: string, entries: readonly Entry[]): readonly Entry[] {
  cached.delete(blob);
  let total = [...cached.values()].reduce((sum, { length }) => sum + length, entries.length);
  for (const [oldest, { length }] of cached) {
    if (total <= MOST_CACHED_ENTRIES) break;
    cached.delete(oldest);
    total -= length;
  }
  cached.set(blob, entries);
  return entries;
}

async function readEdition({ blobs }: Ports, blob: string | undefined): Promise<readonly Entry[]> {
  if (blob === undefined) return [];
  const known = cached.get(blob);
  if (known) return remember(blob, known);
  const bytes = await blobs.get(blob);
  if (!bytes) throw new GuardFailedError("The catalogue was replaced while it was being read.");
  const entries = await unlessDamaged(unpackJson<Entry[]>(bytes));
  if (entries) return remember(blob, entries);
  throw new RefusalError(
    "conflict",
    `The store's file ${blob}, a collection's list of links, is damaged. Make a backup and restore it into an empty store, which rebuilds the list.`,
  );
}

const byAddress = (a: Entry, b: Entry): number => (a.url < b.url ? -1 : Number(a.url > b.url));

function overlay(entries: readonly Entry[], pending: readonly Note[]): readonly Entry[] {
  if (pending.length === 0) return entries;
  const noted = new Set(pending.map(({ resourceId }) => resourceId));
  const touched = new Map<string, Entry>();
  const untouched = entries.filter((entry) => !(noted.has(entry.id) && touched.set(entry.id, entry)));
  for (const { resourceId: id, part, link, standing, pageTitle } of pending) {
    const entry = touched.get(id);
    if (link) touched.set(id, { id, ...link, standing: entry?.standing, pageTitle: entry?.pageTitle });
    else if (part === "link") touched.delete(id);
    else if (entry) touched.set(id, part === "title" ? { ...entry, pageTitle } : { ...entry, standing });
  }
  return untouched.concat([...touched.values()]).sort(byAddress);
}

async function pendingNotes({ table }: Ports, collectionId: string, most = Infinity): Promise<Note[]> {
  const pending: Note[] = [];
  for await (const each of notes.all(table, { pk: notesPk(collectionId) })) if (pending.push(each) >= most) break;
  return pending;
}

/** Every link of a collection, in order of address. */
export function readCatalogue(ports: Ports, collectionId: string): Promise<readonly Entry[]> {
  return untilUncontested(async () => {
    // Notes first: one that is folded in meanwhile is then seen twice, rather than not at all.
    const pending = await pendingNotes(ports, collectionId);
    const edition = await editions.get(ports.table, { collectionId });
    return overlay(await readEdition(ports, edition?.blob), pending);
  });
}

/** Reading this many notes costs less than writing a new edition for them. */
const NOTES_WORTH_FOLDING = 100;

/** A first pass over a large collection leaves more notes than should be held at once. */
const MOST_NOTES_IN_A_FOLD = 50_000;

/** Answers with how many notes it has taken in: none, if another fold came first. */
async function writeEdition(ports: Ports, collectionId: string, mostNotes: number): Promise<number> {
  const { table, blobs } = ports;
  // The edition first: the guard on it then proves that no other fold has taken any of these notes.
  const old = await editions.get(table, { collectionId });
  const pending = await pendingNotes(ports, collectionId, mostNotes);
  const entries = overlay(await readEdition(ports, old?.blob), pending);
  const blob = `${collectionFolder(collectionId)}catalogue-${newId()}`;
  await blobs.put(blob, await packList(entries));
  if (!(await won(table.put(editions.toRow({ collectionId, blob }), fieldIs("blob", old?.blob))))) {
    await blobs.deleteMany([blob]);
    return 0;
  }
  if (old) cached.delete(old.blob);
  remember(blob, entries);
  if (old) await blobs.deleteMany([old.blob]);
  await mapLimited(pending, 200, (folded) => won(table.delete(notes.key(folded), fieldIs("stamp", folded.stamp))));
  return pending.length;
}

/** Writes a new edition if enough notes wait for one. */
export async function foldCatalogue(
  ports: Ports,
  collectionId: string,
  mostNotes = MOST_NOTES_IN_A_FOLD,
): Promise<void> {
  const first = await ports.table.query({ pk: notesPk(collectionId), limit: NOTES_WORTH_FOLDING });
  let more = first.items.length >= NOTES_WORTH_FOLDING;
  while (more) more = (await untilUncontested(() => writeEdition(ports, collectionId, mostNotes))) === mostNotes;
}
