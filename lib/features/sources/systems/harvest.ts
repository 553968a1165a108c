// The requests and answers of OAI-PMH 2.0.

import { decodeText } from "../../../page/charset.ts";
import { childrenOf, readXml, rootOf, textIn, type XmlElement } from "../../../page/files/xml.ts";
import { editableUrl, parseUrl } from "../../../page/url.ts";
import { MINUTE_MS, SECOND_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { idFrom } from "../../../ports/ids.ts";
import type { Home } from "../../../settings/home.ts";
import { ServiceBusyError, ServiceError } from "../../../web/contract.ts";
import { getFrom, withParameters } from "./api.ts";

/** A deleted record has no metadata. */
export type OaiRecord = Readonly<{ id: string; version: string; metadata?: XmlElement }>;

export type Answer = Readonly<{
  records: readonly OaiRecord[];
  /** The repository's own clock, and its own address. */
  date?: string;
  baseUrl?: string;
  token?: string;
  identify?: XmlElement;
  error?: Readonly<{ code: string; message: string }>;
}>;

const LONGEST_WAIT_MS = 60 * MINUTE_MS;
const VERB_ARGUMENTS = ["verb", "metadataPrefix", "set", "from", "until", "identifier", "resumptionToken"];

export function baseUrlOf(address: string): string {
  const url = editableUrl(address);
  for (const name of VERB_ARGUMENTS) url.searchParams.delete(name);
  return url.href;
}

export function readAnswer(bytes: Uint8Array, contentType?: string): Answer {
  const xml = decodeText(bytes, contentType);
  // The records that a broken-off answer lacks, and all that its token would have brought, would count as gone.
  if (rootOf(xml) !== "oai-pmh" || !/<\/(\w+:)?OAI-PMH\s*>/i.test(xml.slice(-5000)))
    throw new ServiceError("The repository's answer is not OAI-PMH, or is cut off.");
  const records: OaiRecord[] = [];
  let root: XmlElement | undefined;
  readXml(xml, {
    record(record, ancestors) {
      const [header] = childrenOf(record, "header");
      // MARCXML has records of its own inside the metadata.
      if (!header) return void ancestors.at(-1)?.children.push(record);
      const id = textIn(header, "identifier")?.replace(/\s/g, "%20") ?? "";
      const metadata = header.attributes.status === "deleted" ? undefined : childrenOf(record, "metadata")[0];
      // A datestamp may name only the day, in which the record can change twice.
      const version = idFrom(textIn(header, "datestamp") ?? "", JSON.stringify(metadata ?? "")).slice(0, 16);
      records.push({ id, version, metadata });
    },
    "oai-pmh"(element) {
      root = element;
    },
  });
  const [token] = childrenOf(childrenOf(root, "listrecords")[0], "resumptiontoken");
  const [error] = childrenOf(root, "error");
  const [identify, list] = [childrenOf(root, "identify")[0], childrenOf(root, "listrecords")[0]];
  if (!identify && !list && !error && records.length === 0)
    throw new RefusalError("invalid", "This answer holds no records. Ask the repository with verb=ListRecords.");
  return {
    ...{
      records,
      identify,
      date: textIn(root, "responsedate"),
      baseUrl: parseUrl(textIn(root, "request") ?? "")?.href,
    },
    token: token?.text.trim() || undefined,
    error: error && { code: error.attributes.code ?? "", message: error.text.trim().slice(0, 300) },
  };
}

/** `expected` are the codes of the errors that the caller deals with. */
export async function askRepository(
  { home: { web, clock }, signal }: Readonly<{ home: Home; signal?: AbortSignal }>,
  address: string,
  request: Readonly<Record<string, string | undefined>>,
  ...expected: readonly string[]
): Promise<Answer> {
  const url = withParameters(baseUrlOf(address), request);
  const { status, headers, body, cutShort } = await getFrom(web.call, url, signal);
  // This is how a repository paces a harvest.
  const pauseMs = status === 503 ? Number(headers["retry-after"]) * SECOND_MS : Number.NaN;
  if (pauseMs <= LONGEST_WAIT_MS)
    throw new ServiceBusyError("The repository has asked us to wait.", clock.nowMs() + pauseMs);
  // Some repositories send the protocol's own errors with a status of 400 or 422.
  if (cutShort || (status !== 200 && status !== 400 && status !== 422))
    throw new ServiceError(`The repository answered HTTP ${status}, and no whole list of records.`);
  const answer = readAnswer(body, headers["content-type"]);
  const { error } = answer;
  if (error && !expected.includes(error.code))
    throw new RefusalError("invalid", `The repository answered with an error (${error.code}: ${error.message}).`);
  return answer;
}
