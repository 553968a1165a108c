// Turns a link's visits into changes: each healthy page is compared with the healthy one before it.
import { DAY_MS, iso } from "../../ports/clock.ts";
import { collect, groupBy } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import { twoPlaces } from "../../stats/descriptive.ts";
import { hasCopy } from "../../store/history.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { linkRecords } from "../../store/records/link.ts";
import { type Visit, type VisitId, visits, visitsOf } from "../../store/records/visit.ts";
import { loadCurrentPage } from "../../store/rereading.ts";
import { type Contents, contentsOf, withTerms } from "./contents.ts";
import { type Entry, flagsOf } from "./days.ts";
import { editsBetween } from "./edits/find.ts";
import { type Measures, NO_MEASURES } from "./measures.ts";
import { type Change, changeRecords, changesOf, marks, marksOf } from "./records.ts";
import { scoreOf } from "./score.ts";
import { languagesOf, termFinder } from "./terms.ts";

type Terms = readonly string[];

/** Visits that can be compared, latest first: the one that saw the change, the one before it, and a few before that. */
type Step = readonly [after: Visit, before: Visit, ...earlier: Visit[]];

const VISITS_IN_A_STEP = 10;
const EARLY_VISITS = 6;
/** A page that has been down for longer than this many visits is compared only when its whole history is. */
const MOST_VISITS_BACK = 1000;
/** What is assumed of a page's liveliness before any of its visits says otherwise. It counts as one visit. */
const PRIOR_LIVELINESS = 0.2;

const isComparable = (visit: Visit): boolean => hasCopy(visit) && (visit.judged ?? visit.assessment).condition === "ok";

const isStep = (some: readonly Visit[]): some is Step =>
  some.length > 1 && some[0]?.fingerprint !== some[1]?.fingerprint;

function livelinessOf([, ...earlier]: Step): number {
  const changed = earlier.filter((_, at) => isStep(earlier.slice(at)));
  return twoPlaces((changed.length + PRIOR_LIVELINESS) / earlier.length);
}

export function entryOf(change: Change, measures: Measures): Entry {
  const { resourceId, dueAt, time, surprise, liveliness, isEarly, isArchived } = change;
  const score = twoPlaces(scoreOf(measures, measures.keys, { surprise, liveliness, pages: 1, recurs: () => false }));
  const [dueAtMs, timeMs] = [Date.parse(dueAt), Date.parse(time)];
  return { resourceId, dueAtMs, timeMs, surprise, liveliness, isEarly, isArchived, score, measures };
}

/** Stores the change, unless a snapshot is lost or there is no edit in it. */
async function compare({ table, blobs }: Home, step: Step, terms: Terms): Promise<Entry | undefined> {
  const [after, before, earlier] = step;
  const [old, now] = await Promise.all([loadCurrentPage(blobs, before), loadCurrentPage(blobs, after)]);
  const found = old && now ? editsBetween(old, now, after.exchange.finalUrl) : [];
  if (!old || found.length === 0) return undefined;
  const languages = languagesOf(old);
  // A counter differs at every visit, so a figure that stood for two is none.
  const mayBeCounter = earlier?.fingerprint !== before.fingerprint;
  const { contents, measures } = contentsOf(found, mayBeCounter, termFinder(terms, languages));
  const { resourceId, dueAt, time, exchange, title, judged, archive } = after;
  const change: Change = {
    ...{ resourceId, dueAt, time, url: exchange.url, title: title ?? before.title },
    ...{ beforeAt: before.dueAt, beforeTime: before.time, isArchived: archive !== undefined || undefined },
    ...{
      surprise: judged?.surprise ?? 0,
      liveliness: livelinessOf(step),
      isEarly: step.length <= EARLY_VISITS || undefined,
      languages,
      bytes: await packJson(contents),
    },
  };
  await table.put(changeRecords.toRow(change));
  if (await linkRecords.get(table, { id: resourceId })) return entryOf(change, measures);
  // The link was removed meanwhile, and its rows may have been cleared away before this one was written.
  await table.delete(changeRecords.key(change));
  return undefined;
}

