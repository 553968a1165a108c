// A service's limit on requests a minute, shared by every worker through one row.
import { type Clock, DAY_MS, MINUTE_MS } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import { Deferral } from "./deferral.ts";
import { hasCome, type Wait } from "./lease.ts";
import { TurnQueue } from "./queue.ts";

type Slot = Readonly<{ name: string; nextAtMs: number }>;

const Slots = recordType<Slot, Pick<Slot, "name">>(
  ({ name }) => ({ pk: `allowance#${name}`, sk: "next" }),
  ({ nextAtMs }) => ({ ttl: ttlAt(nextAtMs + DAY_MS) }),
);

/** Requests are spaced evenly, since services count them over windows that we cannot see. */
export class Allowance {
  readonly #table: Table;
  readonly #clock: Clock;
  readonly #name: string;
  readonly #queue: TurnQueue;
  /**
   * The next free time as last read from the row. That time never goes back, so the row need not be read again before
   * then.
   */
  #nextAtMs = 0;

  constructor(table: Table, clock: Clock, name: string) {
    this.#table = table;
    this.#clock = clock;
    this.#name = name;
    this.#queue = new TurnQueue((ms, signal) => clock.sleep(ms, signal));
  }

  /** Waits for a slot and takes it, or throws a `Deferral`. */
  async take(perMinute: number, { deadlineMs, signal }: Wait): Promise<void> {
    const [clock, name] = [this.#clock, this.#name];
    // No pause is this long, so the clock has been put back, and the row must be asked.
    if (this.#nextAtMs > clock.nowMs() + 2 * DAY_MS) this.#nextAtMs = 0;
    const busy = (): Deferral => new Deferral(name, "busy", Math.max(this.#nextAtMs, clock.nowMs()));
    if (!(await this.#queue.enter(deadlineMs - clock.nowMs(), signal))) throw busy();
    try {
      for (;;) {
        const nowMs = clock.nowMs();
        if (signal?.aborted || this.#nextAtMs > Math.max(nowMs, deadlineMs)) throw busy();
        if (this.#nextAtMs > nowMs) await clock.sleep(this.#nextAtMs - nowMs, signal);
        else if (await this.#moveTo(nowMs + Math.ceil(MINUTE_MS / perMinute), nowMs)) return;
        else this.#nextAtMs = (await Slots.get(this.#table, { name }))?.nextAtMs ?? 0;
      }
    } finally {
      this.#queue.leave();
    }
  }

  async pause(forMs: number): Promise<void> {
    const untilMs = this.#clock.nowMs() + forMs;
    await this.#moveTo(untilMs, untilMs);
  }

  async #moveTo(nextAtMs: number, unlessAfterMs: number): Promise<boolean> {
    const row = Slots.toRow({ name: this.#name, nextAtMs });
    const moved = await guardPassed(this.#table.put(row, hasCome("nextAtMs", unlessAfterMs)));
    if (moved) this.#nextAtMs = nextAtMs;
    return moved;
  }
}
