// Whether a new address may be written: it must still be the link's, be fit to publish, and work.
import { hasCredential } from "../../page/credentials.ts";
import { type Inspection, lookAtReplacement } from "../../pipeline/curation/replacement.ts";
import { newAddressFor } from "../../store/citations/state.ts";
import { linkRecords } from "../../store/records/link.ts";
import type { Target } from "./plan.ts";
import type { Result } from "./rows.ts";
import type { Work } from "./work.ts";

export type Checker = (target: Target) => Promise<Result | undefined>;

const skipped = (reason: string): Result => ({ outcome: "skipped", reason });

/** The checker answers with nothing for an address that may be written. It visits each address once. */
export function checkerFor({ home, collection }: Work): Checker {
  const inspections = new Map<string, Inspection>();
  return async ({ citation, newUrl, health }) => {
    const link = await linkRecords.get(home.table, { id: citation.resourceId });
    if (!link || newAddressFor(link, citation) !== newUrl)
      return skipped("The link has been removed or given another address meanwhile.");
    if (hasCredential(newUrl) && !hasCredential(citation.cited))
      return { outcome: "by-hand", reason: "The new address holds a password or key, which would be published." };
    if (health === "problem") return skipped("The new address has an open incident.");
    const inspection = inspections.get(link.url) ?? (await lookAtReplacement(home, { link, collection }, link));
    inspections.set(link.url, inspection);
    // A curator who accepted a doubtful address has been warned, unless it is a later visit that found the fault.
    const isBroken = inspection.outcome === "broken" || (inspection.outcome === "doubtful" && health === "suspect");
    return isBroken ? skipped(inspection.finding) : undefined;
  };
}
