// Finds the citations that are to be fixed, and puts them together by the page that has them.
import { SCRATCH } from "../../ports/blobs.ts";
import { idFrom } from "../../ports/ids.ts";
import { groupBy, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { batchesOf } from "../../store/catalogue/read.ts";
import { citationsOf } from "../../store/citations/read.ts";
import { newAddressFor } from "../../store/citations/state.ts";
import { healthOf } from "../../store/health.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import type { StoredCitation } from "../../store/records/citation.ts";
import { isReaddressed, type Link, linkRecords } from "../../store/records/link.ts";
import type { Destination, Destinations } from "./destinations.ts";

/** One run takes so many citations that it can write, and lists as many that it cannot. The next run takes more. */
export const MOST_CITATIONS = 20_000;
const LINKS_AT_A_TIME = 500;

export type Target = Readonly<{
  citation: StoredCitation;
  newUrl: string;
  /** What linkdrift's own visits have found at the new address, if it is not well. */
  health?: "problem" | "suspect";
}>;

/** A page, record or file. Its `id` is the same in every run. */
export type Page = Destination & Readonly<{ id: string; targets: readonly Target[] }>;

export type Gathering = Readonly<{ after?: string; parts: number; writable: number; byHand: number }>;

export type Plan = Readonly<{
  pages: readonly Page[];
  /** How many citations there was no room for. */
  leftOut: number;
}>;

const keyOf = (jobId: string, name: string): string => `${SCRATCH}fixes/${jobId}/${name}`;

export async function readScratch<T>({ blobs }: Ports, jobId: string, name: string): Promise<T | undefined> {
  const bytes = await blobs.get(keyOf(jobId, name));
  return bytes && unpackJson<T>(bytes);
}

export const writeScratch = async ({ blobs }: Ports, jobId: string, name: string, value: object): Promise<void> =>
  blobs.put(keyOf(jobId, name), await packJson(value));

/** The lists that a job has stored as `name-0`, `name-1` and so on, as one. */
export async function readParts<T>(ports: Ports, jobId: string, name: string, parts: number): Promise<T[]> {
  const names = Array.from({ length: parts }, (_, part) => `${name}-${part}`);
  return (await mapLimited(names, 8, async (part) => (await readScratch<T[]>(ports, jobId, part)) ?? [])).flat();
}

async function* targetsOf({ table }: Ports, entry: Entry, link: Link | undefined): AsyncGenerator<Target> {
  if (!link || !isReaddressed(link)) return;
  const health = healthOf({ standing: entry.standing });
  for await (const { sentence: _, ...citation } of citationsOf(table, link)) {
    const newUrl = newAddressFor(link, citation);
    // An address that a curator typed in is cited nowhere.
    if (newUrl && (citation.source || citation.url || citation.recordId))
      yield { citation, newUrl, health: health === "problem" || health === "suspect" ? health : undefined };
  }
}

/** The plan is stored, so that a job which is taken up again goes on with the same pages in the same order. */
export async function* makePlan(
  ports: Ports,
  { id: jobId, collectionId }: Readonly<{ id: string; collectionId: string }>,
  destinations: Destinations,
  from: Gathering = { parts: 0, writable: 0, byHand: 0 },
): AsyncGenerator<Readonly<{ checkpoint: { gathering: Gathering }; done: number; total: number; note: string }>, Plan> {
  const counts = { ...from };
  for await (const { some, last, progress } of batchesOf(ports, collectionId, LINKS_AT_A_TIME, { after: from.after })) {
    const links = await linkRecords.getMany(ports.table, some);
    const found: Target[] = [];
    for (const [at, entry] of some.entries()) {
      for await (const target of targetsOf(ports, entry, links[at])) {
        const kind = destinations.of(target.citation).whyByHand ? "byHand" : "writable";
        if (++counts[kind] <= MOST_CITATIONS) found.push(target);
      }
    }
    if (found.length > 0) await writeScratch(ports, jobId, `targets-${counts.parts++}`, found);
    yield { checkpoint: { gathering: { ...counts, after: last } }, ...progress, note: "Looking for old addresses" };
  }
  const idOf = ({ citation }: Target): string => {
    const { source, recordId = "" } = destinations.of(citation);
    return idFrom(source, recordId);
  };
  const byPage = groupBy(await readParts<Target>(ports, jobId, "targets", counts.parts), idOf);
  const pages = [...byPage].map(([id, targets]) => ({
    id,
    ...destinations.of((targets[0] as Target).citation),
    targets,
  }));
  const orderOf = ({ whyByHand, source, recordId }: Page): string => `${whyByHand ? 1 : 0} ${source} ${recordId}`;
  const { compare } = new Intl.Collator("en", { numeric: true });
  const plan = {
    pages: pages.sort((a, b) => compare(orderOf(a), orderOf(b))),
    leftOut: Math.max(0, counts.writable - MOST_CITATIONS) + Math.max(0, counts.byHand - MOST_CITATIONS),
  };
  await writeScratch(ports, jobId, "plan", plan);
  return plan;
}
