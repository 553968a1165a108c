// Follows a few links of a suspect page, for what the page alone does not show.

import { assess } from "../judge/condition/assess.ts";
import { isSuspect, reconsider } from "../judge/condition/deceiving.ts";
import { type Child, sampleLinks } from "../judge/condition/neighbourhood.ts";
import type { Assessment, Expectation } from "../judge/terms.ts";
import { MASK } from "../page/credentials.ts";
import type { Exchange } from "../page/exchange.ts";
import type { Page } from "../page/page.ts";
import { SECOND_MS } from "../ports/clock.ts";
import type { Web } from "../web/contract.ts";

const BUDGET_MS = 12 * SECOND_MS;
const PATIENCE_MS = 5 * SECOND_MS;

/** Gives `assessment` back at once unless the page is suspect. A link whose host has no turn for us is left out. */
export async function secondLook(
  web: Web,
  { finalUrl }: Exchange,
  page: Page | undefined,
  assessment: Assessment,
  expectation: Expectation = {},
): Promise<Assessment> {
  if (!page || !isSuspect(page, assessment)) return assessment;
  const signal = AbortSignal.timeout(BUDGET_MS);
  async function look(url: string): Promise<Child[]> {
    const result = await web.visit({ url, thorough: false, patienceMs: PATIENCE_MS, signal });
    if (result.outcome === "deferred") return [];
    return [{ url, condition: assess(result.exchange, result.page).condition, page: result.page }];
  }
  const links = sampleLinks(finalUrl, page).filter((url) => !url.includes(MASK));
  const children = (await Promise.all(links.map(look))).flat();
  return reconsider(assessment, { url: finalUrl, page, children }, expectation);
}
