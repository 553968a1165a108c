// The changes to a data file as the rows of a comparison.

import type { Row, Span } from "../diff.ts";
import { ROW_TAG } from "../page.ts";
import { shorten } from "../text.ts";
import { type DataChanges, type Part, partInWords, type RowChanges, rowInWords, rowsInWords } from "./compare.ts";

/** More than any comparison shows, so that it is known to have been cut. The summary counts them all. */
const MOST_ROWS = 1000;
const MOST_PARTS_NAMED = 12;
const VALUES_CHARS = 120;

const rowOf = (change: "added" | "removed", text: string): Row => ({ change, tag: ROW_TAG, spans: [{ text, change }] });

function partRow(part: Part, at: number): Row {
  const values = at < MOST_PARTS_NAMED ? part.values().slice(0, 30).join(", ").replaceAll("\t", " | ") : "";
  return rowOf(part.change, `T${partInWords(part).slice(1)}${values && `: ${shorten(values, VALUES_CHARS)}`}`);
}

function editedRow([before, after]: readonly [string, string], columns: readonly string[]): Row {
  const [old, now] = [before.split("\t"), after.split("\t")];
  const spans = columns.flatMap((column, at): Span[] => {
    const [label, was = "", is = ""] = [`${at > 0 ? " | " : ""}${column}: `, old[at], now[at]];
    if (was === is) return [{ text: label + is, change: "same" }];
    return [
      { text: label, change: "same" },
      { text: was, change: "removed" },
      { text: is, change: "added" },
    ];
  });
  return { change: "edited", tag: ROW_TAG, spans: spans.filter(({ text }) => text) };
}

const rowsOf = ({ columns, removed, added, edited }: RowChanges): Row[] => [
  ...edited.slice(0, MOST_ROWS).map((pair) => editedRow(pair, columns)),
  ...removed.slice(0, MOST_ROWS).map((row) => rowOf("removed", rowInWords(row, columns))),
  ...added.slice(0, MOST_ROWS).map((row) => rowOf("added", rowInWords(row, columns))),
];

/** A key outside the tables has no row here, since its line of text shows it. */
export const dataRows = ({ parts, tables }: DataChanges): Row[] => [
  ...parts.filter(({ isLine }) => !isLine).map(partRow),
  ...tables.flatMap(rowsOf),
];

export function dataSummary({ parts, tables }: DataChanges): string[] {
  const named = parts.map((part) => `${part.change === "removed" ? "Removed" : "Added"} ${partInWords(part)}`);
  const more = named.length > MOST_PARTS_NAMED ? [`${named.length - MOST_PARTS_NAMED} more were removed or added`] : [];
  return [...named.slice(0, MOST_PARTS_NAMED), ...more, ...tables.flatMap((table) => rowsInWords(table) ?? [])].map(
    (text) => `${text}.`,
  );
}
