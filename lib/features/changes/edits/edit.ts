import { idFrom } from "../../../ports/ids.ts";

export type FileKind = "data" | "document";

/** One passage, link or file that differs between two versions. With no `before` it was added, and with no `after` removed. */
export type Edit = Readonly<{
  /** `data` is a part of a data file, or some of its rows. Its `label` says what was done to them. */
  kind: "text" | "link" | "file" | "data";
  /** Equal for the same edit on any page. */
  key: number;
  /** A passage, an address, or a file's size. */
  before?: string;
  after?: string;
  /** A link's words, or what stands before a passage that is too short to be understood alone. */
  label?: string;
  /** Where it is, unless that is in the visible main text. */
  place?: "title" | "frame" | "hidden";
  /** What a link leads to. For an edit of data, it marks a loss. */
  file?: FileKind;
}>;

/** An edit as it is found, with what its weight is worked out from. */
export type FoundEdit = Edit &
  Readonly<{
    wordsRemoved: number;
    wordsAdded: number;
    /** The weight of an edit of data, which is not counted in words. */
    amount?: number;
    /** Only punctuation, spelling or the way to the same file has changed. */
    isSlight?: boolean;
    /** Only figures have changed. This is the key of the words around them. */
    shape?: number;
    /** The index of its block in each version. */
    blockBefore?: number;
    blockAfter?: number;
  }>;

/** 48 bits, which a number holds exactly. These are stored. */
export const keyOf = (...parts: readonly string[]): number => Number.parseInt(idFrom(...parts).slice(0, 12), 16);

const LONG_RUN = /[\w+=-]{12,}/g;
const LETTER_THEN_DIGIT = /[a-z]\d/gi;

/** Takes out nonces, build hashes and session ids: long runs in which letters and digits take turns, as no name's do. */
export const withoutTokens = (text: string): string =>
  /\d/.test(text) ? text.replace(LONG_RUN, (run) => (isToken(run) ? "" : run)) : text;

const isToken = (run: string): boolean => (run.match(LETTER_THEN_DIGIT)?.length ?? 0) >= 3 || isHex(run);
const isHex = (run: string): boolean => /^[\da-f-]+$/.test(run) && /[a-f]/.test(run) && /\d/.test(run);

/** What is left of two lists once each item has been struck out with one of the same key in the other. */
export function unmatched<T>(before: readonly T[], after: readonly T[], keyFor: (item: T) => string): [T[], T[]] {
  const waiting = new Map<string, number>();
  const keys = before.map(keyFor);
  for (const key of keys) waiting.set(key, (waiting.get(key) ?? 0) + 1);
  function draws(key: string): boolean {
    const count = waiting.get(key) ?? 0;
    if (count > 0) waiting.set(key, count - 1);
    return count > 0;
  }
  const come = after.filter((item) => !draws(keyFor(item)));
  return [before.filter((_, at) => draws(keys[at] as string)), come];
}
