// The dates that a page itself states, and which of them could be a passage's own: one in its text, the nearest above
// and below it, and those in the page's metadata. Each comes with the signs by which a model tells whether it is.
import type { Block, Page } from "../../page/page.ts";
import { DAY_MS } from "../../ports/clock.ts";
import { expressionsIn, type Precision } from "./expressions.ts";
import type { Passage } from "./passage.ts";

/** Where a date stands for a passage: in it, above it, below it, at the head of the page, or in the metadata. */
export const PLACES = ["inside", "above", "below", "first", "metadata"] as const;

/** If the date is the passage's own, the passage appeared between `afterMs` and `byMs`. */
export type Dateline = Readonly<{
  timeMs: number;
  afterMs: number;
  byMs: number;
  place: (typeof PLACES)[number];
  features: readonly number[];
}>;

/** `block` is absent for a date in the metadata. `context` is the text around the date, or the metadata's name. */
export type StatedDate = Readonly<{ timeMs: number; precision: Precision; block?: number; context: string }>;

/** Half of a date's own span, and a month more. Two dates that are nearer than this agree. */
const AGREEING_DAYS: Readonly<Record<Precision, number>> = { day: 31, month: 46, year: 214 };
/** How far from its date a passage may have appeared. Pages announce things early, and add to them afterwards. */
const REACH_DAYS: Readonly<Record<Precision, number>> = { day: 182, month: 182, year: 274 };
/** A date in a longer block is more likely part of a sentence than a byline. */
const LONGEST_DATELINE = 120;
/** A longer block is read only this far. */
const MOST_CHARACTERS = 5000;
/** The distance in blocks that stands for "nowhere on the page". */
const FAR = 9999;

const DATED_METADATA = /date|time|published|modified|created|issued/;
/** Words that mark a date as that of publication, of an update, or of a copyright. */
const CUES = [
  /post|publi|creat|issued|writ|\bby\b|veröffentlicht|发表|發表|发布|投稿/i,
  /updat|modif|revis|edited|generat|built|更新/i,
  /©|copyright|\(c\)/i,
];

function datesIn(text: string, visitMs: number, block?: number, name?: string): StatedDate[] {
  if (!/(?:19|20)\d\d/.test(text)) return [];
  return expressionsIn(text.slice(0, MOST_CHARACTERS), visitMs).flatMap(({ timeMs, precision, at }) =>
    !precision || timeMs > visitMs + DAY_MS
      ? []
      : { timeMs, precision, block, context: name ?? text.slice(Math.max(0, at - 30), at + 30) },
  );
}

/** Every past date with a year, in the order of the page, and then those of its metadata. */
export const statedDates = ({ blocks, markup }: Page, visitMs: number): StatedDate[] => [
  ...blocks.flatMap(({ text, hidden }, block) => (hidden ? [] : datesIn(text, visitMs, block))),
  ...Object.entries(markup.meta).flatMap(([name, value]) =>
    DATED_METADATA.test(name) ? datesIn(value, visitMs, undefined, name).slice(0, 1) : [],
  ),
];

const isHeading = (block?: Block): boolean => /^h\d$/.test(block?.tag ?? "");
export const daysBetween = (fromMs: number, toMs: number): number => Math.round((toMs - fromMs) / DAY_MS);

/** How many of the blocks before each index pass a test, so that a count between two blocks is one subtraction. */
function runningCounts(blocks: readonly Block[], test: (block: Block) => boolean): number[] {
  const counts = [0];
  for (const block of blocks) counts.push((counts.at(-1) ?? 0) + Number(test(block)));
  return counts;
}

/** For each block, the date that `dates` gives to the nearest block before it. */
function carriedForward(dates: readonly (StatedDate | undefined)[]): (StatedDate | undefined)[] {
  const carried: (StatedDate | undefined)[] = [undefined];
  for (const date of dates.slice(0, -1)) carried.push(date ?? carried.at(-1));
  return carried;
}

/** For each passage, the stated dates that could be its own. */
export function datelinesOf(
  { blocks }: Page,
  passages: readonly Passage[],
  stated: readonly StatedDate[],
  visitMs: number,
): Dateline[][] {
  // Of a block's dates, the most exact speaks for it, and then the latest.
  const ofBlock = blocks.map((): StatedDate | undefined => undefined);
  for (const date of stated.toSorted(
    (a, b) => AGREEING_DAYS[b.precision] - AGREEING_DAYS[a.precision] || a.timeMs - b.timeMs,
  ))
    if (date.block !== undefined) ofBlock[date.block] = date;
  const lines = ofBlock.map((date, at) => ((blocks[at]?.text.length ?? 0) <= LONGEST_DATELINE ? date : undefined));
  const [above, below] = [carriedForward(lines), carriedForward(lines.toReversed()).reverse()];
  const metadata = stated.filter(({ block }) => block === undefined).slice(0, 3);
  const headings = runningCounts(blocks, isHeading);
  const mainLines = lines.filter((date, at) => date?.precision === "day" && blocks[at]?.region === "main");
  const firstLine = lines.find((date) => date?.precision === "day");
  const times = stated.map(({ timeMs }) => timeMs).sort((a, b) => a - b);

  return passages.map(({ block: at, text }) => {
    const places = [ofBlock[at], above[at], below[at], firstLine, ...metadata];
    const distanceTo = (date?: StatedDate): number => (date?.block === undefined ? FAR : date.block - at);
    return places.flatMap((date, place) => {
      if (!date || places.indexOf(date) < place) return [];
      const { timeMs, precision, context, block = at } = date;
      const [nearMs, reachMs] = [AGREEING_DAYS[precision] * DAY_MS, REACH_DAYS[precision] * DAY_MS];
      const placeIndex = Math.min(place, PLACES.length - 1);
      const features = [
        placeIndex,
        AGREEING_DAYS[precision],
        ...CUES.map((cue) => Number(cue.test(context))),
        daysBetween(timeMs, visitMs),
        daysBetween(timeMs, times.at(-1) ?? timeMs),
        daysBetween(times[0] ?? timeMs, timeMs),
        places.filter((other) => other && Math.abs(other.timeMs - timeMs) <= nearMs).length,
        places.filter((other) => other && other.timeMs - timeMs > nearMs).length,
        places.filter((other) => other && timeMs - other.timeMs > nearMs).length,
        distanceTo(date),
        distanceTo(above[at]),
        distanceTo(below[at]),
        Math.abs((headings[block] ?? 0) - (headings[at] ?? 0)),
        Number([-1, 0, 1].some((offset) => isHeading(blocks[block + offset]))),
        blocks[block]?.text.length ?? 0,
        block / blocks.length,
        Number(blocks[block]?.region === blocks[at]?.region),
        Number(blocks[at]?.region === "main"),
        Number(blocks[at]?.tag === "p"),
        text.length,
        at / blocks.length,
        mainLines.length,
        metadata.length,
        passages.length,
      ];
      const [afterMs, byMs] = [timeMs - reachMs, Math.min(visitMs, timeMs + reachMs)];
      return { timeMs: Math.min(timeMs, visitMs), afterMs, byMs, place: PLACES[placeIndex] ?? "metadata", features };
    });
  });
}
