// Asks whether a refusal is the page's own, or how its whole site answers us.
import { isHome } from "../judge/condition/answer.ts";
import { assess } from "../judge/condition/assess.ts";
import { isDenial } from "../judge/condition/denial.ts";
import { hostOf } from "../page/address.ts";
import type { Home } from "../settings/home.ts";
import { heads } from "../store/records/head.ts";
import type { Visit } from "../store/records/visit.ts";
import type { VisitRequest } from "../web/contract.ts";
import type { Look } from "./look.ts";

/** A site that turns us away from its front page too is blocking robots, and has withdrawn nothing. */
export async function denialSeen(
  { web, table }: Home,
  { exchange, assessment, page, unchanged }: Look,
  last: Visit | undefined,
  request: Pick<VisitRequest, "ignoreRobots" | "patienceMs" | "signal">,
): Promise<Visit["denied"]> {
  if (unchanged) return last?.denied;
  if (!last || !isDenial(exchange, assessment, page)) return undefined;
  if (assessment.condition === "login-wall" || isHome(exchange.finalUrl)) return true;
  // A page that was never readable cannot have been withdrawn, so its site is spared the second request.
  if ((await heads.get(table, last))?.goodAt === undefined) return undefined;
  const front = await web.visit({ ...request, url: new URL("/", exchange.finalUrl).href, thorough: false });
  if (front.outcome === "deferred") return last.denied;
  if (assess(front.exchange, front.page).condition === "blocked") return undefined;
  // Otherwise the page's refusals would add up until the whole host was left alone.
  await web.noteBlocked(hostOf(exchange.finalUrl), false);
  return true;
}
