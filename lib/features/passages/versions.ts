// A page's copies, newest first, from our own snapshots, from files or from an archive.
import type { Capture } from "../../formats/warc/read.ts";
import { assess } from "../../judge/condition/assess.ts";
import type { Page } from "../../page/page.ts";
import { readPage } from "../../page/read.ts";
import { resemblance, SAME_RESEMBLANCE, type Shingles, shinglesOf } from "../../page/resemblance.ts";
import { assessCapture, type Sighted } from "../../pipeline/captures.ts";
import type { Clock } from "../../ports/clock.ts";
import { chunks } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { citedAtOf } from "../../store/citations/summary.ts";
import { hasCopy, newestVisitsFirst } from "../../store/history.ts";
import { compress, decompress } from "../../store/packing.ts";
import type { Visit } from "../../store/records/visit.ts";
import { loadPage } from "../../store/snapshots.ts";
import { type Watched, watchedOf } from "../../store/watched.ts";
import type { Archive } from "../archives/index.ts";
import { sampleOf, withRetries } from "../archives/index.ts";
import type { Version } from "./observed.ts";

const VERSION_LIMITS = { visits: 5000, stored: 200, archived: 40, fileBytes: 256 * 1024 * 1024 } as const;
const LOADED_AT_ONCE = 8;

/** Neighbouring visits that saw the same page. */
type Run = Readonly<{ timeMs: number; visit: Visit; lastMs: number }>;

async function runsOf({ table }: Ports, { link, collection }: Watched): Promise<Run[]> {
  const urls = [link.url, ...(link.formerUrls ?? [])];
  const watchKeys = urls.map((url) => watchedOf({ ...link, url }, collection).watchKey);
  const runs: Run[] = [];
  let count = 0;
  for await (const visit of newestVisitsFirst(table, link.id)) {
    if (++count > VERSION_LIMITS.visits) break;
    if (!watchKeys.includes(visit.lens) || !hasCopy(visit) || (visit.judged ?? visit.assessment).condition !== "ok")
      continue;
    const timeMs = Date.parse(visit.time);
    const next = runs.at(-1)?.visit;
    const later = next?.fingerprint === visit.fingerprint && next?.lens === visit.lens ? runs.pop() : undefined;
    runs.push({ timeMs, visit, lastMs: later?.lastMs ?? timeMs });
  }
  return runs.reverse();
}

function isSamePage(a: Page, b: Page): boolean {
  const shinglesIn = ({ blocks }: Page): Shingles => shinglesOf(blocks.map(({ text }) => text).join("\n"));
  return resemblance(shinglesIn(a), shinglesIn(b)) >= SAME_RESEMBLANCE;
}

/**
 * Only healthy visits count. Each run gives its last visit and its first, which bound the windows on either side.
 * A page that moved keeps the copies from its former address, whereas a substitute has a past of its own.
 */
export async function* storedVersions(ports: Ports, watched: Watched): AsyncGenerator<Version> {
  const { link } = watched;
  const runs = sampleOf(
    await runsOf(ports, watched),
    VERSION_LIMITS.stored,
    Date.parse(citedAtOf(link) ?? link.addedAt),
  );
  const ownWatchKeys = new Set([watched.watchKey]);
  let later: Page | undefined;
  for (const some of chunks(runs.reverse(), LOADED_AT_ONCE)) {
    const pages = await Promise.all(some.map(({ visit }) => loadPage(ports.blobs, visit)));
    for (const [at, { timeMs, lastMs, visit }] of some.entries()) {
      const page = pages[at];
      if (!page || !(ownWatchKeys.has(visit.lens) || (later && isSamePage(page, later)))) continue;
      ownWatchKeys.add(visit.lens);
      later = page;
      if (lastMs !== timeMs) yield { timeMs: lastMs, page };
      yield { timeMs, page };
    }
  }
}

/** A broken copy shows what it has, but that it lacks a passage proves nothing. */
const provingNoAbsence = (page: Page): Page => ({ ...page, cutShort: true });

/** Bodies are held compressed, because a file gives the oldest first. Past the limit, the oldest are let go. */
async function newestFirst(captures: AsyncIterable<Capture>): Promise<Capture[]> {
  const held: Readonly<{ capture: Capture; bytes: number }>[] = [];
  let total = 0;
  for await (const capture of captures) {
    const last = held.at(-1)?.capture;
    const plain = capture.status === 200 ? await capture.body() : undefined;
    if (!plain) continue;
    const packed = last?.digest === capture.digest ? undefined : await compress(plain);
    const body = packed ? unpacking(packed) : (last?.body ?? capture.body);
    held.push({ capture: { ...capture, body }, bytes: packed?.length ?? 0 });
    for (total += packed?.length ?? 0; total > VERSION_LIMITS.fileBytes; ) total -= held.shift()?.bytes ?? total;
  }
  return held.map(({ capture }) => capture).sort((a, b) => b.timeMs - a.timeMs);
}

const unpacking = (packed: Uint8Array) => (): Promise<Uint8Array> => decompress(packed);

async function* sighted(captures: readonly Capture[]): AsyncGenerator<Version & Readonly<{ healthy: boolean }>> {
  let last: Sighted | undefined;
  for (const capture of captures) {
    last = await assessCapture(capture, last, { archive: "a WARC file" });
    if (last.page) yield { timeMs: capture.timeMs, page: last.page, healthy: last.assessment.condition === "ok" };
  }
}

/** It begins at the latest capture that is not a parking page or the like. If none is healthy, all are taken as they are. */
export async function* capturedVersions(captures: AsyncIterable<Capture>): AsyncGenerator<Version> {
  const held = await newestFirst(captures);
  let begun = false;
  for await (const { timeMs, page, healthy } of sighted(held)) {
    begun ||= healthy;
    if (begun) yield { timeMs, page: healthy ? page : provingNoAbsence(page) };
  }
  if (!begun) yield* sighted(held);
}

export async function* archivedVersions(
  clock: Clock,
  archive: Archive,
  url: string,
  toMs: number,
): AsyncGenerator<Version> {
  const listed = (await withRetries(clock, () => archive.list(url, { toMs }))) ?? [];
  const usable = listed.filter(({ status = 200 }) => status < 400);
  let last: Readonly<{ digest?: string; page: Page }> | undefined;
  let laterMs = toMs + 1;
  for (const memento of sampleOf(usable, VERSION_LIMITS.archived).reverse()) {
    let { timeMs } = memento;
    if (!memento.digest || memento.digest !== last?.digest) {
      const replayed = await withRetries(clock, () => archive.replay(memento));
      if (!replayed) continue;
      const { exchange, body } = replayed;
      const page = await readPage(body, { url: exchange.finalUrl, contentType: exchange.contentType });
      if (assess(exchange, page).condition !== "ok") continue;
      [last, timeMs] = [{ digest: exchange.redirects ? undefined : memento.digest, page }, replayed.timeMs];
    }
    // The archive may have served a copy of another date, which has had its turn.
    if (timeMs < laterMs) yield { timeMs, page: last.page };
    laterMs = Math.min(laterMs, timeMs);
  }
}
