import type { Lesson } from "../../judge/feedback.ts";
import { recordType } from "../../ports/records.ts";
import { collectionPk } from "./collection.ts";

/** A collection's latest labels, oldest first. The collection's revision guards it. */
export type TrainingSet = Readonly<{ collectionId: string; lessons: readonly Lesson[] }>;

export const trainingSets = recordType<TrainingSet, { collectionId: string }>(({ collectionId }) => ({
  pk: collectionPk(collectionId),
  sk: "lessons",
}));
