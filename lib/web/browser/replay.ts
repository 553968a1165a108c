// One round in the render function: the page is loaded from the answers that came with the round.
import { messageOf } from "../../ports/errors.ts";
import type { Driver } from "./driver.ts";
import type { Answer, Asked } from "./messages.ts";
import { type Answered, packRound, type Round, unpackRound } from "./rounds.ts";

/** A time, a random fraction or a random id, as scripts add to get past caches. */
const DIFFERS_EACH_LOAD = /[\da-f]{8}(?:-?[\da-f]{4}){2,}|\d\.\d{6,}|\d{10,}/gi;

const keyOf = ({ method, url, body }: Asked): string =>
  `${method} ${url.replace(/#.*/, "")} ${Buffer.from(body ?? "").toString("latin1")}`;
const looseKeyOf = (asked: Asked): string => keyOf(asked).replace(DIFFERS_EACH_LOAD, "*");

/** A request that differs only as each load's do takes the answer of one that has not come in this load. */
export function answerFinder(answered: readonly Answered[]): (asked: Asked) => Answer | undefined {
  const exact = new Map(answered.map((known) => [keyOf(known.asked), known]));
  const unused = new Set(answered);
  return (asked) => {
    const known = exact.get(keyOf(asked)) ?? [...unused].find((it) => looseKeyOf(it.asked) === looseKeyOf(asked));
    if (known) unused.delete(known);
    return known?.answer;
  };
}

/** What a page does wrong is an outcome. It never throws. */
export async function playRound(driver: Driver, packed: string, signal: AbortSignal): Promise<string> {
  try {
    const { drawing, answered, isLast } = unpackRound<Round>(packed);
    const answerTo = answerFinder(answered);
    const unanswered = new Map<string, Asked>();
    async function relay(asked: Asked): Promise<Answer> {
      const answer = answerTo(asked);
      if (!answer) unanswered.set(keyOf(asked), asked);
      return answer ?? (isLast ? "failed" : "held");
    }
    const drawn = await driver.draw(drawing, relay, signal);
    if (unanswered.size > 0 && !isLast) return packRound({ unanswered: [...unanswered.values()] });
    return packRound({ drawn: { ...drawn, wasHindered: unanswered.size > 0 } });
  } catch (error) {
    return packRound({ failed: messageOf(error) });
  }
}
