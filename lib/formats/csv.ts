// Tables as spreadsheets can safely open them.
import { CONTROLS } from "../page/text.ts";

export type CellValue = string | number | boolean | null | undefined;

/** Spreadsheets run a cell that begins with one of these, in half or full width, even after white space. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/u;
/** Where the list separator is a semicolon, a spreadsheet starts a new cell there, whatever our quotes say. */
const FORMULA_AFTER_BREAK = /([;\t\r\n])(?=[ "]{0,20}[=+\-@＝＋－＠])/g;

function csvCell(value: CellValue): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = value.replace(CONTROLS, (run) => (/^(\t|\r?\n)+$/.test(run) ? run : " "));
  const inert = (FORMULA.test(text) ? `'${text}` : text).replace(FORMULA_AFTER_BREAK, "$1'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/**
 * One row with its line end. Text that a spreadsheet would run as a formula gets an apostrophe before it, and controls
 * other than tabs and line ends become spaces.
 */
export const csvLine = (cells: readonly CellValue[]): string => `${cells.map(csvCell).join(",")}\r\n`;
