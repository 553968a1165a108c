// What `doctor` learns from one check, in either home.
import { SECOND_MS } from "./clock.ts";
import { messageOf } from "./errors.ts";

/** `unchecked` says that the check could not be made. */
export const OUTCOMES = ["pass", "warn", "fail", "unchecked"] as const;

export type Finding = Readonly<{
  check: string;
  outcome: (typeof OUTCOMES)[number];
  detail: string;
  /** Empty when there is nothing to do. */
  remedy: string;
  /** How long a stage of the canary took. */
  seconds?: number;
}>;

export type Result = Omit<Finding, "check">;

export const pass = (detail: string): Result => ({ outcome: "pass", detail, remedy: "" });
export const warn = (detail: string, remedy: string): Result => ({ outcome: "warn", detail, remedy });
export const fail = (detail: string, remedy: string): Result => ({ outcome: "fail", detail, remedy });
export const unchecked = (detail: string, remedy: string): Result => ({ outcome: "unchecked", detail, remedy });

/** The checks run side by side, and on AWS a request has 29 seconds. */
const LONGEST_CHECK_MS = 22 * SECOND_MS;

/** Makes one check. If that throws or takes too long, the finding is `unchecked`, with `remedy`. */
export async function finding(
  check: string,
  remedy: string,
  make: () => Promise<Result>,
  limitMs = LONGEST_CHECK_MS,
): Promise<Finding> {
  let timer: NodeJS.Timeout | undefined;
  const tooLong = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`No answer came in ${limitMs / SECOND_MS} seconds.`)), limitMs);
  });
  try {
    return { check, ...(await Promise.race([make(), tooLong])) };
  } catch (error) {
    return { check, ...unchecked(`This could not be checked. ${messageOf(error)}`, remedy) };
  } finally {
    clearTimeout(timer);
  }
}
