// Brings a catalogue up to date: folds its notes in, or rebuilds it from the rows. Each step ends with a new edition,
// so any number of processes may do this at once, and one that is killed loses only the step that it was in.
import { GuardFailedError, guardPassed } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { changesOf } from "./changes.ts";
import { type Edition, type Manifests, publish, readEdition, writeLists } from "./edition.ts";
import { deleteNotes, notesPks, pendingNotes, unshardedNotesPk } from "./notes.ts";
import { rebuildSome, startRebuild } from "./rebuild.ts";
import { readManifest, UnreadableFileError } from "./segments.ts";

/** In a catalogue of one segment, reading fewer notes than this costs less than writing an edition for them. */
const NOTES_WORTH_FOLDING = 100;

/** How many links or notes a step took in, and whether the catalogue is now up to date. */
type Step = Readonly<{ count: number; isLast: boolean }>;

// The edition is read before the notes, so the guard on it proves that no other fold has taken any of them.
async function foldSome(ports: Ports, edition: Edition, manifests: Manifests): Promise<Step> {
  const [{ table, blobs }, { collectionId }] = [ports, edition];
  const pending = await pendingNotes(table, [...notesPks(collectionId), unshardedNotesPk(collectionId)]);
  const { length: count } = pending.notes;
  // Readers do not see the notes of format 1, so those never wait.
  const mayWait = count < NOTES_WORTH_FOLDING && pending.notes.every(({ url }) => url !== undefined);
  if (count === 0 || (mayWait && (await readManifest(blobs, manifests.links)).length <= 1))
    return { count: 0, isLast: true };
  const changes = await changesOf(ports, collectionId, manifests, pending.notes);
  await publish(ports, edition, { manifests: await writeLists(blobs, edition, manifests, changes) });
  await deleteNotes(table, pending);
  return { count, isLast: pending.isAll };
}

/** Starts a rebuild. Answers with false if the file could not be read only because a newer edition has replaced it. */
export async function reportUnreadable(ports: Ports, edition: Edition, error: UnreadableFileError): Promise<boolean> {
  const isStarted = await guardPassed(startRebuild(ports, edition));
  if (isStarted) ports.log.warn(`${error.message} The collection's catalogue is being rebuilt, and nothing is lost.`);
  return isStarted;
}

/** Blobs that come back damaged as soon as they are written would otherwise be rebuilt for ever. */
export const MOST_UNREADABLE_FILES = 8;

/** Gives the error, if the step met a file that is really unreadable, and not merely replaced. */
async function tryStep(ports: Ports, collectionId: string): Promise<Step | UnreadableFileError> {
  const edition = await readEdition(ports, collectionId);
  try {
    const { manifests, rebuild } = edition;
    if (manifests && !rebuild) return await foldSome(ports, edition, manifests);
    return { count: await rebuildSome(ports, edition), isLast: false };
  } catch (error) {
    if (error instanceof UnreadableFileError) {
      if (await reportUnreadable(ports, edition, error)) return error;
    } else if (!(error instanceof GuardFailedError)) throw error;
    return { count: 0, isLast: false };
  }
}

/** The steps that this process has under way. Many callers at once must not each hold a step's links in memory. */
const underWay = new WeakMap<Ports["table"], Map<string, Promise<unknown>>>();

async function stepInTurn(ports: Ports, collectionId: string): ReturnType<typeof tryStep> {
  const steps = underWay.get(ports.table) ?? new Map<string, Promise<unknown>>();
  underWay.set(ports.table, steps);
  while (steps.has(collectionId)) await steps.get(collectionId)?.catch(() => undefined);
  const step = tryStep(ports, collectionId).finally(() => steps.delete(collectionId));
  steps.set(collectionId, step);
  return step;
}

/** Waits for the step that this process has under way, or else takes one. */
export async function awaitOneStep(ports: Ports, collectionId: string): Promise<void> {
  await (underWay.get(ports.table)?.get(collectionId) ?? stepInTurn(ports, collectionId));
}

/** Yields after each step, with how many links or notes it took in. */
export async function* updateSteps(ports: Ports, collectionId: string): AsyncGenerator<number> {
  for (let unreadable = 0; ; ) {
    const step = await stepInTurn(ports, collectionId);
    if (step instanceof UnreadableFileError) {
      if (++unreadable === MOST_UNREADABLE_FILES) throw step;
      continue;
    }
    if (!step.isLast || step.count > 0) yield step.count;
    if (step.isLast) return;
  }
}

/** Answers with false if the deadline came first. No step is begun after it. */
export async function updateCatalogue(ports: Ports, collectionId: string, deadlineMs = Infinity): Promise<boolean> {
  for await (const _ of updateSteps(ports, collectionId)) if (ports.clock.nowMs() >= deadlineMs) return false;
  return true;
}
