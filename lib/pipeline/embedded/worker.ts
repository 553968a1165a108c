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
import { chooseVisits, turnsByHost } from "./choosing.ts";
import { HOSTS_AT_ONCE, Lanes } from "./lanes.ts";
import { type Queued, queuedOrders } from "./queueing.ts";

const VISITS_AT_A_TIME = 20_000;
/** Reading a long queue takes seconds, so a busy worker waits this many times as long before it reads it again. */
const PAUSE_PER_READING = 5;
const LEAST_PAUSE_MS = 2 * SECOND_MS;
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
  /** The messages that have been taken and are not done. */
  readonly #taken = new Set<string>();
  /** Set while visits are left in the queue: the id of the last one, and when to take more. */
  #backlog?: Readonly<{ lastId: string; takeAtMs: number }>;
  /** Aborting it ends the wait for that time. */
  #pause = new AbortController();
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

  get #isStopped(): boolean {
    return Boolean(this.#options.signal?.aborted) || this.#broken !== undefined;
  }

  /** How long to leave the queue unread. */
  get #pauseMs(): number {
    return this.#backlog && this.#taken.size > 0 ? this.#backlog.takeAtMs - this.#home.clock.nowMs() : 0;
  }

  /** Starts on the messages in the queue, those of a killed run included. Answers with how many were new. */
  async take(): Promise<number> {
    return this.#pauseMs > 0 ? 0 : this.#takeUpTo();
  }

  async #takeUpTo(untilId?: string): Promise<number> {
    const { table, clock } = this.#home;
    const { collectionId, visitsAtATime = VISITS_AT_A_TIME } = this.#options;
    const startMs = clock.nowMs();
    const queued = () => queuedOrders(this.#home, collectionId, untilId);
    // The set is copied, so that a visit which ends while the queue is being read is not taken for a new one.
    const { chosen, waiting, lastId } = await chooseVisits(table, queued, new Set(this.#taken), visitsAtATime);
    if (this.#isStopped) return 0;
    const takeAtMs = clock.nowMs() + Math.max(LEAST_PAUSE_MS, PAUSE_PER_READING * (clock.nowMs() - startMs));
    this.#backlog = chosen.length < waiting ? { lastId, takeAtMs } : undefined;
    for (const { id } of chosen) this.#taken.add(id);
    for (const [host, turns] of turnsByHost(chosen)) this.#lanes.add(host, turns);
    return waiting;
  }

  /** Waits for the visits that `take` found. Later messages, such as a failed visit's next try, stay in the queue. */
  async idle(): Promise<void> {
    while (this.#backlog && !this.#isStopped) {
      this.#pause = new AbortController();
      if (this.#pauseMs > 0) await this.#home.clock.sleep(this.#pauseMs, this.#pause.signal);
      if (!this.#isStopped) await this.#takeUpTo(this.#backlog.lastId).catch((error) => this.#breakOff(error));
    }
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
