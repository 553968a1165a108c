// One host as one process sees it: a queue of visits that share a lease.
import { type Clock, MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";
import { messageOf } from "../../ports/errors.ts";
import type { Log } from "../../ports/ports.ts";
import type { Host, HostNotes } from "../hosts.ts";
import { Deferral } from "./deferral.ts";
import { LEASE_MS, type Lease, type Leasing, takeLease, type Wait } from "./lease.ts";
import { TurnQueue } from "./queue.ts";

/** After this long, the next visit renews the lease, and so learns whether another process is waiting. */
const SHARE_MS = 2 * SECOND_MS;
const RENEW_MS = LEASE_MS / 2;
/** An unused lease is kept for one to two ticks, in case another visit follows. */
const TICK_MS = 500;
/** However patient the caller, a longer Retry-After is left to the schedule. */
export const LONGEST_SLOWED_WAIT_MS = MINUTE_MS;

export type Pacing = Leasing &
  Readonly<{
    log: Log;
    /** Sleeps by the same clock as a request does. It is for timers that run while a request is under way. */
    sleepAlongside: Clock["sleep"];
  }>;

export class Line {
  readonly host: string;
  readonly #pacing: Pacing;
  readonly #queue: TurnQueue;
  readonly #onUnused: () => void;
  #lease?: Lease;
  #keeper?: AbortController;
  #inFlight?: AbortController;
  #givingBack: Promise<unknown> = Promise.resolve();
  #closing = false;
  #idleTicks = 0;

  constructor(pacing: Pacing, host: string, onUnused: () => void) {
    this.host = host;
    this.#pacing = pacing;
    this.#queue = new TurnQueue(pacing.sleepAlongside);
    this.#onUnused = onUnused;
  }

  /** Gives the turn, or throws a `Deferral`. Only the one who has the turn may use the members below. */
  async enter(wait: Wait): Promise<void> {
    const { clock } = this.#pacing;
    if (!(await this.#queue.enter(wait.deadlineMs - clock.nowMs(), wait.signal))) throw this.#busy();
    try {
      const shared = this.#lease;
      if (shared && clock.nowMs() - shared.writtenAtMs >= SHARE_MS) {
        if (!(await shared.renew())) this.#forget();
        else if (shared.wantedByAnother) this.#giveBack();
      }
      if (this.#lease) return;
      await this.#givingBack;
      this.#lease = await takeLease(this.#pacing, this.host, wait);
      this.#keeper = new AbortController();
      void this.#keep(this.#lease, this.#keeper.signal);
    } catch (error) {
      this.leave();
      throw error;
    }
  }

  leave(): void {
    this.#queue.leave();
    this.#idleTicks = 0;
    if (this.#closing || !this.#lease) void this.close();
  }

  get record(): Host {
    return this.#held().record;
  }

  note(notes: HostNotes): void {
    this.#held().note(notes);
  }

  /** Written at once, so that it holds even if this process is killed. */
  async slowDown(forMs: number): Promise<void> {
    this.note({ slowedUntilMs: this.#pacing.clock.nowMs() + forMs });
    await this.#held().renew();
  }

  /** Waits until the host may be asked again. The gap counts against the deadline only when `gapIsOurs` is false. */
  async untilReady({ deadlineMs, signal }: Wait, gapIsOurs: boolean): Promise<void> {
    const { clock } = this.#pacing;
    const { readyAtMs, record } = this.#held();
    const { slowedUntilMs = 0 } = record;
    const nowMs = clock.nowMs();
    const latestMs = Math.max(nowMs, deadlineMs);
    if (slowedUntilMs > Math.min(latestMs, nowMs + LONGEST_SLOWED_WAIT_MS)) {
      throw new Deferral(this.host, "slowed", slowedUntilMs);
    }
    if (!gapIsOurs && readyAtMs > latestMs) throw new Deferral(this.host, "busy", readyAtMs);
    const untilMs = Math.max(readyAtMs, slowedUntilMs);
    // A timer may fire a millisecond early.
    while (clock.nowMs() < untilMs && !signal?.aborted) await clock.sleep(untilMs - clock.nowMs(), signal);
    if (signal?.aborted) throw this.#busy();
  }

  /** Makes one request, which is broken off if the lease is lost or the caller's signal aborts. */
  async use<T>(request: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { clock } = this.#pacing;
    const lease = this.#held();
    if (clock.nowMs() - lease.writtenAtMs >= RENEW_MS && !(await lease.renew())) this.#forget();
    if (this.#lease !== lease || signal?.aborted) throw this.#busy();
    const inFlight = new AbortController();
    const stop = (): void => inFlight.abort(this.#busy());
    this.#inFlight = inFlight;
    signal?.addEventListener("abort", stop);
    try {
      return await request(inFlight.signal);
    } finally {
      signal?.removeEventListener("abort", stop);
      this.#inFlight = undefined;
      lease.usedAtMs = clock.nowMs();
    }
  }

  /** Takes in a change that was made to the row without the lease. */
  learn(fields: Partial<Host>): void {
    if (this.#lease) this.#lease.record = { ...this.#lease.record, ...fields };
  }

  /** Gives the lease back now, or as soon as the last in the queue has left. */
  async close(): Promise<void> {
    this.#closing = this.#queue.length > 0;
    if (this.#closing) return;
    this.#giveBack();
    await this.#givingBack;
    if (this.#queue.length === 0 && !this.#lease) this.#onUnused();
  }

  #held(): Lease {
    if (!this.#lease) throw this.#busy();
    return this.#lease;
  }

  #busy(): Deferral {
    const gapMs = this.#lease?.gapMs ?? this.#pacing.hostDelayMs;
    return new Deferral(this.host, "busy", this.#pacing.clock.nowMs() + SECOND_MS + gapMs * this.#queue.length);
  }

  #forget(): void {
    this.#lease = undefined;
    this.#keeper?.abort("ended");
    this.#inFlight?.abort(this.#busy());
  }

  #giveBack(): void {
    const lease = this.#lease;
    this.#forget();
    if (lease) this.#givingBack = lease.giveBack().catch((error) => this.#warn("given back", error));
  }

  #warn(what: string, error: unknown): void {
    this.#pacing.log.warn(`The lease on ${this.host} could not be ${what}: ${messageOf(error)}`);
  }

  /** Renews the lease while it is in use, and gives it back once it is not. */
  async #keep(lease: Lease, ended: AbortSignal): Promise<void> {
    const { clock, sleepAlongside } = this.#pacing;
    let renewing = false;
    let overdue = false;
    const renew = async (): Promise<void> => {
      renewing = true;
      try {
        if (!(await lease.renew()) && !ended.aborted) this.#forget();
      } catch (error) {
        this.#warn("renewed", error);
      }
      renewing = false;
    };
    for (;;) {
      await sleepAlongside(TICK_MS, ended);
      if (ended.aborted) return;
      if (this.#queue.length === 0 && ++this.#idleTicks >= 2) return this.close();
      const ageMs = clock.nowMs() - lease.writtenAtMs;
      // The store has not confirmed the lease in time, and another process is about to be free to start.
      if (overdue && ageMs >= LEASE_MS - 2 * TICK_MS) return this.#forget();
      overdue = ageMs >= RENEW_MS;
      if (overdue && !renewing) void renew();
    }
  }
}
