// Fills an empty store with months of history, by running the real pipeline against a made-up web on a clock that is set back.
import { loadParts } from "../../features/list.ts";
import { runOnce } from "../../pipeline/embedded/run.ts";
import { type Clock, DAY_MS, HOUR_MS } from "../../ports/clock.ts";
import type { EmbeddedHome } from "../../settings/home.ts";
import type { Transport } from "../../web/wire/transport.ts";
import { OPERATOR } from "../access.ts";
import { runJob } from "../jobs/run.ts";
import { callAs } from "../registry.ts";
import { addCollections, CURATING } from "./curating.ts";
import type { DemoContext, DemoPart } from "./part.ts";
import { answerAt, HISTORY_DAYS } from "./sites.ts";

export type Demo = Readonly<{
  clock: Clock;
  transport: Transport;
  services: NonNullable<DemoPart["services"]>;
  /** `home` must use this clock, transport and services. When it ends, the clock tells the true time. */
  play(home: EmbeddedHome, onDay?: (done: number, total: number) => void): Promise<void>;
}>;

export async function newDemo(realClock: Clock): Promise<Demo> {
  const parts: DemoPart[] = [{ steps: CURATING }, ...(await loadParts("demo")).map(({ demo }) => demo())];
  const todayMs = realClock.nowMs();
  let behindMs = HISTORY_DAYS * DAY_MS + 2 * HOUR_MS;
  const clock = { ...realClock, nowMs: () => realClock.nowMs() - behindMs };

  const transport: Transport = async (request) => {
    const nowMs = clock.nowMs();
    const [own] = parts.flatMap(({ answer }) => answer?.(request, nowMs) ?? []);
    const answer = own ?? answerAt(request.url, Math.floor((todayMs - nowMs) / DAY_MS + 0.5));
    const { status = 200, location, type = "text/html; charset=utf-8", body = "" } = answer;
    return { status, headers: { "content-type": type, ...(location && { location }) }, body: Buffer.from(body) };
  };

  async function play(home: EmbeddedHome, onDay?: (done: number, total: number) => void): Promise<void> {
    const call = callAs({ home, actor: { ...OPERATOR, name: "the curator" } });
    const finish: DemoContext["finish"] = async (started) => runJob(home, (await started).id);
    const context = { home, call, finish, ids: await addCollections({ call, finish }) };
    for (let daysAgo = HISTORY_DAYS; daysAgo >= 0; daysAgo--) {
      // The day's visits, and two hours later those that confirm what they found.
      for (const hoursEarly of [2, 0]) {
        behindMs = daysAgo * DAY_MS + hoursEarly * HOUR_MS;
        await runOnce(home);
      }
      for (const { steps } of parts) await steps[daysAgo]?.(context);
      onDay?.(HISTORY_DAYS - daysAgo, HISTORY_DAYS);
    }
  }
  return { clock, transport, services: Object.assign({}, ...parts.map(({ services }) => services)), play };
}
