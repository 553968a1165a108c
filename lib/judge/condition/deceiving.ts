// A deceiving page looks like the one cited, but serves to lend its standing to other sites. Its links give it away.
import type { Page } from "../../page/page.ts";
import { type Forest, forestProbabilities } from "../../stats/forest.ts";
import type { Assessment, Expectation } from "../terms.ts";
import { coverage, keysOf } from "./cited-words.ts";
import { conditionBecause } from "./content.ts";
import trained from "./deceiving.weights.json" with { type: "json" };
import { type Child, neighbourhoodFeatures } from "./neighbourhood.ts";
import { fold } from "./phrases/notation.ts";
import { hasSpamPhrases } from "./spam-signs.ts";

export const FOREST_LIMIT = 0.6;

/**
 * An honest page may have one link to a domain that spammers took over. The forest alone flags too many honest pages,
 * so it may only confirm other evidence.
 */
export const linksShowSpam = (spamChildren: number, forestChance: number): boolean =>
  spamChildren > 1 || (spamChildren === 1 && forestChance >= FOREST_LIMIT);

export const isSuspect = (page: Page, { condition }: Assessment): boolean =>
  page.kind === "html" && (condition === "off-topic" || (condition === "ok" && hasSpamPhrases(page)));

const chanceOfDeceit = (url: string, page: Page, children: readonly Child[]): number =>
  forestProbabilities(trained as Forest, neighbourhoodFeatures(url, page, children))[1] ?? 0;

export const spamAmong = (children: readonly Child[]): number =>
  children.filter(({ condition }) => condition === "spam").length;

export type Survey = Readonly<{ url: string; page: Page; children: readonly Child[] }>;

/** The assessment of a suspect page, once some of the pages that it links to have been seen. */
export function reconsider(
  first: Assessment,
  { url, page, children }: Survey,
  { title = "" }: Expectation,
): Assessment {
  const spam = spamAmong(children);
  if (spam > 0 && linksShowSpam(spam, chanceOfDeceit(url, page, children))) {
    return conditionBecause(
      "spam",
      `Of ${children.length} pages that it links to, ${spam} ${spam === 1 ? "is" : "are"} spam. It may have been taken over.`,
    );
  }
  if (first.condition !== "off-topic") return first;
  const heir = children.find((child) => child.page && coverage(keysOf(title), fold(child.page.title)) > 0.75);
  return heir
    ? conditionBecause("off-topic", ...first.reasons, `It links to a page with the cited title: ${heir.url}`)
    : first;
}
