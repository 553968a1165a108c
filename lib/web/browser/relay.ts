// Answers a browser's requests with our own client, so that the guard, robots.txt and the pacing hold for each.

import { domainOf, hostOf, normalizeUrl } from "../../page/address.ts";
import { type EchoMask, echoMaskOf } from "../../page/credentials.ts";
import type { PictureRequest } from "../contract.ts";
import { Deferral } from "../pacing/deferral.ts";
import { follow, type Trail } from "../visit/follow.ts";
import { obeyRobots } from "../visit/robots.ts";
import type { Ask, VisitSession } from "../visit/session.ts";
import { headersWhere, isFetchable } from "../wire/headers.ts";
import type { HeaderMap, WireResponse } from "../wire/transport.ts";
import type { Answer, Asked } from "./messages.ts";

/** What one page may be given in all. */
export type Allowance = Readonly<{
  requests: number;
  bytes: number;
  /** For each part but the page itself. */
  partBytes: number;
  /** After this long, further requests are denied. */
  ms?: number;
  /** What is drawn will be kept, so nothing is taken from a host whose rule forbids copies. */
  isKept?: boolean;
}>;

const OURS_TO_SET = /^(:|host$|user-agent$|accept-encoding$|content-length$|connection$|upgrade|sec-|proxy-)/;
const OF_THE_WIRE = /^(content-encoding|content-length|transfer-encoding|connection|link|alt-svc|nel|report)/;

