// Works a browser that is in a function of its own. A function cannot ask its caller anything, so the page is loaded in
// rounds: each is given every answer so far, and says what else the page asked for. `replay.ts` is the other end.
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";
import type { AnyDriver } from "./driver.ts";
import type { Answer, Asked, Drawing, Drawn } from "./messages.ts";

export type Answered = Readonly<{ asked: Asked; answer: Answer }>;
/** In the last round, a request that has no answer is denied. */
export type Round = Readonly<{ drawing: Drawing; answered: readonly Answered[]; isLast: boolean }>;
export type RoundOutcome = Readonly<{ drawn: Drawn } | { unanswered: readonly Asked[] } | { failed: string }>;

/** Takes a packed `Round`, and answers with a packed `RoundOutcome`. */
export type RenderFunction = (round: string, signal: AbortSignal) => Promise<string>;

const MOST_ROUNDS = 8;
/** Lambda takes 6 MB in each direction. */
const MOST_PACKED_CHARS = 6_000_000;
const MOST_UNPACKED_BYTES = 64 * 1024 * 1024;

export function packRound(value: Round | RoundOutcome): string {
  const packed = gzipSync(serialize(value)).toString("base64");
  if (packed.length > MOST_PACKED_CHARS) throw new Error("It is too large for the render function.");
  return packed;
}

export const unpackRound = <T extends Round | RoundOutcome>(packed: string): T =>
  deserialize(gunzipSync(Buffer.from(packed, "base64"), { maxOutputLength: MOST_UNPACKED_BYTES }));

export const driverInRounds = (render: RenderFunction): AnyDriver => ({
  isOpen: true,
  close: async () => {},
  async draw(drawing, relay, signal) {
    const answered: Answered[] = [];
    let unanswered: readonly Asked[] = [{ url: drawing.url, method: "GET", headers: {}, purpose: "page" }];
    for (let round = 1; round <= MOST_ROUNDS; round++) {
      for (const asked of unanswered) answered.push({ asked, answer: await relay(asked) });
      signal.throwIfAborted();
      const packed = packRound({ drawing, answered, isLast: round === MOST_ROUNDS });
      const outcome = unpackRound<RoundOutcome>(await render(packed, signal));
      if ("failed" in outcome) throw new Error(outcome.failed);
      if ("drawn" in outcome) return outcome.drawn;
      unanswered = outcome.unanswered;
    }
    throw new Error("The render function did not end its last round.");
  },
});