async function stepTo({ table }: Home, id: VisitId): Promise<Step | undefined> {
  const query = { ...visitsOf(id.resourceId), to: visits.key(id).sk, reverse: true, limit: VISITS_IN_A_STEP };
  const some: Visit[] = [];
  let looked = 0;
  for await (const visit of visits.all(table, query)) {
    if (isComparable(visit) && visit.lens === (some[0] ?? visit).lens) some.push(visit);
    if (some[0]?.dueAt !== id.dueAt || some.length === VISITS_IN_A_STEP || ++looked === MOST_VISITS_BACK) break;
  }
  return some[0]?.dueAt === id.dueAt && isStep(some) ? some : undefined;
}

export async function compareVisit(home: Home, id: VisitId, terms: Terms): Promise<Entry | undefined> {
  const step = await stepTo(home, id);
  return step && compare(home, step, terms);
}

/** The entry of a stored change, under these terms. */
export async function entryUnder(home: Home, change: Change, terms: Terms): Promise<Entry> {
  const { edits, measures, isCut } = await unpackJson<Contents>(change.bytes);
  const step = isCut && terms.length > 0 ? await stepTo(home, change) : undefined;
  const afresh = step?.[1].dueAt === change.beforeAt ? await compare(home, step, terms) : undefined;
  return afresh ?? entryOf(change, withTerms(measures, edits, termFinder(terms, change.languages)));
}

async function stepsOf({ table }: Home, resourceId: string): Promise<Readonly<{ all: Visit[]; steps: Step[] }>> {
  const all = await collect(visits.all(table, { ...visitsOf(resourceId), reverse: true }));
  const steps = [...groupBy(all.filter(isComparable), ({ lens }) => lens).values()].flatMap((same) =>
    same.map((_, at): readonly Visit[] => same.slice(at, at + VISITS_IN_A_STEP)).filter(isStep),
  );
  return { all, steps };
}

/** `superseded` were changes until a capture was found that had shown them earlier. */
export type Compared = Readonly<{ entries: readonly Entry[]; superseded: readonly Entry[] }>;

/** Brings a link's stored changes in line with its visits, and answers with the entries of them all. */
export async function compareHistory(home: Home, resourceId: string, terms: Terms): Promise<Compared> {
  const { table, clock, settings } = home;
  const [{ all, steps }, stored] = await Promise.all([
    stepsOf(home, resourceId),
    collect(changeRecords.all(table, changesOf(resourceId))),
  ]);
  // Thinned visits are a month apart. What changed between them is known already, if it was listed at the time.
  const thinnedBefore = iso(Math.max(0, clock.nowMs() - settings.keepDays * DAY_MS));
  const wasListed = stored.some(({ time, isArchived }) => !isArchived && time < thinnedBefore);
  const isSettled = ({ time, archive }: Visit): boolean => wasListed && archive === undefined && time < thinnedBefore;

  const entries: Entry[] = [];
  const others = new Map(stored.map((change) => [change.dueAt, change]));
  for (const step of steps.filter(([after]) => !isSettled(after))) {
    const [after, before] = step;
    const known = others.get(after.dueAt);
    const isCurrent = known?.beforeAt === before.dueAt && known.surprise === (after.judged?.surprise ?? 0);
    const entry = await (isCurrent ? entryUnder(home, known, terms) : compare(home, step, terms));
    if (entry) entries.push(entry);
    if (entry) others.delete(after.dueAt);
  }
  const open = new Set(all.filter((visit) => !isSettled(visit)).map(({ dueAt }) => dueAt));
  const superseded = [...others.values()].filter(({ dueAt }) => open.has(dueAt));
  for (const change of others.values())
    if (!open.has(change.dueAt)) entries.push(await entryUnder(home, change, terms));
  await table.deleteMany(superseded.map(changeRecords.key));

  const marked = stored.length > 0 ? await collect(marks.all(table, marksOf(resourceId))) : [];
  const byChange = groupBy(marked, ({ dueAt }) => Date.parse(dueAt));
  return {
    superseded: superseded.map((change) => entryOf(change, NO_MEASURES)),
    entries: entries.map((entry) => {
      const own = byChange.get(entry.dueAtMs);
      return own ? { ...entry, marks: Object.fromEntries(own.map((mark) => [mark.key, flagsOf(mark)])) } : entry;
    }),
  };
}
