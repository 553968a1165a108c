// The last good copies of a link: our own, and an archive's.

import { z } from "zod";
import { COLLECTION_MADE, listenFor } from "../../../app/events.ts";
import { time } from "../../../app/fields.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { type OnLink, onLink } from "../../../app/operation.ts";
import { mayBeShareLink } from "../../../page/credentials.ts";
import { excerptOf } from "../../../page/text.ts";
import { HOUR_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { batches, collect, lowest } from "../../../ports/many.ts";
import type { Home } from "../../../settings/home.ts";
import { seededRandom } from "../../../stats/random.ts";
import type { Entry } from "../../../store/catalogue/entry.ts";
import { entryOf } from "../../../store/catalogue/lists.ts";
import { Catalogue } from "../../../store/catalogue/open.ts";
import { citedAtOf } from "../../../store/citations/summary.ts";
import { lastGoodVisit, lastHealthyAt } from "../../../store/history.ts";
import { loadLinkState, requireLinkState } from "../../../store/link-state.ts";
import { publicIdOf, visits, visitsOf } from "../../../store/records/visit.ts";
import { loadPage } from "../../../store/snapshots.ts";
import { isServiceFault, mayAskArchive } from "../access.ts";
import { badPeriodBeforeAdding, badPeriodsIn, describeBadPeriod } from "../bad-periods.ts";
import { openArchive } from "../client/open.ts";
import { copySearches, findArchivedCopy } from "../copies.ts";
import { robustLink } from "../robust-link.ts";

const EXCERPT_CHARS = 400;
/** So that a `run` from cron is not held up for long. The rest wait for the next hour's pass. */
const MOST_COPIES_A_PASS = 20;

async function searchFor(home: Home, resourceId: string): Promise<boolean> {
  const linkState = await loadLinkState(home.table, resourceId);
  return Boolean(linkState && (await findArchivedCopy(home, openArchive({ web: home.web }), linkState)));
}

export const findCopyJob = defineJob<{ resourceId: string }>({
  kind: "find-copy",
  async *run(home, { input }) {
    yield { note: "Looking for an archived copy" };
    try {
      return { found: await searchFor(home, input.resourceId) };
    } catch (error) {
      throw isServiceFault(error) ? new RefusalError("conflict", error.message, { cause: error }) : error;
    }
  },
});

/** The links with an open incident for which the archive has not been searched since the incident began. */
async function* unsearched(home: Home, collectionId: string): AsyncGenerator<Entry> {
  for await (const lines of batches(new Catalogue(home, collectionId).lines("incidents"), 1000)) {
    const troubled = lines.map(entryOf).filter(({ url }) => mayAskArchive(home.settings, url) && !mayBeShareLink(url));
    const searched = await copySearches.getMany(
      home.table,
      troubled.map(({ id }) => ({ resourceId: id })),
    );
    yield* troubled.filter(
      ({ url, standing }, at) =>
        searched[at]?.url !== url || searched[at].searchedAt < (standing?.incident?.since ?? ""),
    );
  }
}

/**
 * Repeats for each collection, so that an incident has its archived copy by the time someone looks. Since nobody has
 * asked for it, it leaves out any address that might hold a secret which we cannot recognize.
 */
export const findCopiesJob = defineJob<{ collectionId: string }>({
  kind: "find-copies",
  async *run(home, { input }) {
    // In a new order each time, or a few links that the archive always fails on would end every pass at its start.
    const waiting = await lowest(
      unsearched(home, input.collectionId),
      MOST_COPIES_A_PASS,
      seededRandom(home.clock.nowMs()),
    );
    const tally = { found: 0, failed: 0 };
    for (const [done, { id }] of waiting.entries()) {
      yield { done, total: waiting.length };
      try {
        tally.found += Number(await searchFor(home, id));
      } catch (error) {
        if (!isServiceFault(error)) throw error;
        if (++tally.failed === 3) return { ...tally, problem: error.message };
      }
    }
    return tally;
  },
});

export const findCopy = onLink({
  method: "POST",
  path: "/resources/{id}/copies",
  summary: "Look for the best archived copy of a link now",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  async run(context) {
    const { home, link } = context;
    openArchive({ web: home.web });
    if (!mayAskArchive(home.settings, link.url))
      throw new RefusalError(
        "invalid",
        `${link.url} holds a credential or is not on a public domain, so no archive is asked about it.`,
      );
    return startJob(context, findCopyJob, { resourceId: link.id }, { key: link.id });
  },
});

async function wentWrongBeforeAdding({ home, link }: OnLink, watchKey: string): Promise<string | undefined> {
  const first = await visits.query(home.table, { ...visitsOf(link.id), limit: 1 });
  if (!first.items[0]?.archive) return undefined;
  const history = (await collect(visits.all(home.table, visitsOf(link.id)))).filter((visit) => visit.lens === watchKey);
  const citedAt = citedAtOf(link);
  const badPeriod = badPeriodBeforeAdding(badPeriodsIn(history), link.addedAt, citedAt);
  return badPeriod && describeBadPeriod(badPeriod, citedAt);
}

export const getCopies = onLink({
  method: "GET",
  path: "/resources/{id}/copies",
  summary: "Show a link's last good snapshot and its best archived copy",
  needs: "viewer",
  input: {},
  output: z.object({
    own: z.object({ visitId: z.string(), time, title: z.string().optional(), excerpt: z.string() }).optional(),
    healthyAt: time.optional().describe("When the page was last seen healthy, even if no copy of it is kept."),
    archived: z.object({ url: z.string(), time, title: z.string().optional() }).optional(),
    robustLink: z.string().optional().describe("HTML to paste where the link is cited."),
    searchedAt: time.optional().describe("When the archive was last asked."),
    withheld: z.boolean().optional().describe("The archive then refused to list its copies."),
    canSearch: z.boolean().describe("Whether there is an archive that may be asked about this link."),
    wentWrong: z
      .string()
      .optional()
      .describe("When it went wrong, if a backfill shows that this was before it was added."),
    job: latestJobView,
  }),
  async run(context) {
    const { home, link } = context;
    const job = await latestJob(context, findCopyJob, link.id);
    const linkState = await requireLinkState(home.table, link.id);
    const [good, stored] = await Promise.all([
      lastGoodVisit(home.table, linkState),
      copySearches.get(home.table, { resourceId: link.id }),
    ]);
    const page = good && (await loadPage(home.blobs, good));
    const search = stored?.url === link.url ? stored : undefined;
    return {
      own: good &&
        page && {
          visitId: publicIdOf(good),
          time: good.time,
          title: good.title,
          excerpt: excerptOf(page, EXCERPT_CHARS),
        },
      healthyAt: good?.time ?? (await lastHealthyAt(home.table, linkState)),
      archived: search?.copy,
      robustLink: search?.copy && robustLink({ ...link, broken: linkState.incident !== undefined }, search.copy),
      searchedAt: search?.searchedAt,
      withheld: search?.withheld,
      canSearch: mayAskArchive(home.settings, link.url),
      wentWrong: await wentWrongBeforeAdding(context, linkState.watchKey),
      job,
    };
  },
});

/** It begins after an hour, by when a new collection has its links. */
export const findCopiesHourly = listenFor(COLLECTION_MADE, (context) => {
  const options = { key: WHOLE_COLLECTION, everyMs: HOUR_MS, startAtMs: context.home.clock.nowMs() + HOUR_MS };
  return startJob(context, findCopiesJob, { collectionId: context.collection.id }, options);
});
