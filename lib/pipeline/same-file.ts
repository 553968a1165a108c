// A stored visit may know a file by a fingerprint of its text. While the file stays the same it keeps that fingerprint,
// so that it is not reported as changed.
import { fileFingerprint, isFileFingerprint } from "../page/file-fingerprint.ts";
import type { Ports } from "../ports/ports.ts";
import { type Visit, visits, visitsOf } from "../store/records/visit.ts";
import { loadBody } from "../store/snapshots.ts";
import { isSameBody, wasCutOff } from "../web/visit/body.ts";

async function lastWithPage(
  { table }: Ports,
  { resourceId, lens: watchKey }: Visit,
  last: Visit,
): Promise<Visit | undefined> {
  const hasPage = (visit: Visit): boolean => visit.fingerprint !== undefined && visit.lens === watchKey;
  if (hasPage(last)) return last;
  for await (const visit of visits.all(table, { ...visitsOf(resourceId), reverse: true })) {
    if (hasPage(visit)) return visit;
  }
  return undefined;
}

export async function withKnownFingerprint(ports: Ports, visit: Visit, last: Visit | undefined): Promise<Visit> {
  const earlier = last && isFileFingerprint(visit.fingerprint) ? await lastWithPage(ports, visit, last) : undefined;
  if (!earlier || isFileFingerprint(earlier.fingerprint)) return visit;
  // A copy that cannot be read must not stop the visit that would replace it.
  const kept =
    earlier.fleeting || wasCutOff(earlier.exchange)
      ? undefined
      : await loadBody(ports.blobs, earlier).catch(() => undefined);
  const isSame = kept ? fileFingerprint(kept) === visit.fingerprint : isSameBody(earlier.bodyHash, visit.bodyHash);
  return isSame ? { ...visit, fingerprint: earlier.fingerprint } : visit;
}
