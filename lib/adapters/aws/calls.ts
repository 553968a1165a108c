// How every AWS client is set up, and how its failures reach the rest of linkdrift.
import { SECOND_MS } from "../../ports/clock.ts";
import { messageOf, StoreUnavailableError } from "../../ports/errors.ts";
import { systemClock } from "../clock.ts";

// The SDK warns on Node 20 that its later releases need Node 22. Ours are pinned, so a user can do nothing with that.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

/** The SDK has no time limit of its own, so one dead connection would hold a function until Lambda ends it. */
export const CLIENT_CONFIG = {
  maxAttempts: 5,
  requestHandler: { connectionTimeout: 5 * SECOND_MS, socketTimeout: 20 * SECOND_MS },
} as const;

export const CALLS_AT_ONCE = 8;

/** A partition takes 1,000 write units a second, which adding links in bulk outruns. The pauses come to 11 s at most. */
const MOST_ROUNDS = 12;
const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 2 * SECOND_MS;

export const errorName = (error: unknown): string => (error instanceof Error ? error.name : "");

export const unavailable = (service: string, cause: unknown): StoreUnavailableError =>
  new StoreUnavailableError(`${service} failed (${errorName(cause)}): ${messageOf(cause)}`, { cause });

/** The remedy for a check of the doctor's that could not be made. */
export const remedyIfDenied = (action: string): string =>
  `Check that ${action} is allowed to whoever asks, by a permissions boundary too, and that a VPC has a way to that service.`;

/** The SDK has already tried again by the time this sees an error. */
export const calling = <T>(service: string, call: Promise<T>): Promise<T> =>
  call.catch((cause) => {
    throw unavailable(service, cause);
  });

/** A batch can partly fail inside a 200. `attempt` answers with what is left, which gets more tries after jittered pauses. */
export async function untilNoneLeft<T>(
  service: string,
  items: readonly T[],
  attempt: (items: T[]) => Promise<T[]>,
): Promise<void> {
  let left = [...items];
  for (let round = 0; left.length > 0; round++) {
    if (round === MOST_ROUNDS)
      throw new StoreUnavailableError(`${service} is busy, and turned part of a request away ${round} times.`);
    if (round > 0)
      await systemClock.sleep(Math.random() * Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (round - 1)));
    left = await attempt(left);
  }
}
