// The setting that has a collection watch the documents and data files that its pages link to.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { jobView, keyedJobId, stopJob } from "../../../app/jobs/job.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { iso } from "../../../ports/clock.ts";
import { LINKED_FILES } from "../linked-files.ts";
import { editSource, type Source, sourceIdFor, sourceRecords } from "../record.ts";
import { sourceRemovalJob } from "./scan/removal.ts";
import { removeSource } from "./sources.ts";
import { startRescan } from "./start.ts";

const EVERY_HOURS = 6;

const idOf = ({ collection }: InCollection): Pick<Source, "collectionId" | "id"> => ({
  collectionId: collection.id,
  id: sourceIdFor(LINKED_FILES),
});

export const getLinkedFiles = onCollection({
  method: "GET",
  path: "/collections/{id}/linked-files",
  summary: "Say whether a collection watches the documents and data files that its pages link to",
  needs: "viewer",
  input: {},
  output: z.object({ enabled: z.boolean() }),
  run: async (context) => ({ enabled: (await sourceRecords.get(context.home.table, idOf(context))) !== undefined }),
});

export const setLinkedFiles = onCollection({
  method: "PUT",
  path: "/collections/{id}/linked-files",
  summary: "Start or stop watching the documents and data files that a collection's pages link to",
  needs: "curator",
  input: { enabled: z.boolean().describe("Turning it off pauses the files that nothing else cites.") },
  output: z.object({ enabled: z.boolean(), job: jobView.optional().describe("It adds the files, or pauses them.") }),
  async run(context, { enabled }) {
    const { home, actor } = context;
    const id = idOf(context);
    const before = await sourceRecords.get(home.table, id);
    if (!enabled) return { enabled, job: before && (await removeSource(context, before, true)) };
    const source = await editSource(home.table, id, (stored) => ({
      ...{ ...id, key: LINKED_FILES, kind: LINKED_FILES, name: "Files that the pages link to", revision: 0 },
      ...{ addedAt: iso(home.clock.nowMs()), addedBy: actor.name, ...stored },
      everyHours: stored?.everyHours ?? EVERY_HOURS,
    }));
    if (!before) {
      // It may have been turned off a moment ago.
      await stopJob(home, keyedJobId(sourceRemovalJob, id.collectionId, id.id));
      await recordActivity(context, "began to watch the files that the pages link to");
    }
    return { enabled, job: await startRescan(context, source) };
  },
});
