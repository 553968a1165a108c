// The time of a label, as a person or a spreadsheet writes it. Spreadsheets drop seconds and people leave out the time
// of day, so what is written stands for the whole second, minute or day. Without a zone it is UTC.
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";

/** Leaves out its end. */
export type Span = Readonly<{ fromMs: number; toMs: number }>;
export type DateOrder = "day-first" | "month-first";

const CLOCK = String.raw`(?:(?:T|,? )(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)? ?(?<half>[ap]m)?)?`;
const ZONE = String.raw`(?: ?(?:Z|UTC|GMT))?(?: ?(?<sign>[+-])(?<zoneHour>\d\d)(?::?(?<zoneMinute>\d\d))?)?`;
const YEAR = String.raw`(?<year>\d{4}|\d\d)`;
const FORMS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)${CLOCK}${ZONE}`,
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?:T?(?<hour>\d\d)(?<minute>\d\d)(?<second>\d\d)?Z?)?`,
  String.raw`(?<day>\d\d?)\.(?<month>\d\d?)\.${YEAR}${CLOCK}${ZONE}`,
  String.raw`(?<either>\d\d?)[-/](?<other>\d\d?)[-/]${YEAR}${CLOCK}${ZONE}`,
  String.raw`(?:[a-z]+, )?(?<day>\d\d?)[- ](?<name>[a-z]{3,9})[- ]${YEAR}${CLOCK}${ZONE}`,
  String.raw`(?:[a-z]+, )?(?<name>[a-z]{3,9}) (?<day>\d\d?),? ${YEAR}${CLOCK}${ZONE}`,
].map((form) => new RegExp(`^${form}$`, "i"));

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

type Parts = Readonly<Record<string, string | undefined>>;

function partsOf(text: string): Parts | undefined {
  const plain = text.replace(/\s+/g, " ");
  return FORMS.map((form) => form.exec(plain)?.groups).find(Boolean);
}

/** Whether day and month could be swapped, as in 3/4/2020. */
export const needsOrder = (text: string): boolean => partsOf(text)?.either !== undefined;

/** The order that a date such as 25/4/2020 proves. */
export function orderShownBy(text: string): DateOrder | undefined {
  const { either, other } = partsOf(text) ?? {};
  if (Number(either) > 12) return "day-first";
  return Number(other) > 12 ? "month-first" : undefined;
}

/** Undefined for what is no time, such as 30 February. */
export function spanOf(text: string, order?: DateOrder): Span | undefined {
  const parts = partsOf(text);
  if (!parts) return undefined;
  const [looseDay, looseMonth] = order === "day-first" ? [parts.either, parts.other] : [parts.other, parts.either];
  const month = parts.name
    ? MONTHS.indexOf(parts.name.slice(0, 3).toLowerCase())
    : Number(parts.month ?? looseMonth) - 1;
  const whole = (part: string): number => Number(parts[part] ?? 0);
  // Date.UTC puts a year below 100 in the twentieth century, of which the web saw only the last ten.
  const year = whole("year") < 90 ? 2000 + whole("year") : whole("year");
  const dayMs = Date.UTC(year, month, Number(parts.day ?? looseDay));
  const hour = parts.half ? (whole("hour") % 12) + (/p/i.test(parts.half) ? 12 : 0) : whole("hour");
  if (new Date(dayMs).getUTCMonth() !== month || hour > 23 || whole("minute") > 59 || whole("second") > 59)
    return undefined;

  const zoneMinutes = (parts.sign === "-" ? -1 : 1) * (60 * whole("zoneHour") + whole("zoneMinute"));
  const fromMs = dayMs + (60 * hour + whole("minute") - zoneMinutes) * MINUTE_MS + whole("second") * SECOND_MS;
  if (parts.hour === undefined) return { fromMs, toMs: fromMs + DAY_MS };
  return { fromMs, toMs: fromMs + (parts.second === undefined ? MINUTE_MS : SECOND_MS) };
}