const without = (headers: HeaderMap, names: RegExp): HeaderMap => headersWhere(headers, (name) => !names.test(name));
const originOf = (url: string): string => new URL(url).origin;
const withoutFragment = (url: string): string => url.replace(/#.*/, "");

function answerOf({ status, headers, cookies, body }: WireResponse): Answer {
  return {
    // The browser would follow a redirect by itself, past the relay.
    status: status >= 300 && status < 400 ? 502 : status,
    headers: {
      // Playwright lets any origin read an answer that does not say who may.
      "access-control-allow-origin": "https://nobody.invalid",
      ...without(headers, OF_THE_WIRE),
      ...(cookies && { "set-cookie": cookies.join("\n") }),
    },
    body,
  };
}

export class Relay {
  /** The page that the browser was last given. */
  document?: Trail;
  /** Whether the page was denied something of its own site's, so that it may not be what a reader sees. */
  hindered = false;
  mayKeepCopy = true;
  readonly #session: VisitSession;
  readonly #ignoreRobots: boolean;
  /** Pages that were fetched in following a redirect, and that the browser is about to ask for. */
  readonly #ready = new Map<string, Trail>();
  readonly #allowance: Allowance;
  #deadlineMs = Infinity;
  #requestsLeft: number;
  #bytesLeft: number;
  #link?: Readonly<{ origin: string; mask?: EchoMask }>;
  #last: Promise<unknown> = Promise.resolve();

  constructor(session: VisitSession, ignoreRobots: boolean, allowance: Allowance) {
    this.#session = session;
    this.#ignoreRobots = ignoreRobots;
    this.#allowance = allowance;
    this.#requestsLeft = allowance.requests;
    this.#bytesLeft = allowance.bytes;
  }

  /** Fetches the first page, unless it is at hand. */
  async open(url: string, fetched?: PictureRequest["fetched"]): Promise<Trail> {
    this.#link = { origin: originOf(url), mask: echoMaskOf(url) };
    this.document = fetched ? { finalUrl: url, redirects: 0, response: fetched } : await this.#fetch(url, {});
    this.#deadlineMs = performance.now() + (this.#allowance.ms ?? Infinity);
    this.#ready.set(withoutFragment(this.document.finalUrl), this.document);
    return this.document;
  }

  /** One at a time. It never throws. */
  answer(asked: Asked): Promise<Answer> {
    const answer = this.#relay(asked)
      .catch(() => this.#deny(asked))
      .finally(() => this.#session.leavePlace());
    this.#last = answer;
    return answer;
  }

  /** Resolves when no request is under way. Abort the session's signal first. */
  ended(): Promise<unknown> {
    this.#requestsLeft = 0;
    return this.#last;
  }

  #isOwnSite(url: string): boolean {
    return domainOf(hostOf(url)) === domainOf(hostOf(this.document?.finalUrl ?? url));
  }

  #deny({ url, purpose }: Asked): Answer {
    this.hindered ||= purpose === "script" || this.#isOwnSite(url);
    return "failed";
  }

  /**
   * Whether the browser's request is passed on. Frames are not, since their text is not the page's. A POST is passed on
   * only if a script sends it to the page's own site, where it is most likely a query.
   */
  #mayRelay({ method, purpose }: Asked, url: string): boolean {
    if (purpose === "frame") return false;
    return method === "GET" || (method === "POST" && purpose !== "page" && this.#isOwnSite(url));
  }

  async #relay(asked: Asked): Promise<Answer> {
    const url = normalizeUrl(asked.url);
    if (!url || !isFetchable(url) || !this.#mayRelay(asked, url)) return "ignored";
    if (this.#requestsLeft-- <= 0 || this.#bytesLeft <= 0 || asked.body === "too large") return this.#deny(asked);
    if (performance.now() > this.#deadlineMs && !this.#ready.has(withoutFragment(url))) return this.#deny(asked);
    const ask = { method: asked.method, headers: without(asked.headers, OURS_TO_SET), body: asked.body };
    // Counters and advertisements are told the page's address, in their own query or as the referrer.
    const mask = originOf(url) === this.#link?.origin ? undefined : this.#link?.mask;
    if (mask && asked.purpose !== "page" && !this.#isOwnSite(url) && mask.data(url) !== url) return "ignored";
    if (mask) ask.headers = without(ask.headers, /^referer$/);
    if (asked.purpose === "page") return this.#navigate(url, ask);

    const { response, finalUrl } = await this.#fetch(url, ask, this.#allowance.partBytes);
    if (!response || response.cut) return this.#deny(asked);
    // The browser cannot see that the answer came from another origin, so it cannot keep a script from reading it.
    const foreign = originOf(finalUrl) !== originOf(url) && asked.purpose !== "script";
    if (foreign && response.headers["access-control-allow-origin"] !== "*") return this.#deny(asked);
    return answerOf(response);
  }

  async #navigate(url: string, ask: Partial<Ask>): Promise<Answer> {
    const trail = this.#ready.get(withoutFragment(url)) ?? (await this.#fetch(url, ask));
    this.#ready.clear();
    this.document = trail;
    if (!trail.response) return "failed";
    if (withoutFragment(trail.finalUrl) === withoutFragment(url)) return answerOf(trail.response);
    this.#ready.set(withoutFragment(trail.finalUrl), trail);
    const headers = { "content-type": "text/html", refresh: `0; url=${trail.finalUrl}` };
    return { status: 200, headers, body: new Uint8Array() };
  }

  /** The browser's method, headers and body go with the first request only. */
  #fetch(start: string, first: Partial<Ask>, mostBytes = Infinity): Promise<Trail> {
    const session = this.#session;
    const { limits, clock } = session.core;
    let hops = 0;
    return follow(session, start, {
      totalMs: limits.totalMs,
      ask: async (url) => {
        if (!this.#ignoreRobots) await obeyRobots(session, url);
        const { terms } = await session.at(url);
        if (terms.statusOnly || (terms.keepNoCopies && this.#allowance.isKept))
          throw new Deferral(hostOf(url), "left-alone", clock.nowMs());
        this.mayKeepCopy &&= !terms.keepNoCopies;
        return { ...(hops++ === 0 && first), maxBytes: Math.min(limits.bodyBytes, mostBytes, this.#bytesLeft) };
      },
      onward: async (url, response) => {
        this.#bytesLeft -= response.body.length;
        await session.keepCookies(url, response);
        return undefined;
      },
    });
  }
}
