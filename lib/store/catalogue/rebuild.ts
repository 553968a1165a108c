// Rebuilds a catalogue from the rows, by a merge sort. The rows come in no order of address, so adding each step's
// links to one catalogue would rewrite all of it every time. They make a run of their own, and runs of one size are merged.
import type { Blobs } from "../../ports/blobs.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { memberIds } from "../memberships.ts";
import { type Edition, prefixAfter, publish, type Rebuild, type Run, writeLists } from "./edition.ts";
import { entriesFromRows } from "./from-rows.ts";
import { LIST_NAMES, type ListName } from "./lists.ts";
import { readLines, readManifest, writeManifest } from "./segments.ts";
import { SortedList } from "./sorted-list.ts";

/** How much a step takes in. The first is one that a request can wait for, and is all that a small collection needs. */
export const REBUILD_STEP = { firstLinks: 2000, links: 20_000, segments: 16 };

const newRebuild = ({ generation = 0 }: Edition): Rebuild => ({ afterGeneration: generation, runs: [], links: 0 });

/** Starts a rebuild from its beginning. Throws `GuardFailedError` if `edition` is not the present one. */
export function startRebuild(ports: Ports, edition: Edition): Promise<void> {
  return publish(ports, edition, { manifests: edition.manifests, rebuild: newRebuild(edition) });
}

async function readSome({ table, blobs }: Ports, edition: Edition, rebuild: Rebuild): Promise<Rebuild> {
  const { collectionId } = edition;
  const most = rebuild.cursor ? REBUILD_STEP.links : REBUILD_STEP.firstLinks;
  const { ids, cursor } = await memberIds(table, collectionId, most, rebuild.cursor);
  const after = await entriesFromRows(table, collectionId, ids);
  // The first step's run is too small to be worth a merge.
  const small = rebuild.links <= REBUILD_STEP.firstLinks ? rebuild.runs[0] : undefined;
  const run = { level: 0, manifests: await writeLists(blobs, edition, small?.manifests ?? {}, { before: [], after }) };
  const runs = small ? [run] : [...rebuild.runs, run];
  return { ...rebuild, runs, links: rebuild.links + ids.length, cursor: cursor ?? rebuild.cursor, isRead: !cursor };
}

/** Moves each list's first segments from the later run into the earlier. Only the segments of their keys are rewritten. */
async function mergeSome(blobs: Blobs, prefix: string, earlier: Run, later: Run): Promise<Run[]> {
  const into: Partial<Record<ListName, string>> = { ...earlier.manifests };
  const left: typeof into = {};
  for (const name of LIST_NAMES) {
    const segments = await readManifest(blobs, later.manifests[name]);
    if (segments.length === 0) continue;
    const moved = await mapLimited(segments.slice(0, REBUILD_STEP.segments), 4, (it) => readLines(blobs, it));
    const list = new SortedList(blobs, await readManifest(blobs, into[name]), [], moved.flat());
    into[name] = await writeManifest(blobs, prefix, await list.write(prefix));
    left[name] = await writeManifest(blobs, prefix, segments.slice(REBUILD_STEP.segments));
  }
  if (!Object.values(left).some(Boolean)) return [{ level: earlier.level + 1, manifests: into }];
  return [
    { ...earlier, manifests: into },
    { ...later, manifests: left },
  ];
}

async function advance(ports: Ports, edition: Edition, rebuild: Rebuild): Promise<Rebuild> {
  const [earlier, later] = rebuild.runs.slice(-2);
  if (!earlier || !later || (later.level < earlier.level && !rebuild.isRead)) return readSome(ports, edition, rebuild);
  const merged = await mergeSome(ports.blobs, prefixAfter(edition), earlier, later);
  return { ...rebuild, runs: [...rebuild.runs.slice(0, -2), ...merged] };
}

/**
 * Takes one step, and answers with how many links it read. No note is folded in until a rebuild has ended, so the
 * notes make good whatever changes while it reads the rows.
 */
export async function rebuildSome(ports: Ports, edition: Edition): Promise<number> {
  const before = edition.rebuild ?? newRebuild(edition);
  const rebuild = await advance(ports, edition, before);
  const whole = rebuild.isRead && rebuild.runs.length === 1 ? rebuild.runs[0] : undefined;
  await publish(ports, edition, whole ? { manifests: whole.manifests } : { manifests: edition.manifests, rebuild });
  return rebuild.links - before.links;
}
