// Puts a profile together from what has been gathered about a collection's links.
import { DAY_MS, iso } from "../../ports/clock.ts";
import { clamp, quantile } from "../../stats/descriptive.ts";
import { byYear, type Dating, datesInUrl, earliestOf } from "./dates.ts";
import { contentDiversity, entityDiversity } from "./diversity.ts";
import { EVIDENCE, METRICS, type Measure, type Metric, type Profile, rounded } from "./profile.ts";
import { marginOfMedian, marginOfRate, unseenShare } from "./sampling.ts";
import { sourcesOf } from "./sources.ts";
import { type Text, topicsOf } from "./topics.ts";
import type { Traits } from "./traits.ts";

export type Member = Readonly<{
  url: string;
  addedMs: number;
  /** Absent unless a good copy of its page is stored. */
  traits?: Traits;
  firstArchivedMs?: number;
}>;

export type Gathered = Readonly<{
  /** Of the whole collection. */
  urls: readonly string[];
  /** How many links there are, if `urls` are only a sample of them. */
  links?: number;
  /** All of its links or a random sample of them, in random order. */
  members: readonly Member[];
  archivalRate: Measure;
  socialIndexRate: Measure;
  nowMs: number;
}>;

/** The paper's 0.57 is the 11th grade, and its other figures are sevenths too: 0 is the 7th, and 1 the 14th. */
export const normalizedGrade = (grade: number): number => clamp((grade - 7) / 7, 0, 1);

function medianOf(valuesByPage: readonly (readonly number[])[], unseen: number, missing: string): Measure {
  const known = valuesByPage.filter(({ length }) => length > 0);
  if (known.length === 0) return { missing };
  return { value: quantile(known.flat(), 0.5), margin: marginOfMedian(known, unseen) };
}

function publicationOf({ url, traits, firstArchivedMs }: Member, nowMs: number): Dating | undefined {
  const own = traits ? traits.published : earliestOf({ url: datesInUrl(url) }, nowMs);
  const archived = earliestOf({ archive: firstArchivedMs === undefined ? [] : [firstArchivedMs] }, nowMs);
  return own && (!archived || own.timeMs <= archived.timeMs) ? own : archived;
}

/** Ages are counted back from when each link was added, as the paper counts them from the collection's making. */
function timesOf({ members, nowMs }: Gathered, unseen: number) {
  const published = members.map((member) => publicationOf(member, nowMs));
  const spokenOf = members.map(({ traits }) => traits?.contentDatesMs ?? []);
  const agesOf = (timesMs: readonly (readonly number[])[]): number[][] =>
    members.map(({ addedMs }, at) => (timesMs[at] ?? []).map((timeMs) => (addedMs - timeMs) / DAY_MS));
  const publishedMs = published.map((dating) => (dating ? [dating.timeMs] : []));
  const datedBy = EVIDENCE.map((kind) => [kind, published.filter((dating) => dating?.evidence === kind).length]);
  return {
    publicationAgeDays: medianOf(agesOf(publishedMs), unseen, "No page's markup, address or headers give a date."),
    contentAgeDays: medianOf(agesOf(spokenOf), unseen, "No stored page mentions a date."),
    publicationYears: byYear(publishedMs.flat()),
    publicationEvidence: Object.fromEntries(datedBy) as Profile["publicationEvidence"],
    contentYears: byYear(spokenOf.flat()),
  };
}

function audienceOf(pages: readonly Traits[], unseen: number): Pick<Profile, "grades"> & { readability: Measure } {
  const all = pages.flatMap(({ grade }) => grade ?? []);
  const at = (share: number): number => Number(quantile(all, share).toFixed(1));
  const levels = all.map((grade) => [normalizedGrade(grade)]);
  return {
    readability: medianOf(levels, unseen, "No stored page is English prose."),
    grades: all.length > 0 ? { lower: at(0.25), median: at(0.5), upper: at(0.75) } : undefined,
  };
}

/** All the pages share one string for each word, which takes a fraction of the memory. */
function textsOf(pages: readonly Traits[]): Text[] {
  const vocabulary = new Map<string, string>();
  const shared = (word: string): string => vocabulary.get(word) ?? (vocabulary.set(word, word) && word);
  return pages
    .filter(({ phrases }) => phrases.length > 0)
    .map(({ phrases }) => phrases.map((phrase) => phrase.split(" ").map(shared)));
}

function figuresOf(measures: Record<Metric, Measure>): Pick<Profile, "metrics" | "margins" | "missing"> {
  const figures = { metrics: {}, margins: {}, missing: {} } as ReturnType<typeof figuresOf>;
  for (const metric of METRICS) {
    const measure = measures[metric];
    figures.metrics[metric] = "value" in measure ? rounded(measure.value) : null;
    if ("missing" in measure) figures.missing[metric] = measure.missing;
    else if (measure.margin !== undefined) figures.margins[metric] = rounded(measure.margin);
  }
  return figures;
}

export function characterize(gathered: Gathered): Profile {
  const { urls, links = urls.length, members, archivalRate, socialIndexRate, nowMs } = gathered;
  const unseen = unseenShare(members.length, links);
  const pages = members.flatMap(({ traits }) => traits ?? []);
  const texts = textsOf(pages);
  const entitySets = pages.map(({ entities }) => entities);
  const { hosts, ...sources } = sourcesOf(urls, links);
  const { publicationAgeDays, contentAgeDays, ...distributions } = timesOf(gathered, unseen);
  const { readability, grades } = audienceOf(pages, unseen);
  const topics = topicsOf(texts).map(({ topic, rate }) => {
    const margin = marginOfRate(rate, texts.length, unseen);
    return { topic, rate: rounded(rate), margin: margin && rounded(margin) };
  });
  const figures = figuresOf({
    contentDiversity: contentDiversity(texts, unseen),
    entityDiversity: entityDiversity(entitySets, unseen),
    ...{ ...sources, archivalRate, socialIndexRate, readability, publicationAgeDays, contentAgeDays },
  });
  const size = { links, pages: pages.length, sampled: unseen > 0 };
  return { measuredAt: iso(nowMs), ...size, ...figures, topics, hosts, ...distributions, grades };
}
