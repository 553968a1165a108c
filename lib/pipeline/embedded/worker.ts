// Takes messages from the embedded queue and puts them through the fetch and analyze stages, a lane for each host.

import { setMaxListeners } from "node:events";
import { messageOf, StoreUnavailableError } from "../../ports/errors.ts";
import { batches, groupBy } from "../../ports/many.ts";
import type { EmbeddedHome } from "../../settings/home.ts";
import { heads } from "../../store/records/head.ts";
import { type Visit, visits } from "../../store/records/visit.ts";
import { byAddress, type VisitOrder } from "../../store/schedule.ts";
import type { Deferred } from "../../web/contract.ts";
import { analyze } from "../analyze.ts";
import { fetchVisit, homeForVisits } from "../fetch.ts";
import { PATIENCE_MS } from "../look.ts";
import { newTally, saveTally } from "../outage.ts";
import { type SweepOptions, sweep } from "../sweep.ts";
import { HOSTS_AT_ONCE, Lanes } from "./lanes.ts";
import { type Queued, queuedOrders } from "./queueing.ts";

const PAGE_SIZE = 1000;
/**
 * The count of failures is saved after this many visits, so that a run which is killed still leaves evidence of an
 * outage.
 */
const VISITS_BETWEEN_TALLIES = 200;

export type Done = Readonly<{ order: VisitOrder; visit?: Visit; deferred?: Deferred; error?: unknown }>;

export type WorkerOptions = Readonly<{
  /** Keeps to one collection. */
  collectionId?: string;
  onDone?: (done: Done) => void;
  signal?: AbortSignal;
}>;

export class Worker {
  readonly #home: EmbeddedHome;
  readonly #options: WorkerOptions;
  readonly #lanes = new Lanes<Queued[]>(HOSTS_AT_ONCE, (tasks) => this.#visitTogether(tasks));
  readonly #tally = newTally();
  /** The messages that have been taken and are not done. */
  readonly #taken = new Set<string>();
  #visits = 0;
  /** Set when the store itself failed, which no other visit would get past. */
  #broken?: unknown;

  constructor(home: EmbeddedHome, options: WorkerOptions = {}) {
    this.#home = home;
    this.#options = options;
    // Every lane listens, which Node would otherwise report as a leak.
    if (options.signal) setMaxListeners(0, options.signal);
    options.signal?.addEventListener("abort", () => this.#lanes.clear(), { once: true });
  }

  /** Starts on the messages in the queue, those of a killed run included. Answers with how many were new. */
  async take(): Promise<number> {
    const { table } = this.#home;
    const tasks: (Queued & { lastVisitAt: string })[] = [];
    for await (const page of batches(queuedOrders(this.#home, this.#options.collectionId), PAGE_SIZE)) {
      const some = page.filter(({ id }) => !this.#taken.has(id));
      const found = await heads.getMany(
        table,
        some.map(({ order }) => order),
      );
      tasks.push(...some.map(({ id, order }, i) => ({ id, order, lastVisitAt: found[i]?.lastVisitAt ?? "" })));
    }
    if (this.#options.signal?.aborted) return 0;
    // Longest unseen first, so that a host's budget or back-off does not always fall on the same links.
    tasks.sort((a, b) => (a.lastVisitAt < b.lastVisitAt ? -1 : Number(a.lastVisitAt > b.lastVisitAt)));
    for (const { id } of tasks) this.#taken.add(id);
    for (const [host, lane] of groupBy(tasks, ({ order }) => order.host))
      this.#lanes.add(host, [...groupBy(lane, ({ order }) => byAddress(order)).values()]);
    return tasks.length;
  }

  /** Waits for the visits that were taken. */
  async idle(): Promise<void> {
    await this.#lanes.idle();
    await this.#home.web.release();
    this.throwIfBroken();
  }

  throwIfBroken(): void {
    const broken = this.#broken;
    this.#broken = undefined;
    if (broken === undefined) return;
    this.#taken.clear();
    throw broken;
  }

  async sweep(options?: SweepOptions): ReturnType<typeof sweep> {
    await saveTally(this.#home, this.#tally);
    return sweep(this.#home, options);
  }

  /** Makes the visits of several collections to one address. */
  async #visitTogether(tasks: readonly Queued[]): Promise<void> {
    const home = homeForVisits(this.#home, tasks);
    for (const task of tasks) {
      if (this.#options.signal?.aborted || this.#broken !== undefined) return;
      await this.#visit(home, task);
    }
  }

  async #visit(home: EmbeddedHome, { id, order }: Queued): Promise<void> {
    const { onDone, signal } = this.#options;
    try {
      const fetched = await fetchVisit(home, order, { patienceMs: PATIENCE_MS, tally: this.#tally, signal });
      // The feed would wake analyze too, but later, and it would have to read the page back.
      if (fetched.outcome === "visited") await analyze(home, visits.key(fetched.visit), fetched.page);
      if (++this.#visits % VISITS_BETWEEN_TALLIES === 0) await saveTally(home, this.#tally);
      await home.inbox.acknowledge([id]);
      const visit = fetched.outcome === "visited" ? await visits.get(home.table, order) : undefined;
      onDone?.({ order, visit, deferred: fetched.outcome === "deferred" ? fetched : undefined });
    } catch (error) {
      if (!signal?.aborted) await this.#fail(id, order, error);
    } finally {
      this.#taken.delete(id);
    }
  }

  async #fail(id: string, order: VisitOrder, error: unknown): Promise<void> {
    try {
      if (error instanceof StoreUnavailableError) throw error;
      this.#home.log.error(`A visit to ${order.host} failed and will be tried again: ${messageOf(error)}`, { error });
      await this.#home.inbox.fail(id);
      this.#options.onDone?.({ order, error });
    } catch (fatal) {
      this.#broken ??= fatal;
      this.#lanes.clear();
    }
  }
}
