// The words and figures in which a profile is shown, in the terminal, the console and the report alike.

import { counted, grouped } from "../../stats/figures.ts";
import type { Compared } from "./compare.ts";
import { METRICS, type Metric, type Profile } from "./profile.ts";

export type Shown = Metric | "topicSimilarity";

export const LABELS: Readonly<Record<Shown, Readonly<{ name: string; meaning: string }>>> = {
  contentDiversity: { name: "Content diversity", meaning: "0 if the pages are duplicates, 1 if they share no words" },
  entityDiversity: { name: "Entity diversity", meaning: "The same, by the names, dates and amounts they mention" },
  uriDiversity: { name: "URI diversity", meaning: "1 if no two addresses are the same without their parameters" },
  domainDiversity: { name: "Domain diversity", meaning: "0 if all links are on one domain, 1 if each has its own" },
  hostnameDiversity: { name: "Hostname diversity", meaning: "The same, by host" },
  socialMediaRate: { name: "Social media rate", meaning: "The share of links that lead to social media" },
  archivalRate: { name: "Archival rate", meaning: "The share of links that a web archive holds" },
  socialIndexRate: { name: "Social index rate", meaning: "The share of links that someone has posted" },
  readability: { name: "Reading level", meaning: "The median page's, from 0 (7th grade) to 1 (14th)" },
  topHostsShare: { name: "Top ten hosts", meaning: "Their share of the links" },
  publicationAgeDays: { name: "Age when added", meaning: "The median time from publication until the link was added" },
  contentAgeDays: { name: "Age of dates mentioned", meaning: "The median time from a date in the text until then" },
  topicSimilarity: { name: "Topic similarity", meaning: "How far the top topics overlap with the first collection's" },
};

export const MISSING = "missing";

export const figure = (count: number): string => grouped(Math.round(count) + 0);

/** A margin is rounded up, so that none reads as 0.00. */
export const share = (value: number, margin?: number): string =>
  value.toFixed(2) + (margin === undefined ? "" : ` ± ${(Math.ceil(margin * 100) / 100).toFixed(2)}`);

/** One collection's topics are not compared with themselves. */
export const shownFor = (profiles: readonly Compared[]): readonly Shown[] =>
  profiles.length > 1 ? [...METRICS, "topicSimilarity"] : METRICS;

export function valueText(profile: Compared, metric: Shown): string {
  if (metric === "topicSimilarity") return profile.topicSimilarity === null ? MISSING : share(profile.topicSimilarity);
  const [value, margin] = [profile.metrics[metric], profile.margins[metric]];
  if (value === null) return MISSING;
  if (!metric.endsWith("Days")) return share(value, margin);
  return `${figure(value)}${margin === undefined ? "" : ` ± ${figure(Math.ceil(margin))}`} days`;
}

/** A sentence for each cause, which names the metrics that it kept from being measured. */
export function whyMissing({ missing }: Profile): string[] {
  const causes = new Set(Object.values(missing));
  return [...causes].map((cause) => {
    const names = METRICS.filter((metric) => missing[metric] === cause).map((metric) => LABELS[metric].name);
    return `${names.join(", ")}: ${cause}`;
  });
}

export function basisOf({ links, pages, sampled }: Profile): string {
  const all = counted(links, "link");
  if (pages === 0) return `${all}. No page is stored yet, so only the addresses were measured.`;
  if (sampled) return `${all}. A random sample of ${figure(pages)} stored pages was read.`;
  return `${all}, ${figure(pages)} of them with a stored page.`;
}
