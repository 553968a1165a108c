// Loads one page in a browser whose requests are all relayed, within the time for one page.
import type { PictureRequest } from "../contract.ts";
import type { Core } from "../core.ts";
import { VisitSession } from "../visit/session.ts";
import type { AnyDriver } from "./driver.ts";
import type { Answer, Asked, Drawn } from "./messages.ts";
import { type Allowance, Relay } from "./relay.ts";

type Plan = Readonly<{ allowance: Allowance; isPicture?: boolean; onAnswer?(asked: Asked, answer: Answer): void }>;

/** Undefined if the page did not answer. Throws a `Deferral` when its host cannot be asked, and whatever the browser throws. */
export async function drawRelayed(
  core: Core,
  driver: AnyDriver,
  url: string,
  request: PictureRequest,
  { allowance, isPicture, onAnswer }: Plan,
): Promise<Readonly<{ drawn: Drawn; relay: Relay }> | undefined> {
  const ending = new AbortController();
  const end = (): void => ending.abort();
  request.signal?.addEventListener("abort", end);
  const session = new VisitSession(core, { patienceMs: request.patienceMs, signal: ending.signal });
  const relay = new Relay(session, request.ignoreRobots === true, allowance);
  async function answerTo(asked: Asked): Promise<Answer> {
    const answer = await relay.answer(asked);
    onAnswer?.(asked, answer);
    return answer;
  }
  let timer: NodeJS.Timeout | undefined;
  try {
    const { response, finalUrl } = await relay.open(url, request.fetched);
    if (!response) return undefined;
    timer = setTimeout(end, core.limits.renderMs);
    const drawing = { url: finalUrl, userAgent: core.userAgent, mostBytes: core.limits.bodyBytes, isPicture };
    return { drawn: await driver.draw(drawing, answerTo, ending.signal), relay };
  } finally {
    clearTimeout(timer);
    request.signal?.removeEventListener("abort", end);
    end();
    await relay.ended();
    session.end();
  }
}
