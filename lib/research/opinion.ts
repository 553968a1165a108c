// What a collection's reference detector makes of a changed page.
import type { Observation } from "../judge/contract.ts";
import type { Reading } from "../judge/feedback.ts";
import type { Page } from "../page/page.ts";
import { lessonsOf } from "../pipeline/curation/feedback.ts";
import { fieldIs, type Table } from "../ports/table.ts";
import type { Collection } from "../store/records/collection.ts";
import type { Visit } from "../store/records/visit.ts";
import { referenceModels } from "./record.ts";
import { DETECTORS, filterOf } from "./reference/detectors.ts";
import type { Filter } from "./reference/filters.ts";
import { isDetectorName } from "./reference/names.ts";
import { decodeTrack, encodeTrack, stepPipeline } from "./reference/pipeline.ts";
import { sketchOf } from "./reference/sketch.ts";
import { opinionOf } from "./reference/taught.ts";

/** A label on an older version of a page than this teaches the detector nothing. */
const MOST_VERSIONS = 20;

/** A visit that is analyzed again, or a page that is seen again, gets the reading that it got before. */
async function readingOf(table: Table, visit: Visit, page: Page, filter: Filter): Promise<Reading | undefined> {
  const { resourceId, dueAt, lens: watchKey } = visit;
  const { fingerprint } = page;
  const stored = await referenceModels.get(table, visit);
  const known = stored?.lens === watchKey && stored.filter === filter ? stored : undefined;
  if (known && (known.dueAt >= dueAt || known.versions.at(-1)?.fingerprint === fingerprint)) {
    return known.versions.findLast((version) => version.fingerprint === fingerprint)?.reading;
  }
  const { track, reading } = stepPipeline(known && decodeTrack(known.bytes), sketchOf(page), { filter });
  const versions = [...(known?.versions ?? []), { fingerprint, reading }].slice(-MOST_VERSIONS);
  const model = { resourceId, dueAt, lens: watchKey, filter, bytes: encodeTrack(track), versions };
  await table.put(referenceModels.toRow(model), fieldIs("dueAt", stored?.dueAt));
  return reading;
}

/** Throws `GuardFailedError` if another process took in a visit meanwhile. */
export async function opinionOn(
  table: Table,
  { id, detector }: Collection,
  visit: Visit,
  page: Page,
): Promise<Observation["opinion"]> {
  if (!isDetectorName(detector)) return undefined;
  const reading = await readingOf(table, visit, page, filterOf(detector));
  return reading && opinionOf(DETECTORS[detector], await lessonsOf(table, id), reading);
}
