// The browsers of this process, each started at the first page that needs it.
import { normalizeUrl } from "../../page/address.ts";
import { MINUTE_MS } from "../../ports/clock.ts";
import type { Deferred, Pictured, PictureRequest, RenderRequest, Unpictured, Visited } from "../contract.ts";
import type { Core } from "../core.ts";
import { Deferral } from "../pacing/deferral.ts";
import { TurnQueue } from "../pacing/queue.ts";
import { isFetchable } from "../wire/headers.ts";
import type { AnyDriver } from "./driver.ts";
import { chromiumOnPath, firstLineOf, whyNotStarted } from "./find.ts";
import { picturePage } from "./picture.ts";
import { renderPage } from "./render.ts";
import { driverInRounds, type RenderFunction } from "./rounds.ts";

/** Each has a browser to itself, so that a hostile one spoils no other, and that takes a few hundred megabytes. */
const PAGES_AT_ONCE = 2;
const RETRY_START_MS = 10 * MINUTE_MS;

type Lane = { readonly queue: TurnQueue; driver?: AnyDriver };

/** Where a browser is to be had when the settings name none. */
type Fallbacks = Readonly<{ findBrowser?: boolean; renderFunction?: RenderFunction }>;

export class Renderer {
  readonly #core: Core;
  readonly #fallbacks: Fallbacks;
  /** Pictures have browsers of their own, so that no verdict waits for one, or is lost with one. */
  readonly #lanes: Readonly<Record<"reading" | "pictures", Lane[]>>;
  #absentUntilMs = 0;

  constructor(core: Core, fallbacks: Fallbacks) {
    this.#core = core;
    this.#fallbacks = fallbacks;
    const lanes = (): Lane[] =>
      Array.from({ length: PAGES_AT_ONCE }, () => ({ queue: new TurnQueue(core.clock.sleep) }));
    this.#lanes = { reading: lanes(), pictures: lanes() };
  }

  render(address: string, request: RenderRequest): Promise<Visited | Deferred | undefined> {
    return this.#inLane(
      this.#lanes.reading,
      address,
      request,
      async (driver, url) => driver && renderPage(this.#core, driver, url, request),
    );
  }

  async picture(address: string, request: PictureRequest): Promise<Pictured | Unpictured | Deferred> {
    const take = async (driver: AnyDriver | undefined, url: string): Promise<Pictured | Unpictured | undefined> =>
      driver ? picturePage(this.#core, driver, url, request) : { outcome: "no-browser" };
    return (await this.#inLane(this.#lanes.pictures, address, request, take)) ?? { outcome: "failed" };
  }

  async #inLane<T>(
    lanes: readonly Lane[],
    address: string,
    request: Pick<RenderRequest, "signal">,
    work: (driver: AnyDriver | undefined, url: string) => Promise<T | undefined>,
  ): Promise<T | Deferred | undefined> {
    const { clock, log } = this.#core;
    const url = normalizeUrl(address);
    if (!url || !isFetchable(url)) return undefined;
    const stopped = (): Deferred => ({ outcome: "deferred", cause: "busy", untilMs: clock.nowMs() });
    const lane = lanes.reduce((shortest, other) => (other.queue.length < shortest.queue.length ? other : shortest));
    if (!(await lane.queue.enter(Number.POSITIVE_INFINITY, request.signal))) return stopped();
    try {
      if (!lane.driver?.isOpen) lane.driver = await this.#start();
      request.signal?.throwIfAborted();
      return await work(lane.driver, url);
    } catch (error) {
      if (request.signal?.aborted) return stopped();
      if (error instanceof Deferral) return error.deferred.cause === "left-alone" ? undefined : error.deferred;
      log.warn(`The browser did not finish ${url}: ${firstLineOf(error)}`);
      return undefined;
    } finally {
      lane.queue.leave();
    }
  }

  /** Leaves a browser open if a page is in it. */
  async close(): Promise<void> {
    await Promise.all(
      Object.values(this.#lanes)
        .flat()
        .map(({ queue, driver }) => queue.length === 0 && driver?.close()),
    );
  }

  async #start(): Promise<AnyDriver | undefined> {
    const { settings, clock, log } = this.#core;
    if (settings.browser === "off" || clock.nowMs() < this.#absentUntilMs) return undefined;
    const { findBrowser, renderFunction } = this.#fallbacks;
    if (renderFunction && !settings.browser) return driverInRounds(renderFunction);
    const where = settings.browser ?? (findBrowser ? chromiumOnPath() : undefined);
    try {
      if (where) return await (await import("./driver.ts")).Driver.open(where);
    } catch (error) {
      if (clock.nowMs() < this.#absentUntilMs) return undefined;
      const cause = whyNotStarted(error);
      log.warn(`The browser could not be started (${cause}). Check LINKDRIFT_BROWSER, or set it to "off".`);
    }
    this.#absentUntilMs = clock.nowMs() + RETRY_START_MS;
    return undefined;
  }
}
