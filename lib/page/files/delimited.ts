// CSV and its kin. They have no mark of their own, so a text is taken for a table by its label or by its regularity.
import { RefusalError } from "../../ports/errors.ts";
import { layoutsOf, readTable } from "./csv.ts";
import { type Found, readSheet } from "./table.ts";

const LABELLED = /csv|tab-separated|ms-excel/i;
const NAMED = /\.[ct]sv$/i;
const HEAD_CHARS = 64 * 1024;
const UNLABELLED = { leastRows: 3, regularity: 0.8 };

export type Origin = Readonly<{ url: string; contentType?: string; cutShort?: boolean }>;

function delimiterOf(text: string, { url, contentType = "" }: Origin): string | undefined {
  const [layout] = layoutsOf(text);
  const { delimiter = ",", sample = [], regularity = 0, width = 1 } = layout ?? {};
  if (LABELLED.test(contentType) || NAMED.test(URL.parse(url)?.pathname ?? ""))
    // One line with no delimiter is more likely a notice.
    return width > 1 || text.trim().includes("\n") ? delimiter : undefined;
  // In prose, a space follows the comma. In a program, a line ends or begins with the delimiter.
  const head = text.slice(0, HEAD_CHARS);
  const isProse = width < 4 && head.split(`${delimiter} `).length * 2 > head.split(delimiter).length;
  const hasLabels = sample.some(({ cells }) => cells.length === width && cells.every(Boolean));
  const isRegular = sample.length >= UNLABELLED.leastRows && regularity >= UNLABELLED.regularity;
  return isRegular && hasLabels && !isProse ? delimiter : undefined;
}

/** A line end within quotes ends no row. */
function countRows(text: string): number {
  let [count, isQuoted, isEmpty] = [0, false, true];
  for (const char of text) {
    if (char === '"') isQuoted = !isQuoted;
    const isEnd = !isQuoted && (char === "\n" || char === "\r");
    if (!isEnd && isEmpty) count++;
    isEmpty = isEnd;
  }
  return count;
}

const sheetIn = (text: string, delimiter: string): Found =>
  readSheet(
    "",
    readTable(text, delimiter).map(({ cells }) => cells),
  );

/** Of a table that is too large, only the columns and the number of rows are read. */
function outlineOf(text: string, delimiter: string, cutShort?: boolean): Found {
  const head = text.slice(0, text.lastIndexOf("\n", HEAD_CHARS) + 1 || HEAD_CHARS);
  const { tables, notes } = sheetIn(head, delimiter);
  const more = countRows(text.slice(head.length));
  return {
    notes,
    tables: tables.map((table) => ({
      ...table,
      rows: undefined,
      rowCount: table.rowCount + more,
      hasMoreRows: cutShort,
    })),
  };
}

/** Undefined for any other text. */
export function readDelimited(text: string, origin: Origin): Found | undefined {
  const delimiter = delimiterOf(text, origin);
  if (delimiter === undefined) return undefined;
  if (origin.cutShort) return outlineOf(text, delimiter, true);
  try {
    return sheetIn(text, delimiter);
  } catch (error) {
    // An outline needs the whole header.
    if (error instanceof RefusalError && /[\r\n]/.test(text.slice(0, HEAD_CHARS))) return outlineOf(text, delimiter);
    throw error;
  }
}
