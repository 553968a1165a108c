// What Koha, Alma and Archive-It put into the cells of their reports.
import type { Role } from "./columns.ts";

/** Koha's reports often show a record's number as a link to the record, and the download holds that link's markup. */
const KOHA_RECORD_LINK = /^<a\s[^>]*\/cgi-bin\/koha\/[^>]*[?&;](?:biblionumber|bib)=(\d+)[^>]*>([^<]*)/i;

/** The record's number and the link's words, if the cell is such a link. */
export function kohaRecordLinkIn(cell: string): Readonly<{ recordId: string; text: string }> | undefined {
  const [, recordId, text = ""] = KOHA_RECORD_LINK.exec(cell) ?? [];
  return recordId === undefined ? undefined : { recordId, text };
}

/** Alma keeps a portfolio's address as the parameter of a link parser. */
export const withoutAlmaKey = (cell: string): string => cell.replace(/^[jb]key=\s*(?=https?:)/i, "");

/** People guard a long number from a spreadsheet with an apostrophe or a formula, and programs write 12 as 12.0. */
export const plainNumber = (cell: string): string =>
  cell
    .normalize("NFKC")
    .replace(/^(?:'(\d+)'?|="(\d+)"|(\d+)[.,]0+)$/, "$1$2$3")
    .replace(/^\d\.\d+E\+?0?\d$/i, (number) => String(Number(number)));

/** A spreadsheet keeps 15 digits of a number, and Alma's have up to 19. */
export const isRounded = (recordId: string): boolean => /^\d[.,]\d*E\+?(1[1-9]|2\d)$/i.test(recordId);

/** Whether a record, whose values `all` gives by role, is a seed that Archive-It no longer crawls. */
export function isInactiveSeed(all: (role: Role) => string[]): boolean {
  const says = (role: Role, pattern: RegExp): boolean => all(role).some((value) => pattern.test(value));
  return says("active", /^(false|inactive|no|0)$/i) || says("deleted", /^(true|yes|1)$/i);
}

/** Other tables have a "Status" too, and mean something else by it. */
export const namesSeeds = (headings: readonly string[]): boolean =>
  headings.some((heading) => /^seed([ _]?(url|type))?$/i.test(heading));
