// A list that cites the address to which a link's page has moved has been corrected. The link then takes that address,
// and keeps its history, where it would otherwise get a twin.
import { anchorOf } from "../../formats/links/readdress.ts";
import { normalizeUrl } from "../../page/address.ts";
import { type NewAddress, replaceUrl } from "../../pipeline/curation/triage.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { HashedSet } from "../../ports/hashed.ts";
import { batches, groupBy, mapLimited } from "../../ports/many.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { entryOf } from "../../store/catalogue/lists.ts";
import { Catalogue } from "../../store/catalogue/open.ts";
import { moveOf } from "../../store/health.ts";
import { type Importing, linksAt } from "./reconcile.ts";

const AT_A_TIME = 500;

export function newAddressOf(entry: Entry): NewAddress | undefined {
  const movedTo = moveOf(entry);
  const url = movedTo && normalizeUrl(movedTo);
  return url ? { url, anchor: anchorOf(movedTo) } : undefined;
}

/**
 * Yields how far it has come, which `from` gives back. A dry run only notes the links in `memory` and `moving`, so it
 * must go through the moves that are done as well.
 */
export async function* followMoves(
  importing: Importing,
  incoming: () => Promise<HashedSet>,
  from = "",
): AsyncGenerator<string> {
  const { ports, collectionId, dryRun, by, memory, moving } = importing;
  async function take({ id, address }: Readonly<{ id: string; address: NewAddress }>): Promise<void> {
    if (dryRun) {
      memory.set(address.url, id);
      moving.add(id);
      return;
    }
    await replaceUrl(ports, id, address, { by }).catch((error) => {
      // Someone has removed the link, or given the address to a link, meanwhile.
      if (!(error instanceof RefusalError)) throw error;
    });
  }
  const all = new Catalogue(ports, collectionId).lines("moves", { after: dryRun ? undefined : from || undefined });
  for await (const lines of batches(all, AT_A_TIME)) {
    const listed = await incoming();
    const moves = lines.map(entryOf).flatMap((entry) => {
      const address = newAddressOf(entry);
      return address && listed.has(address.url) ? { id: entry.id, address } : [];
    });
    const byUrl = groupBy(moves, ({ address }) => address.url);
    const taken = await linksAt(importing, [...byUrl.keys()]);
    const free = [...byUrl].flatMap(([url, [first]]) => (first && !taken.has(url) ? first : []));
    await mapLimited(free, 16, take);
    const last = lines.at(-1)?.key ?? "";
    if (last > from) yield last;
  }
}
