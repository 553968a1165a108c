// Works out what notes do to a catalogue: which stored entries they replace, and with what.
import type { Blobs } from "../../ports/blobs.ts";
import { groupBy, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { Recent } from "./cache.ts";
import type { Changes, Manifests } from "./edition.ts";
import type { Entry } from "./entry.ts";
import { entriesFromRows } from "./from-rows.ts";
import { addressKeyOf, entryOf, idOfKey } from "./lists.ts";
import type { Note } from "./notes.ts";
import { readEntries, readManifest, type Segment } from "./segments.ts";
import { placeOf, SEGMENTS_AT_ONCE } from "./sorted-list.ts";

type NotesByLink = ReadonlyMap<string, readonly Note[]>;

/** Every request until the next fold looks up the same links. */
const lookedUp = new Recent<readonly Entry[]>(5000);

async function findIn(blobs: Blobs, segments: readonly Segment[], ids: ReadonlySet<string>): Promise<Entry[]> {
  const found = await mapLimited(segments, SEGMENTS_AT_ONCE, async (segment) =>
    (await readEntries(blobs, segment)).filter(({ key }) => ids.has(idOfKey(key))).map(entryOf),
  );
  return found.flat();
}

/** The stored entries of the noted links. A link that moved during a rebuild may have two. */
async function storedEntries(blobs: Blobs, manifest: string | undefined, noted: NotesByLink): Promise<Entry[]> {
  if (manifest === undefined) return [];
  const segments = await readManifest(blobs, manifest);
  const [known, sought, likely] = [[] as Entry[], new Set<string>(), new Set<Segment | undefined>()];
  for (const [id, notes] of noted) {
    const cached = lookedUp.get(manifest + id);
    if (cached) known.push(...cached);
    else {
      sought.add(id);
      for (const url of new Set(notes.flatMap((note) => [note.url, note.link?.url])))
        if (url) likely.add(segments[placeOf(segments, addressKeyOf({ url, id }))]);
    }
  }
  const near = await findIn(
    blobs,
    segments.filter((segment) => likely.has(segment)),
    sought,
  );
  // A link that has moved twice since the last fold is at none of the addresses that its notes give.
  const missing = new Set([...sought].filter((id) => !noted.get(id)?.some(({ isNew }) => isNew)));
  for (const { id } of near) missing.delete(id);
  const far =
    missing.size > 0
      ? await findIn(
          blobs,
          segments.filter((segment) => !likely.has(segment)),
          missing,
        )
      : [];
  const found = groupBy([...near, ...far], ({ id }) => id);
  for (const id of sought) lookedUp.set(manifest + id, found.get(id) ?? []);
  return [...known, ...near, ...far];
}

function applyNote(
  entry: Entry | undefined,
  { resourceId: id, part, link, standing, pageTitle }: Note,
): Entry | undefined {
  if (part === "link") return link && { id, ...link, standing: entry?.standing, pageTitle: entry?.pageTitle };
  return entry && (part === "title" ? { ...entry, pageTitle } : { ...entry, standing });
}

/** A note of format 1 may be older than what the catalogue has, so it only shows which link to read again. */
const isOfFormat1 = ({ url }: Note): boolean => url === undefined;

export async function changesOf(
  { table, blobs }: Ports,
  collectionId: string,
  manifests: Manifests,
  notes: readonly Note[],
): Promise<Changes> {
  const noted = groupBy(notes, ({ resourceId }) => resourceId);
  const before = await storedEntries(blobs, manifests.links, noted);
  const entries = new Map(before.map((entry) => [entry.id, entry]));
  const toRead = [...noted].flatMap(([id, own]) =>
    own.some(isOfFormat1) || !(entries.has(id) || own.some(({ isNew }) => isNew)) ? id : [],
  );
  for (const id of toRead) entries.delete(id);
  for (const entry of await entriesFromRows(table, collectionId, toRead)) entries.set(entry.id, entry);
  const after = [...noted].flatMap(
    ([id, own]) => own.filter((note) => !isOfFormat1(note)).reduce(applyNote, entries.get(id)) ?? [],
  );
  return { before, after };
}
