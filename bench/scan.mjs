// Scans a generated site on loopback with the built command, and then again, unchanged, and after one edit.
// node bench/scan.mjs [--pages 5000] [--site dates | etags | plain]
// With `dates` its sitemap has lastmod. With `etags` it has no sitemap, and answers conditional requests. `plain` has neither.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { generatedPage, linkdrift, usageIn } from "./lib/command.mjs";

const { values } = parseArgs({
  options: { pages: { type: "string", default: "5000" }, site: { type: "string", default: "dates" } },
});
const PAGES = Number(values.pages);
const LINKS_PER_PAGE = 10;
const numbers = (count) => Array.from({ length: count }, (_, number) => number);

const FRAME = `<nav>${numbers(20)
  .map((number) => `<a href="/guide/${number}">Guide ${number}</a>`)
  .join("")}</nav>
  <footer><a href="https://www.example.edu/privacy">Privacy</a></footer>`;
const editions = new Map();

function guide(number) {
  const edition = editions.get(number) ?? 0;
  const cited = numbers(LINKS_PER_PAGE).map((at) => {
    const url = `https://site-${(number * LINKS_PER_PAGE + at) % 5000}.example.org/reports/${number}/${at + edition}`;
    return `<p>For the figures behind this, see <a href="${url}">report ${number}.${at}</a>, which is revised each year.</p>`;
  });
  return `${generatedPage(number).replace("<h1>", "<main><h1>")}${cited.join("")}</main>${FRAME}`;
}

const index = `<!doctype html><title>Guides</title><main>${numbers(PAGES)
  .map((number) => `<a href="/guide/${number}">Guide ${number}</a>`)
  .join("")}</main>${FRAME}`;
const sitemap = () =>
  `<urlset>${numbers(PAGES)
    .map(
      (number) =>
        `<url><loc>${origin}/guide/${number}</loc><lastmod>2020-01-0${1 + (editions.get(number) ?? 0)}</lastmod></url>`,
    )
    .join("")}</urlset>`;

let [requests, bodies] = [0, 0];
const server = createServer(({ url, headers }, response) => {
  requests++;
  const number = Number(/^\/guide\/(\d+)$/.exec(url)?.[1]);
  const etag = values.site === "etags" && number < PAGES ? `"${editions.get(number) ?? 0}"` : undefined;
  if (etag && headers["if-none-match"] === etag) return response.writeHead(304).end();
  const body =
    number < PAGES
      ? guide(number)
      : url === "/"
        ? index
        : url === "/sitemap.xml" && values.site === "dates" && sitemap();
  if (body) bodies++;
  response
    .writeHead(body ? 200 : 404, { "content-type": "text/html; charset=utf-8", ...(etag && { etag }) })
    .end(body || "Not found");
});
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
const data = mkdtempSync(join(tmpdir(), "scan-"));

async function measure(label, expectedAdded) {
  [requests, bodies] = [0, 0];
  const { rows, seconds, stderr } = await linkdrift(["scan", "guides", origin, "--data", data], {
    preload: ["./usage.mjs"],
  });
  const added = rows.filter(({ outcome }) => outcome === "added").length;
  if (added !== expectedAdded) throw new Error(`${label} added ${added} links, not ${expectedAdded}.`);
  const { peakMb, cpuSeconds } = usageIn(stderr);
  console.log(
    `${label}: ${rows.length} rows, ${requests} requests, ${bodies} bodies, ${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU), ${Math.round(peakMb)} MB`,
  );
  return { seconds, cpuSeconds, peakMb };
}

try {
  const first = await measure("First scan", PAGES * LINKS_PER_PAGE + 1);
  const again = await measure("Again, unchanged", 0);
  editions.set(PAGES - 1, 1);
  await measure("After one edit", LINKS_PER_PAGE);
  const share = (field) => (again[field] / first[field]).toFixed(2);
  console.log(
    `The unchanged scan took ${share("seconds")} of the first one's time, and ${share("cpuSeconds")} of its CPU time.`,
  );
} finally {
  server.close().closeAllConnections();
  rmSync(data, { recursive: true });
}
