import type { Child } from "hono/jsx";
import { DAY_MS, HOUR_MS, type Iso, MINUTE_MS } from "../../ports/clock.ts";
import { useViewing } from "../frame/viewing.ts";

const RELATIVE = new Intl.RelativeTimeFormat("en");
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** A unit is used only from two of it upwards, since "1 month ago" could mean anything up to 59 days. */
const UNITS = [
  ["year", 365 * DAY_MS],
  ["month", 30 * DAY_MS],
  ["day", DAY_MS],
  ["hour", HOUR_MS],
  ["minute", MINUTE_MS],
] as const;

export function relativeTime(at: Iso, nowMs: number): string {
  const aheadMs = Date.parse(at) - nowMs;
  const [unit, unitMs] = UNITS.find(([, unitMs]) => Math.abs(aheadMs) >= 2 * unitMs) ?? [];
  if (!unit) return aheadMs > 0 ? "in a moment" : "just now";
  return RELATIVE.format(Math.round(aheadMs / unitMs), unit);
}

export const dayOf = (at: Iso | number): string => DAY.format(new Date(at));

export const momentOf = (at: Iso): string => `${dayOf(at)}, ${at.slice(11, 16)} UTC`;

/** "3 days ago", or "in 5 hours". */
export function Ago({ at }: { at: Iso }): Child {
  return (
    <time datetime={at} title={momentOf(at)}>
      {relativeTime(at, useViewing().nowMs)}
    </time>
  );
}

/** A date and time, which the script turns from UTC into the reader's own zone. */
export function Moment({ at }: { at: Iso }): Child {
  return (
    <time datetime={at} data-local>
      {momentOf(at)}
    </time>
  );
}

/** When something is to happen. One that is overdue is only waiting its turn. */
export function Due({ at }: { at: Iso }): Child {
  return Date.parse(at) > useViewing().nowMs ? <Ago at={at} /> : "shortly";
}
