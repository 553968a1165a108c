/** Most lanes are only waiting for a server. More would let parsing delay their answers until they timed out. */
export const HOSTS_AT_ONCE = 128;

/** Works through items one at a time within a lane, and many lanes side by side. Lanes take turns, so a long or slow one holds up no other. */
export class Lanes<T> {
  readonly #limit: number;
  readonly #work: (item: T) => Promise<void>;
  /** Each lane's items, last first. A lane stays here while its last item is being worked on. */
  readonly #lanes = new Map<string, T[]>();
  readonly #ready = new Set<string>();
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

  #fill(): void {
    for (const lane of this.#ready) {
      if (this.#running.size >= this.#limit) return;
      this.#ready.delete(lane);
      const item = this.#lanes.get(lane)?.pop();
      if (item === undefined) this.#lanes.delete(lane);
      else this.#start(lane, item);
    }
  }

  #start(lane: string, item: T): void {
    const running: Promise<void> = this.#work(item).finally(() => {
      this.#running.delete(running);
      this.#ready.add(lane);
      this.#fill();
    });
    this.#running.add(running);
  }
}
