import type { Child } from "hono/jsx";
import { DAY_MS, HOUR_MS, type Iso, MINUTE_MS } from "../../ports/clock.ts";
import { useViewing } from "../frame/viewing.ts";
import { isDay, readersZone, UTC } from "../frame/zone.ts";

const RELATIVE = new Intl.RelativeTimeFormat("en");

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

/** A date with no time is the same day for every reader. */
export const dayOf = (at: Iso | number): string => (isDay(String(at)) ? UTC : readersZone()).day.format(new Date(at));

export function momentOf(at: Iso | number): string {
  const { name, moment } = readersZone();
  return `${moment.format(new Date(at))}${name ? "" : " UTC"}`;
}

const WRITTEN_TIME =
  /\b\d\d? [A-Z][a-z]+ \d{4}, \d\d:\d\d UTC\b|(?<=\b(?:on|since|by|between|and|until|of) )\d{4}-\d\d-\d\d(?![\w-])/g;

/** Reasons and the activity log are stored as sentences, which also go into mail, so their times are written in UTC. */
export const withLocalTimes = (sentence: string): string =>
  sentence.replace(WRITTEN_TIME, (written) => {
    if (Number.isNaN(Date.parse(written))) return written;
    return isDay(written) ? dayOf(written) : momentOf(Date.parse(written));
  });

/** "3 days ago", or "in 5 hours". */
export function Ago({ at }: { at: Iso }): Child {
  return (
    <time datetime={at} title={momentOf(at)}>
      {relativeTime(at, useViewing().nowMs)}
    </time>
  );
}

export function Moment({ at }: { at: Iso }): Child {
  return <time datetime={at}>{momentOf(at)}</time>;
}

/** When something is to happen. One that is overdue is only waiting its turn. */
export function Due({ at }: { at: Iso }): Child {
  return Date.parse(at) > useViewing().nowMs ? <Ago at={at} /> : "shortly";
}
