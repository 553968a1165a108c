import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";

/** The pace of the first moments says little, and that of long ago no longer holds. */
const PACE = { leastMs: 3 * SECOND_MS, mostMs: MINUTE_MS };

/** Rounded up, and no finer than an estimate deserves. */
function inWords(ms: number): string {
  if (ms <= 55 * SECOND_MS) return `${5 * Math.max(1, Math.ceil(ms / (5 * SECOND_MS)))} s`;
  if (ms <= 90 * MINUTE_MS) return `${Math.ceil(ms / MINUTE_MS)} min`;
  return `${Math.ceil((2 * ms) / HOUR_MS) / 2} h`;
}

/** Estimates when some work will end, from its recent pace. */
export class TimeLeft {
  readonly #readings: Readonly<{ atMs: number; done: number }>[] = [];

  /** Nothing until the pace is known. `leastMs` is what the work is known to need, whatever its pace. */
  describe(atMs: number, done: number, total: number, leastMs = 0): string | undefined {
    this.#readings.push({ atMs, done });
    while (atMs - (this.#readings[1]?.atMs ?? atMs) >= PACE.mostMs) this.#readings.shift();
    const [first = { atMs, done }] = this.#readings;
    if (atMs - first.atMs < PACE.leastMs || done <= first.done || done >= total) return undefined;
    const atThisPaceMs = ((total - done) * (atMs - first.atMs)) / (done - first.done);
    return `about ${inWords(Math.max(leastMs, atThisPaceMs))} left`;
  }
}
