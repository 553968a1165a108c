/** An ISO 8601 time in UTC with milliseconds. These sort as text, so records and keys hold them. */
export type Iso = string;

export interface Clock {
  nowMs(): number;
  /** Resolves early, without an error, when `signal` aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const iso = (timeMs: number): Iso => new Date(timeMs).toISOString();

/** The day in UTC, such as 2026-03-02. */
export const isoDay = (timeMs: number): string => iso(timeMs).slice(0, 10);

/** As it reads in a sentence, such as "2 March 2026, 14:05 UTC". */
export function spelledOut(time: Iso): string {
  const day = new Date(time).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  return `${day}, ${time.slice(11, 16)} UTC`;
}
