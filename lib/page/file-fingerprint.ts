// A file is known by its content where all of that is read. Otherwise it is known by its bytes, since its text says
// nothing of its pictures, or of what lies past a limit.
import { bufferOf } from "./charset.ts";
import { hashOf } from "./fingerprint.ts";

/** This suffix tells a fingerprint of a file's bytes from one of its text, which stored visits may have. */
const MARK = ".file";
const CONTENT_MARK = ".content";

/** A server that makes a PDF afresh for each reader gives it new dates and ids, and nothing else. */
const PDF_STAMP =
  /\/(?:CreationDate|ModDate) ?\([^()]{0,60}\)|\/ID ?\[[\s<>\da-fA-F]{0,200}\]|:(?:(?:Create|Modify|Metadata)Date|(?:Document|Instance)ID)(?:>|=")[\w:.+-]{0,80}/g;

export function fileFingerprint(body: Uint8Array): string {
  const bytes = bufferOf(body);
  const isPdf = bytes.subarray(0, 1024).includes("%PDF-");
  return hashOf(isPdf ? Buffer.from(bytes.toString("latin1").replace(PDF_STAMP, ""), "latin1") : bytes) + MARK;
}

export const isFileFingerprint = (fingerprint: string | undefined): boolean => fingerprint?.endsWith(MARK) ?? false;

export const contentFingerprint = (parts: readonly string[]): string => hashOf(parts.join("\n")) + CONTENT_MARK;

export const isContentFingerprint = (fingerprint: string | undefined): boolean =>
  fingerprint?.endsWith(CONTENT_MARK) ?? false;
