// A folder of pages and documents. Only the machine whose command line names it opens it: a server is sent what the
// command line has read there.
import { createHash } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import type { DocumentLink } from "../../../formats/documents/citing.ts";
import { formatByName, readDocument } from "../../../formats/documents/read.ts";
import { readAddress } from "../../../formats/links/address.ts";
import { type Source as Bytes, readRange } from "../../../formats/source.ts";
import { messageOf, RefusalError } from "../../../ports/errors.ts";
import { HashedSet } from "../../../ports/hashed.ts";
import { fileDigestOf } from "../memory.ts";
import { MOST_DOCUMENT_BYTES } from "../reading/document.ts";
import type { Connector, PageReport } from "./connector.ts";
import { leadsToNoFile, withoutExtension } from "./folder-links.ts";

/** Hidden files, the lock files of word processors, and other people's packages. */
const NOT_CONTENT = /^(\.|~\$|node_modules$|__MACOSX$)/;
export const MOST_LISTING_BYTES = 100 * 1024 * 1024;

/** `digest` changes when any file or folder comes or goes. `unread` has the folders that could not be listed, and why. */
type Contents = Readonly<{
  root: string;
  documents: readonly string[];
  unread: ReadonlyMap<string, string>;
  stems: HashedSet;
  digest: string;
}>;

/** A file's key is its path within the folder. Symbolic links are not followed, since they may lead anywhere. */
async function contentsOf(root: string): Promise<Contents> {
  const [documents, unread, stems] = [[] as string[], new Map<string, string>(), new HashedSet()];
  const names = createHash("sha256");
  async function walk(within: string): Promise<void> {
    const entries = await readdir(join(root, within), { withFileTypes: true }).catch((cause: Error) => {
      if (!within) throw new RefusalError("invalid", `${root} cannot be read: ${cause.message}`, { cause });
      unread.set(within, cause.message);
      return [];
    });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const key = within + entry.name;
      if (NOT_CONTENT.test(entry.name)) continue;
      names.update(`${key}\0`);
      stems.add(withoutExtension(key));
      if (entry.isDirectory()) await walk(`${key}/`);
      else if (entry.isFile() && formatByName(key)) documents.push(key);
    }
  }
  await walk("");
  return { root, documents, unread, stems, digest: names.digest("hex").slice(0, 16) };
}

/** Of the relative links, only those that lead to no file are kept, with that as their problem. */
async function checked(
  { root, stems }: Contents,
  key: string,
  links: readonly DocumentLink[],
): Promise<DocumentLink[]> {
  const kept: DocumentLink[] = [];
  for (const { isRelative, ...link } of links) {
    if (!isRelative) kept.push(link);
    else if (await leadsToNoFile(root, stems, key, link.cited))
      kept.push({ ...link, problem: "The folder has no such file." });
  }
  return kept;
}

async function reportOn(contents: Contents, key: string, knownVersion?: string): Promise<PageReport> {
  const path = join(contents.root, key);
  try {
    // Copying can keep a file's time of modification, but not its time of change.
    const { size, mtimeMs, ctimeMs } = await stat(path);
    // A page's relative links can break or be mended while the page stays the same.
    const withRelative = formatByName(key) === "html" || formatByName(key) === "markdown";
    const stamp = ` ${size} ${mtimeMs} ${ctimeMs}${withRelative ? ` ${contents.digest}` : ""}`;
    if (knownVersion?.endsWith(stamp)) return { key, version: knownVersion };
    // A failed save or export leaves an empty file, whose citations are not to be dropped.
    if (size === 0) return knownVersion === undefined ? { key } : { key, problem: "It is empty." };
    if (size > MOST_DOCUMENT_BYTES) return { key, problem: `It is larger than ${MOST_DOCUMENT_BYTES / 2 ** 20} MB.` };
    const bytes = await readFile(path);
    const version = fileDigestOf(bytes) + stamp;
    const {
      links = [],
      title = key,
      owner,
      ownerEmail,
    } = (await readDocument(bytes, { name: key, withRelative })) ?? {};
    const page = { recordId: key, title, url: pathToFileURL(path).href, owner, ownerEmail };
    return { key, version, page: { ...page, links: await checked(contents, key, links) } };
  } catch (error) {
    return { key, problem: messageOf(error) };
  }
}

export async function* readFolder(
  root: string,
  known: ReadonlyMap<string, string> = new Map(),
): AsyncGenerator<PageReport> {
  const contents = await contentsOf(root);
  for (const [within, problem] of contents.unread) {
    yield { key: within, problem };
    for (const key of known.keys()) if (key.startsWith(within) && key !== within) yield { key };
  }
  for (const key of contents.documents) yield await reportOn(contents, key, known.get(key));
}

const text = z.string().max(10_000).optional();
const listedLink = z
  .object({
    ...{ cited: z.string().max(10_000), url: text, baseUrl: text, text, sentence: text, title: text },
    problem: text,
    tags: z.array(z.string()).optional(),
    citedAt: z.iso.datetime().optional(),
    citedBy: z.object({ title: text }).optional(),
  })
  .transform((link) => ({ ...link, url: undefined, ...(link.url && readAddress(link.url)), cited: link.cited }));
const listing = z.array(
  z.object({
    key: z.string().max(10_000),
    problem: text,
    page: z
      .object({ recordId: text, title: text, url: text, owner: text, ownerEmail: text, links: z.array(listedLink) })
      .optional(),
  }),
);

async function readListing(file: Bytes): Promise<PageReport[]> {
  if (file.sizeBytes > MOST_LISTING_BYTES)
    throw new RefusalError("too-large", "The folder cites too much to send at once. Scan a part of it at a time.");
  const json = (await readRange(file, { start: 0, end: file.sizeBytes })).toString();
  try {
    return listing.parse(JSON.parse(json));
  } catch (cause) {
    throw new RefusalError("invalid", 'A folder can be scanned only by the command "linkdrift scan".', { cause });
  }
}

export const connector: Connector = {
  recognize: ({ isFolder, isChosen, url, head }) =>
    isFolder || (isChosen && !url && head.startsWith("[")) ? {} : undefined,
  async *read({ path, file, known, reported }) {
    const done = new Map(known);
    // After a cut, what has been read already counts as unchanged.
    for await (const { key, version } of reported()) if (version) done.set(key, version);
    for await (const report of path === undefined ? await readListing(await file()) : readFolder(path, done))
      yield { reports: [report] };
    return {};
  },
};
