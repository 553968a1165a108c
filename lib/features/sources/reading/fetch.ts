// Fetches a page or document of a source, unless it is as it was.
import { hostOf } from "../../../page/address.ts";
import type { Exchange } from "../../../page/exchange.ts";
import { hashOf } from "../../../page/fingerprint.ts";
import { editableUrl } from "../../../page/url.ts";
import { iso, SECOND_MS } from "../../../ports/clock.ts";
import { type Downloaded, type DownloadRequest, ServiceBusyError } from "../../../web/contract.ts";
import type { Scan } from "../connectors/connector.ts";
import { credentials } from "../credentials.ts";
import { MOST_DOCUMENT_BYTES } from "./document.ts";

/** Together these stay within the minute in which a job must report. */
const PATIENCE_MS = 10 * SECOND_MS;
const TOTAL_MS = 45 * SECOND_MS;

/** What is kept of an answer, to tell whether the next is the same. */
export type Validators = Pick<Exchange, "etag" | "lastModified"> & Readonly<{ bodyHash?: string }>;

export type Fetched = Downloaded &
  Readonly<{
    /** `moved` is for a redirect that `mayFollow` refused. */
    state: "changed" | "unchanged" | "gone" | "moved" | "failed";
    /** Why it failed, as a sentence. */
    problem?: string;
    validators: Validators;
  }>;

function problemOf(
  { exchange: { failure, status = 0, challenge }, cut }: Downloaded,
  maxBytes: number,
): string | undefined {
  if (failure) return failure.reason;
  if (challenge) return `${challenge} turned the scan away as a robot.`;
  if (status !== 200 && status !== 203) return `It answered with HTTP ${status}.`;
  if (!cut || maxBytes === 0) return undefined;
  return cut === "size" ? `It is larger than ${maxBytes / 2 ** 20} MB.` : "It broke off before its end.";
}

/** It obeys robots.txt. Throws `ServiceBusyError`, which puts the scan down, when the host must be left alone for now. */
export async function fetchIfChanged(
  { home: { web }, signal }: Pick<Scan<unknown>, "home" | "signal">,
  url: string,
  before: Validators = {},
  { maxBytes = MOST_DOCUMENT_BYTES, mayFollow }: Partial<Pick<DownloadRequest, "maxBytes" | "mayFollow">> = {},
): Promise<Fetched> {
  const answer = await web.download({
    ...before,
    url,
    maxBytes,
    mayFollow,
    patienceMs: PATIENCE_MS,
    totalMs: TOTAL_MS,
    signal,
  });
  if (answer.outcome === "deferred")
    throw new ServiceBusyError(`Waiting for ${hostOf(url)} until ${iso(answer.untilMs)}.`, answer.untilMs);
  const { status, etag, lastModified } = answer.exchange;
  if (answer.isStopped) return { ...answer, state: "moved", validators: {} };
  if (status === 404 || status === 410) return { ...answer, state: "gone", validators: {} };
  if (status === 304 && before.bodyHash) return { ...answer, state: "unchanged", validators: before };
  const problem = problemOf(answer, maxBytes);
  if (problem) return { ...answer, state: "failed", problem, validators: before };
  const validators = { etag, lastModified, bodyHash: hashOf(answer.body).slice(0, 16) };
  return { ...answer, state: validators.bodyHash === before.bodyHash ? "unchanged" : "changed", validators };
}

/** The source's address, with the user name and password that are kept for it, if it has any. */
export async function withStoredUser({
  home,
  collectionId,
  key,
  url = "",
}: Pick<Scan<unknown>, "home" | "collectionId" | "key" | "url">): Promise<string> {
  const stored = await credentials.get(home.table, { collectionId, source: key });
  if (!stored || new URL(stored.url).origin !== new URL(url).origin) return url;
  const [username, password] = [stored.user, stored.secret].map(encodeURIComponent);
  return Object.assign(editableUrl(url), { username, password }).href;
}
