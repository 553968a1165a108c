// When a page was published, and which dates it speaks of.
import type { Markup } from "../../page/page.ts";
import { DAY_MS } from "../../ports/clock.ts";
import { groupBy } from "../../ports/many.ts";
import { EVIDENCE, type Evidence, type Profile } from "./profile.ts";

export type Dating = Readonly<{ timeMs: number; evidence: Evidence }>;
export type Clues = Readonly<Partial<Record<Evidence, readonly number[]>>>;

/** An earlier date is a clock that was never set, or that of a work which the page only presents. */
const FIRST_WEB_PAGE_MS = Date.UTC(1991, 0);

/** The earliest time that can be right. A page cannot have been published after it was seen, time zones apart. */
export function earliestOf(clues: Clues, seenMs: number): Dating | undefined {
  return EVIDENCE.flatMap((evidence) => (clues[evidence] ?? []).map((timeMs) => ({ timeMs, evidence })))
    .filter(({ timeMs }) => timeMs >= FIRST_WEB_PAGE_MS && timeMs <= seenMs + DAY_MS)
    .sort((a, b) => a.timeMs - b.timeMs)[0];
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const YEAR = String.raw`(?<year>199\d|20\d\d)`;
const DAY = String.raw`(?<day>0[1-9]|[12]\d|3[01])`;
const MONTH = "(?<month>0[1-9]|1[0-2])";
const COMPACT_DATE = new RegExp(String.raw`(?<![a-z\d])${YEAR}${MONTH}${DAY}(?![a-z\d])`, "i");
const DATES_IN_PATH = [
  new RegExp(String.raw`(?<!\d)${YEAR}([-_/.])${MONTH}\2${DAY}(?!\d)`),
  new RegExp(`/${YEAR}/(?<month>[1-9]|0[1-9]|1[0-2]|${MONTHS.join("|")})/(?:(?<day>[0-3]?\\d)(?:/|$))?`, "i"),
  COMPACT_DATE,
];

/** A month alone stands for its middle. */
function timeOf(match: RegExpExecArray | null | undefined): number[] {
  if (!match?.groups) return [];
  const { year, month = "", day = "15" } = match.groups;
  const monthIndex = Number(month) ? Number(month) - 1 : MONTHS.indexOf(month.toLowerCase());
  const timeMs = Date.UTC(Number(year), monthIndex, Number(day), 12);
  return new Date(timeMs).getUTCMonth() === monthIndex ? [timeMs] : [];
}

export function datesInUrl(url: string): number[] {
  const { pathname } = new URL(url);
  return DATES_IN_PATH.flatMap((pattern) => timeOf(pattern.exec(pathname))).slice(0, 1);
}

/** Open Graph, schema.org, Dublin Core, Highwire and what newsrooms use. A date of change bounds the publication too. */
const NAMES_A_DATE = /publish|pub_?-?date|publication.date|created|issued|modified|upload|(?:^|[.:_])(?:online_)?date$/;

/** Finds the dates that a text writes out. Those with no year, and relative ones, are read as of `nowMs`. */
export type DateReader = (text: string, nowMs: number) => number[];

export function datesInMarkup({ meta }: Markup, seenMs: number, readDates: DateReader): number[] {
  return Object.entries(meta)
    .filter(([name, value]) => NAMES_A_DATE.test(name) && !/publisher/.test(name) && /\d{4}/.test(value))
    .flatMap(([, value]) => [...timeOf(COMPACT_DATE.exec(value.slice(0, 8))), ...readDates(value, seenMs)].slice(0, 1));
}

const RELATIVE = /(?<!\bthe )\b(last|next) (week|month|year)\b|\btomorrow\b/gi;

/** "Next month" on 17 November is 17 December. */
function relativeDates(text: string, nowMs: number): number[] {
  return [...text.matchAll(RELATIVE)].map(([, direction = "next", unit = "day"]) => {
    const sign = direction.toLowerCase() === "last" ? -1 : 1;
    const { days = 0, months = 0 } =
      { day: { days: 1 }, week: { days: 7 }, month: { months: 1 }, year: { months: 12 } }[unit.toLowerCase()] ?? {};
    const date = new Date(nowMs + sign * days * DAY_MS);
    return date.setUTCMonth(date.getUTCMonth() + sign * months);
  });
}

const MAY_HOLD_A_DATE = /\d|today|yesterday|ago\b/i;

/** The days that some sentences speak of, each once, as midnights. */
export function datesInContent(sentences: readonly string[], writtenMs: number, readDates: DateReader): number[] {
  const written = readDates(sentences.filter((sentence) => MAY_HOLD_A_DATE.test(sentence)).join("\n"), writtenMs);
  const all = [...written, ...relativeDates(sentences.join("\n"), writtenMs)];
  return [...new Set(all.map((timeMs) => Math.floor(timeMs / DAY_MS) * DAY_MS))];
}

export const byYear = (timesMs: readonly number[]): Profile["contentYears"] =>
  [...groupBy(timesMs, (timeMs) => new Date(timeMs).getUTCFullYear())]
    .map(([year, { length }]) => ({ year, count: length }))
    .sort((a, b) => a.year - b.year);
