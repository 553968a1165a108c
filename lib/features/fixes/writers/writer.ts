// A writer reads and saves the pages of one source. What to change, and the journal, are not its concern.
import { hash } from "node:crypto";
import type { Editable } from "../rewriting/encoding.ts";
import type { Syntax } from "../rewriting/rewrite.ts";

/** A page, record or file as it is now. */
export type Draft = Editable &
  Readonly<{
    syntax: Syntax;
    /** The key under which a scan reports it, and the first word of the version that a scan would report now. */
    scanned?: Readonly<{ key: string; version: string }>;
    /** Why saving this text would change more than was meant, if it would. */
    objectionTo?(text: string): string | undefined;
    /** Answers with what the system has stored, which is not always what it was given. */
    save(bytes: Uint8Array, summary: string): Promise<Uint8Array>;
  }>;

/** A `RefusalError` of the kind `unauthorized` holds for every page of the source. */
export type Writer = Readonly<{
  /** Throws `NotWritable` for a page that only a person can mend. */
  open(recordId: string): Promise<Draft>;
  /** The part of a page's bytes that only an edit changes, if that is not all of them. */
  lastingPartOf?(bytes: Uint8Array): string;
}>;

/** A writer that needs a credential. `verify` throws a refusal unless that credential may write. */
export type SystemWriter = Writer & Readonly<{ verify(): Promise<void> }>;

/** Nothing was written, and trying again would not help. The message says why. */
export class NotWritable extends Error {
  override readonly name = "NotWritable";
}

/** Nothing was written, because someone else saved or deleted the page first. */
export class EditedMeanwhile extends Error {
  override readonly name = "EditedMeanwhile";

  constructor(message = "The page has been edited meanwhile, so it is left as it is.") {
    super(message);
  }
}

export const pageIsGone = (): EditedMeanwhile => new EditedMeanwhile("The page no longer exists.");

export const digestOf = (writer: Writer, bytes: Uint8Array): string =>
  hash("sha256", writer.lastingPartOf?.(bytes) ?? bytes).slice(0, 32);

export const inUtf8 = (text: string): Editable => ({ text, encode: (edited) => Buffer.from(edited) });
