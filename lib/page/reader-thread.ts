// Reads pages on a second core while many are coming. Either thread calls the same `readPage`.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { pageFromJson } from "./json.ts";
import type { Page } from "./page.ts";
import type { ReadOptions, ReadPage } from "./read.ts";
import { sniffKind } from "./sniff.ts";

export type Request = Readonly<{ id: number; body: Uint8Array; options: ReadOptions }>;
export type Reply = Readonly<{ id: number; json: string }>;

/**
 * Starting a thread costs as much as reading some dozens of pages, so one is started only when this many pages come
 * within this time, or a few are waiting at once.
 */
const RUSH = { pages: 20, withinMs: 2000, atOnce: 4 };
/** Larger pages take turns. Each needs many times its size while it is read, and a hundred hosts may answer at once. */
const LARGE_BODY_BYTES = 256 * 1024;
/** Larger bodies are not copied, so that they take no more memory than they must. */
const MOST_BODY_BYTES = 1024 * 1024;
const HEAP = { maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 192 };
const IDLE_MS = 10_000;

const ignore = (): void => {};

/** Loads the parser at the first page, since a pass in which nothing has changed reads none. */
export const readHere: ReadPage = async (body, options) => (await import("./read.ts")).readPage(body, options);

export class ReaderThread {
  readonly #entry: URL;
  #mayStart = availableParallelism() > 1;
  #thread?: Worker;
  #idle?: NodeJS.Timeout;
  #rush = { pages: 0, untilMs: 0 };
  #lastId = 0;
  #beingReadHere = 0;
  #lastLarge: Promise<void> = Promise.resolve();
  /** The callbacks of the reads that are under way. Each gets its page as JSON, or nothing if the thread has ended. */
  readonly #waiting = new Map<number, (json?: string) => void>();

  constructor(entry = new URL("./reading-thread.js", import.meta.url)) {
    this.#entry = entry;
  }

  readonly read: ReadPage = (body, options) => {
    // A PDF has a thread of its own, and other files take no time.
    if (sniffKind(body, options.contentType) !== "html") return readHere(body, options);
    if (body.length <= LARGE_BODY_BYTES) return this.#readHtml(body, options);
    const page = this.#lastLarge.then(() => this.#readHtml(body, options));
    this.#lastLarge = page.then(ignore, ignore);
    return page;
  };

  /** Ends the thread. What it had not finished is read here. */
  async close(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    clearTimeout(this.#idle);
    for (const tell of this.#waiting.values()) tell();
    this.#waiting.clear();
    await thread?.terminate();
  }

  async #readHtml(body: Uint8Array, options: ReadOptions): Promise<Page> {
    const thread = body.length <= MOST_BODY_BYTES ? (this.#thread ?? this.#startInRush()) : undefined;
    const json = thread && (await this.#ask(thread, { id: ++this.#lastId, body, options }));
    if (json !== undefined) return pageFromJson(json);
    this.#beingReadHere++;
    return readHere(body, options).finally(() => this.#beingReadHere--);
  }

  #ask(thread: Worker, request: Request): Promise<string | undefined> {
    clearTimeout(this.#idle);
    thread.ref();
    thread.postMessage(request);
    return new Promise((resolve) => this.#waiting.set(request.id, resolve));
  }

  #startInRush(): Worker | undefined {
    const nowMs = performance.now();
    if (nowMs > this.#rush.untilMs) this.#rush = { pages: 0, untilMs: nowMs + RUSH.withinMs };
    const isRush = ++this.#rush.pages >= RUSH.pages || this.#beingReadHere + 1 >= RUSH.atOnce;
    if (!isRush || !this.#mayStart) return undefined;

    const thread = new Worker(this.#entry, { resourceLimits: HEAP });
    thread.on("message", ({ id, json }: Reply) => {
      this.#waiting.get(id)?.(json);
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
