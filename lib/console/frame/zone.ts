// The reader's time zone. The script puts it in a cookie, so that every day and time can be drawn in it on the server.
import { AsyncLocalStorage } from "node:async_hooks";
import type { MiddlewareHandler } from "hono";
import { getCookie } from "hono/cookie";
import { DAY_MS, iso, MINUTE_MS } from "../../ports/clock.ts";

type Zone = Readonly<{
  /** Absent until the browser has named one, and times are then in UTC. */
  name?: string;
  day: Intl.DateTimeFormat;
  moment: Intl.DateTimeFormat;
  offset: Intl.DateTimeFormat;
}>;

function zoneNamed(name?: string): Zone {
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat("en-GB", { ...options, timeZone: name ?? "UTC" });
  return {
    name,
    day: format({ dateStyle: "medium" }),
    moment: format({ dateStyle: "medium", timeStyle: "short" }),
    offset: format({ timeZoneName: "longOffset" }),
  };
}

export const UTC = zoneNamed();
const current = new AsyncLocalStorage<Zone>();
/** Formats are slow to make. There are some 600 names, and their case does not matter. */
const known = new Map<string, Zone>();

function zoneOf(name: string | undefined): Zone {
  if (!name) return UTC;
  try {
    const zone = known.get(name.toLowerCase()) ?? zoneNamed(name);
    known.set(name.toLowerCase(), zone);
    return zone;
  } catch {
    return UTC;
  }
}

export const inReadersZone: MiddlewareHandler = (c, next) => current.run(zoneOf(getCookie(c, "linkdrift-zone")), next);

export const readersZone = (): Zone => current.getStore() ?? UTC;

function offsetMsAt(timeMs: number): number {
  const [, sign = "+", hours = 0, minutes = 0] =
    readersZone()
      .offset.format(timeMs)
      .match(/GMT(\D)(\d+):(\d+)/) ?? [];
  return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
}

/** The reader's day at that time, as a date field holds it. */
export const localDay = (timeMs: number): string => iso(timeMs + offsetMsAt(timeMs)).slice(0, 10);

const LAST_DAY_MS = Date.UTC(9999, 0);

export const isDay = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text);

/** When a day that the reader chose begins, or one so many days later. Other text is left for the operation to refuse. */
export function startOfDay<Text extends string | undefined>(day: Text, daysLater = 0): Text | string {
  const chosenMs = day && isDay(day) ? Date.parse(day) : Number.NaN;
  if (Number.isNaN(chosenMs) || chosenMs >= LAST_DAY_MS || iso(chosenMs).slice(0, 10) !== day) return day;
  const midnightMs = chosenMs + daysLater * DAY_MS;
  // The clocks may change on that night, so the offsets of the days before and after are both tried.
  const starts = [-DAY_MS, DAY_MS].map((aside) => midnightMs - offsetMsAt(midnightMs + aside));
  return iso(Math.min(...starts.filter((startMs) => startMs + offsetMsAt(startMs) >= midnightMs)));
}
