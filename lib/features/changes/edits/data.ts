// The edits to a data file: each sheet and column that went or came, and the rows of each table taken together.
import {
  type DataChanges,
  type Part,
  partInWords,
  type RowChanges,
  rowInWords,
  rowsInWords,
} from "../../../page/files/compare.ts";
import { MAX_TEXT_CHARS } from "../../../page/limits.ts";
import { type FoundEdit, keyOf } from "./edit.ts";

/** In words removed, as all weights are. A part outweighs any rows, so that it leads the summary. */
const WEIGHT = { partRemoved: 200, partAdded: 20, rowRemoved: 5, rowEdited: 5, rowAdded: 0.5, mostOfRows: 150 };
/** Up to this many edited rows of a table are shown one by one. */
const MOST_ROWS_APART = 20;
const MOST_PARTS_WITH_VALUES = 40;
const NO_WORDS = { wordsRemoved: 0, wordsAdded: 0 };

/** Watched terms are counted in this text. */
const textOf = (values: readonly string[]): string | undefined =>
  values.join("; ").slice(0, MAX_TEXT_CHARS).replaceAll("\t", " | ") || undefined;

export function partEdit(part: Part, at: number): FoundEdit {
  const isLost = part.change === "removed";
  const label = `${isLost ? "Removed" : "Added"} ${partInWords(part)}`;
  const values = at < MOST_PARTS_WITH_VALUES ? textOf(part.values()) : undefined;
  // A key's own line of text already counts the terms in its name.
  const text = part.isLine ? "…" : [part.name, values].filter(Boolean).join(": ");
  return {
    ...{ kind: "data", key: keyOf(label), label, ...NO_WORDS },
    ...(isLost
      ? { before: text, file: "data", amount: WEIGHT.partRemoved }
      : { after: text, amount: WEIGHT.partAdded }),
  };
}

function rowEdits(changes: RowChanges, fingerprints: string): FoundEdit[] {
  const { columns, within, removed, added, edited } = changes;
  const isFew = edited.length <= MOST_ROWS_APART;
  const apart = (isFew ? edited : []).map(([old, now]): FoundEdit => {
    const [before, after] = [rowInWords(old, columns), rowInWords(now, columns)];
    return { kind: "text", key: keyOf(before, after), before, after, ...NO_WORDS };
  });
  const together = isFew ? [] : edited;
  const label = rowsInWords({ ...changes, edited: together });
  if (!label) return apart;
  const lost = changes.after.hasMoreRows ? 0 : Math.max(0, changes.before.rowCount - changes.after.rowCount);
  // Rows that make way for new ones weigh only as much as those do.
  const amount =
    WEIGHT.rowRemoved * lost + WEIGHT.rowEdited * together.length + WEIGHT.rowAdded * Math.max(1, added.length);
  const isGutted = lost * 2 > changes.before.rowCount;
  const before = textOf([...removed, ...together.map(([old]) => old)]);
  const after = textOf([...added, ...together.map(([, now]) => now)]);
  // Rows that were only counted have no text.
  const counted = before || after ? {} : { [lost > 0 ? "before" : "after"]: "…" };
  return [
    {
      ...{ kind: "data", key: keyOf(fingerprints, within), label, before, after, ...counted, ...NO_WORDS },
      amount: Math.min(amount, WEIGHT.mostOfRows),
      file: isGutted ? "data" : undefined,
    },
    ...apart,
  ];
}

/** `fingerprints` are those of the two versions. */
export const dataEdits = ({ parts, tables }: DataChanges, fingerprints: string): FoundEdit[] => [
  ...parts.map(partEdit),
  ...tables.flatMap((table) => rowEdits(table, fingerprints)),
];
