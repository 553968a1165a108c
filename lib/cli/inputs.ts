// Reads the addresses and files of a command line into link entries.
import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import { readAddress } from "../formats/links/address.ts";
import { chosenEncoding } from "../formats/links/encodings.ts";
import type { LinkEntry, LinkList } from "../formats/links/entry.ts";
import { MOST_LIST_BYTES, tooManyBytes } from "../formats/links/gatherer.ts";
import { messageOf, RefusalError } from "../ports/errors.ts";
import type { Session } from "./session.ts";

export type Input = Readonly<{ source?: string; entries: readonly LinkEntry[] }>;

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
export async function readListFile(session: Session, path: string): Promise<{ name: string; bytes: Buffer }> {
  const name = path === "-" ? "standard input" : basename(path);
  const pieces: Uint8Array[] = [];
  let sizeBytes = 0;
  try {
    if (path !== "-" && kindOf(path) !== "file")
      throw new Error(kindOf(path) ? "It is a folder. Name the files in it." : NO_FILE);
    for await (const piece of path === "-" ? session.terminal.stdin() : createReadStream(path)) {
      sizeBytes += piece.length;
      if (sizeBytes > MOST_LIST_BYTES) throw tooManyBytes();
      pieces.push(piece);
    }
    if (sizeBytes === 0) throw new Error("It is empty.");
  } catch (cause) {
    throw new RefusalError("invalid", `${path}: ${messageOf(cause)}`, { cause });
  }
  return { name, bytes: Buffer.concat(pieces) };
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

async function readFile(session: Session, path: string, encoding?: string): Promise<Input> {
  const { name, bytes } = await readListFile(session, path);
  const { readIsolated } = await import("../formats/isolated.ts");
  const { entries, more = [], ...kind } = await readIsolated("links", bytes, { name, encoding });
  warnOfEncoding(session, name, kind);
  if (more.length > 0) session.say(`${name} goes on at ${more[0]}. "linkdrift import" follows such addresses.`);
  else if (entries.length === 0) throw new RefusalError("invalid", `${path}: It holds no links.`);
  return { source: name, entries };
}

/** A file that cannot be read is reported, and the rest go through. */
export async function readInputs(
  session: Session,
  args: readonly string[],
  encodingLabel?: string,
): Promise<{ inputs: Input[]; unread: number }> {
  const encoding = await chosenEncoding(encodingLabel);
  const typed: LinkEntry[] = [];
  const inputs: Input[] = [];
  let unread = 0;
  for (const [index, argument] of args.entries()) {
    try {
      if (namesAFile(argument)) inputs.push(await readFile(session, argument, encoding));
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
