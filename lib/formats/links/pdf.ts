// The links of a PDF: those that can be clicked, and those that are only printed.

import { type PdfPages, readPdfPages } from "../../page/pdf.ts";
import { RefusalError } from "../../ports/errors.ts";
import { type Address, readAddress } from "./address.ts";
import type { Gatherer } from "./gatherer.ts";
import { unbrokenPage } from "./line-breaks.ts";
import { addressesIn } from "./prose.ts";

const LIMITS = { pages: 2000, timeMs: 60_000, memoryMb: 384 } as const;

const gist = ({ url, cited }: Address): string =>
  (url ?? cited).toLowerCase().replace(/^https?:\/\/(www\.|dx\.)?|[-/]/g, "");

export async function readWholePdf(bytes: Uint8Array): Promise<PdfPages> {
  const pdf = await readPdfPages(bytes, LIMITS);
  if (pdf && !pdf.cutShort) return pdf;
  const cause = pdf
    ? "is too long to read in one piece. Split it"
    : "is damaged, locked or too heavy to read. Save a copy without a password";
  throw new RefusalError(pdf ? "too-large" : "invalid", `The PDF ${cause}, and import that.`);
}

/** The clickable ones come first, in the order of `links`. */
export function addressesOnPage({ text, links }: PdfPages["pages"][number]): Address[] {
  const clickable = links.map(readAddress);
  const known = clickable.slice(0, 500).map(gist);
  // What is printed is most often a clickable link again, cut off by a line's end or run into the next word.
  const printed = [...addressesIn(unbrokenPage(text))]
    .map(readAddress)
    // A host with no dot is a sample, or the start of an address that was typeset with spaces.
    .filter(({ url }) => !url || /[.:]/.test(new URL(url).host))
    .filter((address) => !known.some((link) => link.startsWith(gist(address))));
  return [...clickable, ...printed];
}

export async function readPdfLinks(bytes: Uint8Array, found: Gatherer): Promise<void> {
  const pdf = await readWholePdf(bytes);
  for (const [index, page] of pdf.pages.entries()) {
    const addresses = addressesOnPage(page);
    const citedBy = { title: pdf.title, url: found.baseUrl };
    if (addresses.length > 0) found.addRecord(`page ${index + 1}`, addresses, { citedBy });
  }
}
