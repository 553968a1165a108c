// Puts one page back as it was before a run.
import type { JournalEntry } from "./journal.ts";
import { recite } from "./lists.ts";
import { type FixRow, type Result, rowOf } from "./rows.ts";
import { unlessRefused, type Work } from "./work.ts";
import { KOHA } from "./writers/index.ts";
import { digestOf, EditedMeanwhile } from "./writers/writer.ts";

async function restore(work: Work, { page, original, digests, isWritten }: JournalEntry): Promise<Result | undefined> {
  const writer = await work.destinations.writerFor(page.source);
  const draft = await writer.open(page.recordId ?? "");
  const before = Buffer.from(original, "base64");
  const digest = digestOf(writer, draft.encode(draft.text));
  const isBack = digest === digestOf(writer, before);
  if (isBack && !isWritten) return undefined;
  if (!isBack && !digests.includes(digest))
    throw new EditedMeanwhile("The page has been edited since the fix, so it is left as it is.");
  const objection = isBack ? undefined : draft.objectionTo?.(before.toString());
  if (objection) return { outcome: "failed", reason: objection };
  if (work.dryRun) return { outcome: "would-undo" };
  work.stale.add(page.source);
  if (!isBack && digestOf(writer, await draft.save(before, "Undo the mending of links (linkdrift)")) === digest)
    return { outcome: "failed", reason: "The system took the edit, but left the page as it was." };
  if (page.source === KOHA)
    for (const { citation, newUrl } of page.targets) await recite(work.home, citation, newUrl, citation.cited);
  return { outcome: "undone" };
}

/** There are no rows for a page that the run was about to write, and never did. */
export async function undoPage(work: Work, entry: JournalEntry): Promise<FixRow[]> {
  const { page } = entry;
  const result = await unlessRefused(work, page.source, () => restore(work, entry));
  return result ? page.targets.map((target) => rowOf(work.destinations, page, target, result)) : [];
}
