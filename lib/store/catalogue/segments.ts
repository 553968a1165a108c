// A sorted list is stored as segments of about a thousand lines, and a manifest that names them in order.
// No file is ever changed, and each has its checksum in its name, so damage is noticed when the file is read.
import { hash } from "node:crypto";
import type { Blobs } from "../../ports/blobs.ts";
import { newId } from "../../ports/ids.ts";
import { chunks } from "../../ports/many.ts";
import { compress, decompress, packJson, unpackJson } from "../packing.ts";
import { Recent } from "./cache.ts";
import { linesMatching, type Terms } from "./search.ts";

/** One link in one list. A facet is what lines are counted by. Only `search` has tabs, and it ends with one. */
export type Line = Readonly<{ key: string; facet: string; search: string; json: string }>;

/** How many lines have each facet. */
export type Counts = Readonly<Record<string, number>>;

/** It holds the lines from the key `first` up to the next segment's. */
export type Segment = Readonly<{ blob: string; first: string; counts: Counts }>;

/** A file is damaged or missing. It may be missing only because a newer edition has replaced it. */
export class UnreadableFileError extends Error {
  override readonly name = "UnreadableFileError";
}

/** A change rewrites its whole segment, while a search opens every one. This size keeps both quick. */
const MOST_LINES = 1500;
const LENGTH_BYTES = 4;

const checksumOf = (bytes: Uint8Array): string => hash("sha256", bytes).slice(0, 16);

async function writeFile(blobs: Blobs, prefix: string, bytes: Uint8Array): Promise<string> {
  const blob = `${prefix}${newId()}-${checksumOf(bytes)}`;
  await blobs.put(blob, bytes);
  return blob;
}

async function readFile(blobs: Blobs, blob: string): Promise<Buffer> {
  const bytes = await blobs.get(blob);
  if (bytes && blob.endsWith(checksumOf(bytes))) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  throw new UnreadableFileError(`${blob} is ${bytes ? "damaged" : "missing"}.`);
}

/** A manifest's size is in its counts, of which the list of unchecked links has one for each host. */
const manifests = new Recent<readonly Segment[]>(50_000, (segments) =>
  segments.reduce((size, { counts }) => size + 4 + Object.keys(counts).length, 0),
);

/** An empty list has no manifest. */
export async function readManifest(blobs: Blobs, blob: string | undefined): Promise<readonly Segment[]> {
  if (blob === undefined) return [];
  return manifests.get(blob) ?? manifests.set(blob, await unpackJson<Segment[]>(await readFile(blobs, blob)));
}

export async function writeManifest(
  blobs: Blobs,
  prefix: string,
  segments: readonly Segment[],
): Promise<string | undefined> {
  return segments.length === 0 ? undefined : writeFile(blobs, prefix, await packJson(segments));
}

export function countFacets(lines: readonly Pick<Line, "facet">[]): Counts {
  const counts: Record<string, number> = {};
  for (const { facet } of lines) counts[facet] = (counts[facet] ?? 0) + 1;
  return counts;
}

// A segment has two parts, compressed apart so that a search unpacks only the first: each line's search text and
// facet, and then each line's key and entry. The length of the first part comes before them.
async function writeSegment(blobs: Blobs, prefix: string, lines: readonly Line[]): Promise<Segment> {
  const packed = (textOf: (line: Line) => string) => compress(Buffer.from(lines.map(textOf).join("\n")));
  const parts = await Promise.all([
    packed(({ search, facet }) => search + facet),
    packed(({ key, json }) => `${key}\t${json}`),
  ]);
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(parts[0].length);
  const blob = await writeFile(blobs, prefix, Buffer.concat([length, ...parts]));
  // The key is copied, because a slice of a string would keep the whole of the segment's text in memory.
  return { blob, first: structuredClone(lines[0]?.key ?? ""), counts: countFacets(lines) };
}

/** Writes sorted lines as segments of about one size. */
export function writeSegments(blobs: Blobs, prefix: string, lines: readonly Line[]): Promise<Segment[]> {
  const size = Math.ceil(lines.length / Math.ceil(lines.length / MOST_LINES));
  return Promise.all(chunks(lines, size || 1).map((some) => writeSegment(blobs, prefix, some)));
}

const endOfFirstPart = (file: Buffer): number => LENGTH_BYTES + file.readUInt32BE();
const textLines = async (part: Buffer): Promise<string[]> => (await decompress(part)).toString().split("\n");
const searchPart = (file: Buffer): Buffer => file.subarray(LENGTH_BYTES, endOfFirstPart(file));
const entryPart = (file: Buffer): Buffer => file.subarray(endOfFirstPart(file));

const facetIn = (text: string): string => text.slice(text.lastIndexOf("\t") + 1);

function splitEntry(text: string): Pick<Line, "key" | "json"> {
  const tab = text.indexOf("\t");
  return { key: text.slice(0, tab), json: text.slice(tab + 1) };
}

export async function countMatches(blobs: Blobs, { blob }: Segment, terms: Terms): Promise<Counts> {
  const text = (await decompress(searchPart(await readFile(blobs, blob)))).toString();
  return countFacets(linesMatching(terms, text).map((line) => ({ facet: facetIn(line) })));
}

export async function readEntries(blobs: Blobs, { blob }: Segment): Promise<Pick<Line, "key" | "json">[]> {
  return (await textLines(entryPart(await readFile(blobs, blob)))).map(splitEntry);
}

export async function readLines(blobs: Blobs, { blob }: Segment): Promise<Line[]> {
  const file = await readFile(blobs, blob);
  const [searches, entries] = await Promise.all([textLines(searchPart(file)), textLines(entryPart(file))]);
  return searches.map((text, i) => {
    const [facet, { key, json }] = [facetIn(text), splitEntry(entries[i] ?? "")];
    return { key, facet, search: text.slice(0, text.length - facet.length), json };
  });
}
