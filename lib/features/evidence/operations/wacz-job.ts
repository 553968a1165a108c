// A WACZ is staged as WARC files, each with its sorted share of the index. The shares are merged, and all is then packed.
import manifest from "../../../../package.json" with { type: "json" };
import { exportKey } from "../../../app/exports/job.ts";
import { type Losses, MOST_LOST_NAMED } from "../../../app/exports/losses.ts";
import { defineJob } from "../../../app/jobs/job.ts";
import { warcInfo } from "../../../formats/warc/write.ts";
import type { Blobs } from "../../../ports/blobs.ts";
import { SECOND_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { batches, mergedByKey } from "../../../ports/many.ts";
import type { Ports } from "../../../ports/ports.ts";
import { range } from "../../../stats/descriptive.ts";
import { batchesOf, type LinkFilter } from "../../../store/catalogue/read.ts";
import { packPages, unpackPages } from "../../../store/packing.ts";
import { indexLine, PAGES_HEADING, pageLine } from "../wacz/lists.ts";
import { recordsOfLink, type Selection } from "../wacz/records.ts";

export type WaczInput = Readonly<{
  filename: string;
  title: string;
  masked: true;
  /** One link, or else those that the filter finds. */
  resourceId?: string;
  selection?: Selection;
  filter?: LinkFilter;
}>;

type Reached = Pick<Losses, "lost" | "lostExamples"> &
  Readonly<{
    after?: string;
    isStaged?: boolean;
    parts: number;
    /** How many visits are in the parts. */
    rows: number;
    /** How many merges of the index are done. */
    merges: number;
  }>;

type Links = Readonly<{ some: readonly { id: string }[]; last: string; progress?: { done: number; total: number } }>;
type Bytes = AsyncIterable<Uint8Array>;

/** A part ends after the links with which it reaches either of these. Its index is sorted in memory. */
const PART = { ms: 20 * SECOND_MS, lines: 20_000 };
const LINKS_AT_ONCE = 5;
const MERGED_AT_ONCE = 16;
const LINES_PER_PAGE = 500;
const SOFTWARE = `linkdrift ${manifest.version}`;
const DESCRIPTION =
  "What linkdrift was sent when it visited these links. Each visit has a metadata record, which says what is kept of it. " +
  "Styles and images were not fetched, and cookies and credentials are left out.";

const stagedKey = (jobId: string, kind: "warc" | "index" | "pages", number: number): string =>
  `${exportKey(jobId)}-${kind}-${number}`;
const warcName = (part: number): string => `data-${part}.warc.gz`;

async function* bytesAt(blobs: Blobs, key: string): Bytes {
  const bytes = await blobs.stream(key);
  if (!bytes) throw new RefusalError("not-found", "The export waited so long that part of it expired. Start it again.");
  yield* bytes;
}

const putLines = (blobs: Blobs, key: string, lines: AsyncIterable<string> | Iterable<string>): Promise<void> =>
  blobs.put(key, packPages(batches(lines, LINES_PER_PAGE)));

async function* textAt(blobs: Blobs, keys: readonly string[], heading: string): Bytes {
  yield Buffer.from(`${heading}\n`);
  for (const key of keys)
    for await (const lines of unpackPages<string>(bytesAt(blobs, key))) yield Buffer.from(`${lines.join("\n")}\n`);
}

async function* merged(blobs: Blobs, keys: readonly string[]): AsyncGenerator<string> {
  async function* linesAt(key: string): AsyncGenerator<{ key: string }> {
    for await (const lines of unpackPages<string>(bytesAt(blobs, key))) yield* lines.map((line) => ({ key: line }));
  }
  for await (const { key } of mergedByKey(keys.map(linesAt))) yield key;
}

/** Takes links until the part is full. */
async function stagePart(
  ports: Ports,
  jobId: string,
  { filename, selection }: WaczInput,
  links: AsyncIterator<Links> | Iterator<Links>,
  from: Reached,
): Promise<Readonly<{ checkpoint: Reached } & Partial<Links["progress"]>>> {
  const { blobs, clock } = ports;
  const [index, pages, endMs] = [[] as string[], [] as string[], clock.nowMs() + PART.ms];
  const reached = { ...from, parts: from.parts + 1 };
  let progress: Links["progress"];
  const tally = {
    onVisit: () => void reached.rows++,
    onLost(copy: string): void {
      reached.lost = (reached.lost ?? 0) + 1;
      reached.lostExamples = [...(reached.lostExamples ?? []), copy].slice(0, MOST_LOST_NAMED);
    },
  };
  async function* records(): Bytes {
    const info = warcInfo(clock.nowMs(), { software: SOFTWARE, isPartOf: filename, description: DESCRIPTION });
    yield info;
    let offset = info.length;
    do {
      const { done, value } = await links.next();
      reached.isStaged = done;
      if (done) return;
      for (const { id } of value.some) {
        for await (const { bytes, indexed, page } of recordsOfLink(ports, id, selection, tally)) {
          if (indexed) index.push(indexLine(indexed, warcName(from.parts), offset, bytes.length));
          if (page) pages.push(pageLine(page));
          offset += bytes.length;
          yield bytes;
        }
      }
      [reached.after, progress] = [value.last, value.progress];
    } while (index.length < PART.lines && clock.nowMs() < endMs);
  }
  await blobs.put(stagedKey(jobId, "warc", from.parts), records());
  await putLines(blobs, stagedKey(jobId, "index", from.parts), index.sort());
  await putLines(blobs, stagedKey(jobId, "pages", from.parts), pages);
  return { checkpoint: reached, ...progress };
}

function linksFor(
  ports: Ports,
  collectionId: string,
  input: WaczInput,
  after?: string,
): AsyncIterator<Links> | Iterator<Links> {
  const { resourceId: id, filter } = input;
  if (id === undefined) return batchesOf(ports, collectionId, LINKS_AT_ONCE, { ...filter, after });
  return (after === undefined ? [{ some: [{ id }], last: id }] : []).values();
}

export const waczJob = defineJob<WaczInput, Reached>({
  kind: "export-wacz",
  async *run(home, { id, input, checkpoint, collectionId = "" }) {
    const { blobs, clock } = home;
    let reached: Reached = checkpoint ?? { parts: 0, rows: 0, merges: 0 };
    for (const links = linksFor(home, collectionId, input, reached.after); !reached.isStaged; ) {
      const step = await stagePart(home, id, input, links, reached);
      reached = step.checkpoint;
      yield step;
    }

    // The shares of the index are a queue: each merge takes some from its front, and adds one at its end.
    const { parts, rows, lost, lostExamples } = reached;
    const keysOf = (kind: "warc" | "index" | "pages", count = parts): string[] =>
      range(count).map((at) => stagedKey(id, kind, at));
    const unmerged = (): string[] => keysOf("index", parts + reached.merges).slice(reached.merges * MERGED_AT_ONCE);
    while (unmerged().length > MERGED_AT_ONCE) {
      const key = stagedKey(id, "index", parts + reached.merges);
      await putLines(blobs, key, merged(blobs, unmerged().slice(0, MERGED_AT_ONCE)));
      reached = { ...reached, merges: reached.merges + 1 };
      yield { checkpoint: reached, note: "Sorting the index" };
    }

    async function* index(): Bytes {
      for await (const lines of batches(merged(blobs, unmerged()), LINES_PER_PAGE))
        yield Buffer.from(`${lines.join("\n")}\n`);
    }
    const members = [
      ...keysOf("warc").map((key, part) => ({ path: `archive/${warcName(part)}`, read: () => bytesAt(blobs, key) })),
      { path: "indexes/index.cdx", read: index },
      { path: "pages/pages.jsonl", read: () => textAt(blobs, keysOf("pages"), PAGES_HEADING) },
    ];
    const about = { title: input.title, description: DESCRIPTION, software: SOFTWARE, createdMs: clock.nowMs() };
    const { packWacz } = await import("../wacz/zip.ts");
    // After a crash the file may be there already, and its parts gone.
    if ((await blobs.sizeBytes(exportKey(id))) === undefined) await blobs.put(exportKey(id), packWacz(members, about));
    await blobs.deleteMany([...keysOf("warc"), ...keysOf("pages"), ...keysOf("index", parts + reached.merges)]);
    return { filename: input.filename, sizeBytes: await blobs.sizeBytes(exportKey(id)), rows, lost, lostExamples };
  },
});
