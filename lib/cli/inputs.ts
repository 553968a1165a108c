// Reads the addresses and files of a command line into link entries.
import { createReadStream, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { readAddress } from "../formats/links/address.ts";
import { chosenEncoding } from "../formats/links/encodings.ts";
import type { LinkEntry, LinkList } from "../formats/links/entry.ts";
import { MOST_LINKS, MOST_LIST_BYTES, tooManyLinks } from "../formats/links/gatherer.ts";
import type { Part } from "../formats/links/part.ts";
import { bytesSource, fileSource, readRange, type Source } from "../formats/source.ts";
import { messageOf, RefusalError } from "../ports/errors.ts";
import { take } from "../ports/many.ts";
import type { Session } from "./session.ts";

/** A long file has `rest`, which reads what follows `entries`, a part at a time. `marcFile` is the file, if it is MARC. */
export type Input = Readonly<{
  source?: string;
  entries: readonly LinkEntry[];
  rest?: AsyncIterable<LinkEntry[]>;
  marcFile?: ListFile;
}>;

/** A large file stays on the disk, and has a `version` that changes when it does. */
export type ListFile = Source & Readonly<{ version?: string }>;

const LARGE_FILE_BYTES = 1024 * 1024;

const NO_FILE = "There is no such file. If it is an address, start it with https://.";
const FILE_LIKE =
  /^(\.{0,2}[/\\]|~|[a-z]:\\)|^[^:?#]*\.(txt|csv|tsv|xlsx?|md|opml|bib|ris|mrc|ya?ml|json|list)$|^[^:/]*\.(html?|xml|pdf|dat)$/i;

function kindOf(argument: string): "file" | "folder" | undefined {
  if (/^https?:\/\//i.test(argument)) return undefined;
  try {
    return statSync(argument).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
}

export const namesAFile = (argument: string): boolean =>
  argument === "-" || kindOf(argument) !== undefined || FILE_LIKE.test(argument);

/** `-` is standard input. Every refusal names the file. */
export async function readListFile(session: Session, path: string): Promise<ListFile> {
  const name = path === "-" ? "standard input" : basename(path);
  const pieces: Uint8Array[] = [];
  let sizeBytes = 0;
  try {
    if (path !== "-" && kindOf(path) !== "file")
      throw new Error(kindOf(path) ? "It is a folder. Name the files in it." : NO_FILE);
    const found = path === "-" ? undefined : statSync(path);
    if (found?.isFile() && found.size > LARGE_FILE_BYTES) {
      const file = await fileSource(path);
      // This finds out whether it may be read.
      await readRange(file, { start: 0, end: 1 });
      return { ...file, name, version: [resolve(path), found.size, found.mtimeMs].join(" ") };
    }
    for await (const piece of path === "-" ? session.terminal.stdin() : createReadStream(path)) {
      sizeBytes += piece.length;
      if (sizeBytes > MOST_LIST_BYTES)
        throw new Error(`It is larger than ${MOST_LIST_BYTES / 2 ** 20} MB. Save it as a file, and name that.`);
      pieces.push(piece);
    }
    if (sizeBytes === 0) throw new Error("It is empty.");
  } catch (cause) {
    throw new RefusalError("invalid", `${path}: ${messageOf(cause)}`, { cause });
  }
  return bytesSource(name, Buffer.concat(pieces));
}

export function warnOfEncoding(
  session: Session,
  name: string,
  list: Pick<LinkList, "encoding" | "encodingAssumed">,
): void {
  if (!list.encodingAssumed) return;
  const remedy = "If its letters look wrong, name another with --encoding, such as windows-1250 or Shift_JIS.";
  session.say(`${name} does not name its encoding, and was read as ${list.encoding}. ${remedy}`);
}

/** Reads the start of a file, which is enough to refuse one that is no list or is too large for its format. */
export async function firstPartOf(file: Source, encoding?: string): Promise<Part> {
  const { readParts } = await import("../formats/links/parts.ts");
  const [part] = await take(readParts(file, { name: file.name, encoding }), 1);
  return part as Part;
}

async function readFile(session: Session, path: string, encoding?: string): Promise<Input> {
  const file = await readListFile(session, path);
  const { name } = file;
  const { entries, more = [], next, ...kind } = await firstPartOf(file, encoding);
  warnOfEncoding(session, name, kind);
  if (more.length > 0) session.say(`${name} goes on at ${more[0]}. "linkdrift import" follows such addresses.`);
  else if (entries.length === 0 && !next) throw new RefusalError("invalid", `${path}: It holds no links.`);
  async function* rest(): AsyncGenerator<LinkEntry[]> {
    const { readParts } = await import("../formats/links/parts.ts");
    let isWarned = kind.encodingAssumed;
    for await (const part of readParts(file, { name }, next)) {
      if (!isWarned) warnOfEncoding(session, name, part);
      isWarned ||= part.encodingAssumed;
      yield part.entries;
    }
  }
  const isMarc = kind.format === "marc" || kind.format === "marcxml";
  return { source: name, entries, rest: next && rest(), marcFile: isMarc ? file : undefined };
}

async function readWhole(session: Session, path: string, encoding?: string): Promise<Input> {
  const { source, entries: first, rest } = await readFile(session, path, encoding);
  let entries = first;
  for await (const more of rest ?? []) {
    entries = entries.concat(more);
    if (entries.length > MOST_LINKS) throw new RefusalError("too-large", `${source}: ${tooManyLinks().message}`);
  }
  return { source, entries };
}

/** A file that cannot be read is reported, and the rest go through. Only with `inParts` does an input have a `rest`. */
export async function readInputs(
  session: Session,
  args: readonly string[],
  encodingLabel?: string,
  { inParts = false }: Readonly<{ inParts?: boolean }> = {},
): Promise<{ inputs: Input[]; unread: number }> {
  const encoding = await chosenEncoding(encodingLabel);
  const typed: LinkEntry[] = [];
  const inputs: Input[] = [];
  let unread = 0;
  for (const [index, argument] of args.entries()) {
    try {
      if (namesAFile(argument)) inputs.push(await (inParts ? readFile : readWhole)(session, argument, encoding));
      else {
        if (typed.length === 0) inputs.push({ entries: typed });
        typed.push({ ...readAddress(argument), where: `argument ${index + 1}` });
      }
    } catch (error) {
      session.say(error instanceof RefusalError ? error.message : `${argument}: ${messageOf(error)}`);
      unread++;
    }
  }
  return { inputs, unread };
}
