// One visit: the page, then the probe and the registries.

import { hostOf, normalizeUrl } from "../../page/address.ts";
import { hasCredential, isMasked, NEEDS_WHOLE_ADDRESS } from "../../page/credentials.ts";
import type { Exchange, FailureKind } from "../../page/exchange.ts";
import type { Page } from "../../page/page.ts";
import { textOf } from "../../page/text.ts";
import type { Deferred, Visited, VisitRequest, Web } from "../contract.ts";
import type { Core } from "../core.ts";
import { Deferral } from "../pacing/deferral.ts";
import { isFetchable, isSuccess } from "../wire/headers.ts";
import { type Fetched, fetchPage } from "./fetch-page.ts";
import { probe } from "./probe.ts";
import { askRegistry, registryEntry } from "./registries.ts";
import { VisitSession } from "./session.ts";
import { isWorthProbing } from "./soft-404.ts";

const TURNED_AWAY = [202, 401, 402, 403, 405, 406, 418, 429, 451, 503, 999];
/** Bot challenges that answer 200 have less text than this. */
const THIN_PAGE_CHARS = 1000;

function unfetched(url: string, kind: FailureKind, reason: string): Fetched {
  return { exchange: { url, finalUrl: url, failure: { kind, reason } }, unchanged: false, mayKeepCopy: true };
}

/** Whether a page has changed in a way that a change of its site would explain, so that an old probe cannot clear it. */
export const isUpset = (before: Exchange | undefined, now: Exchange): boolean =>
  before !== undefined &&
  (before.probe !== undefined || before.finalUrl !== now.finalUrl || before.titleDigest !== now.titleDigest);

async function probed(
  session: VisitSession,
  request: VisitRequest,
  { exchange, page, body }: Fetched,
): Promise<Exchange> {
  const { url, finalUrl, contentType } = exchange;
  if (!page || !body || !isWorthProbing(exchange, page) || !isSuccess(exchange.status) || exchange.challenge)
    return exchange;
  const wholePage = async (): Promise<Page> =>
    page.focus === "applied"
      ? session.core.readPage(body, { url: finalUrl, contentType, cutShort: page.cutShort })
      : page;
  const suspect = {
    url,
    finalUrl,
    page: wholePage,
    upset: isUpset(request.previous?.exchange, exchange),
    isFile: page.kind !== "html",
    ignoreRobots: request.ignoreRobots === true,
  };
  return { ...exchange, probe: await probe(session, suspect) };
}

async function look(core: Core, request: VisitRequest): Promise<Fetched> {
  const session = new VisitSession(core, request);
  try {
    const fetched = await fetchPage(session, request, { totalMs: core.limits.totalMs, readErrors: true });
    return request.thorough === false ? fetched : { ...fetched, exchange: await probed(session, request, fetched) };
  } finally {
    session.end();
  }
}

function mayHaveBeenTurnedAway({ exchange: { status = 0, failure, challenge }, page }: Fetched): boolean {
  if (failure) return failure.kind === "robots";
  if (challenge || TURNED_AWAY.includes(status)) return true;
  return isSuccess(status) && page?.kind === "html" && textOf(page).length < THIN_PAGE_CHARS;
}

/** When we are backing off from the publisher's host, the DOI can still be checked with its registry. */
function unlessPublisherIsSpared(error: unknown, url: string): Fetched {
  if (!(error instanceof Deferral) || error.host === hostOf(url)) throw error;
  if (error.deferred.cause !== "slowed" && error.deferred.cause !== "left-alone") throw error;
  return unfetched(url, "robots", `It leads to ${error.host}, which is being left alone for now.`);
}

async function lookAndAsk(core: Core, call: Web["call"], request: VisitRequest): Promise<Fetched> {
  const caller = { call, settings: core.settings };
  const entry =
    request.thorough === false || hasCredential(request.url) ? undefined : registryEntry(caller, request.url);
  if (!entry) return look(core, request);
  // The registry's answer may change while the page does not, and an unchanged page would not be assessed again.
  const previous = entry.always || request.previous?.exchange.registry ? undefined : request.previous;
  const fetched = await look(core, { ...request, previous, thorough: false }).catch((error) =>
    unlessPublisherIsSpared(error, request.url),
  );
  if (!entry.always && !mayHaveBeenTurnedAway(fetched)) return fetched;
  return { ...fetched, exchange: { ...fetched.exchange, registry: await askRegistry(caller, entry, request.signal) } };
}

export async function visit(core: Core, call: Web["call"], request: VisitRequest): Promise<Visited | Deferred> {
  const url = normalizeUrl(request.url);
  if (!url || !isFetchable(url)) {
    const reason = url ? "The address is too long to be fetched." : "This is not an http or https address.";
    return { outcome: "visited", ...unfetched(request.url, "invalid", reason) };
  }
  if (isMasked(url)) return { outcome: "visited", ...unfetched(url, "invalid", NEEDS_WHOLE_ADDRESS) };
  try {
    return { outcome: "visited", ...(await lookAndAsk(core, call, { ...request, url })) };
  } catch (error) {
    if (error instanceof Deferral) return error.deferred;
    throw error;
  }
}
