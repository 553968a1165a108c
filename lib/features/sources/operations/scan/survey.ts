// Notes how a collection's links stand towards one source. A scan compares with this, and not with a record of its own
// writes, so it also mends what a scan that was stopped has left half done.
import { stagingOf } from "../../../../app/imports/staging.ts";
import type { Progress } from "../../../../app/jobs/job.ts";
import type { Iso } from "../../../../ports/clock.ts";
import { idFrom } from "../../../../ports/ids.ts";
import { collect, mapLimited } from "../../../../ports/many.ts";
import type { Table } from "../../../../ports/table.ts";
import { batchesOf } from "../../../../store/catalogue/read.ts";
import { citationsOf } from "../../../../store/citations/read.ts";
import { mayBeCitedBy, summaryOf } from "../../../../store/citations/summary.ts";
import { type Citation, isScanned, type StoredCitation } from "../../../../store/records/citation.ts";
import { type Link, linkRecords } from "../../../../store/records/link.ts";
import type { Run } from "./run.ts";

/** The `pauseId` of a link that was paused because nothing cited it. A scan ends no pause of a curator's. */
export const RETIREMENT = "uncited";

export type SurveyedLink = Readonly<{
  id: string;
  /** Its address, and then those that it has left. */
  urls: readonly [string, ...string[]];
  addedAt: Iso;
  isRetired?: boolean;
  /** The source's citations of it. */
  citations: readonly Readonly<{ id: string; digest: string; droppedAt?: Iso }>[];
}>;

export type Surveyed = Readonly<{ parts: number; after?: string; isDone?: boolean }>;

const LINKS_PER_PART = 1000;

/** It changes with whatever a source can change in a citation that keeps its id. */
export const digestOf = (id: string, { owner, ownerEmail, text, sentence, editUrl, isPublic }: Citation): string =>
  idFrom(JSON.stringify([id, owner, ownerEmail, text, sentence, editUrl, isPublic])).slice(0, 16);

/** With those that have been dropped. */
export async function scannedCitationsOf(table: Table, link: Link, source: string): Promise<StoredCitation[]> {
  if (!mayBeCitedBy(link, source)) return [];
  return (await collect(citationsOf(table, link, { source, withDropped: true }))).filter(isScanned);
}

export const surveyedParts = ({ home, jobId }: Run, { parts }: Surveyed): AsyncGenerator<SurveyedLink[]> =>
  stagingOf<SurveyedLink[]>(home, jobId, "survey").first(parts);

export async function* survey(run: Run, from: Surveyed = { parts: 0 }): AsyncGenerator<Progress<Surveyed>, Surveyed> {
  if (from.isDone) return from;
  const { home, jobId, collectionId } = run;
  const source = run.input.key;
  let { parts } = from;
  for await (const { some, last, progress } of batchesOf(home, collectionId, LINKS_PER_PART, { after: from.after })) {
    const links = await linkRecords.getMany(home.table, some);
    const surveyed = await mapLimited(links, 16, async (link): Promise<SurveyedLink[]> => {
      if (!link) return [];
      const { id, url, formerUrls = [], addedAt, paused, pauseId } = link;
      const stored = await scannedCitationsOf(home.table, link, source);
      const citations = stored.map((one) => ({ id: one.id, digest: digestOf(one.id, one), droppedAt: one.droppedAt }));
      // A list leaves a link that it retires with no citation.
      const isRetired = paused && (pauseId === RETIREMENT || (!pauseId && summaryOf(link).count === 0));
      return [{ id, urls: [url, ...formerUrls], addedAt, isRetired, citations }];
    });
    await stagingOf<SurveyedLink[]>(home, jobId, "survey").put(parts++, surveyed.flat());
    yield { checkpoint: { parts, after: last }, ...progress, note: "Comparing with the collection" };
  }
  return { parts, isDone: true };
}
