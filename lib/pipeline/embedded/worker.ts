// Takes messages from the embedded queue and puts them through the fetch and analyze stages, a lane for each host.

import { setMaxListeners } from "node:events";
import { SECOND_MS } from "../../ports/clock.ts";
import { messageOf, StoreUnavailableError } from "../../ports/errors.ts";
import type { EmbeddedHome } from "../../settings/home.ts";
import { type Visit, visits } from "../../store/records/visit.ts";
import type { VisitOrder } from "../../store/schedule.ts";
import type { Deferred } from "../../web/contract.ts";
import { analyze } from "../analyze.ts";
import { fetchVisit, homeForVisits } from "../fetch.ts";
import { PATIENCE_MS } from "../look.ts";
import { newTally, saveTally } from "../outage.ts";
import { type SweepOptions, sweep } from "../sweep.ts";
import { Backlog, turnsByHost } from "./backlog.ts";
import { HOSTS_AT_ONCE, Lanes } from "./lanes.ts";
import type { Queued } from "./queueing.ts";
import { noteRun } from "./timekeeping.ts";

const VISITS_AT_A_TIME = 20_000;
const TOP_UP_EVERY_MS = 2 * SECOND_MS;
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
  /** How many visits are taken from the queue into memory at a time. */
  visitsAtATime?: number;
}>;

export class Worker {
  readonly #home: EmbeddedHome;
  readonly #options: WorkerOptions;
  readonly #lanes = new Lanes<Queued[]>(HOSTS_AT_ONCE, async (tasks) => {
    await this.#visitTogether(tasks);
    if (this.#taken.size === 0 || this.#isStopped) this.#pause.abort();
  });
  readonly #tally = newTally();
  /** The messages that have been taken and are not done, with their hosts. */
  readonly #taken = new Map<string, string>();
  #backlog: Backlog;
  /** Aborting it ends the wait for the next top-up. */
  #pause = new AbortController();
  #visits = 0;
  /** Set when the store itself failed, which no other visit would get past. */
  #broken?: unknown;

  constructor(home: EmbeddedHome, options: WorkerOptions = {}) {
    this.#home = home;
    this.#options = options;
    this.#backlog = new Backlog(home, options.collectionId);
    // Every lane listens, which Node would otherwise report as a leak.
    if (options.signal) setMaxListeners(0, options.signal);
    options.signal?.addEventListener("abort", () => this.#lanes.clear(), { once: true });
  }

  get #isStopped(): boolean {
    return Boolean(this.#options.signal?.aborted) || this.#broken !== undefined;
  }

  /** Starts on the messages in the queue, those of a killed run included. Answers with how many were new. */
  async take(): Promise<number> {
    // The ids are copied, so that a visit which ends while the queue is being read is not taken for a new one.
    const count = await this.#backlog.read(new Set(this.#taken.keys()));
    await this.#topUp();
    return count;
  }

  async #topUp(): Promise<void> {
    if (this.#backlog.isEmpty) return;
    const chosen = await this.#backlog.take(this.#taken.values(), this.#options.visitsAtATime ?? VISITS_AT_A_TIME);
    if (this.#isStopped) return;
    for (const { id, order } of chosen) this.#taken.set(id, order.host);
    for (const [host, turns] of turnsByHost(chosen)) this.#lanes.add(host, turns);
  }

  /** Waits for the visits that `take` found. Later messages, such as a failed visit's next try, stay in the queue. */
  async idle(): Promise<void> {
    while (!this.#backlog.isEmpty && !this.#isStopped) {
      this.#pause = new AbortController();
      if (this.#taken.size > 0) await this.#home.clock.sleep(TOP_UP_EVERY_MS, this.#pause.signal);
      await this.#topUp().catch((error) => this.#breakOff(error));
    }
    await this.#lanes.idle();
    await this.#home.web.release();
    this.throwIfBroken();
  }

  /** How long the slowest host's visits will still take, however soon the others are done. */
  leastMsLeft(): number {
    return this.#lanes.leastMsLeft((host) => this.#backlog.countFor(host));
  }

  throwIfBroken(): void {
    const broken = this.#broken;
    this.#broken = undefined;
    if (broken === undefined) return;
    this.#taken.clear();
    // The visits that were dropped are still in the queue, so it is read again from its start.
    this.#backlog = new Backlog(this.#home, this.#options.collectionId);
    throw broken;
  }

  async sweep(options?: SweepOptions): ReturnType<typeof sweep> {
    await saveTally(this.#home, this.#tally);
    await noteRun(this.#home);
    return sweep(this.#home, options);
  }

  /** Makes the visits of several collections to one address. */
  async #visitTogether(tasks: readonly Queued[]): Promise<void> {
    const home = homeForVisits(this.#home, tasks);
    for (const task of tasks) {
      if (this.#isStopped) return;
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
      this.#breakOff(fatal);
    }
  }

  #breakOff(error: unknown): void {
    this.#broken ??= error;
    this.#lanes.clear();
  }
}
