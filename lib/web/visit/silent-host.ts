// Spares a link the wait for a host that answers nothing.
import { hostOf } from "../../page/address.ts";
import type { VisitRequest } from "../contract.ts";
import { FetchFailure } from "../wire/transport.ts";
import { obeyRobots } from "./robots.ts";
import type { VisitSession } from "./session.ts";

/** The session notes what comes of it. */
async function askFrontPage(session: VisitSession, url: string, ignoreRobots?: boolean): Promise<void> {
  const front = `${new URL(url).origin}/`;
  try {
    if (!ignoreRobots) await obeyRobots(session, front);
    await session.send(front, { maxBytes: 0 }, { ms: session.core.limits.answerMs });
  } catch (error) {
    if (!(error instanceof FetchFailure)) throw error;
  }
}

/** Throws a `FetchFailure` if the address's host is silent, and the caller will take that for the answer. */
export async function failIfSilent(
  session: VisitSession,
  url: string,
  { mayInferTimeout, ignoreRobots }: Pick<VisitRequest, "mayInferTimeout" | "ignoreRobots">,
): Promise<void> {
  if (!mayInferTimeout || !(await session.silence(url)) || !(await mayInferTimeout())) return;
  if ((await session.silence(url)) === "suspect") await askFrontPage(session, url, ignoreRobots);
  if ((await session.silence(url)) !== "silent") return;
  throw new FetchFailure(
    "timeout",
    `${hostOf(url)} answered none of several requests in a row, not even for its front page, so this link was not tried.`,
  );
}
