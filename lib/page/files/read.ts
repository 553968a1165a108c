// Reads a document or a data file as what it is. It is loaded only for a body that may be one.

import { RefusalError } from "../../ports/errors.ts";
import { sum } from "../../stats/descriptive.ts";
import { normalizeUrl } from "../address.ts";
import { atMost } from "../at-most.ts";
import { Collector } from "../collector.ts";
import { contentFingerprint, fileFingerprint } from "../file-fingerprint.ts";
import { fingerprintOf, hashOf } from "../fingerprint.ts";
import { labelOf } from "../html/head.ts";
import { MAX_DATA_CHARS, MAX_TABLES, MAX_URL_CHARS, MAX_XML_BYTES, ONLY_THE_START } from "../limits.ts";
import { type FileFormat, NO_MARKUP, type Page, ROW_TAG, type Table } from "../page.ts";
import { serviceErrorIn } from "../service-error.ts";
import { maskVolatile } from "../volatile.ts";
import { tableTooLarge } from "./csv.ts";
import { type Origin, readDelimited } from "./delimited.ts";
import { readJson } from "./json.ts";
import { readOfficeDocument } from "./office.ts";
import { bytesSource } from "./source.ts";
import { type Found, nameOf, readSheet } from "./table.ts";
import { readWorkbook, workbookIn } from "./xlsx.ts";
import { listZip, type ZipMember } from "./zip.ts";

export type File = Omit<Page, "bodyBytes">;

const NOTHING = { title: "", blocks: [], links: [], markup: NO_MARKUP };
const ROWS_UNREAD = "The file is too large for its rows to be compared, so only its columns and their length are.";
const TOO_LARGE = "The file is too large to be read, so it is watched by its bytes alone.";
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[[\]{"\d-])/;
const PICTURE = /(?:^|\/)(?:media|Pictures|embeddings)\//;

/** Each needs many times its size while it is read, and a hundred hosts may answer at once. */
const inTurn = atMost(1);

/** The same for any order of the rows and the columns. */
function digestOf({ name, columns, rows = [] }: Table): string {
  const order = columns.map((column, at) => ({ column, at })).sort((a, b) => (a.column < b.column ? -1 : 1));
  const lines = rows.map((row) => {
    const cells = row.split("\t");
    return order.map(({ at }) => cells[at]).join("\t");
  });
  return hashOf([name, order.map(({ column }) => column).join("\t"), ...lines.sort()].join("\n"));
}

function pageOfData(format: FileFormat, found: Found, body: Uint8Array, pictures: readonly string[] = []): File {
  const { notes, keys } = found;
  const fits = sum(found.tables.map(({ rows = [] }) => sum(rows.map((row) => row.length)))) <= MAX_DATA_CHARS;
  const tables = fits ? found.tables : found.tables.map((table) => ({ ...table, rows: undefined }));
  const text = new Collector();
  for (const note of notes) text.addBlock(note, "p");
  const hasAllNotes = !text.full;
  for (const { name, columns, rows = [] } of tables) {
    for (const line of [name, columns.join("\t"), ...rows])
      if (!text.full) text.addBlock(line.replaceAll("\t", " | "), ROW_TAG);
  }
  // An empty list is an answer, and no blank page.
  if (format === "json" && text.blocks.length === 0) text.addBlock(tables.length > 0 ? "[]" : "{}", ROW_TAG);
  const hasAllRows = tables.every(({ rows }) => rows);
  const unread = hasAllRows ? (hasAllNotes ? undefined : ONLY_THE_START) : ROWS_UNREAD;
  return {
    ...{ ...NOTHING, kind: "text", format, blocks: text.blocks, data: { tables, keys }, unread },
    cutShort: text.full || !hasAllRows || undefined,
    fingerprint: unread
      ? fileFingerprint(body)
      : contentFingerprint([...notes.map(maskVolatile), ...tables.map(digestOf).sort(), ...pictures]),
  };
}

async function readSheets(members: readonly ZipMember[]): Promise<Found> {
  const parts = members.filter(({ name }) => !PICTURE.test(name));
  if (sum(parts.map(({ sizeBytes }) => sizeBytes)) > MAX_XML_BYTES) throw tableTooLarge();
  const sheets = await readWorkbook(parts, true);
  if (sheets.length > MAX_TABLES) throw tableTooLarge();
  const all = sheets.map(({ name, rows }) =>
    readSheet(
      nameOf(name),
      rows.map(({ cells }) => cells),
    ),
  );
  return { tables: all.flatMap(({ tables }) => tables), notes: all.flatMap(({ notes }) => notes) };
}

async function readDocument(body: Uint8Array, pictures: readonly string[]): Promise<File | undefined> {
  const document = await readOfficeDocument(body);
  if (!document) return undefined;
  const found = new Collector();
  for (const { text, links, isHeading } of document.paragraphs) {
    const block = found.addBlock(text, isHeading ? "h2" : "p");
    for (const { href, start, end } of links) {
      const link = href.length <= MAX_URL_CHARS ? found.addLink(normalizeUrl(href)) : undefined;
      if (link) Object.assign(link, { text: labelOf(text.slice(start, end)), block });
    }
  }
  const content = { ...NOTHING, title: labelOf(document.title), blocks: found.blocks, links: found.links };
  const file = { ...content, kind: found.blocks.length > 0 ? "text" : "other", format: document.format } as const;
  return found.full
    ? { ...file, cutShort: true, unread: ONLY_THE_START, fingerprint: fileFingerprint(body) }
    : { ...file, fingerprint: contentFingerprint([fingerprintOf(content), ...pictures]) };
}

/** Undefined for a ZIP file that is damaged, or is no DOCX, ODT or XLSX file. */
export const readZipped = (body: Uint8Array): Promise<File | undefined> =>
  inTurn(async () => {
    try {
      const members = await listZip(bytesSource("The file", body));
      const pictures = members
        .flatMap(({ name, crc32, sizeBytes }) => (PICTURE.test(name) && sizeBytes ? `${crc32}` : []))
        .sort();
      return workbookIn(members)
        ? pageOfData("xlsx", await readSheets(members), body, pictures)
        : await readDocument(body, pictures);
    } catch (error) {
      if (!(error instanceof RefusalError)) throw error;
      if (error.kind !== "too-large") return undefined;
      return { ...NOTHING, kind: "other", unread: TOO_LARGE, fingerprint: hashOf(body) };
    }
  });

/** Undefined for a text that is neither JSON nor a table, and `too-large` for one that can only be read as lines. */
export async function readDataText(
  text: string,
  body: Uint8Array,
  origin: Origin,
): Promise<File | "too-large" | undefined> {
  const isJson = JSON_START.test(text);
  if (isJson && origin.cutShort) return "too-large";
  if (isJson ? (await serviceErrorIn(text)) !== undefined : /^\s*</.test(text)) return undefined;
  try {
    const found = isJson ? readJson(text) : readDelimited(text, origin);
    return found && pageOfData(isJson ? "json" : "csv", found, body);
  } catch (error) {
    // Values that nest thousands deep overflow the stack.
    if (error instanceof RefusalError || error instanceof RangeError) return "too-large";
    throw error;
  }
}
