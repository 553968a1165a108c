// Any list of links, told by its content. Each parser is loaded when it is needed.
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { bufferOf, type Decoded, decode, type Labels } from "../../page/charset.ts";
import { readTable } from "../../page/files/csv.ts";
import { isZip, listZip } from "../../page/files/zip.ts";
import { RefusalError } from "../../ports/errors.ts";
import { bytesSource } from "../source.ts";
import { isGzip } from "../warc/segments.ts";
import { readBibtex } from "./bibtex.ts";
import { readCatalogue } from "./catalogue.ts";
import { type Detected, detect } from "./detect.ts";
import type { LinkFormat, LinkList } from "./entry.ts";
import { damagedGzip, Gatherer, MOST_LIST_BYTES, tooManyBytes } from "./gatherer.ts";
import { readBookmarks, readHtml } from "./html.ts";
import { readJson } from "./json.ts";
import { readMarc, readMarcText } from "./marc.ts";
import { readRis } from "./ris.ts";
import { readFeed, readOpml, readSitemap } from "./syndication.ts";
import { readRows } from "./table.ts";
import { readText } from "./text.ts";

export type ListOptions = Labels &
  Readonly<{
    /** The file's name, for messages. */
    name?: string;
    /** Where it was fetched from, to complete relative addresses. */
    baseUrl?: string;
    /** Whether the list is to have its whole MARC `records`. */
    keepsRecords?: boolean;
  }>;

type Reader = (text: string, found: Gatherer, delimiter?: string) => unknown;

const READERS: Readonly<Record<Detected["format"], Reader>> = {
  text: readText,
  csv: (text, found, delimiter) => readRows(readTable(text, delimiter), found),
  json: readJson,
  html: readHtml,
  bookmarks: readBookmarks,
  sitemap: readSitemap,
  feed: readFeed,
  opml: readOpml,
  bibtex: readBibtex,
  ris: readRis,
  marc: readMarcText,
  marcxml: readCatalogue,
  "oai-pmh": readCatalogue,
  markdown: async (text, found) => (await import("./markdown.ts")).readMarkdown(text, found),
  urlwatch: async (text, found) => (await import("./urlwatch.ts")).readUrlwatch(text, found),
};

const NOT_LISTS: readonly (readonly [RegExp, string])[] = [
  [
    /^\xd0\xcf.\xe0\xa1\xb1/,
    "This is an old Office file, or one with a password. Save it as XLSX or CSV, without one.",
  ],
  [/^\{\\rtf/, "This is rich text. Save it as plain text, HTML or PDF."],
  [/^WARC\/\d/, "This is a web archive, not a list of links. Use replay to read it."],
];

/** Puts the file's name before any refusal that `read` throws. */
export async function namingFile<T>(name: string | undefined, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof RefusalError) || !name) throw error;
    throw new RefusalError(error.kind, `${name}: ${error.message}`, { cause: error });
  }
}

export function readLinks(file: Uint8Array, options: ListOptions = {}): Promise<LinkList> {
  return namingFile(options.name, async () => {
    const found = new Gatherer(options.baseUrl, 0, options.keepsRecords);
    const kind = await readInto(found, await unpacked(bufferOf(file)), options);
    const { entries, more, records } = found;
    return { ...kind, entries, ...(more.length > 0 && { more }), ...(records && { records }) };
  });
}

async function unpacked(bytes: Buffer): Promise<Buffer> {
  if (bytes.length > MOST_LIST_BYTES) throw tooManyBytes();
  if (!isGzip(bytes)) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: MOST_LIST_BYTES, chunkSize: 1 << 20 }).catch((cause) => {
    throw cause instanceof RangeError ? tooManyBytes() : damagedGzip(cause);
  });
}

/** Undefined for text. A file that is known to be no list is refused. */
export function binaryFormatOf(bytes: Buffer): "xlsx" | "pdf" | "marc" | undefined {
  const head = bytes.toString("latin1", 0, 1024);
  const remedy = NOT_LISTS.find(([signature]) => signature.test(head))?.[1];
  if (remedy) throw new RefusalError("invalid", remedy);
  if (isZip(bytes)) return "xlsx";
  if (/(^|[\r\n])%PDF-\d/.test(head)) return "pdf";
  return /^(\xef\xbb\xbf)?\s*\d{5}.{19}\d{12}/.test(head) && bytes.includes(0x1e) ? "marc" : undefined;
}

/** `format` is given where it is known already. */
export function textOf(bytes: Buffer, labels: Labels, format?: LinkFormat): Decoded {
  const decoded = decode(bytes, labels);
  const text = asMeant(decoded.text, format);
  if (text.slice(0, 1024).split("\0").length > 3) {
    throw new RefusalError(
      "invalid",
      "This is not a list of links that linkdrift can read. Save it as text, CSV or XLSX. If it is UTF-16 with no byte-order mark, choose that encoding.",
    );
  }
  return { ...decoded, text };
}

async function readInto(found: Gatherer, bytes: Buffer, options: ListOptions): Promise<Omit<LinkList, "entries">> {
  const binary = binaryFormatOf(bytes);
  if (binary === "xlsx") await readXlsx(bytes, found);
  if (binary === "pdf") await (await import("./pdf.ts")).readPdfLinks(bytes, found);
  if (binary === "marc") readMarc(bytes, found);
  if (binary) return { format: binary };
  const { text, encoding, isAssumed } = textOf(bytes, options);
  const { format, delimiter } = detect(text, options.name ?? "");
  await READERS[format](HOLD_MARC.has(format) ? textOf(bytes, options, format).text : text, found, delimiter);
  return { format, encoding, encodingAssumed: isAssumed };
}

/** Records in these formats are given back whole, so the no-break spaces in their fields must stay. */
const HOLD_MARC = new Set<LinkFormat | undefined>(["marc", "marcxml", "oai-pmh"]);

/**
 * Undoes what other systems and pasting do to a text: their line ends, no-break spaces, the mark at each seam of joined
 * files, the Ctrl-Z with which DOS ends one, and a code fence around it all.
 */
function asMeant(text: string, format?: LinkFormat): string {
  const spaced = (some: string): string => some.replaceAll("\u00a0", " ");
  const respaced = HOLD_MARC.has(format) ? text.replace(/<[^<>\u00a0]*\u00a0[^<>]*>/g, spaced) : spaced(text);
  const plain = respaced.replace(/\r\n?/g, "\n").replaceAll("\ufeff", "").replaceAll("\x1a", "");
  const opening = /^\s*```\w*\n/.exec(plain)?.[0];
  const closing = opening ? plain.indexOf("\n```", opening.length) : -1;
  return opening && closing === plain.trimEnd().length - 4 ? plain.slice(opening.length, closing) : plain;
}

async function readXlsx(bytes: Buffer, found: Gatherer): Promise<void> {
  const members = await listZip(bytesSource("The workbook", bytes));
  const parts = members.filter(({ name }) => /\.(xml|rels)$/i.test(name));
  if (parts.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) > MOST_LIST_BYTES) throw tooManyBytes();
  const sheets = await (await import("../../page/files/xlsx.ts")).readWorkbook(parts);
  for (const { name, rows } of sheets) readRows(rows, found, sheets.length > 1 ? name : undefined);
}
