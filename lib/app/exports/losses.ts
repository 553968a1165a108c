import { counted } from "../../stats/figures.ts";

/** What an export lacks, each count with its first examples. All are absent from a whole export. */
export type Losses = Readonly<{
  /** Stored copies that could not be read. */
  lost?: number;
  lostExamples?: readonly string[];
  /** MARC records that have a fix, but cannot be written whole. */
  unwritable?: number;
  unwritableExamples?: readonly string[];
  /** The first few sources that have fixes for which no MARC record is kept. Most are no MARC at all. */
  unkeptLists?: readonly string[];
}>;

export const MOST_LOST_NAMED = 10;

const named = (count: number, examples: readonly string[] = []): string =>
  examples.join(", ") + (count > examples.length ? `, and ${count - examples.length} more` : "");

export function describeLosses(losses: Losses): string | undefined {
  const { lost, lostExamples, unwritable, unwritableExamples, unkeptLists } = losses;
  const sentences = [
    lost &&
      `The file lacks ${counted(lost, "snapshot")}, damaged or missing in the store: ${named(lost, lostExamples)}.`,
    unwritable &&
      `The file lacks ${counted(unwritable, "record")} that cannot be written whole as binary MARC, and must be corrected by hand: ${named(unwritable, unwritableExamples)}.`,
    unkeptLists &&
      `No MARC records are kept for some fixes, from ${unkeptLists.map((name) => name || "pasted text").join(", ")}. A MARC file that an earlier version of linkdrift read must be imported again under the same name. Other sources' fixes are in the CSV export.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}
