// Reads the stored pages of a sample of links. Nothing is fetched.

import type { Progress } from "../../../app/jobs/job.ts";
import { chunks, mapLimited } from "../../../ports/many.ts";
import type { Home } from "../../../settings/home.ts";
import { range } from "../../../stats/descriptive.ts";
import { lastGoodVisit, wholePage } from "../../../store/history.ts";
import { loadLinkState } from "../../../store/link-state.ts";
import { packJson, unpackJson } from "../../../store/packing.ts";
import { collectionFolder } from "../../../store/records/collection.ts";
import { type Visit, visits, visitsOf } from "../../../store/records/visit.ts";
import { expressionsIn } from "../../passages/index.ts";
import { type Traits, traitsOf } from "../traits.ts";
import type { Drawn } from "./sample.ts";

/** Diversity compares every page with every other. At this many, a share is known to within 0.022. */
export const MOST_PAGES = 2000;
const LINKS_A_STEP = 100;
const READS_AT_ONCE = 8;
/** A history's first visits hold its earliest evidence, unless the page was down for all of them. */
const FIRST_VISITS = 5;

/**
 * How far the reading has got. `after` is the hash of the last address that was reached, and what was read is in
 * `parts` blobs.
 */
export type Reading = Readonly<{ after: string; parts: number; pages: number }>;
type Part = [resourceId: string, traits: Traits][];

const partKey = (collectionId: string, part: number): string => `${collectionFolder(collectionId)}profiling/${part}`;

export const readDates = (text: string, nowMs: number): number[] =>
  expressionsIn(text, nowMs).map(({ timeMs }) => timeMs);

/** The last good copy, so that a page that has since been parked or taken over counts as what was collected. */
async function traitsFor(home: Home, resourceId: string): Promise<Traits | undefined> {
  const linkState = await loadLinkState(home.table, resourceId);
  const visit = linkState && (await lastGoodVisit(home.table, linkState));
  const page = visit && (await wholePage(home, visit));
  if (!visit || !page) return undefined;
  const { items } = await visits.query(home.table, { ...visitsOf(resourceId), limit: FIRST_VISITS });
  const good = [...items.filter(({ assessment }) => assessment.condition === "ok"), visit];
  const isCapture = ({ archive }: Visit): boolean => archive !== undefined;
  const clues = {
    header: good.map(({ exchange }) => Date.parse(exchange.lastModified ?? "")),
    archive: good.filter(isCapture).map(({ time }) => Date.parse(time)),
  };
  return traitsOf(page, { url: visit.exchange.url, seenMs: Date.parse(visit.time), clues }, readDates);
}

/** Reads some more links, and stops at the page that fills the sample. */
async function readMore(home: Home, collectionId: string, links: readonly Drawn[], from: Reading): Promise<Reading> {
  const read = await mapLimited(links, READS_AT_ONCE, ({ id }) => traitsFor(home, id));
  const part: Part = [];
  let { after } = from;
  for (const [at, { id, lot }] of links.entries()) {
    if (from.pages + part.length === MOST_PAGES) break;
    const traits = read[at];
    if (traits) part.push([id, traits]);
    after = lot;
  }
  await home.blobs.put(partKey(collectionId, from.parts), await packJson(part));
  return { after, parts: from.parts + 1, pages: from.pages + part.length };
}

export async function* readPages(
  home: Home,
  collectionId: string,
  links: readonly Drawn[],
  from: Reading = { after: "", parts: 0, pages: 0 },
): AsyncGenerator<Progress<Reading>, Reading> {
  const visited = links.filter(({ standing }) => standing);
  const waiting = visited.filter(({ lot }) => lot > from.after);
  const total = Math.min(MOST_PAGES, visited.length);
  let reading = from;
  for (const some of chunks(waiting, LINKS_A_STEP)) {
    if (reading.pages === MOST_PAGES) break;
    reading = await readMore(home, collectionId, some, reading);
    yield { checkpoint: reading, done: reading.pages, total, note: "Reading the stored pages" };
  }
  // Once every page has been read, the links that have none belong to the sample too.
  const readAll = visited.every(({ lot }) => lot <= reading.after);
  return readAll ? { ...reading, after: links.at(-1)?.lot ?? "" } : reading;
}

/** Undefined if a part is gone, as it is when a job was cut off just after clearing up. */
export async function loadTraits(
  { blobs }: Home,
  collectionId: string,
  { parts }: Reading,
): Promise<Map<string, Traits> | undefined> {
  const traits = new Map<string, Traits>();
  for (const part of range(parts)) {
    const bytes = await blobs.get(partKey(collectionId, part));
    if (!bytes) return undefined;
    for (const [id, found] of await unpackJson<Part>(bytes)) traits.set(id, found);
  }
  return traits;
}

export const dropTraits = ({ blobs }: Home, collectionId: string, { parts }: Reading): Promise<void> =>
  blobs.deleteMany(range(parts).map((part) => partKey(collectionId, part)));
