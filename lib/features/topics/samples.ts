// Pages outside a collection that were fetched once, to see whether they are on its topic.
import { fingerprintToCompare } from "../../judge/observing.ts";
import { hostOf } from "../../page/address.ts";
import { excerptOf } from "../../page/text.ts";
import { look, titleOf } from "../../pipeline/look.ts";
import type { Blobs } from "../../ports/blobs.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { groupBy } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { collectionFolder } from "../../store/records/collection.ts";
import { linkKeyOf } from "../suggestions/index.ts";
import { type Terms, termsOf } from "./classifier/terms.ts";

/** A job has to yield once a minute, and a fetch may take half of that. */
const PATIENCE_MS = 20 * SECOND_MS;
const HOSTS_AT_ONCE = 16;
const EXCERPT_CHARS = 240;

export type Sample =
  | Readonly<{ outcome: "deferred"; reason: string }>
  /** It has `terms` if it answered with text that looks wrong, as a parked page does. */
  | Readonly<{ outcome: "failed"; reason: string; title?: string; terms?: Terms }>
  /** `mayKeep` is false where the host's rule forbids copies. */
  | Readonly<{ outcome: "read"; finalUrl: string; title?: string; excerpt?: string; terms: Terms; mayKeep: boolean }>;

export const NO_TEXT = "It has no text to read.";

/** Keeps to robots.txt, the address guard, and the host's pace and rules, as a visit does. */
export async function sample({ web }: Home, url: string): Promise<Sample> {
  const seen = await look(web, { url, thorough: false, patienceMs: PATIENCE_MS });
  if (seen.outcome === "deferred") return { outcome: "deferred", reason: "Its host may not be asked just now." };
  const { assessment, exchange, page, mayKeepCopy: mayKeep } = seen;
  const { condition, reasons } = assessment;
  const terms = page && fingerprintToCompare(exchange, assessment, page) !== undefined ? termsOf(page) : undefined;
  if (condition !== "ok") return { outcome: "failed", reason: reasons.join(" "), title: terms && titleOf(page), terms };
  if (!page || !terms?.counts.length) return { outcome: "failed", reason: NO_TEXT };
  const excerpt = mayKeep ? excerptOf(page, EXCERPT_CHARS) : undefined;
  return { outcome: "read", finalUrl: exchange.finalUrl, title: titleOf(page), excerpt, terms, mayKeep };
}

/** Those that can be fetched at the same time without waiting for each other: the first of each of a few hosts. */
export const nextRound = <Link extends Readonly<{ url: string }>>(links: readonly Link[]): Link[] =>
  [...groupBy(links, ({ url }) => hostOf(url)).values()].slice(0, HOSTS_AT_ONCE).flatMap((same) => same.slice(0, 1));

const termsKey = (collectionId: string, url: string): string =>
  `${collectionFolder(collectionId)}terms/${linkKeyOf(url)}`;

/** A suggestion's terms are kept, so that the topic can learn from the decision on it. */
export const keepTerms = async (blobs: Blobs, collectionId: string, url: string, terms: Terms): Promise<void> =>
  blobs.put(termsKey(collectionId, url), await packJson(terms));

export async function keptTerms(blobs: Blobs, collectionId: string, url: string): Promise<Terms | undefined> {
  const bytes = await blobs.get(termsKey(collectionId, url));
  return bytes && unpackJson<Terms>(bytes);
}
