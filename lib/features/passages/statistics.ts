// When a collection's content was made: the measures of Zhao and Hauff (2016), section 4.1.
import { DAY_MS } from "../../ports/clock.ts";
import { groupBy } from "../../ports/many.ts";
import { mean, median, range, sum } from "../../stats/descriptive.ts";
import type { ObservedPassage } from "./passage.ts";

/** A page's creation times, oldest first, each with the share of today's text that appeared then. */
export type Creation = readonly Readonly<{ timeMs: number; share: number }>[];

export type CreationStatistics = Readonly<{
  pages: number;
  /** The share of pages whose passages appeared at two or more times. */
  madeOverTime: number;
  /** From a page's oldest passage to its newest, among those pages. */
  medianSpanDays: number;
  meanSpanDays: number;
  /** Pages by their number of creation times. The last row counts `MOST_CREATION_TIMES` or more. */
  byCreationTimes: readonly Readonly<{
    times: number;
    pages: number;
    medianSpanDays: number;
    /** The mean share of the text that appeared at the first time, the second, and so on. */
    shares: readonly number[];
  }>[];
  /** Pages by the year of their oldest passage. */
  byFirstYear: readonly Readonly<{ year: number; pages: number }>[];
}>;

const MOST_CREATION_TIMES = 10;

const charactersOf = (passages: readonly ObservedPassage[]): number => sum(passages.map(({ text }) => text.length));

/** Times past the ninth are folded into the newest, which keeps a page's record small. */
export function creationOf(passages: readonly ObservedPassage[]): Creation {
  const total = charactersOf(passages);
  const times = [...groupBy(passages, ({ firstSeen }) => Date.parse(firstSeen))]
    .map(([timeMs, made]) => ({ timeMs, share: charactersOf(made) / total }))
    .sort((a, b) => a.timeMs - b.timeMs);
  const rest = times.splice(MOST_CREATION_TIMES - 1);
  const newest = rest.at(-1);
  return newest ? [...times, { timeMs: newest.timeMs, share: sum(rest.map(({ share }) => share)) }] : times;
}

const spanDays = (creation: Creation): number => ((creation.at(-1)?.timeMs ?? 0) - (creation[0]?.timeMs ?? 0)) / DAY_MS;

export function creationStatistics(creations: readonly Creation[]): CreationStatistics {
  const pages = creations.filter((creation) => creation.length > 0);
  const spans = pages.filter((creation) => creation.length > 1).map(spanDays);
  const inOrder = (keyOf: (creation: Creation) => number): [number, Creation[]][] =>
    [...groupBy(pages, keyOf)].sort(([a], [b]) => a - b);
  return {
    pages: pages.length,
    madeOverTime: spans.length / (pages.length || 1),
    medianSpanDays: median(spans),
    meanSpanDays: mean(spans),
    byCreationTimes: inOrder((creation) => creation.length).map(([times, group]) => ({
      times,
      pages: group.length,
      medianSpanDays: median(group.map(spanDays)),
      shares: range(times).map((nth) => mean(group.map((creation) => creation[nth]?.share ?? 0))),
    })),
    byFirstYear: inOrder((creation) => new Date(creation[0]?.timeMs ?? 0).getUTCFullYear()).map(([year, group]) => ({
      year,
      pages: group.length,
    })),
  };
}
