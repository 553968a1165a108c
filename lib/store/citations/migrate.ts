// The migration step that gives the citations of format 1 rows of their own, and its former addresses and lists too.
import { untilUncontested } from "../../ports/errors.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Table } from "../../ports/table.ts";
import { indexFormerAddresses } from "../former-addresses.ts";
import { type MemberCursor, memberIds } from "../memberships.ts";
import { type Link, linkRecords } from "../records/link.ts";
import { noteList } from "../records/list.ts";
import { permalinksLeadingTo } from "./permalinks.ts";
import { putLink, withCitationRows } from "./write.ts";

/** Few enough for a step to end within a minute, even if each link has thousands of citations. */
const LINKS_PER_STEP = 200;

async function keepPermalinks(table: Table, link: Link): Promise<void> {
  const keptPermalinks = link.keptPermalinks ? undefined : await permalinksLeadingTo(table, link);
  if (keptPermalinks) await table.transact([putLink(link, { ...link, keptPermalinks, revision: link.revision + 1 })]);
}

export async function* moveCitations(
  { table }: Ports,
  collectionId: string,
  checkpoint?: string,
): AsyncGenerator<{ count: number; checkpoint?: string }> {
  let from: MemberCursor | undefined = checkpoint === undefined ? undefined : JSON.parse(checkpoint);
  const noted = new Set<string>();
  do {
    const { ids, cursor } = await memberIds(table, collectionId, LINKS_PER_STEP, from);
    await mapLimited(ids, 16, (id) =>
      untilUncontested(async () => {
        const stored = await linkRecords.get(table, { id });
        if (!stored) return;
        for (const { source } of stored.citations ?? []) {
          if (source === undefined || noted.has(source)) continue;
          await noteList(table, collectionId, source);
          noted.add(source);
        }
        const link = await withCitationRows(table, stored);
        await indexFormerAddresses(table, link);
        await keepPermalinks(table, link);
      }),
    );
    yield { count: ids.length, checkpoint: JSON.stringify(cursor ?? from) };
    from = cursor;
  } while (from);
}
