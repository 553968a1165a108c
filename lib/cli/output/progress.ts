import { type Output, printable } from "../terminal.ts";
import { TimeLeft } from "./time-left.ts";

const BAR_CELLS = 24;
const REDRAW_MS = 100;
const ERASE_LINE = "\r\u001b[2K";

/** One line at the foot of a terminal. Anywhere else it draws nothing. */
export class ProgressBar {
  readonly #output: Output;
  readonly #timeLeft = new TimeLeft();
  #drawnAtMs = -Infinity;
  #shown = false;

  constructor(output: Output) {
    this.#output = output;
  }

  /** With `leastMsLeft`, which gives the time that the work is known to need, the line also says how long is left. */
  show(label: string, done?: number, total?: number, leastMsLeft?: () => number): void {
    if (!this.#output.isTTY || (this.#shown && performance.now() - this.#drawnAtMs < REDRAW_MS)) return;
    const filled = total ? Math.round(BAR_CELLS * Math.min(1, (done ?? 0) / total)) : 0;
    const bar = total ? `${"█".repeat(filled)}${"░".repeat(BAR_CELLS - filled)} ${done ?? 0}/${total}` : (done ?? "");
    const left = leastMsLeft && this.#timeLeft.describe(performance.now(), done ?? 0, total ?? 0, leastMsLeft());
    const line = `${bar} ${printable(label)}${left ? `, ${left}` : ""}`;
    this.#output.write(ERASE_LINE + line.trim().slice(0, (this.#output.columns || 80) - 1));
    this.#drawnAtMs = performance.now();
    this.#shown = true;
  }

  clear(): void {
    if (this.#shown) this.#output.write(ERASE_LINE);
    this.#shown = false;
  }

  /** Writes whole lines where the bar was. */
  above(text: string): void {
    this.clear();
    this.#output.write(text);
  }
}
