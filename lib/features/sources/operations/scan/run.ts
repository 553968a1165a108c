// What the steps of a scan have in common.
import type { Iso } from "../../../../ports/clock.ts";
import type { Home } from "../../../../settings/home.ts";
import type { Source } from "../../record.ts";

export type ScanInput = Pick<Source, "id" | "key" | "kind" | "url" | "path" | "options"> &
  Readonly<{
    /** The key of an uploaded file, and its name. */
    blob?: string;
    fileName?: string;
    dryRun?: boolean;
    /** Until a scan has ended after this time, every page is read whatever its version. The schedule repeats this input. */
    afreshAt?: Iso;
  }>;

export type Run = Readonly<{
  home: Home;
  jobId: string;
  collectionId: string;
  by: string;
  input: ScanInput;
  isAfresh: boolean;
  signal?: AbortSignal;
}>;

export const OUTCOMES = ["added", "known", "skipped", "invalid", "retired"] as const;

/** One for each address that the source cites, and for each link that nothing cites any more. */
export type ScanRow = Readonly<{
  url: string;
  title: string | null;
  outcome: (typeof OUTCOMES)[number];
  reason?: string;
  /** It is within the site, and leads nowhere. */
  isBroken?: boolean;
}>;

export type Tally = Readonly<Record<ScanRow["outcome"] | "citations" | "broken", number>>;

export const NOTHING: Tally = { added: 0, known: 0, skipped: 0, invalid: 0, retired: 0, citations: 0, broken: 0 };

export const BROKEN = "It is a broken link within the site.";
