// A learnt topic, and what it makes of a page.
import { type LinearSvm, linearMargin } from "./linear-svm.ts";
import { type Terms, vectorOf } from "./terms.ts";

/** A linear classifier that is scaled so that its margin is the log of the odds of being on the topic. */
export type Topic = LinearSvm;

export const chanceOf = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** The chance that a page is on the topic, to three places. Undefined if it has no words. */
export function relevanceOf(topic: Topic, terms: Terms): number | undefined {
  if (terms.counts.length === 0) return undefined;
  return Math.round(1000 * chanceOf(linearMargin(topic, vectorOf(terms)))) / 1000;
}
