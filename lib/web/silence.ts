// Keeps count of a host's time-outs, in the host's row, so that every process knows when it has stopped answering.
import { MINUTE_MS } from "../ports/clock.ts";
import type { HostNotes } from "./hosts.ts";

const TIMEOUTS_IN_A_ROW = 3;
/** A host that has answered within this time is not taken for silent. Time-outs further apart are not in a row. */
const LATELY_MS = 10 * MINUTE_MS;
/** After this long the front page is asked for again. */
const FRONT_PAGE_STANDS_MS = 2 * MINUTE_MS;

const isWithin = (thenMs: number | undefined, nowMs: number, spanMs: number): boolean =>
  thenMs !== undefined && thenMs <= nowMs && nowMs - thenMs < spanMs;

const currentSilence = ({ silence }: HostNotes, site: string, nowMs: number): HostNotes["silence"] =>
  silence?.site === site && isWithin(silence.atMs, nowMs, LATELY_MS) ? silence : undefined;

export const withAnswer = (nowMs: number): HostNotes => ({ answeredAtMs: nowMs, silence: undefined });

export function withTimeout(notes: HostNotes, site: string, isFrontPage: boolean, nowMs: number): HostNotes {
  const { timeouts = 0, frontAtMs } = currentSilence(notes, site, nowMs) ?? {};
  return { silence: { site, timeouts: timeouts + 1, atMs: nowMs, frontAtMs: isFrontPage ? nowMs : frontAtMs } };
}

/** `suspect` means that only the front page is left to try. */
export function silenceOf(notes: HostNotes, site: string, nowMs: number): "suspect" | "silent" | undefined {
  const { timeouts = 0, frontAtMs } = currentSilence(notes, site, nowMs) ?? {};
  if (timeouts < TIMEOUTS_IN_A_ROW || isWithin(notes.answeredAtMs, nowMs, LATELY_MS)) return undefined;
  return isWithin(frontAtMs, nowMs, FRONT_PAGE_STANDS_MS) ? "silent" : "suspect";
}
