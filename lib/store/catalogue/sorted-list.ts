// A stored list together with the changes that have not been written into it. It is read and written a few segments at a time.
import type { Blobs } from "../../ports/blobs.ts";
import { bisect, groupBy, mapLimited } from "../../ports/many.ts";
import { Recent } from "./cache.ts";
import { matches, type Search, type Terms, termsOf } from "./search.ts";
import {
  type Counts,
  countFacets,
  countMatches,
  type Line,
  readLines,
  type Segment,
  writeSegments,
} from "./segments.ts";

/** `after` is a key. */
export type Selection = Search & Readonly<{ facet?: string; after?: string }>;

export const SEGMENTS_AT_ONCE = 16;
/** A segment that is being rewritten is in memory several times over: packed, as text, as lines, and so back again. */
const REWRITTEN_AT_ONCE = 4;

/** Each page of a search asks for the same counts again. */
const matchCounts = new Recent<Counts>(20_000);

/** The place of the segment in which a key belongs. */
export const placeOf = (segments: readonly Segment[], key: string): number =>
  Math.max(0, bisect(segments, ({ first }) => first <= key) - 1);

export const sumOf = (counts: Counts): number => Object.values(counts).reduce((sum, count) => sum + count, 0);

const byKey = (a: Line, b: Line): number => (a.key < b.key ? -1 : 1);

export class SortedList {
  readonly #blobs: Blobs;
  readonly #segments: readonly Segment[];
  /** Both are grouped by the place of their segment. */
  readonly #removed: Map<number, Line[]>;
  readonly #added: Map<number, Line[]>;

  /** Each of `removed` must be in the stored list. */
  constructor(blobs: Blobs, segments: readonly Segment[], removed: readonly Line[], added: readonly Line[]) {
    this.#blobs = blobs;
    this.#segments = segments;
    this.#removed = groupBy(removed, ({ key }) => placeOf(segments, key));
    this.#added = groupBy(added, ({ key }) => placeOf(segments, key));
  }

  /** An empty list has one place all the same, for the lines that are added to it. */
  #placesFrom(key: string): number[] {
    const first = placeOf(this.#segments, key);
    return Array.from({ length: Math.max(1, this.#segments.length - first) }, (_, i) => first + i);
  }

  #isChanged(place: number): boolean {
    return this.#added.has(place) || this.#removed.has(place);
  }

  async #linesAt(place: number): Promise<Line[]> {
    const segment = this.#segments[place];
    const stored = segment ? await readLines(this.#blobs, segment) : [];
    if (!this.#isChanged(place)) return stored;
    const added = new Map(this.#added.get(place)?.map((line) => [line.key, line]));
    const removed = new Set(this.#removed.get(place)?.map(({ key }) => key));
    const kept = stored.filter(({ key }) => !removed.has(key) && !added.has(key));
    return kept.concat([...added.values()]).sort(byKey);
  }

  async #storedCountsAt(place: number, terms: Terms | undefined): Promise<Counts> {
    const segment = this.#segments[place];
    if (!segment || !terms) return segment?.counts ?? {};
    const name = segment.blob + JSON.stringify(terms);
    return matchCounts.get(name) ?? matchCounts.set(name, await countMatches(this.#blobs, segment, terms));
  }

  async #countsAt(place: number, terms: Terms | undefined): Promise<Counts> {
    const stored = await this.#storedCountsAt(place, terms);
    if (!this.#isChanged(place)) return stored;
    const counts = { ...stored };
    for (const [changed, step] of [
      [this.#added, 1],
      [this.#removed, -1],
    ] as const) {
      for (const { facet, search } of changed.get(place) ?? [])
        if (matches(terms, search)) counts[facet] = (counts[facet] ?? 0) + step;
    }
    return counts;
  }

  async #selectedAt(place: number, terms: Terms | undefined, { facet, after = "" }: Selection): Promise<Line[]> {
    const counts = await this.#countsAt(place, terms);
    if (!(facet === undefined ? sumOf(counts) : counts[facet])) return [];
    return (await this.#linesAt(place)).filter(
      (line) => line.key > after && (facet ?? line.facet) === line.facet && matches(terms, line.search),
    );
  }

  /** Without a search or `after`, this reads no segment, because the manifest has the counts. */
  async count(selection: Selection): Promise<Counts> {
    const { facet: wanted, after = "" } = selection;
    const [terms, places] = [termsOf(selection), this.#placesFrom(after)];
    const parts = await mapLimited(places, SEGMENTS_AT_ONCE, async (place) =>
      after && place === places[0]
        ? countFacets(await this.#selectedAt(place, terms, selection))
        : this.#countsAt(place, terms),
    );
    const counts: Record<string, number> = {};
    for (const part of parts) {
      for (const [facet, count] of Object.entries(part))
        if (count > 0 && (wanted ?? facet) === facet) counts[facet] = (counts[facet] ?? 0) + count;
    }
    return counts;
  }

  /** Yields the lines in order, a segment's at a time. It reads further ahead the longer it is read. */
  async *read(selection: Selection): AsyncGenerator<Line[]> {
    const [terms, places] = [termsOf(selection), this.#placesFrom(selection.after ?? "")];
    for (let ahead = 1; places.length > 0; ahead = Math.min(ahead + 1, SEGMENTS_AT_ONCE)) {
      yield* await mapLimited(places.splice(0, ahead), ahead, (place) => this.#selectedAt(place, terms, selection));
    }
  }

  /** The last lines of the list, in order. */
  async last(selection: Selection, count: number): Promise<Line[]> {
    const [terms, places] = [termsOf(selection), this.#placesFrom("")];
    let lines: Line[] = [];
    for (let place = places.pop(); place !== undefined && lines.length < count; place = places.pop())
      lines = (await this.#selectedAt(place, terms, selection)).concat(lines);
    return lines.slice(-count);
  }

  /** Writes new segments in place of those that have changed, and answers with all of the list's segments. */
  async write(prefix: string): Promise<Segment[]> {
    const written = await mapLimited(this.#placesFrom(""), REWRITTEN_AT_ONCE, async (place) =>
      this.#isChanged(place)
        ? writeSegments(this.#blobs, prefix, await this.#linesAt(place))
        : (this.#segments[place] ?? []),
    );
    return written.flat();
  }
}
