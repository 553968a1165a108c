// Deletes the citations of a source that has been removed.
import { defineJob } from "../../../../app/jobs/job.ts";
import { standsInForCited } from "../../../../pipeline/curation/merging.ts";
import { mapLimited } from "../../../../ports/many.ts";
import { batchesOf } from "../../../../store/catalogue/read.ts";
import { mayBeCitedBy, summaryOf } from "../../../../store/citations/summary.ts";
import { dropCitations } from "../../../../store/citations/write.ts";
import { isScanned } from "../../../../store/records/citation.ts";
import { linkRecords } from "../../../../store/records/link.ts";
import { retire } from "./review.ts";
import { scannedCitationsOf } from "./survey.ts";

type Reached = Readonly<{ after?: string; retired: number }>;

export const sourceRemovalJob = defineJob<Readonly<{ key: string; retire?: boolean }>, Reached>({
  kind: "remove-source",
  async *run(home, { input, checkpoint, collectionId = "", by }) {
    const [{ table }, source] = [home, input.key];
    let { after, retired } = checkpoint ?? { retired: 0 };
    for await (const { some, last, progress } of batchesOf(home, collectionId, 500, { after })) {
      await mapLimited(await linkRecords.getMany(table, some), 16, async (link) => {
        if (!link || !mayBeCitedBy(link, source)) return;
        const { length: count } = input.retire
          ? (await scannedCitationsOf(table, link, source)).filter(({ droppedAt }) => !droppedAt)
          : [];
        if (count > 0 && count >= summaryOf(link).count && !(await standsInForCited(table, link))) {
          await retire(home, link.id, by);
          retired++;
        }
        await dropCitations(table, link.id, source, isScanned);
      });
      yield { checkpoint: { after: last, retired }, ...progress, note: "Deleting the source's citations" };
    }
    return { retired };
  },
});
