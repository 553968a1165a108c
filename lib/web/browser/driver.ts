// Works a browser through a process of its own, since a page can make Playwright fill the memory or throw where
// nothing can catch it.
import { type ChildProcess, fork } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SECOND_MS } from "../../ports/clock.ts";
import { isRoot } from "./driver/user.ts";
import type { Answer, Asked, Drawing, Drawn, Order, Report } from "./messages.ts";

const HEAP_MB = 256;
const LONGEST_ENDING_MS = 3 * SECOND_MS;

/**
 * Chromium makes a socket there, and a socket's whole path must fit in about 100 bytes. Root's own temporary folder
 * may be closed to the user that the browser runs as.
 */
const shortTemporaryFolder = (): string =>
  process.platform === "win32" || (Buffer.byteLength(tmpdir()) <= 40 && !isRoot()) ? tmpdir() : "/tmp";

type Relaying = (asked: Asked) => Promise<Answer>;

export type AnyDriver = Pick<Driver, "isOpen" | "draw" | "close">;

export class Driver {
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  #hear?: (report: Report) => void;

  private constructor() {
    const folder = mkdtempSync(join(shortTemporaryFolder(), "linkdrift-"));
    const withoutSecrets = Object.entries(process.env).filter(([name]) => !/^(LINKDRIFT|AWS)_/.test(name));
    const child = fork(new URL("./driver/main.js", import.meta.url), {
      execArgv: [`--max-old-space-size=${HEAP_MB}`],
      env: { ...Object.fromEntries(withoutSecrets), TMPDIR: folder, TEMP: folder },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    child.on("message", (report: Report) => this.#hear?.(report));
    this.#child = child;
    this.#ended = new Promise((resolve) => child.on("exit", resolve).on("error", resolve))
      .then(() => this.#hear?.({ failed: "Its driver ended, most likely for want of memory." }))
      .then(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }))
      .catch(() => {});
  }

  static async open(pathOrEndpoint: string, { inLambda = false } = {}): Promise<Driver> {
    const driver = new Driver();
    await driver.#carryOut({ open: pathOrEndpoint, inLambda });
    return driver;
  }

  get isOpen(): boolean {
    return this.#child.connected;
  }

  /** One page at a time. Any failure closes the browser, which ends even a script that never yields. */
  async draw(drawing: Drawing, relay: Relaying, signal: AbortSignal): Promise<Drawn> {
    signal.throwIfAborted();
    const stop = (): void => this.#hear?.({ failed: "Its time ran out." });
    signal.addEventListener("abort", stop);
    try {
      return (await this.#carryOut({ draw: drawing }, relay)) as Drawn;
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  async close(): Promise<void> {
    if (this.isOpen) this.#child.disconnect();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), LONGEST_ENDING_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  async #carryOut(order: Order, relay?: Relaying): Promise<Drawn | "opened"> {
    const outcome = await new Promise<Exclude<Report, { asked: Asked }>>((resolve) => {
      this.#hear = (report) => {
        if (!("asked" in report)) resolve(report);
        else relay?.(report.asked).then((answer) => this.#child.send({ id: report.id, answer }, () => {}));
      };
      this.#child.send(order, (error) => error && resolve({ failed: error.message }));
    });
    this.#hear = undefined;
    if ("done" in outcome) return outcome.done;
    await this.close();
    throw new Error(outcome.failed);
  }
}
