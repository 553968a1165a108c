// Whether a new address may be written: it must work, still be the link's, and be fit to publish.
import { hasCredential } from "../../page/credentials.ts";
import { lookAtReplacement } from "../../pipeline/curation/replacement.ts";
import { chunks } from "../../ports/many.ts";
import type { Table } from "../../ports/table.ts";
import { asReplaced, newAddressFor } from "../../store/citations/state.ts";
import { linkRecords } from "../../store/records/link.ts";
import { type Page, readParts, readScratch, type Target, writeScratch } from "./plan.ts";
import type { Result } from "./rows.ts";
import type { Work } from "./work.ts";

/** So many can wait for one host's turn, and still be answered in time. */
const VISITS_AT_ONCE = 6;

export type Looking = Readonly<{ done: number; parts: number }>;

type Finding = readonly [resourceId: string, reason: string];

async function findingsOf({ home, collection }: Work, { citation, health }: Target): Promise<Finding[]> {
  if (health === "problem") return [[citation.resourceId, "The new address has an open incident."]];
  const link = await linkRecords.get(home.table, { id: citation.resourceId });
  if (!link) return [];
  const inspection = await lookAtReplacement(home, { link, collection }, asReplaced(link));
  // A curator who accepted a doubtful address has been warned, unless it is a later visit that found the fault.
  const isBroken = inspection.outcome === "broken" || (inspection.outcome === "doubtful" && health === "suspect");
  return isBroken ? [[link.id, inspection.finding]] : [];
}

/**
 * Visits each new address once, and answers with what is wrong with the broken ones, by their links' ids. It is a stage
 * of its own, because one page may cite more links than a job can visit in one turn.
 */
export async function* findBroken(
  work: Work,
  jobId: string,
  pages: readonly Page[],
  from: Looking = { done: 0, parts: 0 },
): AsyncGenerator<
  Readonly<{ checkpoint: { looking: Looking }; done: number; total: number; note: string }>,
  Map<string, string>
> {
  const writable = pages.flatMap(({ whyByHand, targets }) => (whyByHand ? [] : targets));
  const each = [...new Map(writable.map((target) => [target.citation.resourceId, target])).values()];
  const stored = await readScratch<Finding[]>(work.home, jobId, "broken");
  if (stored) return new Map(stored);
  let { done, parts } = from;
  for (const some of chunks(each.slice(done), VISITS_AT_ONCE)) {
    const found = (await Promise.all(some.map((target) => findingsOf(work, target)))).flat();
    if (found.length > 0) await writeScratch(work.home, jobId, `broken-${parts++}`, found);
    done += some.length;
    yield { checkpoint: { looking: { done, parts } }, done, total: each.length, note: "Visiting the new addresses" };
  }
  const broken = await readParts<Finding>(work.home, jobId, "broken", parts);
  await writeScratch(work.home, jobId, "broken", broken);
  return new Map(broken);
}

/** Undefined if the new address may be written. */
export async function objectionTo(
  table: Table,
  { citation, newUrl }: Target,
  broken: ReadonlyMap<string, string>,
): Promise<Result | undefined> {
  const link = await linkRecords.get(table, { id: citation.resourceId });
  if (!link || newAddressFor(link, citation) !== newUrl)
    return { outcome: "skipped", reason: "The link has been removed or given another address meanwhile." };
  if (hasCredential(newUrl) && !hasCredential(citation.cited))
    return { outcome: "by-hand", reason: "The new address holds a password or key, which would be published." };
  return broken.has(link.id) ? { outcome: "skipped", reason: broken.get(link.id) } : undefined;
}
