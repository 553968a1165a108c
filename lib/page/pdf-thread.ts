// The thread that pdf.ts starts. It has no file of its own when it runs, so it imports only types, and is told where unpdf is.
import type { PdfJob, PdfPages } from "./pdf.ts";

const { parentPort, workerData: unpdfPath } = process.getBuiltinModule("node:worker_threads");
const unpdf: typeof import("unpdf") = process.getBuiltinModule("node:module").createRequire(unpdfPath)(unpdfPath);

async function extract({ bytes, maxPages, maxChars }: PdfJob): Promise<PdfPages> {
  const options = { verbosity: 0, isEvalSupported: false };
  const pdf = await unpdf.getDocumentProxy(bytes, options);
  try {
    const { info, metadata } = await pdf.getMetadata();
    const pages: PdfPages["pages"][number][] = [];
    for (let chars = 0; pages.length < Math.min(pdf.numPages, maxPages) && chars < maxChars; ) {
      const page = await pdf.getPage(pages.length + 1);
      const { items } = await page.getTextContent();
      const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
      const notes = await page.getAnnotations().catch(() => []);
      pages.push({ text, links: notes.flatMap((note) => note.unsafeUrl ?? note.url ?? []) });
      chars += text.length;
    }
    const title = (info as { Title?: unknown } | undefined)?.Title || metadata?.get("dc:title") || "";
    return { title: String(title), pages, cutShort: pages.length < pdf.numPages };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

parentPort?.on("message", async (job: PdfJob) => parentPort.postMessage(await extract(job).catch(() => undefined)));
