// What a run says of each citation.
import { masked } from "../../page/credentials.ts";
import type { Destinations } from "./destinations.ts";
import type { Page, Target } from "./plan.ts";
import type { Edit } from "./rewriting/rewrite.ts";

export const NO_OUTCOMES = {
  "would-fix": 0,
  fixed: 0,
  "would-undo": 0,
  undone: 0,
  skipped: 0,
  "by-hand": 0,
  failed: 0,
};
export type Tally = Readonly<typeof NO_OUTCOMES>;
export type Outcome = keyof Tally;

/** The first place in the page's own markup that changes. `times` is how many places do. */
export type Excerpt = Readonly<{ lead: string; before: string; after: string; rest: string; times: number }>;

export type Result = Readonly<{ outcome: Outcome; reason?: string; excerpt?: Excerpt }>;

export type FixRow = Result &
  Readonly<Record<"oldUrl" | "newUrl" | "resourceId", string>> &
  Readonly<Record<"citingUrl" | "citedBy" | "recordId" | "source" | "editUrl", string | null>>;

export function rowOf(destinations: Destinations, page: Page, { citation, newUrl }: Target, result: Result): FixRow {
  return {
    citingUrl: citation.url ?? null,
    oldUrl: citation.cited,
    newUrl,
    ...result,
    citedBy: citation.title ?? null,
    recordId: citation.recordId ?? page.recordId ?? null,
    source: destinations.sourceFor(citation.source)?.name ?? citation.source ?? null,
    editUrl: citation.editUrl ?? null,
    resourceId: citation.resourceId,
  };
}

const AROUND_CHARS = 50;
/** A neighbouring address is masked before it is cut, since half of one no longer shows that it holds a credential. */
const MASKED_CHARS = 2000;

export function excerptOf(text: string, edits: readonly Edit[]): Excerpt {
  const { start, end, text: after } = edits.reduce((a, b) => (b.start < a.start ? b : a));
  const lead = masked(text.slice(Math.max(0, start - MASKED_CHARS), start)).replace(/^.*\n/s, "");
  const rest = masked(text.slice(end, end + MASKED_CHARS)).replace(/[\r\n].*/s, "");
  return {
    lead: (lead.length > AROUND_CHARS ? `…${lead.slice(-AROUND_CHARS)}` : lead).toWellFormed(),
    before: text.slice(start, end),
    after,
    rest: (rest.length > AROUND_CHARS ? `${rest.slice(0, AROUND_CHARS)}…` : rest).toWellFormed(),
    times: edits.length,
  };
}
