// The thread that pdf.ts starts. It has no file of its own when it runs, so it imports only types, and is told where unpdf is.
import type { PdfJob, PdfPages } from "./pdf.ts";

const { parentPort, workerData: unpdfPath } = process.getBuiltinModule("node:worker_threads");
const unpdf: typeof import("unpdf") = process.getBuiltinModule("node:module").createRequire(unpdfPath)(unpdfPath);

type Run = Readonly<{ str: string; transform: readonly number[]; width: number; height: number }>;

/** Past this many comparisons on one page, its links go without their words. */
const MOST_COMPARISONS = 2_000_000;

/** The words in a rectangle. Only a whole run's width is known, so a word counts if its middle is estimated to be inside. */
function wordsIn([left = 0, bottom = 0, right = 0, top = 0]: readonly number[], runs: readonly Run[]): string {
  const words = runs.flatMap(({ str, transform: [, , , , x = 0, y = 0], width, height }) => {
    if (y + height / 3 < bottom || y + height / 3 > top || x > right || x + width < left) return [];
    return [...str.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
      const middle = x + (width * (index + word.length / 2)) / str.length;
      return middle >= left && middle <= right ? word : [];
    });
  });
  return words.join(" ");
}

/** pdf.js marks no end of a line before what was stamped on the page, so a page's number would run into its last word. */
function isApart({ str, transform: [a = 0, , , , , y = 0], height }: Run, next?: Run): boolean {
  return a > 0 && str !== "" && Boolean(next?.str) && Math.abs((next?.transform[5] ?? y) - y) > 2 * height;
}

type Pdf = Awaited<ReturnType<typeof unpdf.getDocumentProxy>>;

async function pageOf(pdf: Pdf, number: number): Promise<PdfPages["pages"][number]> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  const all = items.filter((item) => "str" in item);
  const text = all.map((run, at) => run.str + (run.hasEOL || isApart(run, all[at + 1]) ? "\n" : "")).join("");
  const notes = await page.getAnnotations().catch(() => []);
  const linked = notes.filter((note) => note.unsafeUrl ?? note.url);
  const runs = items.length * linked.length > MOST_COMPARISONS ? [] : all;
  return {
    text,
    links: linked.map((note) => note.unsafeUrl ?? note.url),
    linkWords: linked.map((note) => wordsIn(note.rect, runs)),
  };
}

/** Within this many pages, a file is read to their end or not at all. Past them, what has been read is worth keeping. */
const LEAST_PAGES = 100;

async function extract({ bytes, maxPages, maxChars, maxMs, maxResidentBytes }: PdfJob): Promise<PdfPages> {
  const deadlineMs = performance.now() + maxMs;
  const options = { verbosity: 0, isEvalSupported: false };
  const pdf = await unpdf.getDocumentProxy(bytes, options);
  try {
    const { info, metadata } = await pdf.getMetadata();
    const pages: PdfPages["pages"][number][] = [];
    for (let chars = 0; pages.length < Math.min(pdf.numPages, maxPages) && chars < maxChars; ) {
      const mayStop = pages.length >= LEAST_PAGES;
      if (mayStop && (performance.now() > deadlineMs || process.memoryUsage.rss() > maxResidentBytes)) break;
      const reading = pageOf(pdf, pages.length + 1);
      const page = await (mayStop ? reading.catch(() => undefined) : reading);
      if (!page) break;
      pages.push(page);
      chars += page.text.length;
    }
    const title = (info as { Title?: unknown } | undefined)?.Title || metadata?.get("dc:title") || "";
    return { title: String(title), pages, pageCount: pdf.numPages, cutShort: pages.length < pdf.numPages };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

parentPort?.on("message", async (job: PdfJob) => parentPort.postMessage(await extract(job).catch(() => undefined)));
