// Working through many things without holding or starting them all at once.

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Gathers neighbours: an item joins the run before it if it is like that run's first. */
export function runsBy<T>(items: Iterable<T>, isAlike: (first: T, item: T) => boolean): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && isAlike(run[0], item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** The first place at which `isBefore` is false. */
export function bisect<T>(sorted: readonly T[], isBefore: (item: T) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(sorted[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Like `Promise.all` over `map`, with at most `limit` under way. After a failure it starts no more, and throws once the rest end. */
export async function mapLimited<T, R>(
  items: readonly T[],
  limit: number,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const failures: unknown[] = [];
  const waiting = items.entries();
  async function worker(): Promise<void> {
    for (const [index, item] of waiting) {
      if (failures.length > 0) return;
      try {
        results[index] = await work(item);
      } catch (error) {
        failures.push(error);
      }
    }
  }
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, worker));
  if (failures.length > 0) throw failures[0];
  return results;
}

export async function* batches<T>(items: AsyncIterable<T> | Iterable<T>, size: number): AsyncGenerator<T[]> {
  const batch: T[] = [];
  for await (const item of items) if (batch.push(item) === size) yield batch.splice(0);
  if (batch.length > 0) yield batch;
}

export async function take<T>(items: AsyncIterable<T>, most: number): Promise<T[]> {
  const first: T[] = [];
  for await (const item of items) if (first.push(item) === most) break;
  return first;
}

/** The `most` items of lowest rank, in that order. No more than twice as many are held, and one with no rank is left out. */
export async function lowest<T>(
  items: AsyncIterable<T>,
  most: number,
  rankOf: (item: T) => number | string | undefined,
): Promise<T[]> {
  let kept: { item: T; rank: number | string }[] = [];
  const cut = () => kept.sort((a, b) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank))).slice(0, most);
  for await (const item of items) {
    const rank = rankOf(item);
    if (rank !== undefined && kept.push({ item, rank }) >= 2 * most) kept = cut();
  }
  return cut().map(({ item }) => item);
}

/** Merges streams that are each in ascending order of `key`. */
export async function* mergedByKey<T extends { key: string }>(streams: readonly AsyncIterator<T>[]): AsyncGenerator<T> {
  const firsts = await mapLimited(streams, 8, async (stream) => ({ stream, next: await stream.next() }));
  for (let open = firsts.filter(({ next }) => !next.done); open.length > 0; ) {
    const least = open.reduce((a, b) => (b.next.value.key < a.next.value.key ? b : a));
    yield least.next.value;
    least.next = await least.stream.next();
    if (least.next.done) open = open.filter((other) => other !== least);
  }
}
