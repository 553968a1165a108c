// Works a report out. It goes through the links for their incidents, and then again to count the listed guides' links.
import { defineJob } from "../../../app/jobs/job.ts";
import { requireCollection } from "../../../app/jobs/walk.ts";
import { SCRATCH } from "../../../ports/blobs.ts";
import { iso } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { mapLimited, take } from "../../../ports/many.ts";
import type { Table } from "../../../ports/table.ts";
import { grouped } from "../../../stats/figures.ts";
import type { Entry } from "../../../store/catalogue/entry.ts";
import { batchesOf } from "../../../store/catalogue/read.ts";
import { historiesOf } from "../../../store/citations/mending.ts";
import { citationsOf } from "../../../store/citations/read.ts";
import { packJson, unpackJson } from "../../../store/packing.ts";
import { linkRecords } from "../../../store/records/link.ts";
import { isBreakage } from "../breakage.ts";
import { figuresOf, reports } from "../record.ts";
import { type Counts, countBreakage, countLink, emptyTally, guideKeyOf, type Tally } from "../tally.ts";

const LINKS_AT_A_TIME = 1000;
/** What fits a few printed pages. */
const MOST_LISTED = { owners: 100, guides: 25 };
/** These bound the memory that the job needs. */
const MOST_GROUPS = 200_000;
const MOST_CITATIONS_OF_A_LINK = 100_000;

/** `guideCount` is there once the first pass has ended. */
type Draft = Readonly<{ tally: Tally; after?: string; guideCount?: number }>;

const worstFirst = (a: Counts, b: Counts): number =>
  b.broken - a.broken || b.open - a.open || b.watched - a.watched || a.name.localeCompare(b.name);

async function countIncidents(table: Table, tally: Tally, entries: readonly Entry[]): Promise<void> {
  for (const entry of entries) countLink(tally, entry);
  const histories = await historiesOf(
    table,
    entries.map(({ id }) => id),
  );
  await mapLimited(histories, 8, async ({ link, incidents }) => {
    const breakages = incidents.filter(isBreakage);
    if (breakages.length === 0) return;
    const cited = await take(citationsOf(table, link, { withDropped: true }), MOST_CITATIONS_OF_A_LINK + 1);
    if (cited.length > MOST_CITATIONS_OF_A_LINK)
      throw new RefusalError(
        "too-large",
        `${link.url} is cited over ${grouped(MOST_CITATIONS_OF_A_LINK)} times, which is too many for a report.`,
      );
    for (const incident of breakages) countBreakage(tally, link, incident, cited);
  });
  if (Object.keys(tally.guides).length + Object.keys(tally.owners).length > MOST_GROUPS)
    throw new RefusalError(
      "too-large",
      `Over ${grouped(MOST_GROUPS)} pages have had broken links. Report on fewer months.`,
    );
}

async function countGuidesLinks(table: Table, { guides }: Tally, entries: readonly Entry[]): Promise<void> {
  await mapLimited(await linkRecords.getMany(table, entries), 16, async (link) => {
    const citing = new Set<Counts | undefined>();
    for await (const citation of link && !link.paused ? citationsOf(table, link) : [])
      citing.add(guides[guideKeyOf(citation) ?? ""]);
    for (const guide of citing) if (guide) guide.watched++;
  });
}

function withWorstGuides(tally: Tally): Draft {
  const guides = Object.entries(tally.guides).sort((a, b) => worstFirst(a[1], b[1]));
  return {
    tally: { ...tally, guides: Object.fromEntries(guides.slice(0, MOST_LISTED.guides)) },
    guideCount: guides.length,
  };
}

export const reportJob = defineJob<{ collectionId: string; months: number; atMs: number }, { isBegun: true }>({
  kind: "report",
  async *run(home, { id, input: { collectionId, months, atMs }, checkpoint }) {
    const { table, blobs } = home;
    const { createdAt } = await requireCollection(home, collectionId);
    // The tally is too large for a checkpoint. It is stored together with its place, so nothing is counted twice.
    const key = `${SCRATCH}reports/${id}/${atMs}`;
    const stored = checkpoint && (await blobs.get(key));
    let draft = stored ? await unpackJson<Draft>(stored) : { tally: emptyTally(createdAt, atMs, months) };
    async function* pass(count: typeof countIncidents, note: string) {
      for await (const { some, last, progress } of batchesOf(home, collectionId, LINKS_AT_A_TIME, {
        after: draft.after,
      })) {
        await count(table, draft.tally, some);
        await blobs.put(key, await packJson({ ...draft, after: last }));
        yield { checkpoint: { isBegun: true as const }, note, ...progress };
      }
    }
    if (draft.guideCount === undefined) {
      yield* pass(countIncidents, "Counting broken and fixed links");
      draft = withWorstGuides(draft.tally);
    }
    const { tally, guideCount = 0 } = draft;
    if (guideCount > 0) yield* pass(countGuidesLinks, "Counting each guide's links");
    const owners = Object.values(tally.owners).sort(worstFirst);
    await table.put(
      reports.toRow({
        collectionId,
        madeAt: iso(atMs),
        total: figuresOf(tally.total),
        months: Object.values(tally.months).map(figuresOf),
        owners: owners.slice(0, MOST_LISTED.owners).map(figuresOf),
        ownerCount: owners.length,
        guides: Object.values(tally.guides).sort(worstFirst).map(figuresOf),
        guideCount,
      }),
    );
    await blobs.deleteMany([key]);
    return { broken: tally.total.broken };
  },
});
