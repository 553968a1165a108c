// Tables as people save them.
import { CsvError, type Info, type Options, parse } from "csv-parse/sync";
import { RefusalError } from "../../ports/errors.ts";
import { grouped } from "../../stats/figures.ts";

/** `number` is the one that a spreadsheet would show. Cells are trimmed. */
export type TableRow = Readonly<{ number: number; cells: string[] }>;

export const MOST_ROWS = 200_000;
export const MOST_CELLS = 10_000_000;

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_CHARS = 64 * 1024;
const TOLERANT: Options = {
  bom: true,
  relax_quotes: true,
  relax_column_count: true,
  record_delimiter: ["\r\n", "\n", "\r"],
};

export const tableTooLarge = (): RefusalError =>
  new RefusalError(
    "too-large",
    `The table has more than ${grouped(MOST_ROWS)} rows or ${grouped(MOST_CELLS)} cells. Split it.`,
  );

/** The rows that are not empty. */
export function readTable(text: string, delimiter: string = layoutsOf(text)[0]?.delimiter ?? ","): TableRow[] {
  // Some spreadsheets save every empty row down to their last.
  let end = text.length;
  while (end > 0 && `${delimiter} \r\n`.includes(text.charAt(end - 1))) end--;
  let cells = 0;
  for (let at = text.indexOf(delimiter); at >= 0 && at < end; at = text.indexOf(delimiter, at + 1)) {
    if (++cells > MOST_CELLS) throw tableTooLarge();
  }
  return rowsOf(text.slice(0, end + 1).replace(/^"?sep=."?(?=[\r\n])/i, ""), delimiter);
}

function rowsOf(text: string, delimiter: string): TableRow[] {
  const rows: TableRow[] = [];
  let count = 0;
  function keep(record: string[], { empty_lines }: Pick<Info, "empty_lines">): undefined {
    const cells = record.map((cell) => cell.trim());
    if (++count > MOST_ROWS) throw tableTooLarge();
    if (cells.some(Boolean)) rows.push({ number: count + empty_lines, cells });
  }
  // Tab-separated files seldom quote, so there a quote that spans a tab is an accident of two titles.
  const quotesAreText =
    delimiter === "\t" &&
    /(?:^|\t)"[^"\t\r\n]*\t[^"]*(?:"[^"\t\r\n]|$(?![\s\S]))/m.test(text.slice(0, SAMPLE_CHARS * 16));
  for (const quote of quotesAreText ? [false] : ['"', false]) {
    try {
      // A space after the delimiter would hide the quote that follows it.
      const spaced = quote && delimiter !== "\t" && text.includes(`${delimiter} "`);
      const tidy = spaced ? text.replaceAll(new RegExp(`\\${delimiter} "(?!")`, "g"), `${delimiter}"`) : text;
      parse(tidy, { ...TOLERANT, delimiter, quote, skip_empty_lines: true, on_record: keep });
      break;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      // A quote that is never closed would swallow every later row, so read the file as if it had no quoting.
      [rows.length, count] = [0, 0];
    }
  }
  return rows;
}

export type Layout = Readonly<{
  delimiter: string;
  /** The first rows, as this delimiter splits them. */
  sample: TableRow[];
  /** The share of them that have the usual number of cells, counting none with only one. */
  regularity: number;
  width: number;
}>;

/** How each delimiter would split the start of a text, likeliest first. */
export function layoutsOf(text: string): Layout[] {
  const head = text.slice(0, SAMPLE_CHARS);
  const declared = /^"?sep=([\t;,|])"?[\r\n]/i.exec(head)?.[1];
  const candidates = declared ? [declared] : DELIMITERS.filter((delimiter) => head.includes(delimiter));
  return candidates
    .map((delimiter) => layoutOf(head, delimiter))
    .sort((a, b) => b.regularity - a.regularity || b.width - a.width);
}

function layoutOf(head: string, delimiter: string): Layout {
  const records: string[][] = parse(head, { ...TOLERANT, delimiter, to: 200, skip_records_with_error: true });
  const sample = records
    .map((record, index) => ({ number: index + 1, cells: record.map((cell) => cell.trim()) }))
    .filter(({ cells }) => cells.some(Boolean));
  const counts = new Map<number, number>();
  for (const { cells } of sample) if (cells.length > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [1, 0];
  return { delimiter, sample, width, regularity: count / Math.max(1, sample.length) };
}
