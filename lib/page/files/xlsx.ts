// The text and hyperlinks of a workbook's cells (ECMA-376).

import { posix } from "node:path";
import { RefusalError } from "../../ports/errors.ts";
import { collect } from "../../ports/many.ts";
import { decodeText } from "../charset.ts";
import { MAX_COLUMNS } from "../limits.ts";
import { MOST_CELLS, MOST_ROWS, type TableRow, tableTooLarge } from "./csv.ts";
import { hyperlinkIn, type Reference, referenceOf } from "./hyperlink-formula.ts";
import { type Formatter, numberFormatter } from "./numbers.ts";
import { childrenOf, feed, readXml, textIn, type XmlElement, xmlParser } from "./xml.ts";
import type { ZipMember } from "./zip.ts";

/** `hyperlinks` are the targets of linked cells, by column. One is empty where a formula's target is unknown. */
export type SheetRow = TableRow & { hyperlinks?: Map<number, string> };
export type Sheet = Readonly<{ name: string; rows: SheetRow[] }>;

/** Cells share strings, so a small file can stand for any amount of text. */
const MOST_TEXT_CHARS = 100_000_000;

type Relationship = Readonly<{ type: string; target: string }>;
type Budget = { rows: number; cells: number; chars: number };
/** A cell that was filled down shares the formula of the cell at `from`, and its references move with it. */
type Formula = Readonly<{ text: string; from: Pick<Reference, "row" | "column"> }>;
type Cells = Readonly<{ rows: Map<number, SheetRow>; formulas: (readonly [SheetRow, column: number, Formula])[] }>;

/** Excel puts it in the folder `xl`, and some data portals at the top. */
export const workbookIn = (members: readonly ZipMember[]): string | undefined =>
  members.find(({ name }) => /^(?:xl\/)?workbook\d?\.xml$/i.test(name))?.name;

/** Numbers are as they are stored. With `isFormatted` they are rounded, and dates are written as in ISO 8601. */
export async function readWorkbook(members: readonly ZipMember[], isFormatted = false): Promise<Sheet[]> {
  const unread = new Map(members.map((member) => [member.name.toLowerCase(), member]));
  /** Each part is given once, so that sheets which name the same one cannot multiply the work. */
  async function part(path: string): Promise<string> {
    const member = unread.get(path.toLowerCase());
    unread.delete(path.toLowerCase());
    return member ? decodeText(Buffer.concat(await collect(member.stream()))) : "";
  }
  async function relationshipsOf(path: string): Promise<Map<string, Relationship>> {
    const found = new Map<string, Relationship>();
    readXml(await part(posix.join(posix.dirname(path), "_rels", `${posix.basename(path)}.rels`)), {
      relationship: ({ attributes: { id = "", type = "", target = "" } }) => found.set(id, { type, target }),
    });
    return found;
  }
  const workbookPath = workbookIn(members) ?? "";
  const pathOf = (target = ""): string => posix.resolve("/", posix.dirname(workbookPath), target).slice(1);

  const listed: XmlElement[] = [];
  const workbook = await part(workbookPath);
  readXml(workbook, { sheet: (sheet) => listed.push(sheet), definedname() {} });
  if (listed.length === 0) {
    throw new RefusalError(
      "invalid",
      "This ZIP file is not an XLSX workbook. Save it as XLSX, CSV, HTML or PDF, or unzip it.",
    );
  }
  const related = await relationshipsOf(workbookPath);
  const strings: string[] = [];
  const stringsPath = pathOf([...related.values()].find(({ type }) => type.endsWith("/sharedStrings"))?.target);
  await feed(xmlParser({ si: (item) => strings.push(richText(item)) }), await part(stringsPath));
  const format: Formatter = isFormatted
    ? numberFormatter(await part(pathOf("styles.xml")), /date1904="(?:1|true)"/.test(workbook))
    : (value) => value;
  const textOfCell = (cell: XmlElement): string => textOf(cell, strings, format);

  const budget: Budget = { rows: MOST_ROWS, cells: MOST_CELLS, chars: MOST_TEXT_CHARS };
  const sheets = new Map<string, Cells>();
  for (const [index, sheet] of listed.slice(0, members.length).entries()) {
    const path = pathOf(related.get(relationshipId(sheet))?.target);
    const name = sheet.attributes.name?.slice(0, 60) ?? `Sheet ${index + 1}`;
    sheets.set(name, await cellsOf(await part(path), textOfCell, await relationshipsOf(path), budget));
  }
  for (const cells of sheets.values()) runFormulas(cells, sheets, budget);
  return [...sheets].flatMap(([name, { rows }]) => (rows.size > 0 ? { name, rows: [...rows.values()] } : []));
}

