// A link that is replaced by an address which its collection watches already. It is paused where it stands, with its
// history and its citations, and only says what those should now read. So nothing is moved, and undoing it is one write.
import { RefusalError } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Table } from "../../ports/table.ts";
import { grouped } from "../../stats/figures.ts";
import { asReplaced } from "../../store/citations/state.ts";
import { summaryOf } from "../../store/citations/summary.ts";
import { editLink } from "../../store/links.ts";
import { type Link, linkRecords } from "../../store/records/link.ts";

/** The `pauseId` of a link that was paused by its merging. */
const MERGING = "merged";
const MOST_MERGED = 1000;

/** A pause that a curator had made before the merging stays. */
export const unmerged = ({ mergedInto: _, ...link }: Link): Link =>
  link.pauseId === MERGING ? { ...link, paused: undefined, pauseId: undefined } : link;

export const MERGED = "The collection watches that address already, so this link is merged into it and paused.";

/** Why no link can be merged into this one, if that is so. */
export const objectionToMerging = ({ url, mergedInto }: Link): string | undefined =>
  mergedInto && `${url} has itself been replaced with ${mergedInto.url}`;

/** Only retiring leaves a link with no citation. */
export const isRetired = (link: Link): boolean =>
  Boolean(link.paused) && !link.mergedInto && summaryOf(link).count === 0;

export async function merge(ports: Ports, id: string, holderId: string, anchor: string | undefined): Promise<Link> {
  const { url } = await editLink(ports, holderId, (holder) => {
    const mergedIds = [...new Set([...(holder.mergedIds ?? []), id])];
    const objection = objectionToMerging(holder);
    if (objection) throw new RefusalError("conflict", objection);
    if (mergedIds.length > MOST_MERGED)
      throw new RefusalError("too-large", `${grouped(MOST_MERGED)} links have been merged into ${holder.url} already.`);
    return { ...holder, mergedIds };
  });
  const pause = { paused: true, pauseId: MERGING };
  return editLink(ports, id, (link) => ({ ...link, mergedInto: { url, anchor }, ...(!link.paused && pause) }));
}

/** When a link's replacement changes, so does that of the links which were merged into it. */
export async function passOnAddress(ports: Ports, before: Link, after: Link): Promise<void> {
  const [from, { url, anchor }] = [asReplaced(before).url, asReplaced(after)];
  if (from === url) return;
  for (const id of after.mergedIds ?? []) {
    const link = await linkRecords.get(ports.table, { id });
    if (link?.mergedInto?.url !== from) continue;
    function follow(now: Link): Link {
      if (!now.mergedInto) return now;
      const { anchor: own, chosenUrl = from } = now.mergedInto;
      return { ...now, mergedInto: { url, anchor: anchor ?? own, chosenUrl } };
    }
    await passOnAddress(ports, link, await editLink(ports, id, follow));
  }
}

export async function linksMergedInto(table: Table, { url, mergedIds = [] }: Link): Promise<Link[]> {
  const links = await linkRecords.getMany(
    table,
    mergedIds.map((id) => ({ id })),
  );
  return links.flatMap((link) => (link?.mergedInto?.url === url ? link : []));
}

/** Whether a link that is still cited has been merged into this one. Its readers are sent here, so this must be watched. */
export const standsInForCited = async (table: Table, link: Link): Promise<boolean> =>
  (await linksMergedInto(table, link)).some((merged) => summaryOf(merged).count > 0);
