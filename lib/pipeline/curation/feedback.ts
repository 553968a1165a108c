// Keeps a collection's training set, and the threshold that follows from it.
import { type Lesson, learnThreshold, withLesson } from "../../judge/feedback.ts";
import { meansFine, type Verdict } from "../../judge/terms.ts";
import { untilUncontested } from "../../ports/errors.ts";
import { fieldIs, type Table } from "../../ports/table.ts";
import { type Collection, collections } from "../../store/records/collection.ts";
import { trainingSets } from "../../store/records/feedback.ts";
import { publicIdOf, type Visit } from "../../store/records/visit.ts";
import { loadWatched } from "../../store/watched.ts";
import { advisers } from "../advice.ts";

const VERDICTS_ON_CONTENT: readonly Verdict[] = ["normal-change", "topic-shift", "abnormal-content"];

export const lessonsOf = async (table: Table, collectionId: string): Promise<readonly Lesson[]> =>
  (await trainingSets.get(table, { collectionId }))?.lessons ?? [];

/** The detectors weigh what changed on a healthy page. A label on a failure, a parked page or a silence is not for them. */
async function lessonOf(table: Table, { detector }: Collection, visit: Visit): Promise<Lesson | undefined> {
  const { resourceId, label, judged, assessment } = visit;
  if (!label || label.label === "too-slow" || label.label === "too-fast") return undefined;
  if (!judged || assessment.condition !== "ok" || !VERDICTS_ON_CONTENT.includes(judged.verdict)) return undefined;
  const lesson = { id: publicIdOf(visit), resourceId, abnormal: !meansFine(label.label) };
  if (detector === undefined && !judged.advice?.opinion) return { ...lesson, score: judged.score };
  const readings = await Promise.all((await advisers()).map((adviser) => adviser.readingAt?.(table, visit)));
  const reading = readings.find(Boolean);
  return reading && { ...lesson, reading };
}

/**
 * Every label in a collection writes the same row, and one writer succeeds in each round. So this many labels can be
 * given at the same time.
 */
const MOST_TRIES = 200;

/** Brings the training set in line with a visit's label, or with its having none. */
export function learnFromLabel(table: Table, visit: Visit): Promise<void> {
  return untilUncontested(async () => {
    const collection = (await loadWatched(table, visit.resourceId))?.collection;
    if (!collection) return;
    const [before, lesson] = await Promise.all([lessonsOf(table, collection.id), lessonOf(table, collection, visit)]);
    const lessons = withLesson(before, publicIdOf(visit), lesson);
    if (!lesson && lessons.length === before.length) return;
    const { id, revision } = collection;
    await table.transact([
      { put: trainingSets.toRow({ collectionId: id, lessons }) },
      {
        update: collections.key({ id }),
        change: { set: { threshold: learnThreshold(lessons), revision: revision + 1 } },
        guard: fieldIs("revision", revision),
      },
    ]);
  }, MOST_TRIES);
}
