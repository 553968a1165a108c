// A workbook of one sheet, written as a stream. Text goes in inline strings, which a spreadsheet never evaluates.
// docs/programmers/speed.md says why no library does this.
import { Zip, ZipDeflate } from "fflate";
import type { CellValue } from "./csv.ts";

export type SheetColumn = Readonly<{ heading: string; widthChars: number }>;

const MOST_CELL_CHARS = 32_767;
const FLUSH_CHARS = 256 * 1024;
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATED = `${SCHEMAS}/officeDocument/2006/relationships`;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

/** Positions in `cellXfs` below. Text has the format "@", so that it stays text even when someone edits the cell. */
const STYLE = { text: 1, heading: 2 } as const;

function relationships(...targets: (readonly [type: string, target: string])[]): string {
  const each = targets.map(
    ([type, to], at) => `<Relationship Id="rId${at + 1}" Type="${RELATED}/${type}" Target="${to}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join("")}</Relationships>`;
}

const typed = (part: string, type: string): string =>
  `<Override PartName="/xl/${part}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;

const FIXED_PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
    <Default Extension="xml" ContentType="application/xml"/>
    ${typed("workbook.xml", "sheet.main")}${typed("worksheets/sheet1.xml", "worksheet")}${typed("styles.xml", "styles")}
    </Types>`,
  "_rels/.rels": relationships(["officeDocument", "xl/workbook.xml"]),
  "xl/_rels/workbook.xml.rels": relationships(["worksheet", "worksheets/sheet1.xml"], ["styles", "styles.xml"]),
  "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATED}"><sheets><sheet name="Links" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  "xl/styles.xml": `<styleSheet ${MAIN}>
    <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
    <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
    <borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
    <cellXfs count="3"><xf/><xf numFmtId="49" applyNumberFormat="1" quotePrefix="1"/><xf fontId="1" applyFont="1"/></cellXfs>
    <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

/** XML has no way to write most control characters, and a workbook reads `_x0041_` as a character's code. */
const escaped = (text: string): string =>
  text
    .slice(0, MOST_CELL_CHARS)
    .replace(/(?![\t\n])[\p{Cc}\ufffe\uffff]/gu, "")
    .replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_")
    .replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

const lettersOf = (column: number): string =>
  (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));

function rowXml(cells: readonly CellValue[], number: number, style: number): string {
  const each = cells.map((value, column) => {
    const place = `r="${lettersOf(column)}${number}"`;
    if (value === undefined || value === null || value === "") return "";
    if (Number.isFinite(value)) return `<c ${place}><v>${value}</v></c>`;
    return `<c ${place} s="${style}" t="inlineStr"><is><t xml:space="preserve">${escaped(String(value))}</t></is></c>`;
  });
  return `<row r="${number}">${each.join("")}</row>`;
}

export async function* writeXlsx(
  columns: readonly SheetColumn[],
  rows: AsyncIterable<readonly CellValue[]>,
): AsyncGenerator<Uint8Array> {
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    packed.push(bytes);
  });
  function open(name: string): ZipDeflate {
    const part = new ZipDeflate(name, { level: 3 });
    zip.add(part);
    return part;
  }
  for (const [name, xml] of Object.entries(FIXED_PARTS)) open(name).push(Buffer.from(DECLARATION + xml), true);

  const sheet = open("xl/worksheets/sheet1.xml");
  const widths = columns.map(
    ({ widthChars }, at) => `<col min="${at + 1}" max="${at + 1}" width="${widthChars}" customWidth="1"/>`,
  );
  const frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const headings = columns.map(({ heading }) => heading);
  let number = 1;
  let xml = `${DECLARATION}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${frozen}</sheetView></sheetViews>`;
  xml += `<cols>${widths.join("")}</cols><sheetData>${rowXml(headings, number, STYLE.heading)}`;
  for await (const cells of rows) {
    xml += rowXml(cells, ++number, STYLE.text);
    if (xml.length < FLUSH_CHARS) continue;
    sheet.push(Buffer.from(xml));
    xml = "";
    yield* packed.splice(0);
  }
  sheet.push(
    Buffer.from(`${xml}</sheetData><autoFilter ref="A1:${lettersOf(columns.length - 1)}${number}"/></worksheet>`),
    true,
  );
  zip.end();
  yield* packed;
}
