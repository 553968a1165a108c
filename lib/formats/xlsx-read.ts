// The text and hyperlinks of a workbook's cells (ECMA-376). Styles and the values of dates are not needed.
import { posix } from "node:path";
import { decodeText } from "../page/charset.ts";
import { RefusalError } from "../ports/errors.ts";
import { collect } from "../ports/many.ts";
import { MOST_CELLS, MOST_ROWS, type TableRow, tableTooLarge } from "./csv.ts";
import { childrenOf, readXml, textIn, type XmlElement } from "./xml.ts";
import type { ZipMember } from "./zip.ts";

/** `hyperlinks` are the targets of linked cells, by column. */
export type SheetRow = TableRow & { hyperlinks?: Map<number, string> };
export type Sheet = Readonly<{ name: string; rows: SheetRow[] }>;

/** Cells share strings, so a small file can stand for any amount of text. */
const MOST_TEXT_CHARS = 100_000_000;
const MOST_COLUMNS = 16_384;

type Relationship = Readonly<{ type: string; target: string }>;
type Budget = { rows: number; cells: number; chars: number };

export async function readWorkbook(members: readonly ZipMember[]): Promise<Sheet[]> {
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
  const pathOf = (related: Relationship | undefined): string => posix.resolve("/xl", related?.target ?? "").slice(1);

  const listed: XmlElement[] = [];
  readXml(await part("xl/workbook.xml"), { sheet: (sheet) => listed.push(sheet), definedname() {} });
  if (listed.length === 0) {
    throw new RefusalError(
      "invalid",
      "This ZIP file is not an XLSX workbook. Save it as XLSX, CSV, HTML or PDF, or unzip it.",
    );
  }
  const related = await relationshipsOf("xl/workbook.xml");
  const strings: string[] = [];
  const stringsPath = pathOf([...related.values()].find(({ type }) => type.endsWith("/sharedStrings")));
  readXml(await part(stringsPath), { si: (item) => strings.push(richText(item)) });

  const budget: Budget = { rows: MOST_ROWS, cells: MOST_CELLS, chars: MOST_TEXT_CHARS };
  const sheets: Sheet[] = [];
  for (const sheet of listed.slice(0, members.length)) {
    const path = pathOf(related.get(relationshipId(sheet)));
    const rows = rowsOf(await part(path), strings, await relationshipsOf(path), budget);
    if (rows.length > 0) sheets.push({ name: sheet.attributes.name?.slice(0, 60) ?? "", rows });
  }
  return sheets;
}

const relationshipId = ({ attributes }: XmlElement): string =>
  Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1] ?? "";

function richText(item: XmlElement): string {
  const runs = [item, ...childrenOf(item, "r")].flatMap((run) => childrenOf(run, "t"));
  const text = runs.map((run) => run.text).join("");
  return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).trim();
}

/** "B7" is column 1 of row 7. */
function placeOf(reference = ""): { column: number; row: number } | undefined {
  const [, letters, row] = /^\$?([A-Z]{1,3})\$?(\d{1,7})$/.exec(reference) ?? [];
  const column = [...(letters ?? "")].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return row ? { column, row: Number(row) } : undefined;
}

function textOf(cell: XmlElement, strings: readonly string[]): string {
  const [inline] = childrenOf(cell, "is");
  const value = textIn(cell, "v") ?? "";
  return inline ? richText(inline) : cell.attributes.t === "s" && value ? (strings[Number(value)] ?? "") : value;
}

function rowsOf(
  xml: string,
  strings: readonly string[],
  related: Map<string, Relationship>,
  budget: Budget,
): SheetRow[] {
  const rows = new Map<number, SheetRow>();
  let number = 0;
  function spend(what: keyof Budget, amount: number): void {
    budget[what] -= amount;
    if (budget[what] < 0) throw tableTooLarge();
  }
  function link(row: SheetRow | undefined, column: number, target: string): void {
    spend("cells", 1);
    spend("chars", target.length);
    if (row?.cells[column] === undefined) return;
    row.hyperlinks ??= new Map();
    row.hyperlinks.set(column, target);
  }
  readXml(xml, {
    row(element) {
      number = Number(element.attributes.r) || number + 1;
      const row: SheetRow = { number, cells: [] };
      let column = -1;
      for (const cell of childrenOf(element, "c")) {
        column = placeOf(cell.attributes.r)?.column ?? column + 1;
        const formula = /^HYPERLINK\(\s*"((?:[^"]|""){1,8192})"\s*[,;)]/i
          .exec(textIn(cell, "f") ?? "")?.[1]
          ?.replaceAll('""', '"');
        const text = textOf(cell, strings) || formula;
        if (!text || column >= MOST_COLUMNS) continue;
        spend("chars", text.length);
        spend("cells", Math.max(1, column + 1 - row.cells.length));
        while (row.cells.length < column) row.cells.push("");
        row.cells[column] = text;
        if (formula && !formula.startsWith("#")) link(row, column, formula);
      }
      if (row.cells.length === 0) return;
      spend("rows", 1);
      rows.set(number, row);
    },
    hyperlink(element) {
      const { ref = "", location } = element.attributes;
      const target = related.get(relationshipId(element))?.target;
      const [from, to = from] = ref.split(":", 2).map(placeOf);
      if (!target || !from || !to) return;
      for (let row = from.row; row <= Math.min(to.row, number); row++) {
        link(rows.get(row), from.column, location ? `${target}#${location}` : target);
      }
    },
  });
  return [...rows.values()];
}
