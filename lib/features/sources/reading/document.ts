// Reads a stranger's page or document as a citing page.
import type { CitingDocument } from "../../../formats/documents/citing.ts";
import { documentFormatOf, readDocument } from "../../../formats/documents/read.ts";
import { readIsolated } from "../../../formats/isolated.ts";

export const MOST_DOCUMENT_BYTES = 50 * 1024 * 1024;

type Origin = Readonly<{ name?: string; url?: string; contentType?: string }>;

/**
 * Undefined for a file that is no page or document, and a `RefusalError` for one that cannot be read. The readers of
 * HTML and PDF have limits of their own, and the rest get a process that can be ended.
 */
export function readCitingDocument(
  bytes: Uint8Array,
  { name, url, contentType }: Origin,
): Promise<CitingDocument | undefined> {
  const options = { name, baseUrl: url, contentType };
  const format = documentFormatOf(bytes, options) ?? "html";
  return format === "html" || format === "pdf"
    ? readDocument(bytes, options)
    : readIsolated("document", bytes, options);
}

/** The last part of an address's path, as a person would write it. */
export function fileNameIn(url: string): string {
  const name = new URL(url).pathname.split("/").at(-1) ?? "";
  return new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? name;
}
