// One visit through the browser: its requests are relayed, and what it draws is read as the page.
import { normalizeUrl } from "../../page/address.ts";
import { headerFacts } from "../../page/exchange.ts";
import { hashOf } from "../../page/fingerprint.ts";
import { textOf } from "../../page/text.ts";
import type { RenderRequest, Visited } from "../contract.ts";
import type { Core } from "../core.ts";
import { titleDigestOf } from "../visit/fetch-page.ts";
import { drawRelayed } from "./drawing.ts";
import type { AnyDriver } from "./driver.ts";
import type { Drawn } from "./messages.ts";
import type { Relay } from "./relay.ts";

const MOST_REQUESTS = 50;
/** All of a page's parts together may be this many times the limit for one body. */
const BODIES_PER_PAGE = 3;
/** A page that was denied a part counts only if it shows this much text. */
const ENOUGH_CHARS = 1000;
const RENDERED_TYPE = "text/html; charset=utf-8";

async function visitedOf(
  core: Core,
  url: string,
  drawn: Drawn,
  relay: Relay,
  request: RenderRequest,
): Promise<Visited | undefined> {
  const response = relay.document?.response;
  const finalUrl = normalizeUrl(drawn.url);
  if (!response || !finalUrl) return undefined;
  const whole = Buffer.from(drawn.html);
  const body = whole.subarray(0, core.limits.bodyBytes);
  const cutShort = body.length < whole.length || response.cut !== undefined;
  const page = await core.readPage(body, { url: finalUrl, contentType: RENDERED_TYPE, cutShort, focus: request.focus });
  // If we withheld one of the page's requests, an empty page or an error may be our fault, so it is not reported.
  if ((relay.hindered || drawn.wasHindered) && textOf(page).length < ENOUGH_CHARS) return undefined;
  const { challenge } = headerFacts(response.headers);
  const facts = { status: response.status, contentType: RENDERED_TYPE, challenge, titleDigest: titleDigestOf(page) };
  const { mayKeepCopy } = relay;
  return {
    outcome: "visited",
    exchange: { url, finalUrl, ...facts },
    body,
    bodyHash: hashOf(body),
    page,
    unchanged: false,
    mayKeepCopy,
  };
}

/** Throws a `Deferral` when the page's own host cannot be asked, and whatever the browser throws. */
export async function renderPage(
  core: Core,
  driver: AnyDriver,
  url: string,
  request: RenderRequest,
): Promise<Visited | undefined> {
  const { bodyBytes } = core.limits;
  const allowance = { requests: MOST_REQUESTS, bytes: BODIES_PER_PAGE * bodyBytes, partBytes: bodyBytes };
  const outcome = await drawRelayed(core, driver, url, request, { allowance });
  return outcome && visitedOf(core, url, outcome.drawn, outcome.relay, request);
}
