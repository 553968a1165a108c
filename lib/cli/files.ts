import { createWriteStream } from "node:fs";
import { readdir, rename, rm, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, STORE_FILE } from "../adapters/local/disk.ts";
import { DAY_MS } from "../ports/clock.ts";
import { messageOf, RefusalError } from "../ports/errors.ts";
import { idFrom, newId } from "../ports/ids.ts";

const MACHINE = idFrom(hostname()).slice(0, 8);
/** A draft's name says which machine and process is writing it. */
const DRAFT = /\.linkdrift-([\da-f]{8})-(\d+)-[\da-f]{8}\.part$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Deletes the drafts of processes that were killed. One from another machine is known for dead only by its age. */
async function clearDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const [, machine, pid] = DRAFT.exec(name) ?? [];
    if (!machine) continue;
    const path = join(folder, name);
    if ((machine === MACHINE && !isRunning(Number(pid))) || (await stat(path)).mtimeMs < Date.now() - DAY_MS)
      await rm(path);
  }
}

/** Writes a file whole or not at all, so that a failure leaves an earlier one of that name as it was. */
export async function saveWhole(
  path: string,
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { mode, signal }: Readonly<{ mode?: number; signal?: AbortSignal }> = {},
): Promise<void> {
  if (
    basename(path)
      .toLowerCase()
      .replace(/-(wal|shm)$/, "") === STORE_FILE
  )
    throw new RefusalError("invalid", `${path} has the name of a store's own file. Choose another name.`);
  // A folder that cannot be listed or tidied may still take the file.
  await clearDrafts(dirname(path)).catch(() => {});
  const draft = `${path}.linkdrift-${MACHINE}-${process.pid}-${newId().slice(0, 8)}.part`;
  try {
    await pipeline(bytes, createWriteStream(draft, { mode, flush: true }), { signal });
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    const why = (cause as NodeJS.ErrnoException).code === "ENOENT" ? "its folder does not exist" : messageOf(cause);
    throw new RefusalError("invalid", `${path} could not be written: ${why}.`, { cause });
  }
}
