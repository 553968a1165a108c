// Takes a picture of each version, as soon as its visit is stored.
import { hasCredential } from "../../page/credentials.ts";
import type { AfterFetch, StoredVisit } from "../../pipeline/fetch.ts";
import { iso } from "../../ports/clock.ts";
import { packJson } from "../../store/packing.ts";
import { linkRecords } from "../../store/records/link.ts";
import type { Visit } from "../../store/records/visit.ts";
import { copyKey, pictureKey } from "../../store/snapshots.ts";
import type { PictureRequest } from "../../web/contract.ts";
import { attempts, type Picture } from "./pictures.ts";

/** A version whose picture fails is tried again at its next visits, up to this many times in all. */
const MOST_FAILURES = 3;

/** Why no picture is taken of a visit, if none is. */
export function whyNeverPictured(visit: Visit): string | undefined {
  const { exchange, fleeting, assessment, archive } = visit;
  if (exchange.failure) return "No page came.";
  if (fleeting) return "The rule for this host forbids keeping copies.";
  if (archive) return "It is an archive's capture.";
  if (!/html/i.test(exchange.contentType ?? "html")) return "It is not a web page.";
  // A page may show the credential, and a picture cannot be masked.
  if (hasCredential(exchange.url) || hasCredential(exchange.finalUrl)) return "Its address holds a credential.";
  // A site that turns us away is not asked for more.
  if (assessment.condition === "blocked") return "The site turned linkdrift away.";
  return copyKey(visit) ? undefined : "No copy of the page is kept.";
}

/** A drawn page has had its scripts run already, and would not run them properly again. */
function fetchedBy({ body, answers, rendered }: StoredVisit["seen"]): PictureRequest["fetched"] {
  const last = answers?.at(-1);
  return body && last && !rendered ? { status: last.status, headers: last.headers, body } : undefined;
}

export const afterFetch: AfterFetch = async (home, { watched: { collection }, visit, seen, patienceMs, signal }) => {
  const { table, blobs, web, clock } = home;
  const copy = collection.pictures && !whyNeverPictured(visit) && copyKey(visit);
  if (!copy) return;
  const { resourceId } = visit;
  const known = await attempts.get(table, { resourceId });
  const last = known?.copy === copy ? known : undefined;
  if (last?.outcome === "pictured" || (last?.failures ?? 0) >= MOST_FAILURES) return;

  const { ignoreRobots } = collection;
  const taken = await web.picture(visit.exchange.finalUrl, {
    fetched: fetchedBy(seen),
    ignoreRobots,
    patienceMs,
    signal,
  });
  if (taken.outcome === "deferred" || (taken.outcome === "no-browser" && last?.outcome === "no-browser")) return;
  // A picture takes long enough for its link to be removed meanwhile.
  if (!(await linkRecords.get(table, { id: resourceId }))) return;
  if (taken.outcome === "pictured") {
    const { outcome: _, jpeg, ...facts } = taken;
    const picture: Picture = { ...facts, jpeg: Buffer.from(jpeg).toString("base64"), takenAt: iso(clock.nowMs()) };
    await blobs.put(pictureKey(copy), await packJson(picture));
  }
  const failures = (last?.failures ?? 0) + Number(taken.outcome === "failed");
  await table.put(attempts.toRow({ resourceId, copy, outcome: taken.outcome, failures }));
};
