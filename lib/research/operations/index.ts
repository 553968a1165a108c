// Which detector judges a collection's changes.
import { z } from "zod";
import { recordActivity } from "../../app/activity.ts";
import { onCollection } from "../../app/operation.ts";
import { lessonsOf } from "../../pipeline/curation/feedback.ts";
import type { Table } from "../../ports/table.ts";
import { editCollection } from "../../store/collections.ts";
import type { Collection } from "../../store/records/collection.ts";
import { DEFAULT_DETECTOR, DETECTOR_NAMES } from "../reference/names.ts";

const detectorView = z
  .object({
    detector: z.string(),
    labels: z.int().describe("How many labels are in its training set."),
    threshold: z.number().optional().describe("The score above which the default judge calls a change abnormal."),
  })
  .meta({ id: "Detector" });

async function detectorOf(
  table: Table,
  { id, detector, threshold = 1 }: Collection,
): Promise<z.infer<typeof detectorView>> {
  const lessons = await lessonsOf(table, id);
  if (detector) return { detector, labels: lessons.filter(({ reading }) => reading).length };
  return { detector: DEFAULT_DETECTOR, labels: lessons.filter(({ reading }) => !reading).length, threshold };
}

export const getDetector = onCollection({
  method: "GET",
  path: "/collections/{id}/detector",
  summary: "Show which detector judges a collection's changes, and what it has learnt",
  needs: "viewer",
  input: {},
  output: detectorView,
  run: ({ home, collection }) => detectorOf(home.table, collection),
});

export const setDetector = onCollection({
  method: "PUT",
  path: "/collections/{id}/detector",
  summary: "For research: have a reference detector judge a collection's changes, or go back to the default",
  needs: "admin",
  input: { detector: z.enum([DEFAULT_DETECTOR, ...DETECTOR_NAMES]) },
  output: detectorView,
  async run(context, { detector }) {
    const { table } = context.home;
    const collection = await editCollection(table, context.collection.id, (before) => ({
      ...before,
      detector: detector === DEFAULT_DETECTOR ? undefined : detector,
    }));
    await recordActivity(context, `chose the detector ${detector}`);
    return detectorOf(table, collection);
  },
});
