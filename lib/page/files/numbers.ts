// A workbook stores a date as a number of days, and only the cell's style says that it is one (ECMA-376, 18.8.30).
import { DAY_MS } from "../../ports/clock.ts";
import { readXml } from "./xml.ts";

export type Formatter = (value: string, style: string | undefined) => string;

/** Those from 27 on are for Chinese, Japanese and Korean. */
const BUILT_IN_DATES = "14 15 16 17 22 27 28 29 30 31 36 50 51 54 57 58".split(" ");
/** The day numbers of 1 January 1970, in the two systems that workbooks use. */
const EPOCH_DAY = { from1900: 25_569, from1904: 24_107 };
const LAST_DAY = 2_900_000;

/** A spreadsheet keeps 15 digits, and programs differ in how many more they write. */
const rounded = (value: string): string =>
  /[.e]/i.test(value) && Number.isFinite(Number(value)) ? String(Number(Number(value).toPrecision(15))) : value;

export function numberFormatter(stylesXml: string, isFrom1904: boolean): Formatter {
  const formats = new Set(BUILT_IN_DATES);
  const styles: string[] = [];
  readXml(stylesXml, {
    numfmt({ attributes: { numfmtid = "", formatcode = "" } }) {
      if (/[dy]/i.test(formatcode.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""))) formats.add(numfmtid);
    },
    xf: ({ attributes }, ancestors) => ancestors.at(-1)?.name === "cellxfs" && styles.push(attributes.numfmtid ?? ""),
  });
  return (value, style) => {
    const day = Number(value);
    if (!formats.has(styles[Number(style)] ?? "") || !(day > 0 && day < LAST_DAY)) return rounded(value);
    const ms = (day - EPOCH_DAY[isFrom1904 ? "from1904" : "from1900"]) * DAY_MS;
    return new Date(Math.round(ms / 1000) * 1000).toISOString().replace(/(?:T00:00:00)?\.000Z$/, "");
  };
}
