// Follows an address through its redirects, for a page, a probe or robots.txt alike.
import { hostOf } from "../../page/address.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { LONGEST_SLOWED_WAIT_MS } from "../pacing/line.ts";
import { timedOut, wasHungUpOn, wasMalformed } from "../wire/failures.ts";
import {
  addressInHeader,
  basicAuthorization,
  isFetchable,
  isRedirect,
  MOST_REDIRECTS,
  retryAfterMs,
  withoutCredentials,
} from "../wire/headers.ts";
import { FetchFailure, type HeaderMap, type WireResponse } from "../wire/transport.ts";
import { type Hop, newAddress } from "./new-address.ts";
import type { Ask, TimeLeft, VisitSession } from "./session.ts";

const MOST_RETRIES = 2;
const MOST_FRAGMENT_CHARS = 500;
/** The pause after a 429 that does not say how long. */
const UNSTATED_SLOWING_MS = 10 * SECOND_MS;

export type Plan = Readonly<{
  totalMs: number;
  /** Called before each request. It may forbid it by throwing a `FetchFailure`. */
  ask(url: string): Ask | Promise<Ask>;
  /** Where an answer that is no HTTP redirect sends its reader all the same. */
  onward?(url: string, response: WireResponse): Promise<string | undefined>;
  /** Hears of each answer, before anything is made of it. */
  onAnswer?(url: string, response: WireResponse): void;
  /** A longer Retry-After is neither waited for nor noted. */
  heedUpToMs?: number;
}>;

/** `isPermanent` says that the first redirect was a permanent one. */
export type Route = Readonly<{ finalUrl: string; redirects: number; movedTo?: string; isPermanent?: boolean }>;
export type Trail = Route &
  Readonly<{ response: WireResponse; failure?: undefined } | { response?: undefined; failure: FetchFailure }>;

/** Notes how long the host asks to be left, and says whether this visit can wait that out. */
async function heedSlowing(
  session: VisitSession,
  url: string,
  { status, headers }: WireResponse,
  plan: Plan,
): Promise<boolean> {
  if (status !== 429 && status !== 503) return false;
  const askedMs = retryAfterMs(headers, session.core.clock.nowMs());
  const slowMs = askedMs ?? (status === 429 ? UNSTATED_SLOWING_MS : 0);
  if (slowMs > (plan.heedUpToMs ?? slowMs)) return false;
  if (slowMs > 0) await (await session.at(url)).line.slowDown(slowMs);
  return askedMs !== undefined && askedMs <= Math.min(session.patienceMs, LONGEST_SLOWED_WAIT_MS / 2);
}

async function sendWithRetries(
  session: VisitSession,
  url: string,
  ask: Ask,
  plan: Plan,
  time: TimeLeft,
): Promise<WireResponse> {
  let lenient = false;
  const mostRetries = ask.body === undefined ? MOST_RETRIES : 0;
  for (let retries = 0; ; retries++) {
    if (time.ms <= 0) throw timedOut(hostOf(url), plan.totalMs);
    try {
      const response = await session.send(url, { ...ask, lenient }, time);
      if (!(await heedSlowing(session, url, response, plan)) || retries >= mostRetries) return response;
    } catch (error) {
      // A server may close a kept connection just as it is used again, so one hang-up proves nothing.
      const curable = wasMalformed(error) ? !lenient : retries === 0 && wasHungUpOn(error);
      if (!curable || retries >= mostRetries) throw error;
      lenient = wasMalformed(error);
    }
  }
}

/** A route in the fragment outlives a redirect, as it does in a browser. */
function redirectTarget(url: string, { headers }: WireResponse): string {
  const location = headers.location ?? "";
  const target = addressInHeader(location, url);
  if (!target || !isFetchable(target)) {
    throw new FetchFailure("redirects", `It redirects to "${location.slice(0, 80)}", which is not a web address.`);
  }
  return location.includes("#") ? target : target + new URL(url).hash;
}

function fragmentOf(url: string, { headers: { location = "" } }: WireResponse): string | undefined {
  if (!location.includes("#")) return undefined;
  return URL.parse(Buffer.from(location, "latin1").toString(), url)?.hash.slice(0, MOST_FRAGMENT_CHARS) || "#";
}

/** Credentials in an address go to its own origin only. */
class Credentials {
  readonly #byOrigin = new Map<string, string>();

  headersFor(address: string): HeaderMap {
    const url = new URL(address);
    const authorization = basicAuthorization(url) ?? this.#byOrigin.get(url.origin);
    if (!authorization) return {};
    this.#byOrigin.set(url.origin, authorization);
    return { authorization };
  }
}

export async function follow(session: VisitSession, start: string, plan: Plan): Promise<Trail> {
  const time = { ms: plan.totalMs };
  const credentials = new Credentials();
  const asked: string[] = [];
  const hops: Hop[] = [];
  let route: Route = { finalUrl: withoutCredentials(start), redirects: 0 };
  try {
    for (let address = start; ; ) {
      const url = route.finalUrl;
      // A return to the same address with a new cookie is not a redirect loop. One return without is allowed too, for a
      // site that is filling its cache.
      const state = `${url} ${session.cookiesFor(url)}`;
      if (asked.indexOf(state) !== asked.lastIndexOf(state))
        throw new FetchFailure("redirects", "It redirects in a loop.");
      asked.push(state);

      const planned = await plan.ask(url);
      const ask = { ...planned, headers: { ...planned.headers, ...credentials.headersFor(address) } };
      const response = await sendWithRetries(session, url, ask, plan, time);
      plan.onAnswer?.(url, response);
      const next = isRedirect(response) ? redirectTarget(url, response) : await plan.onward?.(url, response);
      if (next === undefined)
        return {
          ...route,
          movedTo: hops.length > 0 ? newAddress(withoutCredentials(start), hops) : undefined,
          response,
        };
      if (route.redirects === MOST_REDIRECTS) {
        throw new FetchFailure("redirects", `It redirects more than ${MOST_REDIRECTS} times.`);
      }

      await session.keepCookies(url, response);
      address = next;
      const finalUrl = withoutCredentials(next);
      const isPermanent = response.status === 301 || response.status === 308;
      hops.push({ url: finalUrl, isPermanent, fragment: fragmentOf(url, response) });
      route = { finalUrl, redirects: hops.length, isPermanent: hops[0]?.isPermanent };
    }
  } catch (error) {
    if (error instanceof FetchFailure) return { ...route, failure: error };
    throw error;
  }
}
