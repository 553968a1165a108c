/** Most lanes are only waiting for a server. More would let parsing delay their answers until they timed out. */
export const HOSTS_AT_ONCE = 128;

/** A lane's first items say nothing of its pace, since they wait for robots.txt, a probe and any time-outs. */
const UNTIMED_ITEMS = 3;

/** How many items a lane has finished while keeping its place, and when the untimed ones were over. */
type Stint = { sinceMs: number; done: number };

/**
 * Works through items one at a time within a lane, and many lanes side by side. Half of the places go to lanes that
 * keep them until they are empty, so add the longest first: they decide when the work ends. The other lanes take
 * turns in the other half, so a long or slow one holds up no other.
 */
export class Lanes<T> {
  readonly #limit: number;
  readonly #work: (item: T) => Promise<void>;
  /** Each lane's items, last first. A lane stays here while its last item is being worked on. */
  readonly #lanes = new Map<string, T[]>();
  readonly #ready = new Set<string>();
  readonly #keeping = new Map<string, Stint>();
  readonly #running = new Set<Promise<void>>();

  /** `work` must not throw. */
  constructor(limit: number, work: (item: T) => Promise<void>) {
    this.#limit = limit;
    this.#work = work;
  }

  add(lane: string, items: readonly T[]): void {
    const waiting = this.#lanes.get(lane);
    this.#lanes.set(lane, items.toReversed().concat(waiting ?? []));
    if (!waiting) this.#ready.add(lane);
    this.#fill();
  }

  /** Drops what has not been started. */
  clear(): void {
    for (const items of this.#lanes.values()) items.length = 0;
  }

  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  /** How long the slowest lane still needs at its pace so far. `stillToAdd` counts a lane's items that are yet to come. */
  leastMsLeft(stillToAdd: (lane: string) => number = () => 0): number {
    const leftMs = [...this.#keeping].map(([lane, { sinceMs, done }]) => {
      const left = (this.#lanes.get(lane)?.length ?? 0) + stillToAdd(lane);
      return done > UNTIMED_ITEMS ? (left * (performance.now() - sinceMs)) / (done - UNTIMED_ITEMS) : 0;
    });
    return Math.max(0, ...leftMs);
  }

  #fill(): void {
    for (const lane of this.#ready) {
      if (this.#running.size >= this.#limit) return;
      this.#ready.delete(lane);
      this.#startNext(lane);
    }
  }

  #startNext(lane: string): void {
    const items = this.#lanes.get(lane) ?? [];
    const item = items.pop();
    if (items.length === 0) this.#keeping.delete(lane);
    else if (!this.#keeping.has(lane) && this.#keeping.size + 1 <= this.#limit / 2)
      this.#keeping.set(lane, { sinceMs: 0, done: 0 });
    if (item === undefined) return void this.#lanes.delete(lane);
    const running: Promise<void> = this.#work(item).finally(() => {
      this.#running.delete(running);
      const stint = this.#keeping.get(lane);
      if (stint && ++stint.done === UNTIMED_ITEMS) stint.sinceMs = performance.now();
      if (stint) this.#startNext(lane);
      else this.#ready.add(lane);
      this.#fill();
    });
    this.#running.add(running);
  }
}
