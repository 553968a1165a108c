// A link whose visit cannot be made is shown as one that we could not check. No visit is recorded, since none was made.
import { iso, MINUTE_MS } from "../ports/clock.ts";
import { untilUncontested } from "../ports/errors.ts";
import type { Ports } from "../ports/ports.ts";
import { commit, loadLinkState } from "./link-state.ts";
import { type Head, heads } from "./records/head.ts";
import type { Visit } from "./records/visit.ts";

const REASONS = {
  blocked: "The site keeps turning our robot away, or has asked it to wait, so this page has not been asked for.",
  disallowed: "An administrator's rule says never to visit this site.",
};

export type UnvisitedReason = keyof typeof REASONS;

/** A site that asks for a shorter pause than this is only busy, and the visit soon follows. */
export const isShutOut = (untilMs: number, nowMs: number): boolean => untilMs - nowMs > MINUTE_MS;

/** An open incident stands as it was last seen. The link's next visit replaces the condition. */
export function markUnvisited({ table, clock }: Ports, resourceId: string, condition: UnvisitedReason): Promise<void> {
  return untilUncontested(async () => {
    const head = await heads.get(table, { resourceId });
    const isVouchingOver = head?.vouched !== undefined && head.vouched.until <= iso(clock.nowMs());
    if ((head?.condition === condition && !isVouchingOver) || head?.incidentId !== undefined) return;
    const linkState = await loadLinkState(table, resourceId);
    if (linkState && !linkState.incident)
      await commit(table, linkState, {
        head: { condition, verdict: "not-judged", ...(isVouchingOver && { vouched: undefined }) },
      });
  });
}

/** Why a link is in its present condition. `latest` is its latest visit. */
export function reasonsFor(head: Head | undefined, latest: Visit | undefined): readonly string[] {
  const condition = head?.condition;
  const isUnvisited =
    (condition === "blocked" || condition === "disallowed") && condition !== latest?.judged?.condition;
  return isUnvisited ? [REASONS[condition]] : (latest?.judged?.reasons ?? []);
}
