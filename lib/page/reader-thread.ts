// Reads pages on a second core while many are coming. Either thread calls the same `readPage`.
import { HelperThread } from "../ports/helper-thread.ts";
import { pageFromJson } from "./json.ts";
import type { Page } from "./page.ts";
import type { ReadOptions, ReadPage } from "./read.ts";
import { sniffKind } from "./sniff.ts";

export type ReadRequest = Readonly<{ body: Uint8Array; options: ReadOptions }>;

/** Larger pages take turns. Each needs many times its size while it is read, and a hundred hosts may answer at once. */
const LARGE_BODY_BYTES = 256 * 1024;
/** Larger bodies are not copied, so that they take no more memory than they must. */
const MOST_BODY_BYTES = 1024 * 1024;

const ignore = (): void => {};

/** Loads the parser at the first page, since a pass in which nothing has changed reads none. */
export const readHere: ReadPage = async (body, options) => (await import("./read.ts")).readPage(body, options);

export class ReaderThread {
  readonly #thread: HelperThread<ReadRequest, string>;
  #lastLarge: Promise<void> = Promise.resolve();

  constructor(entry = new URL("./reading-thread.js", import.meta.url)) {
    this.#thread = new HelperThread(entry);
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
  close(): Promise<void> {
    return this.#thread.close();
  }

  async #readHtml(body: Uint8Array, options: ReadOptions): Promise<Page> {
    const json = body.length <= MOST_BODY_BYTES && (await this.#thread.ask(() => ({ body, options })));
    return json ? pageFromJson(json) : readHere(body, options);
  }
}
