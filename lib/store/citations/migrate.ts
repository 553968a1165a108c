// The migration step that gives the citations of format 1 rows of their own, and its former addresses too.
import { untilUncontested } from "../../ports/errors.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { indexFormerAddresses } from "../former-addresses.ts";
import { type MemberCursor, memberIds } from "../memberships.ts";
import { linkRecords } from "../records/link.ts";
import { withCitationRows } from "./write.ts";

/** Few enough for a step to end within a minute, even if each link has thousands of citations. */
const LINKS_PER_STEP = 200;

export async function* moveCitations(
  { table }: Ports,
  collectionId: string,
  checkpoint?: string,
): AsyncGenerator<{ count: number; checkpoint?: string }> {
  let from: MemberCursor | undefined = checkpoint === undefined ? undefined : JSON.parse(checkpoint);
  do {
    const { ids, cursor } = await memberIds(table, collectionId, LINKS_PER_STEP, from);
    await mapLimited(ids, 16, (id) =>
      untilUncontested(async () => {
        const link = await linkRecords.get(table, { id });
        if (link) await indexFormerAddresses(table, await withCitationRows(table, link));
      }),
    );
    yield { count: ids.length, checkpoint: JSON.stringify(cursor ?? from) };
    from = cursor;
  } while (from);
}
