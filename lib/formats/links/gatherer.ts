import { stripVTControlCharacters } from "node:util";
import { shorten, squeeze } from "../../page/text.ts";
import { DAY_MS, type Iso, iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { grouped } from "../../stats/figures.ts";
import type { Address } from "./address.ts";
import type { Citer, LinkEntry, MarcRecord } from "./entry.ts";

/** These two bound what is read at once: a whole list, or one part of a long one. */
export const MOST_LINKS = 100_000;
export const MOST_LIST_BYTES = 50 * 1024 * 1024;
/** A list that is read in parts may be as large as an upload. */
export const MOST_STREAMED_BYTES = 5 * 1024 ** 3;
export const PART_BYTES = 16 * 1024 * 1024;
export const LONGEST_RECORD_BYTES = 1024 * 1024;
/** As much as a link can hold, so that a report which is imported again loses nothing. */
const MOST_CHARS = { title: 500, notes: 4000, tag: 100, name: 254, url: 4000 } as const;
export const MOST_TAGS = 50;

export type Details = Omit<LinkEntry, keyof Address | "where">;

export const tooManyLinks = (most: number = MOST_LINKS): RefusalError =>
  new RefusalError("too-large", `There are more than ${grouped(most)} links. Split the list, and import each part.`);

export const tooManyBytes = (mostBytes: number = MOST_LIST_BYTES): RefusalError =>
  new RefusalError(
    "too-large",
    `The file is larger than ${mostBytes / 2 ** 20} MB unpacked. Split it, and import each part.`,
  );

export const tooLargeToStream = (): RefusalError =>
  new RefusalError(
    "too-large",
    `The file is larger than ${MOST_STREAMED_BYTES / 2 ** 30} GB unpacked. Split it, and import each part.`,
  );

export const damagedGzip = (cause: unknown): RefusalError =>
  new RefusalError("invalid", "The gzip file is damaged or cut off. Download it again.", { cause });

/** The parsers of Markdown and YAML spend far more on a bracket than on any other character. */
export function limitBrackets(text: string, most: number): void {
  if (text.length - text.replace(/[[{]+/g, "").length <= most) return;
  throw new RefusalError(
    "too-large",
    `There are more than ${grouped(most)} brackets. Split the file, or save its links as a plain list.`,
  );
}

const tidy = (text: string | undefined, chars: number): string | undefined =>
  (text && shorten(squeeze(stripVTControlCharacters(text.slice(0, 4 * chars)).replace(/\p{Cc}/gu, " ")), chars)) ||
  undefined;

/** Undefined when every field is. */
function filled<T extends object>(fields: T): T | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as T) : undefined;
}

function tidyCiter({ recordId, title, url }: Citer): Citer | undefined {
  const { name, title: titleChars, url: urlChars } = MOST_CHARS;
  return filled({ recordId: tidy(recordId, name), title: tidy(title, titleChars), url: tidy(url, urlChars) });
}

/** Collects what a reader finds, bounded in number and in size. */
export class Gatherer {
  readonly entries: LinkEntry[] = [];
  readonly more: string[] = [];
  /** Where the list was fetched from. */
  readonly baseUrl?: string;
  /** How many lines or records earlier parts of the list held. Readers go on counting from there. */
  readonly recordsBefore: number;
  /** Absent unless whole MARC records are wanted. */
  readonly records?: MarcRecord[];

  constructor(baseUrl?: string, recordsBefore = 0, keepsRecords = false) {
    this.records = keepsRecords ? [] : undefined;
    this.baseUrl = baseUrl;
    this.recordsBefore = recordsBefore;
  }

  add(where: string, address: Address, details: Details = {}): void {
    if (this.entries.length === MOST_LINKS) throw tooManyLinks();
    const tags = new Set(details.tags?.slice(0, MOST_TAGS).flatMap((tag) => tidy(tag, MOST_CHARS.tag) ?? []));
    const title = tidy(details.title, MOST_CHARS.title);
    const tidied = filled({
      title: title === address.cited ? undefined : title,
      notes: tidy(details.notes, MOST_CHARS.notes),
      tags: tags.size > 0 ? [...tags] : undefined,
      owner: tidy(details.owner, MOST_CHARS.name),
      citedBy: details.citedBy && tidyCiter(details.citedBy),
      citedAt: details.citedAt,
      isInactive: details.isInactive || undefined,
      warning: details.warning,
    });
    this.entries.push({ where, ...address, ...tidied });
  }

  /** The addresses of one record, each once. A record with none is left out with that as the reason. */
  addRecord(where: string, addresses: Iterable<Address>, details: Details): void {
    const seen = new Set<string>();
    for (const address of addresses) {
      const name = address.url?.replace(/^https?:\/\/(dx\.)?doi\.org\/.*/i, (doi) =>
        doi.replace(/.*?org/, "").toLowerCase(),
      );
      if (!seen.has(name ?? address.cited)) this.add(where, address, details);
      seen.add(name ?? address.cited);
    }
    if (seen.size === 0) this.add(where, { cited: "", problem: "There is no address here." }, details);
  }
}

/** Dots mean that the day comes first. With slashes or hyphens, only a number above 12 tells the day from the month. */
function yearFirst(date: string): string {
  const [whole, first = "", mark, second = "", year] = /^(\d\d?)([./-])(\d\d?)\2(\d{4})\b/.exec(date) ?? [];
  const isDayFirst = mark === "." || Number(first) > 12 || first === second;
  if (!whole || (!isDayFirst && Number(second) <= 12)) return date;
  const [day, month] = isDayFirst ? [first, second] : [second, first];
  return `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
}

/** Only dates that can be read one way. Without a zone, they are in UTC. */
export function dateIn(text: string | undefined): Iso | undefined {
  const written = yearFirst(text?.trim().slice(0, 64) ?? "");
  // Spreadsheets keep a date as the number of days since 30 December 1899.
  if (/^\d{5}(\.\d+)?$/.test(written)) return dateAt(Date.UTC(1899, 11, 30) + Math.round(Number(written) * DAY_MS));
  const numeric = /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?/.exec(
    written,
  );
  if (!numeric && !/\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d{4}/i.test(written))
    return undefined;
  const [, year, month, day, time = "00:00", zone = "Z"] = numeric ?? [];
  const named = /([+-]\d{4}|[A-Z]{1,3}T|UTC|Z)$/.test(written) ? written : `${written} UTC`;
  return dateAt(Date.parse(numeric ? `${year}-${month}-${day}T${time}${zone}` : named));
}

/** No link was cited before there was a web. */
export const dateAt = (timeMs: number): Iso | undefined =>
  timeMs > Date.UTC(1990, 0) && timeMs < Date.UTC(2200, 0) ? iso(timeMs) : undefined;

/** Each line with its number, without holding them all. */
export function* linesOf(text: string): Generator<readonly [line: string, number: number]> {
  const lineEnd = /\r\n?|[\n\u2028\u2029]/g;
  for (let start = 0, number = 1; start < text.length; number++) {
    const found = lineEnd.exec(text);
    const end = found?.index ?? text.length;
    if (end > start) yield [text.slice(start, end), number];
    start = found ? lineEnd.lastIndex : end;
  }
}
