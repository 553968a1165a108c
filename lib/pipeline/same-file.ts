// A stored visit may know a file by another kind of fingerprint than it would get today. While the file stays the same it
// keeps that fingerprint, so that it is not reported as changed.
import { fileFingerprint, isContentFingerprint, isFileFingerprint } from "../page/file-fingerprint.ts";
import { readHere } from "../page/reader-thread.ts";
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
  const isOfItsKind = [isFileFingerprint, isContentFingerprint].find((isKind) => isKind(visit.fingerprint));
  const earlier = last && isOfItsKind ? await lastWithPage(ports, visit, last) : undefined;
  if (!earlier || isOfItsKind?.(earlier.fingerprint)) return visit;
  const known = { ...visit, fingerprint: earlier.fingerprint };
  if (isSameBody(earlier.bodyHash, visit.bodyHash)) return known;
  // A copy that cannot be read must not stop the visit that would replace it.
  const kept =
    earlier.fleeting || wasCutOff(earlier.exchange)
      ? undefined
      : await loadBody(ports.blobs, earlier).catch(() => undefined);
  if (!kept) return visit;
  const { finalUrl: url, contentType } = earlier.exchange;
  const today = isFileFingerprint(visit.fingerprint)
    ? fileFingerprint(kept)
    : (await readHere(kept, { url, contentType })).fingerprint;
  return today === visit.fingerprint ? known : visit;
}
