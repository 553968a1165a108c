// From an address to a page: robots.txt, validators, redirects of both sorts, and reading the body once.

import { normalizeUrl } from "../../page/address.ts";
import { withUserOf } from "../../page/credentials.ts";
import { type Exchange, headerFacts } from "../../page/exchange.ts";
import { hashOf } from "../../page/fingerprint.ts";
import type { Page } from "../../page/page.ts";
import { type Answer, withBody } from "../../page/served.ts";
import { textOf } from "../../page/text.ts";
import type { Visited, VisitRequest } from "../contract.ts";
import { addressInHeader, isFetchable, isSuccess } from "../wire/headers.ts";
import type { HeaderMap, WireResponse } from "../wire/transport.ts";
import { contentOf, isSameBody, pageOf } from "./body.ts";
import { follow } from "./follow.ts";
import { frameToRead, withFrame } from "./frame.ts";
import { obeyRobots } from "./robots.ts";
import type { Ask, VisitSession } from "./session.ts";
import { failIfSilent } from "./silent-host.ts";

/** A page that waits longer than this means to be read: it is a notice, a slide show or a session's time-out. */
const LONGEST_REFRESH_SECONDS = 10;
/** A script on a page with more text than this may have been planted, so that page is kept and its change is judged. */
const MOST_STUB_CHARS = 400;
/** A forwarded domain frames a site, which may itself be a frameset. */
const MOST_NESTED_FRAMES = 2;
const CHAIN_WARNING =
  "The site does not send its intermediate certificate. Most browsers cope, but some programs will not.";

type PageRequest = Pick<VisitRequest, "url" | "ignoreRobots" | "focus" | "previous" | "mayInferTimeout">;
type Previous = VisitRequest["previous"];
export type Fetched = Omit<Visited, "outcome">;

/** What one answer comes to. */
type Reading = Omit<Fetched, "exchange" | "mayKeepCopy"> & Readonly<{ facts: Omit<Exchange, "url" | "finalUrl"> }>;

export const titleDigestOf = ({ title }: Page): string => hashOf(title).slice(0, 6);

/** Validators mean something only at the address that gave them, so a new redirect is always seen. */
function validatorsFor(url: string, previous: Previous): HeaderMap {
  if (previous?.exchange.finalUrl !== url || previous.exchange.status !== 200) return {};
  const { etag, lastModified } = previous.exchange;
  return { ...(etag && { "if-none-match": etag }), ...(lastModified && { "if-modified-since": lastModified }) };
}

function factsOf({ status, headers, incompleteChain }: WireResponse, warning?: string): Reading["facts"] {
  const warnings = [...(incompleteChain ? [CHAIN_WARNING] : []), ...(warning ? [warning] : [])];
  return { status, ...headerFacts(headers), warnings: warnings.length > 0 ? warnings : undefined };
}

function notModified({ exchange, bodyHash }: NonNullable<Previous>, response: WireResponse): Reading {
  const { status, contentType, etag, lastModified, probe, titleDigest } = exchange;
  const { warnings } = factsOf(
    response,
    exchange.warnings?.find((warning) => warning !== CHAIN_WARNING),
  );
  return {
    facts: { status, contentType, etag, lastModified, probe, titleDigest, warnings, notModified: true },
    bodyHash,
    unchanged: true,
  };
}

async function read(
  { core }: VisitSession,
  url: string,
  response: WireResponse,
  { previous, focus }: PageRequest,
): Promise<Reading> {
  const before = previous?.exchange.finalUrl === url ? previous : undefined;
  if (before && response.status === 304) return notModified(before, response);
  // An error's status says enough, whatever became of its body.
  if (!isSuccess(response.status) && response.cut) return { facts: factsOf(response), unchanged: false };
  const content = contentOf(response);
  const { body, bodyHash } = content;
  const facts = factsOf(response, content.warning);
  if (before && isSameBody(before.bodyHash, bodyHash) && before.exchange.status === response.status) {
    const { probe, titleDigest } = before.exchange;
    return { facts: { ...facts, probe, titleDigest }, bodyHash, unchanged: true };
  }
  const page = await pageOf(core.readPage, content, { url, contentType: response.headers["content-type"], focus });
  return { facts: { ...facts, titleDigest: titleDigestOf(page) }, bodyHash, body, page, unchanged: false };
}

