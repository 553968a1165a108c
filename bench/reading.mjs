// How fast are pages read and assessed, and do hostile bodies end quickly?
// node bench/reading.mjs [--without-scanner] [--data DIR]
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as pause } from "node:timers/promises";
import { parseArgs } from "node:util";
import { assess } from "../dist/lib/judge/condition/assess.js";
import { readPage } from "../dist/lib/page/read.js";
import { DATA_OPTION } from "./lib/data.mjs";
import { packReaders } from "./lib/labelled-pages.mjs";

const { data, "without-scanner": isWithoutScanner } = parseArgs({
  options: { ...DATA_OPTION, "without-scanner": { type: "boolean" } },
}).values;
/** The scanner leaves a page with this character to htmlparser2 at once. */
const ending = isWithoutScanner ? "<!--\x0f-->" : "";
const url = "https://site.example/page";
const exchange = { url, finalUrl: url, status: 200 };
const expectation = { title: "Annual survey of tower clocks 2020" };

async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const bodies = (await packReaders(data))
  .readHistories(data)
  .flatMap(({ days }) => days.slice(0, 10).map((html) => Buffer.from(html + ending)));
const pages = [];
const reading = await cpuMs(async () => {
  for (const body of bodies) pages.push(await readPage(body, { url, contentType: "text/html" }));
});
const assessing = await cpuMs(() => pages.map((page) => assess(exchange, page)));
const kilobytes = bodies.reduce((sum, body) => sum + body.length, 0) / bodies.length / 1000;
const each = (ms) => (ms / bodies.length).toFixed(1);
console.log(
  `${bodies.length} pages of ${kilobytes.toFixed(0)} KB: ${each(reading)} ms of CPU to read one, ${each(assessing)} ms to assess it`,
);

const filled = (unit, start = "") => start + unit.repeat(Math.floor(1e7 / unit.length));
const HOSTILE = {
  nesting: () => filled("<div>"),
  "stray end tags": () => filled("</x>", "<b>".repeat(999)),
  "many blocks of dates": () => filled(`<p>Updated ${"1 Jan 2020 10:10:10 ".repeat(9)}`),
  "many links": () => filled('<a href="/a?b=c">d</a>'),
  "one block of ages": () => filled("1 day ago ", "<p>"),
  "one block of digits": () => filled("1", "<p>ago "),
  "one attribute": () => filled("a", '<p style="'),
  entities: () => filled("&amp;", "<p>"),
  "line ends": () => filled("\n", "<pre>a"),
  "unlabelled bytes": () => Buffer.from(filled("\xe9 ", "<p>"), "latin1"),
  "plain text": () => filled("A\n"),
  "a feed": () => filled("<a>b", "<rss>"),
};
const rows = {};
for (const [name, make] of Object.entries(HOSTILE)) {
  const body = Buffer.from(make());
  const delays = monitorEventLoopDelay();
  delays.enable();
  await pause(20);
  const ms = await cpuMs(async () => assess(exchange, await readPage(body, { url }), expectation));
  await pause(20);
  rows[name] = { "CPU ms": Math.round(ms), "longest stall ms": Math.round(delays.max / 1e6) };
  delays.disable();
}
console.table(rows);
