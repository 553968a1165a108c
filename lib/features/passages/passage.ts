// The parts of a page that can be dated: the sub-documents of Zhao and Hauff (2016).
import type { Block, Page } from "../../page/page.ts";
import type { Iso } from "../../ports/clock.ts";

/** Anything shorter recurs by chance, so finding it in an earlier copy proves nothing. */
export const SHORTEST_PASSAGE_CHARACTERS = 50;
const MOST_PASSAGES = 5000;

/** `block` is its index among the page's blocks. */
export type Passage = Readonly<{ text: string; block: number }>;

export type DatedPassage = Passage &
  Readonly<{
    /** Observed: the first copy that has it. Inferred: the date that the page gives it, or the middle of its periods. */
    firstSeen?: Iso;
    method: "observed" | "inferred" | "unknown";
    /** It appeared after this time. Absent when it may be of any age. */
    after?: Iso;
    /** It was there by this time. */
    by: Iso;
    /** When it took its present wording, if it was first seen in another. */
    editedAt?: Iso;
    /** For an inferred date, the chance that the passage appeared between `after` and `by`. */
    confidence?: number;
  }>;

export type ObservedPassage = DatedPassage & Readonly<{ firstSeen: Iso }>;

/** What a reader is told when no date could be observed. */
export const WITHOUT_HISTORY =
  "There is no earlier copy of this page, so dates are inferred from those that it states. " +
  "A date is given only where it is right at least four times in five, and the rest are unknown.";

const isPassage = ({ text, hidden }: Block): boolean => !hidden && text.length >= SHORTEST_PASSAGE_CHARACTERS;

export const passagesOf = (page: Page): Passage[] =>
  page.blocks
    .flatMap((block, index) => (isPassage(block) ? { text: block.text, block: index } : []))
    .slice(0, MOST_PASSAGES);
