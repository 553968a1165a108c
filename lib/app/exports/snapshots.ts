import type { Exchanged } from "../../formats/warc/write.ts";
import type { Entry } from "../../monitor/catalogue.ts";
import { visits, visitsOf } from "../../monitor/records/visit.ts";
import { loadBody } from "../../monitor/snapshots.ts";
import { masked } from "../../page/credentials.ts";
import type { Ports } from "../../ports/ports.ts";

/** One capture for each visit whose body is kept, under the address that was asked for. */
export async function* capturesOf({ table, blobs }: Ports, entries: readonly Entry[]): AsyncGenerator<Exchanged> {
  for (const { id } of entries) {
    let loaded: Readonly<{ fingerprint: string; body?: Uint8Array }> | undefined;
    for await (const visit of visits.all(table, visitsOf(id))) {
      const { fingerprint, fleeting, time, cutShort, exchange } = visit;
      if (fingerprint === undefined || fleeting) continue;
      if (fingerprint !== loaded?.fingerprint) loaded = { fingerprint, body: await loadBody(blobs, visit) };
      if (!loaded.body) continue;
      const { url, finalUrl, status, contentType } = masked(exchange);
      const headers = {
        ...(contentType && { "Content-Type": contentType }),
        ...(finalUrl !== url && { "Content-Location": finalUrl }),
      };
      yield { url, timeMs: Date.parse(time), status, headers, body: loaded.body, cutShort };
    }
  }
}
