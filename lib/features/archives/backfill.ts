// Gives a link a past: an archive's copies become its earlier visits, and its model is learnt from them.
import type { Capture } from "../../formats/warc/read.ts";
import { assess } from "../../judge/condition/assess.ts";
import { hostOf } from "../../page/address.ts";
import { assessCapture, type Sight, type Sighted, storeCapture } from "../../pipeline/captures.ts";
import { labelVisit } from "../../pipeline/curation/labels.ts";
import { relearn } from "../../pipeline/relearn.ts";
import { type VisitRow, visitRowOf } from "../../pipeline/rows.ts";
import { type Iso, iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { collect } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import { citedAtOf } from "../../store/citations/summary.ts";
import { editLink } from "../../store/links.ts";
import { type Visit, visits, visitsOf } from "../../store/records/visit.ts";
import type { Watched } from "../../store/watched.ts";
import { hostTerms } from "../../web/host-rules.ts";
import { isServiceFault, withRetries } from "./access.ts";
import { backdateIncidents } from "./backdate.ts";
import { badPeriodBeforeAdding, badPeriodsIn, describeBadPeriod } from "./bad-periods.ts";
import type { Archive, Memento, Replayed } from "./client/archive.ts";
import { sampleOf } from "./sample.ts";
import type { Shortfall } from "./tally.ts";

/** `wentWrong` is on the first capture of a problem that the link already had when it was added. */
export type BackfillRow = VisitRow & Readonly<{ wentWrong?: string }>;

export type Backfilling = Readonly<{ mostCaptures: number; sinceMs?: number }>;

/** How far a link's backfill has got, and what it did not get at that step. */
export type Tried = Readonly<{ toMs: number; shortfall?: Shortfall }>;

/** After this many copies in a row fail, the archive is taken to be down. */
const MOST_FAILURES = 3;

const sightFor = ({ link, focus }: Watched, archive: string): Sight => ({
  archive,
  focus,
  expectation: { title: link.title },
});

const historyOf = async ({ table }: Home, { link, watchKey }: Watched): Promise<Visit[]> =>
  (await collect(visits.all(table, visitsOf(link.id)))).filter((visit) => visit.lens === watchKey);

/** A host that has asked for no copies to be kept has asked it of archived ones too. */
export async function mayKeepCopies({ table, clock }: Home, url: string): Promise<boolean> {
  const { keepNoCopies, statusOnly } = await hostTerms(table, hostOf(url), clock.nowMs());
  return !keepNoCopies && !statusOnly;
}

/** Keeps the date for the link's passages and copies too. A date that came with a citation still comes first. */
export async function citedOn(home: Home, watched: Watched, citedAt: Iso | undefined): Promise<Watched> {
  if (citedAt === undefined || citedAt === watched.link.citedAt) return watched;
  try {
    return { ...watched, link: await editLink(home, watched.link.id, (link) => ({ ...link, citedAt })) };
  } catch (error) {
    // A link that has just been removed must not end the backfill of the others.
    if (error instanceof RefusalError) return watched;
    throw error;
  }
}

async function sightReplayed(
  watched: Watched,
  sight: Sight,
  { timeMs, exchange: seen, body }: Replayed,
): Promise<Sighted> {
  const { url } = watched.link;
  const exchange = { ...seen, url, finalUrl: seen.redirects ? seen.finalUrl : url };
  const headers = { "content-type": seen.contentType ?? "" };
  const capture = { url: exchange.finalUrl, timeMs, status: seen.status ?? 200, headers, digest: "", cutShort: false };
  const sighted = await assessCapture({ ...capture, body: async () => body }, undefined, sight);
  return seen.redirects
    ? { ...sighted, exchange, assessment: assess(exchange, sighted.page, sight.expectation) }
    : sighted;
}

/** An equal digest spares a request, but says nothing of where a redirect led. */
const repeats = (memento: Memento, last: Sighted | undefined): last is Sighted =>
  last !== undefined &&
  last.digest === memento.digest &&
  !last.exchange.redirects &&
  (memento.status ?? last.exchange.status) === last.exchange.status;

/**
 * Stores a sample of the archive's copies from before our own first visit, and yields after each that it has tried.
 * It can be broken off and begun again: those that are stored, and those up to `triedToMs`, are not asked for twice.
 */
export async function* storeFromArchive(
  home: Home,
  archive: Archive,
  watched: Watched,
  options: Backfilling,
  triedToMs = Number.NEGATIVE_INFINITY,
): AsyncGenerator<Tried> {
  const { clock } = home;
  const { link } = watched;
  const history = await historyOf(home, watched);
  const firstLive = history.find((visit) => visit.archive === undefined);
  const period = { fromMs: options.sinceMs, toMs: firstLive ? Date.parse(firstLive.dueAt) - 1 : clock.nowMs() };
  const listed = await withRetries(clock, () => archive.list(link.url, period));
  // A job that is resumed just after this has counted it already.
  if (!listed && triedToMs === Number.NEGATIVE_INFINITY) yield { toMs: 0, shortfall: { kind: "withheld" } };
  const citedMs = Date.parse(citedAtOf(link) ?? link.addedAt);
  const stored = new Set(history.map(({ time }) => time));
  let [last, failures]: [Sighted | undefined, number] = [undefined, 0];

  async function sight(memento: Memento): Promise<Sighted | Shortfall> {
    if (repeats(memento, last)) return { ...last, time: iso(memento.timeMs), unchanged: true };
    try {
      const replayed = await withRetries(clock, () => archive.replay(memento));
      failures = 0;
      if (!replayed || replayed.timeMs > period.toMs) return { kind: "unserved" };
      const digest = (replayed.timeMs === memento.timeMs && memento.digest) || "";
      return { ...(await sightReplayed(watched, sightFor(watched, archive.name), replayed)), digest };
    } catch (error) {
      if (!isServiceFault(error) || ++failures === MOST_FAILURES) throw error;
      return { kind: "unfetched", problem: error.message };
    }
  }

  for (const memento of sampleOf(listed ?? [], options.mostCaptures, citedMs)) {
    if (memento.timeMs <= triedToMs || stored.has(iso(memento.timeMs))) continue;
    const outcome = await sight(memento);
    last = "kind" in outcome ? undefined : outcome;
    if (last) await storeCapture(home, watched, last);
    yield { toMs: memento.timeMs, shortfall: "kind" in outcome ? outcome : undefined };
  }
}

/** Stores a capture from a file as one of the link's own address. `last` is what this answered for the one before. */
export async function storeFromFile(
  home: Home,
  watched: Watched,
  capture: Capture,
  last: Sighted | undefined,
): Promise<Sighted> {
  const sighted = await assessCapture({ ...capture, url: watched.link.url }, last, sightFor(watched, "a WARC file"));
  await storeCapture(home, watched, sighted);
  return sighted;
}

/**
 * Accepts the page as it was on the day that it was cited, whatever stood at its address before. That is the page which
 * the citer meant.
 */
async function acceptAsCited(home: Home, history: readonly Visit[], citedAt: Iso): Promise<boolean> {
  const until = history.filter(({ time }) => time <= citedAt);
  const [cited, badPeriod] = [until.at(-1), badPeriodsIn(until).at(-1)];
  if (!cited?.archive || cited.label || cited.assessment.condition !== "ok" || !badPeriod || badPeriod.ended)
    return false;
  await labelVisit(home, cited, { label: "fine", by: "its citation" });
  return true;
}

/** Learns from what was stored, without sending anything, and answers with every capture as it was judged. */
export async function finishBackfill(home: Home, watched: Watched): Promise<BackfillRow[]> {
  const { link } = watched;
  const citedAt = citedAtOf(link);
  if (!(await historyOf(home, watched)).some(({ archive }) => archive !== undefined)) return [];
  await relearn(home, link.id);
  let history = await historyOf(home, watched);
  if (citedAt && (await acceptAsCited(home, history, citedAt))) history = await historyOf(home, watched);
  const badPeriods = badPeriodsIn(history);
  await backdateIncidents(home.table, link.id, badPeriods);
  const badPeriod = badPeriodBeforeAdding(badPeriods, link.addedAt, citedAt);
  return history
    .filter(({ archive }) => archive !== undefined)
    .map((visit) => ({
      ...visitRowOf(visit),
      wentWrong: badPeriod?.from === visit.time ? describeBadPeriod(badPeriod, citedAt) : undefined,
    }));
}
