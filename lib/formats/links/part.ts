// Reads the next part of a long list. A part ends between two records, so that the usual reader can take it by itself.
import { bufferOf, namedEncodingOf } from "../../page/charset.ts";
import { readTable } from "../../page/files/csv.ts";
import { RefusalError } from "../../ports/errors.ts";
import { readCatalogue } from "./catalogue.ts";
import { detect } from "./detect.ts";
import type { LinkList } from "./entry.ts";
import { Gatherer, LONGEST_RECORD_BYTES } from "./gatherer.ts";
import { readMarc, readMarcText } from "./marc.ts";
import { binaryFormatOf, type ListOptions, namingFile, readLinks, textOf } from "./read.ts";
import { readRows, type TableColumns } from "./table.ts";
import { readText } from "./text.ts";

/** What the start of a list says about how to read the rest. */
type Layout = Readonly<{
  format: "binary-marc" | "marc" | "marcxml" | "csv" | "text";
  delimiter?: string;
  /** Absent if nothing names it. Each part is then read as a file of its own would be. */
  encoding?: string;
  columns?: TableColumns;
}>;

/** Where a list goes on: after so many unpacked bytes, which held so many lines, rows or records. */
export type Place = Layout & Readonly<{ offset: number; records: number }>;

/** The last part has no `next`. */
export type Part = LinkList & Readonly<{ next?: Place }>;

/** `isEnd` says that the bytes reach the end of the list. */
export type PartOptions = ListOptions & Readonly<{ from?: Place; isEnd?: boolean }>;

const RECORDS_IN_A_PART = 20_000;
const HEAD_BYTES = 1024 * 1024;

/**
 * `file` starts at `from`, or at the start of the list. Answers with nothing if the list can only be read whole, and
 * `file` is not all of it.
 */
export async function readPart(file: Uint8Array, options: PartOptions): Promise<Part | undefined> {
  const bytes = bufferOf(file);
  const part = await namingFile(options.name, async () => {
    const from = options.from ?? startOf(bytes, options);
    return from && readRecords(bytes, from, options, RECORDS_IN_A_PART);
  });
  return part ?? (options.isEnd ? readLinks(bytes, options) : undefined);
}

function startOf(bytes: Buffer, options: ListOptions): Place | undefined {
  const start = { offset: 0, records: 0 };
  const binary = binaryFormatOf(bytes);
  if (binary) return binary === "marc" ? { ...start, format: "binary-marc" } : undefined;
  const { format, delimiter } = detect(textOf(bytes.subarray(0, HEAD_BYTES), options).text, options.name ?? "");
  if (format !== "marc" && format !== "marcxml" && format !== "csv" && format !== "text") return undefined;
  return { ...start, format, delimiter, encoding: namedEncodingOf(bytes, options) };
}

/** Answers with nothing at the start of a list that it cannot divide. */
function readRecords(bytes: Buffer, from: Place, options: PartOptions, mostRecords: number): Part | undefined {
  const { length, records } = cutOf(bytes, from, mostRecords, options.isEnd);
  const isLast = options.isEnd && length === bytes.length;
  if (length === 0 && !isLast) {
    if (from.offset === 0) return undefined;
    const cause = `After byte ${from.offset} there is a line or record that does not end`;
    throw new RefusalError("too-large", `${cause}. The file may be damaged. Export it again.`);
  }
  const found = new Gatherer(options.baseUrl, from.records, options.keepsRecords);
  try {
    const { count = records, columns, ...kind } = readInto(found, bytes.subarray(0, length), from);
    const next = { ...from, columns, offset: from.offset + length, records: from.records + count };
    return { ...kind, entries: found.entries, records: found.records, next: isLast ? undefined : next };
  } catch (error) {
    // These records hold more links or cells than one part may, so fewer are taken.
    if (!(error instanceof RefusalError) || error.kind !== "too-large" || records < 2) throw error;
    return readRecords(bytes, from, options, Math.ceil(records / 8));
  }
}

