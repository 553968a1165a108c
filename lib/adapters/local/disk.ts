import { mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, StoreUnavailableError } from "../../ports/errors.ts";
import { newId } from "../../ports/ids.ts";

export const STORE_FILE = "store.sqlite";
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
const MOVE_TRIES = 6;

export const codeOf = (error: unknown): unknown => (error as { code?: unknown } | undefined)?.code;

export function unavailable(path: string, cause: unknown): StoreUnavailableError {
  if (cause instanceof StoreUnavailableError) return cause;
  const remedy = /not a database|malformed/.test(messageOf(cause))
    ? "The store is damaged: restore a backup into a new data folder."
    : "Check that its disk has room and that you may write there.";
  return new StoreUnavailableError(`Could not use ${path}: ${messageOf(cause)}. ${remedy}`, { cause });
}

/** Answers with `undefined` when the path is not there. */
export async function unlessAbsent<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes(String(codeOf(error)))) return undefined;
    throw error;
  }
}

/** The folder is usually there. Deleting removes the folders that it empties, so one that was just made can be gone again. */
async function moveInto(draft: string, path: string, triesLeft = MOVE_TRIES): Promise<void> {
  try {
    if (triesLeft < MOVE_TRIES) await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
    await rename(draft, path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || triesLeft === 0) throw error;
    await moveInto(draft, path, triesLeft - 1);
  }
}

/** Writes a draft, syncs it and renames it, so that no reader and no crash leaves half a file. */
export async function writeWhole(
  draftsDir: string,
  path: string,
  bytes: Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const draft = join(draftsDir, newId());
  try {
    const file = await open(draft, "wx", PRIVATE_FILE);
    try {
      await writeFile(file, bytes);
      await file.datasync();
    } finally {
      await file.close();
    }
    await moveInto(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    // An error from the caller's stream is passed on unchanged. Only the disk's own errors are translated.
    throw error instanceof Error && "syscall" in error ? unavailable(path, error) : error;
  }
}
