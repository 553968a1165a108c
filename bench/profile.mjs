// Time and memory of `linkdrift profile` on a large collection, and whether its stated errors hold. Run `npm run build` first.
// The pages are real ones, each under several addresses, with a tenth of its words respelt so that the vocabulary grows.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { runProgram } from "../dist/lib/cli/program.js";
import { characterize } from "../dist/lib/features/profiles/characterize.js";
import { MOST_PAGES, readDates } from "../dist/lib/features/profiles/operations/reading.js";
import { traitsOf } from "../dist/lib/features/profiles/traits.js";
import { writeWarc } from "../dist/lib/formats/warc/write.js";
import { readPage } from "../dist/lib/page/read.js";
import { seededRandom, shuffled } from "../dist/lib/stats/random.js";
import { DATA_OPTION, labelledPages } from "./lib/data.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...DATA_OPTION,
    pages: { type: "string", default: "10000" },
    samples: { type: "string", default: "100" },
    keep: { type: "string" },
    measure: { type: "boolean" },
  },
});

const SEEN_MS = Date.UTC(2020, 0);

async function measure(args) {
  const terminal = { environment: {}, stdout: { write() {} }, stderr: process.stderr, onInterrupt() {} };
  process.exitCode = await runProgram([...args, "--format", "jsonl"], terminal);
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const cpu = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  console.log(`${args[0]}: ${process.uptime().toFixed(1)} s, ${cpu} s of CPU, ${Math.round(maxRSS / 1024)} MB`);
}

const inOwnProcess = (...args) =>
  execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--measure", "--", ...args], { stdio: "inherit" });

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Only the text is kept, since replaying all the markup would take most of the time and a profile never reads it. */
function* capturesOf(pages, count) {
  const random = seededRandom(1);
  const respelt = (word) => (random() < 0.1 ? word + Math.floor(random() * 36).toString(36) : word);
  for (let n = 0; n < count; n++) {
    const { title, blocks } = pages[n % pages.length].page;
    const texts = blocks
      .filter(({ hidden }) => !hidden)
      .map(({ text }) => escaped(text.replace(/\p{L}{5,}/gu, respelt)));
    const body = Buffer.from(`<meta charset="utf-8"><title>${escaped(title)}</title><p>${texts.join("<p>")}`);
    const headers = { "content-type": "text/html" };
    yield { url: `https://site${n % 997}.example.org/${n}`, timeMs: SEEN_MS, status: 200, headers, body };
  }
}

async function timeCommand(pages) {
  const dir = values.keep ?? (await mkdtemp(join(tmpdir(), "linkdrift-bench-")));
  const data = ["--data", join(dir, "data")];
  if (!existsSync(data[1])) {
    await writeFile(join(dir, "pages.warc.gz"), writeWarc(capturesOf(pages, Number(values.pages))));
    inOwnProcess("replay", join(dir, "pages.warc.gz"), "--into", "bench", ...data);
  }
  inOwnProcess("profile", "bench", ...data);
  if (!values.keep) await rm(dir, { recursive: true });
}

/** Samples the same share of the real pages as a profile does of 10,000, and compares each with the whole. */
function checkMargins(pages) {
  const all = pages.map(({ url, page }) => ({
    url,
    addedMs: SEEN_MS,
    traits: traitsOf(page, { url, seenMs: SEEN_MS }, readDates),
  }));
  const unasked = { missing: "" };
  const rest = { urls: all.map(({ url }) => url), archivalRate: unasked, socialIndexRate: unasked, nowMs: SEEN_MS };
  const whole = characterize({ ...rest, members: all });
  const size = Math.round((all.length * MOST_PAGES) / 10_000);
  const samples = Array.from({ length: Number(values.samples) }, (_, seed) =>
    characterize({ ...rest, members: shuffled(all, seededRandom(seed)).slice(0, size) }),
  );
  console.log(`${samples.length} samples of ${size} of ${all.length} pages`);
  const meanOf = (figure) => Number((samples.reduce((sum, one) => sum + figure(one), 0) / samples.length).toFixed(3));
  console.table(
    Object.keys(samples[0].margins).map((metric) => ({
      metric,
      whole: whole.metrics[metric],
      sampled: meanOf(({ metrics }) => metrics[metric]),
      margin: meanOf(({ margins }) => margins[metric]),
      held: meanOf(({ metrics, margins }) => Math.abs(metrics[metric] - whole.metrics[metric]) <= margins[metric]),
    })),
  );
}

if (values.measure) await measure(positionals);
else {
  const pages = [];
  for (const { url, body } of labelledPages(values.data, "topic.br"))
    pages.push({ url, page: await readPage(body, { url, contentType: "text/html" }) });
  if (Number(values.pages) > 0) await timeCommand(pages);
  if (Number(values.samples) > 0) checkMargins(pages);
}
