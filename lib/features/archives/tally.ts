// What came of a backfill, in figures and in the words that the console and the command line share.
import { counted, grouped } from "../../stats/figures.ts";

export type BackfillTally = Readonly<{
  links: number;
  captures: number;
  wentWrong: number;
  /** Links that the archive failed on, that it was not asked about, and whose copies it refused to list. */
  failed: number;
  skipped: number;
  withheld?: number;
  /** Copies that it listed but would not serve, and those that it failed on. */
  unserved?: number;
  unfetched?: number;
  /** The last thing that went wrong. */
  problem?: string;
}>;

export const NOTHING_YET: BackfillTally = {
  ...{ links: 0, captures: 0, wentWrong: 0 },
  ...{ failed: 0, skipped: 0, withheld: 0, unserved: 0, unfetched: 0 },
};

/** Something that a backfill did not get. */
export type Shortfall = Readonly<{
  kind: "failed" | "skipped" | "withheld" | "unserved" | "unfetched";
  problem?: string;
}>;

export const withShortfall = (tally: BackfillTally, { kind, problem = tally.problem }: Shortfall): BackfillTally => ({
  ...tally,
  [kind]: (tally[kind] ?? 0) + 1,
  problem,
});

/** Whether another backfill may well get more. */
export const isWorthRepeating = ({ failed, unfetched = 0 }: BackfillTally): boolean => failed + unfetched > 0;

export const copiesCounted = (count: number, adjective = ""): string =>
  `${grouped(count)} ${adjective}${count === 1 ? "copy" : "copies"}`;

/** A sentence for each kind of shortfall. Only where there is none does an empty backfill show that there are no copies. */
export function shortfallsIn(tally: BackfillTally): string[] {
  const { failed, skipped, withheld, unserved, unfetched, problem } = tally;
  const sentences = [
    skipped &&
      `Left out ${counted(skipped, "link")} whose address is not public or holds a credential, or whose host forbids copies.`,
    withheld && `The archive refused to list the copies of ${counted(withheld, "link")}.`,
    unserved && `The archive would not serve ${copiesCounted(unserved)} that it lists.`,
    failed && `The archive failed on ${counted(failed, "link")}.`,
    unfetched && `The archive failed on ${copiesCounted(unfetched)}.`,
    problem,
    isWorthRepeating(tally) && "Start again to fetch only what is missing.",
  ];
  return sentences.flatMap((sentence) => sentence || []);
}
