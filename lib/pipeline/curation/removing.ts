import { RefusalError } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { linkRecords } from "../../store/records/link.ts";
import { removeLink } from "../../store/removal.ts";
import { linksMergedInto } from "./merging.ts";
import { type Decider, endMerging } from "./triage.ts";

/** The links that were merged into it are watched again, or their readers would be sent to a page that nobody checks. */
export async function removeByCurator(ports: Ports, id: string, decider: Decider): Promise<void> {
  const link = await linkRecords.get(ports.table, { id });
  for (const merged of link ? await linksMergedInto(ports.table, link) : []) {
    await endMerging(ports, merged.id, decider).catch((error) => {
      // That link has been removed or resumed meanwhile.
      if (!(error instanceof RefusalError)) throw error;
    });
  }
  await removeLink(ports, id);
}
