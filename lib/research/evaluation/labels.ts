// Reads a table of `url,time,label`, and finds the captures that its rows speak of.

import { readAddress } from "../../formats/links/address.ts";
import { LABELS, meansFine } from "../../judge/terms.ts";
import { decodeText } from "../../page/charset.ts";
import { readTable, type TableRow } from "../../page/files/csv.ts";
import { shorten } from "../../page/text.ts";
import { iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { bisect, groupBy } from "../../ports/many.ts";
import { type DateOrder, needsOrder, orderShownBy, type Span, spanOf } from "./times.ts";

export type LabelRow = Span & Readonly<{ row: number; url: string; abnormal: boolean }>;
/** `name` is the file's, for messages. */
export type Labels = Readonly<{ name: string; rows: readonly LabelRow[] }>;

type Cells = Readonly<{ row: number; url: string; time: string; label: string }>;
type Fault = Readonly<{ row: number; fault: string }>;

const HEADINGS = [/^(url|uri|address|link)$/i, /^(time|date|timestamp|date.?time)$/i, /^label$/i];
const FAULTS_SHOWN = 5;
export const MOST_LABELS_BYTES = 50 * 2 ** 20;

/** Whether each label means abnormal. The paper's own wordings are understood too. */
const MEANINGS = new Map<string, boolean>([
  ...LABELS.map((label) => [label, !meansFine(label)] as const),
  ...["abnormal", "change-too-slow", "change-too-fast"].map((label) => [label, true] as const),
  ["normal", false],
]);

function refuseFaults(name: string, faults: readonly Fault[]): void {
  if (faults.length === 0) return;
  const lines = faults.slice(0, FAULTS_SHOWN).map(({ row, fault }) => `${name}, row ${row}: ${fault}`);
  if (faults.length > FAULTS_SHOWN) lines.push(`Rows with a fault: ${faults.length} in all.`);
  throw new RefusalError("invalid", lines.join("\n"));
}

const columnsOf = ({ cells }: TableRow): number[] =>
  HEADINGS.map((heading) => cells.findIndex((cell) => heading.test(cell)));
const isHeader = (row: TableRow): boolean => !columnsOf(row).includes(-1);

/** Titles above the header, repeats of it and comments are passed over. With no header, the columns are in the usual order. */
function cellsOf(name: string, bytes: Uint8Array): Cells[] {
  const table = readTable(decodeText(bytes)).filter(({ cells }) => !cells[0]?.startsWith("#") || cells[0] === "#");
  const header = table.find(isHeader);
  if (!header && !readAddress(table[0]?.cells[0] ?? "").url) {
    throw new RefusalError("invalid", `${name} is not a table of labels. It needs the columns url, time and label.`);
  }
  const columns = header ? columnsOf(header) : [0, 1, 2];
  return table
    .filter((row) => row.number > (header?.number ?? 0) && !isHeader(row))
    .map(({ number, cells }) => {
      const [url = "", time = "", label = ""] = columns.map((column) => cells[column]);
      return { row: number, url, time, label };
    });
}

function labelOf({ row, url, time, label }: Cells, order: DateOrder | undefined): LabelRow | Fault {
  const faulty = (value: string, fault: string): Fault => ({
    row,
    fault: `${JSON.stringify(shorten(value, 80))} ${fault}`,
  });
  const address = readAddress(url);
  if (!address.url) return faulty(url, `cannot be used. ${address.problem}`);
  if (!order && needsOrder(time))
    return faulty(time, "may have its day or its month first. Write the year first, as in 2024-03-01.");
  const span = spanOf(time, order);
  if (!span)
    return faulty(time, "is not a time. Write it as in 2024-03-01T14:30:00Z, or 2024-03-01 for the whole day.");
  const abnormal = MEANINGS.get(label.toLowerCase().replace(/[\s_\p{Pd}]+/gu, "-"));
  if (abnormal === undefined) return faulty(label, `is not a label. Use one of ${LABELS.join(", ")}.`);
  return { row, url: address.url, ...span, abnormal };
}

export function readLabels(name: string, bytes: Uint8Array): Labels {
  if (bytes.length > MOST_LABELS_BYTES) {
    throw new RefusalError(
      "too-large",
      `${name} is over ${MOST_LABELS_BYTES / 2 ** 20} MB. List only the abnormal visits.`,
    );
  }
  const table = cellsOf(name, bytes);
  const orders = [...new Set(table.flatMap(({ time }) => orderShownBy(time) ?? []))];
  const read = table.map((cells) => labelOf(cells, orders.length === 1 ? orders[0] : undefined));
  refuseFaults(
    name,
    read.filter((row) => "fault" in row),
  );
  const rows = read.filter((row) => "url" in row);
  if (!rows.some(({ abnormal }) => abnormal)) {
    throw new RefusalError(
      "invalid",
      `No row of ${name} calls a visit abnormal, so there is nothing to detect. Add some that were.`,
    );
  }
  return { name, rows };
}

type Timed = Readonly<{ url: string; timeMs: number }>;

/** The index of the first capture that is not before `timeMs`. */
const firstFrom = (captures: readonly Timed[], timeMs: number): number =>
  bisect(captures, (capture) => capture.timeMs < timeMs);

/** The captures that are labelled abnormal. Each address's captures must be in order of time. */
export function abnormalAmong<T extends Timed>(captures: readonly T[], { name, rows }: Labels): Set<T> {
  const byUrl = groupBy(captures, ({ url }) => url);
  const labelled = new Map<T, LabelRow>();
  function apply(label: LabelRow): string | undefined {
    const history = byUrl.get(label.url);
    if (!history) return `the files hold no capture of ${label.url}. Add its WARC file, or remove the row.`;
    const first = firstFrom(history, label.fromMs);
    const matched = history.slice(first, firstFrom(history, label.toMs));
    if (matched.length === 0) {
      const near = history.slice(Math.max(0, first - 1), first + 1).map(({ timeMs }) => iso(timeMs));
      return `${label.url} has no capture at ${iso(label.fromMs)}. Did you mean ${near.join(" or ")}?`;
    }
    const rival = matched.map((capture) => labelled.get(capture)).find((other) => other?.abnormal === !label.abnormal);
    for (const capture of matched) labelled.set(capture, label);
    return rival && `row ${rival.row} says the opposite of the same capture. Remove one of them.`;
  }
  refuseFaults(
    name,
    rows.flatMap((label) => {
      const fault = apply(label);
      return fault ? { row: label.row, fault } : [];
    }),
  );
  return new Set([...labelled].filter(([, label]) => label.abnormal).map(([capture]) => capture));
}
