// Decides whether a visit needs a copy of its own, and stores it.
import { storableAnswers } from "../page/served.ts";
import type { Home } from "../settings/home.ts";
import type { Visit } from "../store/records/visit.ts";
import { copyNameOf, storeSnapshot } from "../store/snapshots.ts";
import { wasCutOff } from "../web/visit/body.ts";
import type { Look } from "./look.ts";

const MOST_ERROR_BODY_BYTES = 1024 * 1024;

/** An error page differs at every visit, and a final address may hold a session's id, so neither is compared. */
const outcomeOf = ({ fingerprint, exchange: { url, status, failure, redirects, movedTo } }: Visit): string =>
  [fingerprint, url, status, failure?.kind, redirects, movedTo].join(" ");

/** Names the copy that shows this visit. A run of visits with one outcome shares the copy of the first. */
export function withCopy(visit: Visit, last: Visit | undefined, { unchanged, body, answers = [] }: Look): Visit {
  if (visit.fleeting) return visit;
  if (unchanged || (last?.copy && outcomeOf(last) === outcomeOf(visit))) return { ...visit, copy: last?.copy };
  const hasEvidence = body !== undefined || (visit.exchange.failure !== undefined && answers.length > 0);
  return hasEvidence ? { ...visit, copy: copyNameOf(visit.dueAt) } : visit;
}

export async function storeCopy(
  { blobs, web }: Home,
  visit: Visit,
  last: Visit | undefined,
  seen: Look,
): Promise<void> {
  const { exchange, fingerprint, fleeting, bodyHash, rendered, copy } = visit;
  if (fleeting ? !seen.page : copy === undefined || copy === last?.copy) return;
  const isSnapshot = fingerprint !== undefined;
  const body = isSnapshot ? seen.body : seen.body?.subarray(0, MOST_ERROR_BODY_BYTES);
  const served = {
    answers: storableAnswers(exchange.url, seen.answers ?? []),
    bodyHash,
    rendered,
    isCutOff: wasCutOff(exchange) || body?.length !== seen.body?.length || undefined,
  };
  await web.whileStoring(body, () => storeSnapshot(blobs, visit, isSnapshot ? seen.page : undefined, body, served));
}
