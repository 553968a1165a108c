// The words for a collection's dynamics, which the console and the command line share.

import { counted, grouped } from "../../stats/figures.ts";
import type { Survival } from "./survival.ts";

export const MEASURES = [
  ["changeRate", "Change rate"],
  ["changeRateOnTopic", "Change rate, on the topic"],
  ["changeRateOffTopic", "Change rate, off the topic"],
  ["stability", "Stability of relevance"],
  ["newLinks", "New links"],
  ["newRelevantLinks", "New relevant links"],
  ["goneLinks", "Vanished links"],
  ["goneRelevantLinks", "Vanished relevant links"],
  ["linksScored", "Share of those links that were scored"],
] as const;

const days = (count: number): string => counted(count, "day");

export function describeSurvival({ links, deaths, curve, watchedDays, halfLifeDays }: Survival): string {
  if (links === 0) return "No link has been seen alive yet, so there is no half-life.";
  if (watchedDays === 0) return "No link has been watched for a day yet, so there is no half-life.";
  const toll = `Of the links that were seen alive, ${grouped(deaths)} of ${grouped(links)} died.`;
  if (halfLifeDays !== undefined) return `The half-life is ${days(halfLifeDays)}. ${toll}`;
  const alive = Math.round(100 * (curve.at(-1)?.alive ?? 1));
  return `The half-life has not been reached: an estimated ${alive}% of links last ${days(watchedDays)}, the longest that any was watched. ${toll}`;
}
