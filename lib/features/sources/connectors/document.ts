// One page or document: HTML, Markdown, BibTeX, PDF, DOCX or ODT.
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { documentFormatOf } from "../../../formats/documents/read.ts";
import { readRange } from "../../../formats/source.ts";
import { hasCredential } from "../../../page/credentials.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { fileDigestOf } from "../memory.ts";
import { fileNameIn, MOST_DOCUMENT_BYTES, readCitingDocument } from "../reading/document.ts";
import { fetchIfChanged, withStoredUser } from "../reading/fetch.ts";
import type { Connector, PageReport, Scan } from "./connector.ts";

const key = "document";

async function citingIn(
  bytes: Uint8Array,
  origin: Parameters<typeof readCitingDocument>[1],
): Promise<NonNullable<PageReport["page"]>> {
  const document = await readCitingDocument(bytes, origin);
  if (!document)
    throw new RefusalError("invalid", `${origin.name} is no longer a page or document that linkdrift can read.`);
  return { ...document, title: document.title ?? origin.name };
}

async function fromAddress(scan: Scan<unknown>, url: string): Promise<PageReport> {
  const whole = await withStoredUser(scan);
  const { state, problem, body, exchange, validators } = await fetchIfChanged(
    scan,
    whole,
    JSON.parse(scan.known.get(key) || "{}"),
  );
  if (state === "unchanged") return { key };
  if (state !== "changed")
    throw new RefusalError("invalid", `${url} could not be read. ${problem ?? "It is no longer there."}`);
  const page = await citingIn(body, {
    name: fileNameIn(exchange.finalUrl),
    url: exchange.finalUrl,
    contentType: exchange.contentType,
  });
  return { key, version: JSON.stringify(validators), page: { ...page, url, isPublic: !hasCredential(whole) } };
}

async function fromFile({ file, path }: Scan<unknown>): Promise<PageReport> {
  const bytes = await file();
  const name = basename(bytes.name);
  if (bytes.sizeBytes > MOST_DOCUMENT_BYTES)
    throw new RefusalError("too-large", `${name} is larger than ${MOST_DOCUMENT_BYTES / 2 ** 20} MB. Split it.`);
  const whole = await readRange(bytes, { start: 0, end: bytes.sizeBytes });
  const page = await citingIn(whole, { name });
  return {
    key,
    version: `${fileDigestOf(whole)} ${whole.length}`,
    page: { ...page, recordId: name, url: path && pathToFileURL(path).href },
  };
}

export const connector: Connector = {
  recognize({ bytes, head, name, answer, isChosen }) {
    const format = documentFormatOf(bytes, { name, contentType: answer?.headers["content-type"] });
    if (!format || (answer && answer.status !== 200)) return undefined;
    // A page at an address stands for its site, and a browser's bookmarks are a list.
    const isSomethingElse = format === "html" && (answer !== undefined || /NETSCAPE-Bookmark/i.test(head));
    return isSomethingElse && !isChosen ? undefined : {};
  },
  async *read(scan) {
    yield { reports: [await (scan.url === undefined ? fromFile(scan) : fromAddress(scan, scan.url))] };
    return {};
  },
};
