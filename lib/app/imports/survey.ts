// Goes through a collection's links once, to take a census of its lists and to find the links that some of them cite.
import type { HashedSet } from "../../ports/hashed.ts";
import type { Ports } from "../../ports/ports.ts";
import { batchesOf } from "../../store/catalogue/read.ts";
import { mayBeCitedBy } from "../../store/citations/summary.ts";
import { linkRecords } from "../../store/records/link.ts";
import type { Progress } from "../jobs/job.ts";
import { type Census, countLink, listNamed } from "./census.ts";
import type { Memory, Remembered } from "./memory.ts";
import { newAddressOf } from "./moves.ts";
import { stagingOf } from "./staging.ts";

/** How many pages of links are staged, and the last link if more follow. `steps` numbers the staged censuses. */
export type Surveyed = Readonly<{ pages: number; steps?: number; after?: string }>;

export type Survey = Readonly<{
  ports: Ports;
  jobId: string;
  collectionId: string;
  /** The lists whose links are wanted. */
  names: readonly string[];
  /** The addresses of the list that is being imported. */
  incoming?(): Promise<HashedSet>;
}>;

/** `found` reads the former addresses of all links, and the present ones of the lists that were named. */
export type Findings = Readonly<{ surveyed: Surveyed; census: Census; found(): Memory }>;

const LINKS_AT_A_TIME = 2000;

/** `checkpointWith` makes the job's checkpoint, which must give `from` back when the job goes on. */
export async function* survey<Checkpoint>(
  { ports, jobId, collectionId, names, incoming }: Survey,
  from: Surveyed | undefined,
  checkpointWith: (surveyed: Surveyed) => Checkpoint,
): AsyncGenerator<Progress<Checkpoint>, Findings> {
  const [staging, censuses] = [
    stagingOf<Remembered[]>(ports, jobId, "learnt"),
    stagingOf<Census>(ports, jobId, "census"),
  ];
  let { pages = 0, steps = 0, after } = from ?? {};
  const census = steps > 0 ? await censuses.get(steps - 1) : {};
  const isDone = from !== undefined && after === undefined;
  const remaining = isDone ? [] : batchesOf(ports, collectionId, LINKS_AT_A_TIME, { after });
  for await (const { some, last, progress } of remaining) {
    const [links, listed] = [await linkRecords.getMany(ports.table, some), await incoming?.()];
    const page: Remembered[] = [];
    for (const [at, entry] of some.entries()) {
      const link = links[at];
      if (!link) continue;
      const { id, url, formerUrls = [] } = link;
      const addresses = [url, ...formerUrls, newAddressOf(entry)?.url ?? url];
      await countLink(ports.table, census, link, listed !== undefined && addresses.some((one) => listed.has(one)));
      const isWanted = names.some((name) => mayBeCitedBy(link, listNamed(census, name) ?? name));
      for (const address of isWanted ? [...formerUrls, url] : formerUrls) page.push([address, id]);
    }
    if (page.length > 0) await staging.put(pages++, page);
    await censuses.put(steps++, census);
    // A small collection needs no checkpoint of its own.
    if (progress.done < progress.total)
      yield { checkpoint: checkpointWith({ pages, steps, after: last }), ...progress, note: "Reading the collection" };
  }
  return { surveyed: { pages, steps }, census, found: () => staging.first(pages) };
}
