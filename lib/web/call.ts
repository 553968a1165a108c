// Calls to APIs, archives and webhooks.
import { hostOf, normalizeUrl } from "../page/address.ts";
import { iso, MINUTE_MS, SECOND_MS } from "../ports/clock.ts";
import { ServiceBusyError, ServiceError, type ServiceReply, type ServiceRequest, type Web } from "./contract.ts";
import type { Core } from "./core.ts";
import { Allowance } from "./pacing/allowance.ts";
import { Deferral } from "./pacing/deferral.ts";
import type { Wait } from "./pacing/lease.ts";
import {
  addressInHeader,
  basicAuthorization,
  headersWhere,
  isFetchable,
  isRedirect,
  MOST_REDIRECTS,
  retryAfterMs,
  withoutCredentials,
} from "./wire/headers.ts";
import { FetchFailure, type HeaderMap, type WireRequest, type WireResponse } from "./wire/transport.ts";

const DEFAULT_PATIENCE_MS = 30 * SECOND_MS;
/** What the Internet Archive asks for when it does not say. */
const UNSTATED_PAUSE_MS = MINUTE_MS;
const MOST_TRIES = 3;

/** Any other header of the caller's may hold a key, and stays with the origin that it was meant for. */
const HARMLESS_HEADERS = /^(accept(-.*)?|range|user-agent)$/;

type Limit = NonNullable<ServiceRequest["limit"]>;
type Hop = Pick<ServiceRequest, "url" | "body" | "trusted"> & Readonly<{ method: string; headers: HeaderMap }>;

function firstHop({ url: address, method = "GET", headers = {}, body, trusted }: ServiceRequest): Hop {
  const url = normalizeUrl(address);
  if (!url || !isFetchable(url)) throw new ServiceError("The service's address is not an http or https address.");
  const authorization = basicAuthorization(new URL(url));
  const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  const all = { ...(authorization && { authorization }), ...Object.fromEntries(named) };
  return { url: withoutCredentials(url), method, headers: all, body, trusted };
}

/** Undefined when the redirect cannot be followed, or would hand the body to another origin. */
function nextHop(hop: Hop, { status, headers }: WireResponse): Hop | undefined {
  const target = addressInHeader(headers.location ?? "", hop.url);
  if (!target || !isFetchable(target)) return undefined;
  const url = withoutCredentials(target);
  const repeats = status >= 307 && hop.method !== "GET";
  if (new URL(url).origin !== new URL(hop.url).origin) {
    if (repeats) return undefined;
    return { url, method: "GET", headers: headersWhere(hop.headers, (name) => HARMLESS_HEADERS.test(name)) };
  }
  if (repeats) return { ...hop, url };
  const kept = headersWhere(hop.headers, (name) => !name.startsWith("content-"));
  return { url, method: "GET", headers: kept, trusted: hop.trusted };
}

function wireRequest({ limits, userAgent }: Core, hop: Hop, request: ServiceRequest): WireRequest {
  const totalMs = request.timeoutMs ?? limits.totalMs;
  const headers = { "user-agent": userAgent, accept: "*/*", "accept-encoding": "gzip, deflate, br", ...hop.headers };
  // A service may think for a long time before its first byte.
  return { ...hop, headers, maxBytes: request.maxBytes ?? limits.bodyBytes, answerMs: totalMs, totalMs };
}

export function createCaller(core: Core): Web["call"] {
  const { table, clock, lines, send } = core;
  const allowances = new Map<string, Allowance>();

  const pauseOf = ({ status, headers }: WireResponse): number =>
    status === 429 ? Math.max(retryAfterMs(headers, clock.nowMs()) ?? UNSTATED_PAUSE_MS, SECOND_MS) : 0;

  async function sendInAllowance(wire: WireRequest, limit: Limit, wait: Wait): Promise<WireResponse> {
    const allowance = allowances.get(limit.name) ?? new Allowance(table, clock, limit.name);
    allowances.set(limit.name, allowance);
    await allowance.take(limit.perMinute, wait);
    const response = await send({ ...wire, signal: wait.signal });
    if (response.status === 429) await allowance.pause(pauseOf(response));
    return response;
  }

  async function sendInTurn(wire: WireRequest, wait: Wait): Promise<WireResponse> {
    const line = await lines.enter(hostOf(wire.url), wait);
    try {
      await line.untilReady(wait, false);
      const response = await line.use((signal) => send({ ...wire, signal }), wait.signal);
      if (response.status === 429) await line.slowDown(pauseOf(response));
      return response;
    } finally {
      line.leave();
    }
  }

  async function sendPatiently(hop: Hop, request: ServiceRequest, patienceMs: number): Promise<WireResponse> {
    const wire = wireRequest(core, hop, request);
    const wait = { deadlineMs: clock.nowMs() + patienceMs, signal: request.signal };
    for (let tries = 1; ; tries++) {
      const response = await (request.limit ? sendInAllowance(wire, request.limit, wait) : sendInTurn(wire, wait));
      if (response.status !== 429) return response;
      if (tries === MOST_TRIES) throw new Deferral(hostOf(hop.url), "slowed", clock.nowMs() + pauseOf(response));
    }
  }

  async function followRedirects(request: ServiceRequest): Promise<ServiceReply> {
    const { patienceMs = DEFAULT_PATIENCE_MS } = request;
    let hop = firstHop(request);
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const response = await sendPatiently(
        hop,
        request,
        redirects ? Math.max(patienceMs, DEFAULT_PATIENCE_MS) : patienceMs,
      );
      const next = request.redirect !== "manual" && isRedirect(response) ? nextHop(hop, response) : undefined;
      const { status, headers, cookies, body, cut } = response;
      if (!next) return { status, finalUrl: hop.url, headers, cookies, body, cutShort: cut !== undefined };
      hop = next;
    }
    throw new ServiceError(`${hostOf(hop.url)} redirects more than ${MOST_REDIRECTS} times.`);
  }

  return (request) =>
    followRedirects(request).catch((error) => {
      if (error instanceof FetchFailure) throw new ServiceError(error.message, { cause: error });
      if (!(error instanceof Deferral) && !request.signal?.aborted) throw error;
      const untilMs = error instanceof Deferral ? error.deferred.untilMs : clock.nowMs();
      throw new ServiceBusyError(`${hostOf(request.url)} is busy. Try again after ${iso(untilMs)}.`, untilMs);
    });
}