function spend(budget: Budget, what: keyof Budget, amount: number): void {
  budget[what] -= amount;
  if (budget[what] < 0) throw tableTooLarge();
}

function link(budget: Budget, row: SheetRow | undefined, column: number, target: string): void {
  spend(budget, "cells", 1);
  spend(budget, "chars", target.length);
  if (row?.cells[column] === undefined) return;
  row.hyperlinks ??= new Map();
  row.hyperlinks.set(column, target);
}

function runFormulas(own: Cells, sheets: ReadonlyMap<string, Cells>, budget: Budget): void {
  for (const [row, column, { text, from }] of own.formulas) {
    function valueAt(at: Reference): string | undefined {
      const { rows } = (at.sheet === undefined ? own : sheets.get(at.sheet)) ?? {};
      const cells = rows?.get(at.row + (at.fixedRow ? 0 : row.number - from.row))?.cells;
      return rows && (cells?.[at.column + (at.fixedColumn ? 0 : column - from.column)] ?? "");
    }
    const { target = "", label } = hyperlinkIn(text, valueAt) ?? {};
    if (target.startsWith("#")) continue;
    // Programs other than spreadsheets save a formula without its value. One under a condition may rightly be empty.
    if (/^HYPERLINK/i.test(text)) row.cells[column] ||= label || target;
    if (row.cells[column]) link(budget, row, column, target);
  }
}

const relationshipId = ({ attributes }: XmlElement): string =>
  Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1] ?? "";

function richText(item: XmlElement): string {
  const runs = [item, ...childrenOf(item, "r")].flatMap((run) => childrenOf(run, "t"));
  const text = runs.map((run) => run.text).join("");
  return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).trim();
}

function textOf(cell: XmlElement, strings: readonly string[], format: Formatter): string {
  const [inline] = childrenOf(cell, "is");
  const value = textIn(cell, "v") ?? "";
  const { t: type = "n", s: style } = cell.attributes;
  if (inline) return richText(inline);
  if (type === "n") return format(value, style);
  if (type === "b" && value) return value === "0" ? "FALSE" : "TRUE";
  return type === "s" && value ? (strings[Number(value)] ?? "") : value;
}

async function cellsOf(
  xml: string,
  textOfCell: (cell: XmlElement) => string,
  related: Map<string, Relationship>,
  budget: Budget,
): Promise<Cells> {
  const { rows, formulas }: Cells = { rows: new Map(), formulas: [] };
  const shared = new Map<string, Formula>();
  let number = 0;
  function formulaOf(cell: XmlElement, column: number): Formula | undefined {
    const { text = "", attributes: { si } = {} } = childrenOf(cell, "f")[0] ?? {};
    if (!/HYPERLINK\(/i.test(text)) return si === undefined ? undefined : shared.get(si);
    const formula = { text: text.trim(), from: { row: number, column } };
    if (si !== undefined) shared.set(si, formula);
    return formula;
  }
  const parser = xmlParser({
    row(element) {
      number = Number(element.attributes.r) || number + 1;
      const row: SheetRow = { number, cells: [] };
      let column = -1;
      for (const cell of childrenOf(element, "c")) {
        column = referenceOf(cell.attributes.r)?.column ?? column + 1;
        const [text, formula] = [textOfCell(cell), formulaOf(cell, column)];
        if ((!text && !formula) || column >= MAX_COLUMNS) continue;
        spend(budget, "chars", text.length + (formula?.text.length ?? 0));
        spend(budget, "cells", Math.max(1, column + 1 - row.cells.length));
        while (row.cells.length < column) row.cells.push("");
        row.cells[column] = text;
        if (formula) formulas.push([row, column, formula]);
      }
      if (row.cells.length === 0) return;
      spend(budget, "rows", 1);
      rows.set(number, row);
    },
    hyperlink(element) {
      const { ref = "", location } = element.attributes;
      const target = related.get(relationshipId(element))?.target;
      const [from, to = from] = ref.split(":", 2).map(referenceOf);
      if (!target || !from || !to) return;
      for (let row = from.row; row <= Math.min(to.row, number); row++) {
        link(budget, rows.get(row), from.column, location ? `${target}#${location}` : target);
      }
    },
  });
  await feed(parser, xml);
  return { rows, formulas };
}
