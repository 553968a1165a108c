// The requests of one visit. It has the turn of one host at a time, so two visits can never wait for each other.
import type { CookieJar } from "tough-cookie";
import { hostOf } from "../../page/address.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import type { VisitRequest } from "../contract.ts";
import type { Core } from "../core.ts";
import type { HostTerms } from "../host-rules.ts";
import { type Site, withVisit } from "../hosts.ts";
import { Deferral } from "../pacing/deferral.ts";
import type { Wait } from "../pacing/lease.ts";
import type { Line } from "../pacing/line.ts";
import { silenceOf, withAnswer, withTimeout } from "../silence.ts";
import { FetchFailure, type WireRequest, type WireResponse } from "../wire/transport.ts";

/**
 * A visit that has already made a request waits at least this long for its next host, so that its work so far is not
 * wasted.
 */
const ONWARD_PATIENCE_MS = 5 * SECOND_MS;
/** More would take the host's row past 1 KB. The one that was updated longest ago makes room. */
const MOST_SITES = 3;

const ACCEPTS = {
  accept: "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
  "accept-encoding": "gzip, deflate, br",
  // Some servers fail without this header. Naming a language would swap the edition that a library cited for another.
  "accept-language": "*",
};

/** A GET unless it says otherwise. */
export type Ask = Pick<WireRequest, "maxBytes"> & Partial<Pick<WireRequest, "method" | "headers" | "body" | "lenient">>;

/** The time that a run of requests may still spend on the network. */
export type TimeLeft = { ms: number };

/** `siteId` is the scheme and the port. */
type Place = Readonly<{ url: string; host: string; siteId: string }>;

export class VisitSession {
  readonly core: Core;
  readonly patienceMs: number;
  readonly signal?: AbortSignal;
  readonly #stillWanted: VisitRequest["stillWanted"];
  /** The hosts whose budget this visit has been charged to. */
  readonly #counted = new Set<string>();
  #turn?: Readonly<{ line: Line; terms: HostTerms }>;
  #place?: Place;
  #jar?: CookieJar;
  #holdsLargeBody = false;

  constructor(core: Core, request: Pick<VisitRequest, "patienceMs" | "signal" | "stillWanted">) {
    this.core = core;
    this.patienceMs = request.patienceMs;
    this.signal = request.signal;
    this.#stillWanted = request.stillWanted;
  }

  /** Takes the turn of the address's host, if need be. Throws a `Deferral` when that cannot be had. */
  async at(url: string): Promise<Readonly<{ line: Line; terms: HostTerms }>> {
    const { host } = this.#placeOf(url);
    if (this.#turn?.line.host === host) return this.#turn;
    this.end();
    const { clock, lines } = this.core;
    const [first, counted] = [this.#counted.size === 0, this.#counted.has(host)];
    const wait = this.#wait(first);
    this.#turn = await lines.enterToVisit(host, wait, counted);
    const { line, terms } = this.#turn;
    await line.untilReady(wait, !first);
    if (first && (await this.#stillWanted?.()) === false) throw new Deferral(host, "unwanted", clock.nowMs());
    if (terms.dailyBudget && !counted) line.note(withVisit(line.record, clock.nowMs()));
    this.#counted.add(host);
    return this.#turn;
  }

  /** One request, in its turn, with the visit's cookies. */
  async send(url: string, ask: Ask, time: TimeLeft): Promise<WireResponse> {
    const { send, limits, userAgent, clock } = this.core;
    this.leavePlace();
    const { line } = await this.at(url);
    await line.untilReady(this.#wait(false), true);
    const cookie = this.cookiesFor(url);
    const request = {
      url,
      method: "GET",
      ...ask,
      headers: { "user-agent": userAgent, ...ACCEPTS, ...(cookie && { cookie }), ...ask.headers },
      answerMs: limits.answerMs,
      totalMs: time.ms,
    };
    const startMs = performance.now();
    try {
      const response = await line.use(
        (signal) => send({ ...request, signal, beforeLargeBody: () => this.#makeRoom(time, signal) }),
        this.signal,
      );
      line.note(withAnswer(clock.nowMs()));
      return response;
    } catch (error) {
      if (!(error instanceof FetchFailure)) throw error;
      const isFrontPage = url === `${new URL(url).origin}/`;
      if (error.kind !== "timeout") line.note({ silence: undefined });
      // A request that was left less than the full time shows nothing of its host.
      else if (time.ms >= limits.answerMs)
        line.note(withTimeout(line.record, this.#placeOf(url).siteId, isFrontPage, clock.nowMs()));
      throw error;
    } finally {
      time.ms -= performance.now() - startMs;
    }
  }

  /** Most answers end their visit, so cookies are parsed only when another request follows. */
  async keepCookies(url: string, { cookies }: WireResponse): Promise<void> {
    if (!cookies) return;
    const { CookieJar } = await import("tough-cookie");
    this.#jar ??= new CookieJar(undefined, { looseMode: true });
    for (const cookie of cookies) this.#jar.setCookieSync(cookie, url, { ignoreError: true });
  }

  cookiesFor(url: string): string {
    return this.#jar?.getCookieStringSync(url) ?? "";
  }

  async silence(url: string): Promise<ReturnType<typeof silenceOf>> {
    const { record } = (await this.at(url)).line;
    return record.silence && silenceOf(record, this.#placeOf(url).siteId, this.core.clock.nowMs());
  }

  async site(url: string): Promise<Site> {
    const id = this.#placeOf(url).siteId;
    const { line } = await this.at(url);
    return line.record.sites?.find((site) => site.id === id) ?? { id };
  }

  async noteSite(url: string, changes: Partial<Site>): Promise<void> {
    const site = { ...(await this.site(url)), ...changes };
    const { line } = await this.at(url);
    const others = (line.record.sites ?? []).filter(({ id }) => id !== site.id);
    line.note({ sites: [site, ...others].slice(0, MOST_SITES) });
  }

  end(): void {
    this.#turn?.line.leave();
    this.#turn = undefined;
    this.leavePlace();
  }

  /**
   * Frees this visit's place among the large bodies, so that other visits do not wait while this one waits for its
   * host.
   */
  leavePlace(): void {
    if (this.#holdsLargeBody) this.core.largeBodies.leave();
    this.#holdsLargeBody = false;
  }

  /** Each request asks about its address many times, so the last one is kept parsed. */
  #placeOf(url: string): Place {
    if (this.#place?.url === url) return this.#place;
    const { protocol, port } = new URL(url);
    this.#place = { url, host: hostOf(url), siteId: protocol + port };
    return this.#place;
  }

  async #makeRoom(time: TimeLeft, signal: AbortSignal): Promise<void> {
    const startMs = performance.now();
    this.#holdsLargeBody ||= await this.core.largeBodies.enter(Number.POSITIVE_INFINITY, signal);
    if (!this.#turn) this.leavePlace();
    time.ms += performance.now() - startMs;
    signal.throwIfAborted();
  }

  #wait(first: boolean): Wait {
    const { clock, settings } = this.core;
    const patienceMs = first ? this.patienceMs : Math.max(this.patienceMs, ONWARD_PATIENCE_MS + settings.hostDelayMs);
    return { deadlineMs: clock.nowMs() + patienceMs, signal: this.signal };
  }
}
