// Looks at an address before it takes a link's place, so that one dead link is not swapped for another.
import { PROBLEM_WORDS } from "../../judge/problems.ts";
import { groupOf } from "../../judge/terms.ts";
import { hostOf } from "../../page/address.ts";
import { withCredentialsOf } from "../../page/credentials.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import type { Collection } from "../../store/records/collection.ts";
import type { Link } from "../../store/records/link.ts";
import type { Look } from "../look.ts";
import type { NewAddress } from "./triage.ts";

/** `doubtful` is an address that could not be checked, or whose page may not be the cited one. */
export type Inspection = Readonly<{ outcome: "works" } | { outcome: "doubtful" | "broken"; finding: string }>;

type Replaced = Readonly<{ link: Link; collection: Collection }>;

/** A request on AWS must be answered within 29 seconds. */
const WITHIN_REQUEST_MS = 15 * SECOND_MS;

const notChecked = (why: string): Inspection => ({
  outcome: "doubtful",
  finding: `The new address could not be checked, so open it yourself. ${why}`,
});

async function lacksAnchor(seen: Look, link: Link, anchor: string | undefined): Promise<boolean> {
  if (anchor === undefined) return false;
  const { anchorsSeen } = await import("../anchors.ts");
  const anchors = await anchorsSeen(seen, { ...link, anchor, keptAnchors: undefined }, undefined);
  return Object.values(anchors ?? {}).includes(false);
}

async function inspectionOf(seen: Look, link: Link, anchor: string | undefined): Promise<Inspection> {
  const { condition, reasons } = seen.assessment;
  if (condition === "ok") {
    // Scripts make many anchors, so a missing one is no proof.
    const finding = `The anchor ${anchor} was not found on the page, so open the new address yourself.`;
    return (await lacksAnchor(seen, link, anchor)) ? { outcome: "doubtful", finding } : { outcome: "works" };
  }
  const [group, why] = [groupOf(condition), reasons.join(" ") || PROBLEM_WORDS[condition].description];
  if (group === "cannot-tell" || seen.exchange.failure?.kind === "timeout") return notChecked(why);
  if (group === "not-cited") return { outcome: "doubtful", finding: `The new page may not be the cited one. ${why}` };
  return { outcome: "broken", finding: `The new address does not work. ${PROBLEM_WORDS[condition].name}: ${why}` };
}

/** Makes one visit, which keeps the address guard, robots.txt and the host's pace, and stores nothing. */
export async function lookAtReplacement(
  { web }: Home,
  { link, collection }: Replaced,
  address: NewAddress,
  mostMs: number = WITHIN_REQUEST_MS,
): Promise<Inspection> {
  const url = withCredentialsOf(link.url, address.url);
  if (url === undefined) return notChecked("Its credential is masked.");
  // The readers of pages are heavy, and most requests need none of them.
  const { look } = await import("../look.ts");
  const signal = AbortSignal.timeout(mostMs);
  try {
    const seen = await look(web, { url, ignoreRobots: collection.ignoreRobots, patienceMs: (2 * mostMs) / 3, signal });
    if (seen.outcome === "deferred") return notChecked(`${hostOf(url)} cannot be visited just now.`);
    return await inspectionOf(seen, link, address.anchor);
  } catch (error) {
    if (!signal.aborted) throw error;
    return notChecked(`${hostOf(url)} did not answer in time.`);
  }
}

/** Refuses a broken address, and answers with a warning about a doubtful one. */
export function warningOrRefusal(inspection: Inspection, field?: string): string | undefined {
  if (inspection.outcome !== "broken") return inspection.outcome === "doubtful" ? inspection.finding : undefined;
  const message = `${inspection.finding} To use it all the same, choose the option "force".`;
  throw new RefusalError("conflict", field ? `${field}: ${message}` : message);
}
