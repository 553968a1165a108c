// Links in the rows of a CSV file or a worksheet.

import { layoutsOf } from "../../page/files/csv.ts";
import { hyperlinkIn } from "../../page/files/hyperlink-formula.ts";
import type { SheetRow } from "../../page/files/xlsx.ts";
import { type Address, isSpacedAddress, MOST_ADDRESS_CHARS, readAddress } from "./address.ts";
import { type Role, roleOf } from "./columns.ts";
import { detailsBy } from "./details.ts";
import type { Details, Gatherer } from "./gatherer.ts";
import { kohaRecordLinkIn, namesSeeds, withoutAlmaKey } from "./library-reports.ts";
import { unbrokenField } from "./line-breaks.ts";
import { addressesIn } from "./prose.ts";

const MOST_ROWS_ABOVE_HEADER = 20;
const SAMPLE_ROWS = 200;
/** An address in such a column is only mentioned. */
const NOT_FOR_LINKS = new Set<Role | undefined>([
  "ignored",
  "notes",
  "tags",
  "owner",
  "citerUrl",
  "citerTitle",
  "catalogueId",
  "recordId",
]);
const UNKNOWN_TARGET = "The address comes from a formula that linkdrift cannot work out. Put it in a cell of its own.";

const beginsAsAddress = (cell: string): boolean => /^["'<\s]{0,3}(https?:\/|www\.)/i.test(cell);
const isAddress = (cell: string): boolean => cell.includes(".") && readAddress(cell).url !== undefined;

const hasLink = ({ cells, hyperlinks }: SheetRow): boolean => Boolean(hyperlinks) || cells.some(isAddress);
const knownHeadings = ({ cells }: SheetRow): number => cells.filter((cell) => cell && roleOf(cell)).length;

function headerOf(rows: readonly SheetRow[]): SheetRow | undefined {
  const top = rows.slice(0, MOST_ROWS_ABOVE_HEADER);
  const firstLink = top.findIndex(hasLink);
  // A note above the header may give an address, and a heading may look like one. Then the header must be unmistakable.
  const candidates = top.filter(
    (row, at) =>
      !row.cells.some(beginsAsAddress) &&
      knownHeadings(row) > (firstLink < 0 || at < firstLink ? 0 : 1 + Number(hasLink(row))),
  );
  const [known] = candidates.sort((a, b) => knownHeadings(b) - knownHeadings(a));
  const above = top[firstLink - 1];
  const isOnlyWords = above?.cells.every((cell) => !/[./\d]/.test(cell)) && above.cells.filter(Boolean).length > 1;
  return known ?? (isOnlyWords ? above : undefined);
}

/** The delimiter under which a text has a header that names a column of links. */
export function delimiterByHeader(text: string): string | undefined {
  const namesLinks = (cells: readonly string[]): boolean =>
    cells.length > 1 && cells.some((cell) => roleOf(cell) === "link" || roleOf(cell) === "override");
  const layouts = layoutsOf(text).map((layout) => ({ ...layout, cells: headerOf(layout.sample)?.cells ?? [] }));
  return layouts
    .filter(({ cells, regularity }) => namesLinks(cells) && regularity > 0.2)
    .sort((a, b) => b.cells.length - a.cells.length)[0]?.delimiter;
}

/** The delimiter that splits nearly every line alike. Addresses hold commas too, so a list of them is no table. */
export function delimiterByShape(text: string, name: string): string | undefined {
  // The semicolons of entities, and of DOIs that end like "3.0.CO;2-9", divide nothing.
  return layoutsOf(text.replace(/(&amp|&[lg]t|\d\.\d\.CO);/gi, "$1")).find(({ delimiter, sample, regularity }) => {
    const lines = sample.map(({ cells }) => cells.join(delimiter));
    const isList = lines.every(
      (line) => /^https?:\/\/[^\s/,;|]+\/\S*[^\s,;|]$/i.test(line) && !/[,;|]https?:/i.test(line),
    );
    const isNamedTable = /\.(csv|tsv)$/i.test(name) && regularity === 1 && sample.length > 1;
    const linked = sample.filter(({ cells }) => cells.some((cell) => !/\s/.test(cell) && isAddress(cell)));
    return regularity >= 0.7 && linked.length * 2 >= sample.length && (!isList || isNamedTable);
  })?.delimiter;
}

/** A CSV file may hold the formulas themselves, for a spreadsheet to run when it opens. */
function withFormulasRun(rows: readonly SheetRow[]): readonly SheetRow[] {
  const isFormula = (cell: string): boolean => /^=\s*HYPERLINK\(/i.test(cell);
  if (!rows.some(({ cells }) => cells.some(isFormula))) return rows;
  const byNumber = new Map(rows.map(({ number, cells }) => [number, cells]));
  return rows.map((row) => {
    const hyperlinks = new Map(row.hyperlinks);
    const cells = row.cells.map((cell, column) => {
      const link =
        isFormula(cell) && hyperlinkIn(cell, (at) => (at.sheet ? undefined : byNumber.get(at.row)?.[at.column]));
      if (link) hyperlinks.set(column, link.target ?? "");
      return link ? link.label || link.target || cell : cell;
    });
    return hyperlinks.size > 0 ? { ...row, cells, hyperlinks } : row;
  });
}

const withoutAlmaKeys = (row: SheetRow): SheetRow => ({ ...row, cells: row.cells.map(withoutAlmaKey) });

/** A table's headings, if it has any, and what each column holds. It is stored as JSON, so a column with no role has `null`. */
export type TableColumns = Readonly<{ headings?: readonly string[]; roles: readonly (Role | null)[] }>;

/** `known` is what this answered for the table's earlier rows. */
export function readRows(
  written: readonly SheetRow[],
  found: Gatherer,
  sheet?: string,
  known?: TableColumns,
): TableColumns {
  const rows = withFormulasRun(written).map(withoutAlmaKeys);
  const header = known ? undefined : headerOf(rows);
  const headings = known?.headings ?? header?.cells;
  const body = header ? rows.slice(rows.indexOf(header) + 1) : rows;
  const roles = known?.roles.map((role) => role ?? undefined) ?? rolesOf(headings ?? [], body.slice(0, SAMPLE_ROWS));
  const isSeedList = namesSeeds(headings ?? []);
  for (const row of body) {
    if (headings && row.cells.every((cell, column) => cell === headings[column])) continue;
    const where = sheet ? `${sheet}, row ${row.number}` : `row ${row.number}`;
    const overrides = row.cells.filter((cell, column) => roles[column] === "override" && isAddress(cell));
    const addresses =
      overrides.length > 0
        ? overrides.map(readAddress)
        : row.cells.flatMap((cell, column) =>
            addressesOf(cell, row.hyperlinks?.get(column), roles[column], roles.includes("link")),
          );
    const valid = addresses.filter(({ url, cited }) => url || beginsAsAddress(cited));
    if (valid.length === 0 && !roles.includes("link"))
      valid.push(...[...addressesIn(row.cells.join(" "))].map(readAddress));
    // "n/a" beside a good link is no loss, and needs no reason.
    found.addRecord(where, valid.length > 0 ? valid : addresses.slice(0, 1), detailsOf(row, roles, isSeedList));
  }
  return { headings, roles: roles.map((role) => role ?? null) };
}

/** A column without a known heading holds links if most of its cells are. Without a header, the first of text holds titles. */
function rolesOf(headings: readonly string[], sample: readonly SheetRow[]): (Role | undefined)[] {
  const width = Math.min(500, Math.max(headings.length, ...sample.map(({ cells }) => cells.length)));
  const columns = Array.from({ length: width }, (_, column) => sample.flatMap(({ cells }) => cells[column] || []));
  const holdsLinks = (column: number): boolean => {
    const cells = columns[column] ?? [];
    return cells.filter(isAddress).length * 2 > cells.length;
  };
  // A seed's canonical address is Archive-It's own spelling of the one that was typed.
  const named = headings.map((heading) =>
    heading === "canonical_url" && namesSeeds(headings) ? "ignored" : roleOf(heading),
  );
  const roles = columns.map((_, column) => named[column] ?? (holdsLinks(column) ? "link" : undefined));
  if (!roles.includes("link")) {
    const misnamed = columns.findIndex((_, column) => holdsLinks(column));
    if (misnamed >= 0) roles[misnamed] = "link";
  }
  const prose = columns.findIndex((cells, column) => !roles[column] && cells.some((cell) => /\p{L}{2}/u.test(cell)));
  if (headings.length === 0 && prose >= 0) roles[prose] = "title";
  return roles;
}

function addressesOf(
  written: string,
  hyperlink: string | undefined,
  role: Role | undefined,
  hasLinkColumn: boolean,
): Address[] {
  // A record's number is often the text of its link.
  const isNumberedLink = (role === "recordId" || role === "catalogueId") && hyperlink && !hasLinkColumn;
  if ((NOT_FOR_LINKS.has(role) && !isNumberedLink) || kohaRecordLinkIn(written)) return [];
  const cell = written.length < MOST_ADDRESS_CHARS ? unbrokenField(written) : written;
  if (hyperlink === "" && !isAddress(cell)) return [{ cited: cell, problem: UNKNOWN_TARGET }];
  // A cell that shows an address in full means that one: spreadsheets keep the old target when it is retyped.
  if (hyperlink && !(/^https?:\/\//i.test(cell) && !/(…|\.\.\.)$/.test(cell))) return [readAddress(hyperlink)];
  if (role !== "link" && hyperlink === undefined)
    return role !== "title" && /^https?:\/\/\S+$/i.test(cell) ? [readAddress(cell)] : [];
  if (!/[\s,;|]/.test(cell)) return cell ? [readAddress(cell)] : [];
  const whole = readAddress(cell);
  const within = [...addressesIn(cell)];
  const isOne =
    within.length <= 1 && whole.url && (!/\s/.test(cell) || isSpacedAddress(cell) || /^https?:\/\/\s/i.test(cell));
  return isOne || within.length === 0 ? [whole] : within.map(readAddress);
}

function detailsOf({ cells, hyperlinks }: SheetRow, roles: readonly (Role | undefined)[], isSeed: boolean): Details {
  const recordLinks = cells.map(kohaRecordLinkIn);
  const texts = cells.map((cell, column) => recordLinks[column]?.text ?? cell);
  function all(role: Role): string[] {
    const linked = role === "catalogueId" ? recordLinks.flatMap((link) => link?.recordId ?? []) : [];
    return [...linked, ...texts.filter((text, column) => text && roles[column] === role)];
  }
  const details = detailsBy(all, isSeed);
  const [linkText] = [...(hyperlinks?.keys() ?? [])]
    .flatMap((column) => (NOT_FOR_LINKS.has(roles[column]) ? [] : cells[column] || []))
    .filter((cell) => !isAddress(cell));
  return { ...details, title: details.title ?? linkText };
}
