// One look at a page: the visit, and what its condition is. `check` and the fetch stage share it.

import { assess } from "../judge/condition/assess.ts";
import type { Assessment, Expectation } from "../judge/terms.ts";
import { hostOf } from "../page/address.ts";
import { echoMaskOf, hasCredential, masked } from "../page/credentials.ts";
import type { Page } from "../page/page.ts";
import { withBody } from "../page/served.ts";
import { MINUTE_MS } from "../ports/clock.ts";
import type { Deferred, Visited, VisitRequest, Web } from "../web/contract.ts";
import { secondLook } from "./second-look.ts";

/** Where waiting costs nothing, how long to wait for a host that another process holds, or that asked us to slow down. */
export const PATIENCE_MS = 2 * MINUTE_MS;

export type Look = Visited & Readonly<{ assessment: Assessment; rendered?: true }>;

export type LookRequest = VisitRequest &
  Readonly<{
    expectation?: Expectation;
    /** What was made of `previous`. It stands if the page is unchanged. */
    previousAssessment?: Assessment;
  }>;

const FOCUS_FAULTS = {
  "no-match": "The selector to watch matches nothing on the page, so the whole page was read.",
  "too-slow": "The selectors take too long on this page, so the whole page was read.",
};

/** Masks the link's credentials wherever the server repeats them, before a title, reason or excerpt is made of that. */
function withoutEchoes(visited: Visited): Visited {
  const { url, finalUrl, movedTo, ...facts } = visited.exchange;
  const mask = echoMaskOf(url);
  if (!mask) return visited;
  // The next visit needs the addresses whole, and they are masked when shown. That fails if the credential is in a path.
  const exchange = {
    ...mask.data(facts),
    url,
    finalUrl: mask.isExposedIn(finalUrl) ? mask.data(finalUrl) : finalUrl,
    movedTo: movedTo && mask.isExposedIn(movedTo) ? undefined : movedTo,
  };
  return { ...visited, exchange, page: mask.data(visited.page), body: visited.body && mask.bytes(visited.body) };
}

async function assessed(web: Web, fetched: Visited, { expectation, thorough }: LookRequest): Promise<Look> {
  const visited = withoutEchoes(fetched);
  const { page } = visited;
  // The page's links to itself are masked, so its own address has to be, for the two to be alike.
  const exchange = hasCredential(visited.exchange.url) ? masked(visited.exchange) : visited.exchange;
  let assessment = assess(exchange, page, expectation);
  if (thorough !== false) assessment = await secondLook(web, exchange, page, assessment, expectation);
  const fault = page?.focus && page.focus !== "applied" ? [FOCUS_FAULTS[page.focus]] : [];
  const unread = page?.unread ? [page.unread] : [];
  return { ...visited, assessment: { ...assessment, reasons: [...assessment.reasons, ...fault, ...unread] } };
}

export async function look(web: Web, request: LookRequest): Promise<Look | Deferred> {
  const visited = await web.visit(request);
  if (visited.outcome === "deferred") return visited;
  const standing = visited.unchanged ? request.previousAssessment : undefined;
  const seen = standing ? { ...withoutEchoes(visited), assessment: standing } : await assessed(web, visited, request);
  const { status, finalUrl } = seen.exchange;
  if (status !== undefined) await web.noteBlocked(hostOf(finalUrl), seen.assessment.condition === "blocked");
  if (seen.assessment.condition !== "needs-browser") return seen;

  const drawn = await web.render(request.url, request);
  if (drawn?.outcome !== "visited") return seen;
  // The drawn page takes the place of the body, so the one that was served is kept with its answer.
  const answers = seen.answers?.map((answer, at, all) => (at < all.length - 1 ? answer : withBody(answer, seen.body)));
  return { ...(await assessed(web, drawn, request)), answers, rendered: true };
}

export const titleOf = (page: Page | undefined): string | undefined =>
  page?.title.slice(0, 160).toWellFormed() || undefined;
