import { open, readdir, readFile, rmdir, stat, unlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Blobs } from "../../ports/blobs.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Paged } from "../../ports/table.ts";
import { checkBlobKey, checkFolder } from "../limits.ts";
import { isOpenDraft, unlessAbsent, writeWhole } from "./disk.ts";

export type UnsignedBlobs = Omit<Blobs, "signedUrl">;

/** As many as S3 lists at a time. */
const KEYS_PER_PAGE = 1000;
const FILES_AT_ONCE = 16;

async function pageOf(keys: AsyncIterable<string> | Iterable<string>): Promise<Paged<string>> {
  const items: string[] = [];
  for await (const key of keys) {
    if (items.length === KEYS_PER_PAGE) return { items, cursor: items.at(-1) };
    items.push(key);
  }
  return { items };
}

/** The keys under `folder` that sort after `after`, in order. Folders that lie wholly before it are not opened. */
async function* walk(root: string, folder: string, after: string): AsyncGenerator<string> {
  const entries = (await unlessAbsent(readdir(join(root, folder), { withFileTypes: true }))) ?? [];
  // A file browser leaves files of its own, such as .DS_Store, which are harmless, but others may not be keys at all.
  const ours = entries.filter(({ name }) => /^[\w.-]+$/.test(name));
  for (const key of ours.map((entry) => folder + entry.name + (entry.isDirectory() ? "/" : "")).sort()) {
    if (key.endsWith("/") && (key > after || after.startsWith(key))) yield* walk(root, key, after);
    else if (key > after) yield key;
  }
}

export function fileBlobs(root: string, draftsDir: string): UnsignedBlobs {
  function pathOf(key: string): string {
    checkBlobKey(key);
    return join(root, key);
  }

  async function sizeBytes(key: string): Promise<number | undefined> {
    const found = await unlessAbsent(stat(pathOf(key)));
    return found?.isFile() ? found.size : undefined;
  }

  async function remove(key: string): Promise<void> {
    await unlessAbsent(unlink(pathOf(key)));
    try {
      for (let folder = dirname(key); folder !== "."; folder = dirname(folder)) await rmdir(join(root, folder));
    } catch {
      // Removing a folder that is not empty fails, and that is where the removal of emptied parents should stop.
    }
  }

  return {
    put: async (key, bytes) => writeWhole(draftsDir, pathOf(key), bytes),
    async get(key) {
      const bytes = await unlessAbsent(readFile(pathOf(key)));
      return bytes && new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    },
    async stream(key, range) {
      if ((await sizeBytes(key)) === undefined) return undefined;
      if (range && range.end <= range.start) return Readable.from([]);
      // Opened at the first read, so that a stream which is never read holds no file open.
      return (async function* () {
        yield* (await open(pathOf(key))).createReadStream(range && { start: range.start, end: range.end - 1 });
      })();
    },
    sizeBytes,
    async list(folder, cursor = "") {
      checkFolder(folder);
      return pageOf(walk(root, folder, cursor));
    },
    deleteMany: async (keys) => void (await mapLimited(keys, FILES_AT_ONCE, remove)),
  };
}

export function memoryBlobs(): UnsignedBlobs {
  const blobs = new Map<string, Uint8Array>();

  function find(key: string): Uint8Array | undefined {
    checkBlobKey(key);
    return blobs.get(key);
  }

  return {
    async put(key, bytes) {
      checkBlobKey(key);
      blobs.set(key, new Uint8Array(bytes instanceof Uint8Array ? bytes : await buffer(bytes)));
    },
    get: async (key) => find(key)?.slice(),
    async stream(key, range) {
      const bytes = find(key);
      return bytes && Readable.from([bytes.slice(range?.start, range?.end)]);
    },
    sizeBytes: async (key) => find(key)?.byteLength,
    async list(folder, cursor = "") {
      checkFolder(folder);
      return pageOf([...blobs.keys()].filter((key) => key.startsWith(folder) && key > cursor).sort());
    },
    async deleteMany(keys) {
      keys.forEach(checkBlobKey);
      for (const key of keys) blobs.delete(key);
    },
  };
}

/** Deletes the files under `folder` that were last written before `beforeMs`. */
export async function expireFiles(root: string, folder: string, beforeMs: number): Promise<void> {
  const blobs = fileBlobs(root, root);
  for await (const key of walk(root, folder, "")) {
    const path = join(root, key);
    const found = await unlessAbsent(stat(path));
    if (found && found.mtimeMs < beforeMs && !isOpenDraft(path)) await blobs.deleteMany([key]);
  }
}
