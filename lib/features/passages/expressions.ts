// Finds the dates in a text. They are read in many languages, and relative ones such as "3 days ago" in English.
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../ports/clock.ts";
import { range } from "../../stats/descriptive.ts";

export type Precision = "day" | "month" | "year";

export type Expression = Readonly<{
  /** Its offset in the text. */
  at: number;
  /** A bare month or year stands for its middle, or for the visit if that is sooner. */
  timeMs: number;
  /** The smallest part that the date names. Absent if it names no year. */
  precision?: Precision;
}>;

const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "pl", "ru", "tr"];

function monthNames(): Map<string, number> {
  const names = new Map([["sept", 9]]);
  for (const language of LANGUAGES) {
    // Other languages' short forms are too often ordinary words.
    for (const month of language === "en" ? (["long", "short"] as const) : (["long"] as const)) {
      // With a day, a language that declines its months gives the form that dates use.
      const format = new Intl.DateTimeFormat(language, { month, day: "numeric", timeZone: "UTC" });
      for (const index of range(12)) {
        const name = format.formatToParts(Date.UTC(2000, index, 15)).find(({ type }) => type === "month");
        if (name) names.set(name.value.toLowerCase(), index + 1);
      }
    }
  }
  return names;
}

const UNIT_MS: Readonly<Record<string, number>> = {
  minute: MINUTE_MS,
  hour: HOUR_MS,
  day: DAY_MS,
  week: 7 * DAY_MS,
  month: 30 * DAY_MS,
  year: 365 * DAY_MS,
};

type Parts = Readonly<Record<string, string | undefined>>;

let grammar: Readonly<{ months: Map<string, number>; patterns: RegExp[] }> | undefined;

/** Earlier patterns take their text from later ones. */
function patternsFor(months: ReadonlyMap<string, number>): RegExp[] {
  const year = String.raw`(?<year>19\d\d|20\d\d)`;
  const day = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th|er|\.)?`;
  const name = String.raw`(?<name>${[...months.keys()].join("|")})\.?`;
  const span = String.raw`(?<count>\d{1,3}|an?)[ -](?<unit>${Object.keys(UNIT_MS).join("|")})s?`;
  const sources = [
    String.raw`${year} ?[-/.年년] ?(?<month>[01]?\d) ?[-/.月월] ?(?<day>[0-3]?\d)(?:t[\d:.]{5,18}z?|[日일])?`,
    String.raw`(?<either>[0-3]?\d)[-/.](?<other>[0-3]?\d)[-/.]${year}`,
    `${day} (?:de |of )?${name}(?:,? (?:de )?${year})?`,
    `${name} ${day}(?:,? ${year})?`,
    `${name},? (?:de )?${year}`,
    `${span} ago`,
    "(?<near>today|yesterday)",
    year,
  ];
  const edge = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\d]`;
  return sources.map((source) => new RegExp(`(?<!${edge})(?:${source})(?!${edge})`, "gu"));
}

const dateMs = (year: number, month: number, day: number): number[] =>
  month >= 1 && month <= 12 && day >= 1 && day <= 31 ? [Date.UTC(year, month - 1, day, 12)] : [];

/** Every time that the text could mean: 3/4/2020 has two readings, and a date with no year has one each year. */
function readingsOf(parts: Parts, month: number, visitMs: number): number[] {
  const { either, other, unit, near } = parts;
  const [year, day, visitYear] = [Number(parts.year), Number(parts.day), new Date(visitMs).getUTCFullYear()];
  if (unit) return [visitMs - (Number(parts.count) || 1) * (UNIT_MS[unit] ?? 0)];
  if (near) return [near === "today" ? visitMs : visitMs - DAY_MS];
  if (either) return [...dateMs(year, Number(either), Number(other)), ...dateMs(year, Number(other), Number(either))];
  if (!year) return [visitYear - 1, visitYear].flatMap((one) => dateMs(one, month, day));
  if (day) return dateMs(year, month, day);
  const startMs = Date.UTC(year, (month || 1) - 1);
  const middles = month ? dateMs(year, month, 15) : dateMs(year, 7, 1);
  return middles.map((middleMs) => (startMs <= visitMs ? Math.min(middleMs, (startMs + visitMs) / 2) : middleMs));
}

function precisionOf({ year, day, either, name }: Parts): Precision | undefined {
  if (!year) return undefined;
  if (day || either) return "day";
  return name ? "month" : "year";
}

/** In the order of the text. Of two readings of a date, the nearer to the visit is taken. */
export function expressionsIn(text: string, visitMs: number): Expression[] {
  if (!grammar) {
    const months = monthNames();
    grammar = { months, patterns: patternsFor(months) };
  }
  const { months, patterns } = grammar;
  const found: Expression[] = [];
  let rest = text.toLowerCase();
  for (const pattern of patterns) {
    for (const { index: at, groups: parts = {} } of rest.matchAll(pattern)) {
      const month = months.get(parts.name ?? "") ?? Number(parts.month);
      const readings = readingsOf(parts, month, visitMs);
      const [timeMs] = readings.sort((a, b) => Math.abs(a - visitMs) - Math.abs(b - visitMs));
      if (timeMs !== undefined) found.push({ at, timeMs, precision: precisionOf(parts) });
    }
    rest = rest.replace(pattern, (taken) => " ".repeat(taken.length));
  }
  return found.sort((a, b) => a.at - b.at);
}
