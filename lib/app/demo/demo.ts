// Fills an empty store with months of history, by running the real pipeline against a made-up web on a clock that is set back.
import { runOnce } from "../../pipeline/embedded/run.ts";
import { type Clock, DAY_MS, HOUR_MS } from "../../ports/clock.ts";
import type { EmbeddedHome } from "../../settings/home.ts";
import type { Transport } from "../../web/wire/transport.ts";
import { OPERATOR } from "../access.ts";
import { callAs } from "../registry.ts";
import { answerAt, DEMO_COLLECTIONS, HISTORY_DAYS } from "./sites.ts";

export type Demo = Readonly<{
  clock: Clock;
  transport: Transport;
  /** `home` must use this clock and this transport. When it ends, the clock tells the true time. */
  play(home: EmbeddedHome, onDay?: (done: number, total: number) => void): Promise<void>;
}>;

async function addCollections(home: EmbeddedHome): Promise<void> {
  const call = callAs({ home, actor: { ...OPERATOR, name: "the demonstration" } });
  for (const { name, description, pages } of DEMO_COLLECTIONS) {
    const { id } = await call("createCollection", { name, description });
    const urls = pages
      .filter(({ unlisted }) => !unlisted)
      .map(({ url, title }, i) => ({
        url,
        title,
        owner: i % 3 === 0 ? "curator@example.org" : undefined,
        citedBy: { recordId: `b${1040 + 7 * i}`, title: name },
      }));
    await call("addResources", { id, urls, source: "generated.csv" });
  }
}

export function newDemo(realClock: Clock): Demo {
  const todayMs = realClock.nowMs();
  let behindMs = HISTORY_DAYS * DAY_MS + 2 * HOUR_MS;
  const clock = { ...realClock, nowMs: () => realClock.nowMs() - behindMs };

  const transport: Transport = async ({ url }) => {
    const { status = 200, location, html = "" } = answerAt(url, Math.floor((todayMs - clock.nowMs()) / DAY_MS + 0.5));
    return {
      status,
      headers: { "content-type": "text/html; charset=utf-8", ...(location && { location }) },
      body: Buffer.from(html),
    };
  };

  async function play(home: EmbeddedHome, onDay?: (done: number, total: number) => void): Promise<void> {
    await addCollections(home);
    for (let daysAgo = HISTORY_DAYS; daysAgo >= 0; daysAgo--) {
      // The day's visits, and two hours later those that confirm what they found.
      for (const hoursEarly of [2, 0]) {
        behindMs = daysAgo * DAY_MS + hoursEarly * HOUR_MS;
        await runOnce(home);
      }
      onDay?.(HISTORY_DAYS - daysAgo, HISTORY_DAYS);
    }
  }
  return { clock, transport, play };
}