function refreshInHeader(url: string, header = ""): Page["markup"]["refresh"] {
  const [, seconds, address] = /^(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(header.slice(0, 2048)) ?? [];
  const target = address && addressInHeader(address, url);
  return target ? { url: target, afterSeconds: Number(seconds) } : undefined;
}

function redirectByScript(page: Page | undefined): Page["markup"]["refresh"] {
  const redirect = page?.markup.scriptRedirect;
  if (!redirect || redirect.partial) return undefined;
  return textOf(page).length + (page.omittedChars ?? 0) <= MOST_STUB_CHARS ? redirect : undefined;
}

function refreshTarget(url: string, { status, headers }: WireResponse, page?: Page): string | undefined {
  const refresh = refreshInHeader(url, headers.refresh) ?? page?.markup.refresh ?? redirectByScript(page);
  if (!refresh || !isSuccess(status) || refresh.afterSeconds > LONGEST_REFRESH_SECONDS) return undefined;
  const target = normalizeUrl(refresh.url, url);
  return target && isFetchable(target) ? target : undefined;
}

type FetchOptions = Readonly<{ totalMs: number; readErrors: boolean }>;

async function fetchDocument(
  session: VisitSession,
  request: PageRequest,
  { totalMs, readErrors }: FetchOptions,
): Promise<Fetched> {
  const passed = new Set<string>();
  let [statusOnly, mayKeepCopy] = [false, true];
  let reading: Reading = { facts: {}, unchanged: false };

  async function ask(url: string): Promise<Ask> {
    reading = { facts: {}, unchanged: false };
    if (!request.ignoreRobots) await obeyRobots(session, url);
    await failIfSilent(session, url, request);
    const { terms } = await session.at(url);
    passed.add(url);
    statusOnly ||= terms.statusOnly === true;
    mayKeepCopy &&= !terms.keepNoCopies;
    if (statusOnly) return { maxBytes: 0 };
    return { maxBytes: session.core.limits.bodyBytes, headers: validatorsFor(url, request.previous) };
  }

  async function onward(url: string, response: WireResponse): Promise<string | undefined> {
    reading = { facts: factsOf(response), unchanged: false };
    if (!statusOnly && (readErrors || isSuccess(response.status)))
      reading = await read(session, url, response, request);
    const target = refreshTarget(url, response, reading.page);
    return target === undefined || passed.has(target) ? undefined : target;
  }

  const answers: Answer[] = [];
  function onAnswer(url: string, { status, headers, body, cut }: WireResponse): void {
    const answer = { url, timeMs: session.core.clock.nowMs(), status, headers };
    answers.push(withBody(answer, cut || statusOnly ? undefined : body));
  }

  const plan = { totalMs, ask, onward, onAnswer };
  const { finalUrl, redirects, movedTo, failure } = await follow(session, request.url, plan);
  const route = { url: request.url, finalUrl, redirects: redirects || undefined };
  if (failure) {
    const { kind, message: reason } = failure;
    return {
      exchange: { ...route, status: reading.facts.status, failure: { kind, reason } },
      answers,
      unchanged: false,
      mayKeepCopy,
    };
  }
  const { facts, ...content } = reading;
  return {
    exchange: { ...route, movedTo: movedTo && withUserOf(request.url, movedTo), ...facts },
    ...content,
    answers: answers.map((answer, at) => (at < answers.length - 1 ? answer : { ...answer, body: undefined })),
    mayKeepCopy,
  };
}

export async function fetchPage(
  session: VisitSession,
  request: PageRequest,
  options: FetchOptions,
  depth = 0,
): Promise<Fetched> {
  // What is in a frame may change while the page around it does not.
  const previous = request.previous?.exchange.frame ? undefined : request.previous;
  const fetched = await fetchDocument(session, { ...request, previous }, options);
  const url = depth < MOST_NESTED_FRAMES && frameToRead(fetched);
  if (!url) return fetched;
  const inFrame = { totalMs: session.core.limits.answerMs, readErrors: false };
  return withFrame(fetched, await fetchPage(session, { ...request, url, previous: undefined }, inFrame, depth + 1));
}
