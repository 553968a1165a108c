import type { Exchanged } from "../../formats/warc/write.ts";
import { masked } from "../../page/credentials.ts";
import { hashOf } from "../../page/fingerprint.ts";
import { spelledOut } from "../../ports/clock.ts";
import { collect, groupBy } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { hasCopy } from "../../store/history.ts";
import { type Visit, visits, visitsOf } from "../../store/records/visit.ts";
import { loadBody, snapshotFault, snapshotKey } from "../../store/snapshots.ts";
import { endsProperly, wasCutOff } from "../../web/visit/body.ts";

/** Visits that read the same share one copy, which holds the bytes that were served to only some of them. */
function kinshipOf({ bodyHash, rendered, exchange }: Visit, copyHash: string): Exchanged["kinship"] {
  if (rendered || bodyHash !== copyHash) return "similar";
  return exchange.notModified ? "not-modified" : undefined;
}

function* capturesWith(body: Uint8Array, alike: readonly Visit[]): Generator<Exchanged> {
  const copyHash = hashOf(body);
  const captures = alike.map((visit): Exchanged => {
    const { url, finalUrl, status, contentType } = masked(visit.exchange);
    const headers = {
      ...(contentType && { "Content-Type": contentType }),
      ...(finalUrl !== url && { "Content-Location": finalUrl }),
    };
    // A long document that was only read in part may have been kept whole.
    const cutShort = visit.archive ? visit.cutShort && !endsProperly(body) : wasCutOff(visit.exchange);
    return {
      url,
      timeMs: Date.parse(visit.time),
      status,
      headers,
      body,
      cutShort,
      kinship: kinshipOf(visit, copyHash),
    };
  });
  // The copy is written for the first, and the others refer to it.
  yield* captures.filter(({ kinship }) => !kinship);
  yield* captures.filter(({ kinship }) => kinship);
}

/** One capture for each visit whose body is kept, under the address that was asked for. `onLost` hears of each copy that cannot be read. */
export async function* capturesOf(
  { table, blobs }: Ports,
  entries: readonly Entry[],
  onLost: (copy: string) => void,
): AsyncGenerator<Exchanged> {
  for (const { id } of entries) {
    const kept = (await collect(visits.all(table, visitsOf(id)))).filter(hasCopy);
    for (const alike of groupBy(kept, (visit) => `${visit.exchange.url} ${snapshotKey(visit)}`).values()) {
      const [first] = alike;
      const body = first && (await loadBody(blobs, first));
      if (body) yield* capturesWith(body, alike);
      else if (first && (await snapshotFault(blobs, first)))
        onLost(`${masked(first.exchange.url)} (${spelledOut(first.time)})`);
    }
  }
}
