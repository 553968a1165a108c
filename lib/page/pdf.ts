// Takes the text out of a PDF. A small file can keep pdf.js busy for ever or fill the memory, so it runs in a thread
// that can be ended.
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { counted, grouped } from "../stats/figures.ts";
import { atMost } from "./at-most.ts";
import { labelOf } from "./html/head.ts";
import { MAX_TEXT_CHARS } from "./limits.ts";
import type { Content } from "./page.ts";
import threadScript from "./pdf-thread.ts.text.js";
import { readLines } from "./plain.ts";

export type PdfLimits = Readonly<{ pages: number; timeMs: number; memoryMb: number }>;
const PDF_LIMITS: PdfLimits = { pages: 5000, timeMs: 20_000, memoryMb: 384 };
/** Two files are read at a time, so that one slow or hostile file does not hold up the others. */
const inTurn = atMost(2);
const WATCH_EVERY_MS = 25;
/** Loading pdf.js costs more than reading most files, so a thread waits a while for the next. */
const IDLE_MS = 5000;

/** A long file is put down once it has had this share of its time or memory, so that what was read of it is not lost. */
const SHARE_TO_USE = 0.75;

export type PdfJob = Readonly<{
  bytes: Uint8Array;
  maxPages: number;
  maxChars: number;
  maxMs: number;
  maxResidentBytes: number;
}>;

/** `links` are the addresses of a page's link annotations, as written, and `linkWords` is the text under each. */
export type PdfPages = Readonly<{
  title: string;
  pages: readonly Readonly<{ text: string; links: readonly string[]; linkWords: readonly string[] }>[];
  pageCount: number;
  cutShort: boolean;
}>;

const idle = new Map<Worker, NodeJS.Timeout>();

function takeThread(): Worker {
  for (const [thread, retirement] of idle) {
    clearTimeout(retirement);
    idle.delete(thread);
    return thread;
  }
  // The script is carried as text, so that a program that bundles linkdrift needs only unpdf beside its bundle.
  const thread = new Worker(threadScript, {
    eval: true,
    workerData: createRequire(import.meta.url).resolve("unpdf"),
    resourceLimits: { maxOldGenerationSizeMb: PDF_LIMITS.memoryMb },
  });
  // An error ends the thread, and whoever is using it hears of that.
  return thread.on("error", () => idle.delete(thread));
}

function rest(thread: Worker): void {
  const retire = (): void => {
    idle.delete(thread);
    void thread.terminate();
  };
  idle.set(thread, setTimeout(retire, IDLE_MS).unref());
  thread.unref();
}

function extract(bytes: Uint8Array, limits: PdfLimits): Promise<PdfPages | undefined> {
  const thread = takeThread();
  const deadlineMs = performance.now() + limits.timeMs;
  // A thread's own limit covers only its heap, and inflated streams lie outside that.
  const maxResidentBytes = process.memoryUsage.rss() + limits.memoryMb * 2 ** 20;
  return new Promise((resolve) => {
    const watchdog = setInterval(() => {
      if (performance.now() > deadlineMs || process.memoryUsage.rss() > maxResidentBytes) {
        thread.off("message", answered);
        void thread.terminate();
      }
    }, WATCH_EVERY_MS);
    function settle(result?: PdfPages): void {
      clearInterval(watchdog);
      thread.off("message", answered).off("exit", ended);
      resolve(result);
    }
    function answered(result: PdfPages | undefined): void {
      settle(result);
      rest(thread);
    }
    function ended(): void {
      settle();
    }
    thread.on("message", answered).on("exit", ended);
    thread.postMessage({
      bytes: new Uint8Array(bytes),
      maxPages: limits.pages,
      maxChars: MAX_TEXT_CHARS,
      maxMs: SHARE_TO_USE * limits.timeMs,
      maxResidentBytes: maxResidentBytes - (1 - SHARE_TO_USE) * limits.memoryMb * 2 ** 20,
    } satisfies PdfJob);
  });
}

/** Undefined when the file is broken, encrypted or past a limit. */
export const readPdfPages = (bytes: Uint8Array, limits: Partial<PdfLimits> = {}): Promise<PdfPages | undefined> =>
  inTurn(() => extract(bytes, { ...PDF_LIMITS, ...limits }));

export async function readPdf(bytes: Uint8Array, limits?: Partial<PdfLimits>): Promise<Content | undefined> {
  const found = await readPdfPages(bytes, limits);
  if (!found) return undefined;
  const text = found.pages.map((page) => page.text).join("\n\n");
  const addresses = found.pages.flatMap((page) => page.links);
  const content = readLines(text, { title: labelOf(found.title), addresses });
  const unread = `Only ${grouped(found.pages.length)} of its ${counted(found.pageCount, "page")} could be read, so the words of the rest are not compared.`;
  return { ...content, format: "pdf", ...(found.cutShort && { cutShort: true, unread }) };
}
