// A thread that takes one kind of computation off the main one while requests come in a rush.
import { availableParallelism } from "node:os";
import { parentPort, Worker } from "node:worker_threads";

type Numbered<T> = Readonly<{ id: number; content: T }>;

/** Starting a thread costs as much as some dozens of pages do, so it waits for this many requests within this time. */
const RUSH = { requests: 5, withinMs: 500 };
const HEAP = { maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 192 };
const IDLE_MS = 10_000;

let isRushExpected = false;

/** Has threads start at their first request, so that the main one need not load and warm up their code as well. */
export function expectRush(): void {
  isRushExpected = true;
}

export class HelperThread<Request, Reply> {
  readonly #entry: URL;
  #mayStart = availableParallelism() > 1;
  #thread?: Worker;
  #idle?: NodeJS.Timeout;
  #rush = { requests: 0, untilMs: 0 };
  #lastId = 0;
  readonly #waiting = new Map<number, (reply?: Reply) => void>();

  /** The module at `entry` calls `answerRequests`. */
  constructor(entry: URL) {
    this.#entry = entry;
  }

  /** Gives nothing if there is no thread, or if it ends first. The caller then does the work itself. */
  async ask(request: () => Request): Promise<Reply | undefined> {
    const thread = this.#thread ?? this.#startInRush();
    if (!thread) return undefined;
    const id = ++this.#lastId;
    thread.postMessage({ id, content: request() } satisfies Numbered<Request>);
    clearTimeout(this.#idle);
    thread.ref();
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  async close(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    clearTimeout(this.#idle);
    for (const tell of this.#waiting.values()) tell();
    this.#waiting.clear();
    await thread?.terminate();
  }

  #startInRush(): Worker | undefined {
    const nowMs = performance.now();
    if (nowMs > this.#rush.untilMs) this.#rush = { requests: 0, untilMs: nowMs + RUSH.withinMs };
    const isRush = isRushExpected || ++this.#rush.requests >= RUSH.requests;
    if (!isRush || !this.#mayStart) return undefined;

    const thread = new Worker(this.#entry, { resourceLimits: HEAP });
    thread.on("message", ({ id, content }: Numbered<Reply>) => {
      this.#waiting.get(id)?.(content);
      this.#waiting.delete(id);
      if (this.#waiting.size > 0 || this.#thread !== thread) return;
      thread.unref();
      this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    });
    // The thread only saves time, so after a fault we do without it.
    thread.on("error", () => {
      this.#mayStart = false;
      void this.close();
    });
    this.#thread = thread;
    return thread;
  }
}

/** The thread's own side. */
export function answerRequests<Request, Reply>(work: (request: Request) => Reply | Promise<Reply>): void {
  parentPort?.on("message", async ({ id, content }: Numbered<Request>) => {
    parentPort?.postMessage({ id, content: await work(content) } satisfies Numbered<Reply>);
  });
}
