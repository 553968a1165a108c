// The measure of restoration, taken on a collection as it stands.

import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { seededRandom, shuffled } from "../../stats/random.ts";
import { hasCopy, newestVisitsFirst, wholePage } from "../../store/history.ts";
import { linkRecords } from "../../store/records/link.ts";
import { type Content, contentOf } from "../archives/index.ts";
import { type Restored, restorationError } from "./restoration.ts";
import { lastGoodContent } from "./siblings.ts";

/** The measure takes time in the square of the pages, so it is taken on this many replaced ones and as many others. */
export const MOST_RESTORED = 50;

export type Restoration = Readonly<{ replaced: number; pages: number; error: number }>;

/** The last copy from an address that was judged healthy and true to its habit. */
async function contentFrom(ports: Ports, resourceId: string, url: string | undefined): Promise<Content | undefined> {
  for await (const visit of newestVisitsFirst(ports.table, resourceId)) {
    const { condition, verdict } = visit.judged ?? {};
    const isGood = condition === "ok" && (verdict === "first-visit" || verdict === "normal-change");
    if (visit.exchange.url !== url || !isGood || !hasCopy(visit)) continue;
    const page = await wholePage(ports, visit);
    return page && contentOf(page);
  }
  return undefined;
}

async function replacedPlace(ports: Ports, id: string): Promise<Restored[]> {
  const { url, formerUrls } = (await linkRecords.get(ports.table, { id })) ?? {};
  const [before, after] = await Promise.all([contentFrom(ports, id, formerUrls?.[0]), contentFrom(ports, id, url)]);
  return before && after ? [{ before: before.counts, after: after.counts }] : [];
}

export async function measureRestoration(
  ports: Ports,
  ids: readonly string[],
  replacedIds: readonly string[],
): Promise<Restoration | undefined> {
  const replaced = (await mapLimited(replacedIds, 8, (id) => replacedPlace(ports, id))).flat();
  if (replaced.length === 0) return undefined;
  const others = shuffled(
    ids.filter((id) => !replacedIds.includes(id)),
    seededRandom(1),
  ).slice(0, MOST_RESTORED);
  const kept = (await mapLimited(others, 8, (id) => lastGoodContent(ports, id))).flatMap((content) =>
    content ? { before: content.counts } : [],
  );
  return {
    replaced: replaced.length,
    pages: replaced.length + kept.length,
    error: restorationError([...replaced, ...kept]),
  };
}
