// A file on this machine, or the files of a folder.
import { constants, type Stats } from "node:fs";
import { access, lstat, open, readFile, realpath, rename, rm } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { documentFormatOf } from "../../../formats/documents/read.ts";
import { messageOf, RefusalError } from "../../../ports/errors.ts";
import { idFrom } from "../../../ports/ids.ts";
import { fileDigestOf, MOST_DOCUMENT_BYTES, type Source } from "../../sources/index.ts";
import { editable } from "../rewriting/encoding.ts";
import { type Draft, EditedMeanwhile, NotWritable, pageIsGone, type Writer } from "./writer.ts";

/** The file's real path, which may not lead out of the folder, whatever symbolic links there are on the way. */
async function within(root: string, name: string): Promise<string> {
  const [folder, path] = await Promise.all([realpath(root), realpath(resolve(root, name))]);
  if (relative(folder, path).split(sep)[0] === "..")
    throw new NotWritable("The file is reached by a symbolic link that leads out of the folder.");
  return path;
}

/** A reader, or a crash, finds either the old file or the new one. The draft's name is fixed, so that a crash leaves no litter for long. */
async function replaceFile(path: string, before: Buffer, after: Uint8Array, { mode, uid, gid }: Stats): Promise<void> {
  const draft = join(dirname(path), `.linkdrift-${idFrom(path)}`);
  try {
    await rm(draft, { force: true });
    const file = await open(draft, "wx", 0o600);
    try {
      await file.writeFile(after);
      await file.chown(uid, gid);
      await file.chmod(mode);
      await file.sync();
    } finally {
      await file.close();
    }
    if (!before.equals(await readFile(path))) throw new EditedMeanwhile();
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

function inWords(error: NodeJS.ErrnoException): never {
  if (!error.syscall) throw error;
  if (error.code === "ENOENT") throw pageIsGone();
  if (error.syscall === "fchown")
    throw new NotWritable("The file is another user's, and rewriting it would make it yours.");
  throw new RefusalError("forbidden", `The file could not be rewritten (${messageOf(error)}).`, { cause: error });
}

async function openFile({ path: root = "", kind }: Source, name: string): Promise<Draft> {
  const path = await within(root, name);
  const stats = await lstat(path);
  if (!stats.isFile() || stats.size > MOST_DOCUMENT_BYTES) throw new EditedMeanwhile();
  const bytes = await readFile(path);
  const syntax = documentFormatOf(bytes, { name: resolve(root, name) }) ?? "text";
  if (syntax === "pdf" || syntax === "office")
    throw new NotWritable("PDF, DOCX and ODT files are mended in the program that made them.");
  if (stats.nlink > 1) throw new NotWritable("The file has several hard links, which rewriting it would part.");
  // A file can be replaced whatever its own mode is, but whoever made it read-only did not want that.
  if (!(stats.mode & constants.S_IWUSR)) throw new NotWritable("The file is read-only.");
  await access(path, constants.W_OK);
  const save = (after: Uint8Array): Promise<Uint8Array> =>
    replaceFile(path, bytes, after, stats).then(() => after, inWords);
  const scanned = { key: kind === "folder" ? name : kind, version: fileDigestOf(bytes) };
  return { ...editable(bytes), syntax, scanned, save };
}

/** A file's name is its path within the folder, and is empty if the source is that one file. */
export const folderWriter = (source: Source): Writer => ({ open: (name) => openFile(source, name).catch(inWords) });