type Reading = Omit<LinkList, "entries"> & Readonly<{ columns?: TableColumns; count?: number }>;

/** It gives a `count` where the reader numbers its records otherwise than by the ends that `cutOf` counts. */
function readInto(found: Gatherer, bytes: Buffer, from: Place): Reading {
  const { format, delimiter } = from;
  if (format === "binary-marc") {
    readMarc(bytes, found);
    return { format: "marc" };
  }
  const { text, encoding, isAssumed } = textOf(bytes, { encoding: from.encoding }, format);
  const kind = { format, encoding, encodingAssumed: isAssumed };
  if (format === "marcxml") return { ...kind, count: readCatalogue(text, found) };
  if (format === "csv") {
    const rows = readTable(text, delimiter).map((row) => ({ ...row, number: from.records + row.number }));
    return { ...kind, columns: readRows(rows, found, undefined, from.columns) };
  }
  (format === "marc" ? readMarcText : readText)(text, found);
  return kind;
}

const LINE_END = String.raw`\r\n?|\n`;

/** A match that sets the group is the end of a record. Any other is passed over, with what looks like an end in it. */
function recordEndsOf({ format, delimiter = "," }: Layout): RegExp {
  const fieldStart = String.raw`(?<=^|\xef\xbb\xbf|[\ufeff\r\n${delimiter}]|[${delimiter}] )`;
  // As in `readTable`, a quote that spans a tab between cells is an accident of two titles.
  const quotedText = delimiter === "\t" ? '[^"\t]*' : '[^"]*';
  const patterns = {
    "binary-marc": String.raw`(\x1d)`,
    marc: String.raw`(?<=\S\s{0,20})([\r\n])(?==(?:LDR|000))`,
    marcxml: String.raw`<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|(</(?:[\w.-]+:)?record\s*>)`,
    csv: `${fieldStart}"${quotedText}(?:""${quotedText})*"(?!")|(${LINE_END})`,
    text: `(${LINE_END})`,
  };
  return new RegExp(patterns[format], "gis");
}

/** One character for each byte, or for each pair in UTF-16, which is enough to find the ends of records. */
function codeUnitsOf(bytes: Buffer, encoding = ""): Readonly<{ units: string; unitBytes: number }> {
  if (!encoding.startsWith("UTF-16")) return { units: bytes.toString("latin1"), unitBytes: 1 };
  const pairs = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  return { units: (encoding === "UTF-16BE" ? pairs.swap16() : pairs).toString("utf16le"), unitBytes: 2 };
}

/** A line that is empty, or whose first word is a whole address, is never the rest of an address on the line above. */
const STANDS_ALONE = /^(?:[\r\n]|\S*:\/\/)/;

type Cut = Readonly<{ length: number; records: number }>;

/** How many bytes to take, and how many records end in them. The length is 0 if no record ends in time. */
function cutOf(bytes: Buffer, layout: Layout, mostRecords: number, isEnd = false): Cut {
  const { units, unitBytes } = codeUnitsOf(bytes, layout.encoding);
  // Near the end of the bytes, a quoted cell that goes on beyond them cannot be told from a stray quote.
  const mostBytes = isEnd ? bytes.length : bytes.length - LONGEST_RECORD_BYTES;
  let cut: Cut = { length: 0, records: 0 };
  let safeCut: Cut | undefined;
  for (const { 1: mark, index } of units.matchAll(recordEndsOf(layout))) {
    if (mark === undefined) continue;
    const end = index + mark.length;
    if (cut.records === mostRecords || end * unitBytes > mostBytes) return safeCut ?? cut;
    cut = { length: end * unitBytes, records: cut.records + 1 };
    // An early one would make the part needlessly short.
    const isLate = cut.records > mostRecords / 2 || cut.length > mostBytes / 2;
    if (layout.format === "text" && isLate && STANDS_ALONE.test(units.slice(end, end + 200))) safeCut = cut;
  }
  return isEnd ? { ...cut, length: bytes.length } : (safeCut ?? cut);
}
