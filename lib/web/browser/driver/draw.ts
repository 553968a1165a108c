// Loads one page in the browser, and waits for its scripts to finish writing.
import { setTimeout as delay } from "node:timers/promises";
import type { Browser, Request, Route, Page as Tab } from "playwright-core";
import type { Answer, Asked, Drawing, Drawn } from "../messages.ts";
import { sealedContext } from "./launch.ts";
import { LOAD_LAZY_IMAGES, photograph, WINDOW } from "./photograph.ts";

const TICK_MS = 250;
/** A page with text has finished when it is still for this long. One without is given longer. */
const STILL_TICKS = { withText: 3, without: 12 };
/** A page with a ticking clock is never still, so it is read once it has asked for nothing for this long. */
const MOST_IDLE_TICKS = 20;
const THIN_CHARS = 200;
const NEEDED_FOR_TEXT = ["document", "script", "xhr", "fetch"];
const NEEDED_FOR_APPEARANCE = ["stylesheet", "image", "font"];

type Ask = (asked: Asked) => Promise<Answer>;

function purposeOf(request: Request): Asked["purpose"] {
  if (request.isNavigationRequest()) return request.frame().parentFrame() ? "frame" : "page";
  if (NEEDED_FOR_APPEARANCE.includes(request.resourceType())) return "appearance";
  return request.resourceType() === "script" ? "script" : "data";
}

/** Passes on the requests that the text or the picture needs. A session makes one at a time, so they wait in line. */
class Requests {
  pending = 0;
  ended = false;
  #held = 0;
  readonly #ask: Ask;
  readonly #mostBytes: number;
  readonly #needed: readonly string[];
  #last: Promise<unknown> = Promise.resolve();

  constructor(ask: Ask, { mostBytes, isPicture }: Drawing) {
    this.#ask = ask;
    this.#mostBytes = mostBytes;
    this.#needed = isPicture ? [...NEEDED_FOR_TEXT, ...NEEDED_FOR_APPEARANCE] : NEEDED_FOR_TEXT;
  }

  take(route: Route): Promise<unknown> {
    const type = route.request().resourceType();
    if (!this.#needed.includes(type)) {
      // Applications give up when a style sheet fails to load, though it adds no text.
      const refusing = type === "stylesheet" ? route.fulfill({ contentType: "text/css", body: "" }) : route.abort();
      return refusing.catch(() => {});
    }
    this.pending++;
    this.#last = this.#last
      .then(() => this.#pass(route))
      .catch(() => route.abort())
      .catch(() => {})
      .finally(() => this.pending--);
    return this.#last;
  }

  /** Resolves once a request is held and a moment has passed with no other, or when the drawing has ended. */
  async untilStalled(): Promise<void> {
    for (let seen = 0; !this.ended && (seen === 0 || seen < this.#held || this.pending > 0); await delay(TICK_MS))
      seen = this.#held;
  }

  async #pass(route: Route): Promise<void> {
    const request = route.request();
    const [url, method, headers] = [request.url(), request.method(), await request.allHeaders()];
    if (this.ended) return route.abort();
    const posted = request.postDataBuffer() ?? undefined;
    const body = posted && posted.length > this.#mostBytes ? "too large" : posted;
    const answer = await this.#ask({ url, method, headers, body, purpose: purposeOf(request) });
    if (answer === "held") return void this.#held++;
    if (typeof answer === "string") return route.abort(answer === "ignored" ? "aborted" : "failed");
    return route.fulfill({ ...answer, body: Buffer.from(answer.body) });
  }
}

async function untilFinished(tab: Tab, requests: Requests): Promise<void> {
  let [chars, stillTicks, idleTicks] = [-1, 0, 0];
  while (
    stillTicks < (chars >= THIN_CHARS ? STILL_TICKS.withText : STILL_TICKS.without) &&
    idleTicks < MOST_IDLE_TICKS
  ) {
    await delay(TICK_MS);
    // This throws while the tab moves to another address.
    const now = await tab.evaluate<number>("document.body.innerText.length").catch(() => -1);
    idleTicks = requests.pending > 0 ? 0 : idleTicks + 1;
    stillTicks = requests.pending > 0 || now !== chars ? 0 : stillTicks + 1;
    chars = now;
  }
}

async function load(tab: Tab, { url, mostBytes, isPicture }: Drawing, requests: Requests): Promise<Drawn> {
  await tab.goto(url, { waitUntil: "commit", timeout: 0 });
  await untilFinished(tab, requests);
  if (isPicture) {
    await tab.evaluate(LOAD_LAZY_IMAGES);
    do await delay(TICK_MS);
    while (requests.pending > 0);
    return { html: "", url: tab.url(), photograph: await photograph(tab) };
  }
  const html = await tab.evaluate(`document.documentElement.outerHTML.slice(0, ${mostBytes + 1})`);
  // The page can redefine `slice`.
  return { html: `<!doctype html>${String(html).slice(0, mostBytes + 1)}`, url: tab.url() };
}

export async function draw(browser: Browser, drawing: Drawing, ask: Ask): Promise<Drawn> {
  const { url, userAgent, isPicture } = drawing;
  const context = await sealedContext(browser, userAgent);
  const requests = new Requests(ask, drawing);
  try {
    const tab = await context.newPage();
    if (isPicture) await tab.setViewportSize(WINDOW);
    context.on("page", (popup) => void popup.close().catch(() => {}));
    await tab.route(
      () => true,
      (route) => requests.take(route),
    );
    return await Promise.race([load(tab, drawing, requests), requests.untilStalled().then(() => ({ html: "", url }))]);
  } finally {
    requests.ended = true;
    await context.close().catch(() => {});
  }
}
