import { analyze } from "../../lib/pipeline/analyze.ts";
import { dispatch } from "../../lib/pipeline/dispatch.ts";
import { fetchVisits } from "../../lib/pipeline/fetch.ts";
import { testHome } from "./home.ts";

/** `testHome`, with the stages driven as on AWS. What dispatch sends waits in `sent`. */
export function testRounds() {
  const world = testHome();
  const { home } = world;
  const { clock, feed } = home;
  const sent = [];
  home.queue.send = async (messages) =>
    sent.push(...messages.map(({ body, delayMs = 0 }) => ({ id: body, body, atMs: clock.nowMs() + delayMs })));
  let startMs = clock.nowMs();

  /** Starts a round so long after the start of the last one, and fetches and judges all that it sends. */
  async function round(laterMs = 0) {
    startMs += laterMs;
    clock.advance(Math.max(0, startMs - clock.nowMs()));
    await dispatch(home);
    for (const message of sent.splice(0).sort((a, b) => a.atMs - b.atMs)) {
      clock.advance(Math.max(0, message.atMs - clock.nowMs()));
      if ((await fetchVisits(home, [message])).length > 0) throw new Error("A visit failed.");
    }
    for (const { id, key } of await feed.peek("analyze", 1000)) {
      await analyze(home, key);
      await feed.acknowledge("analyze", [id]);
    }
  }
  return { ...world, sent, round };
}
