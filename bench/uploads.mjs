// Uploads large and hostile files to `serve`, and measures the longest that another request waits meanwhile.
// node bench/uploads.mjs [pattern of names]
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { linkdrift, start, usageIn } from "./lib/command.mjs";

const LINK = "https://example.org/a";
const filled = (head, unit, megabytes) => head + unit.repeat((megabytes * 1e6) / unit.length);
const many = (line) => Array.from({ length: 99_000 }, (_, i) => line(`${LINK}/${i}`, "word ".repeat(80))).join("\n");
const record = (i) =>
  `WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: ${LINK}/${i}\r\nWARC-Date: 2020-01-01T00:00:00Z\r\nContent-Length: 0\r\n\r\n\r\n\r\n`;
const workbook = (sheet) =>
  zipSync({
    "xl/workbook.xml": Buffer.from('<workbook><sheet name="A" r:id="s"/></workbook>'),
    "xl/_rels/workbook.xml.rels": Buffer.from('<Relationship Id="s" Target="1.xml"/>'),
    "xl/1.xml": Buffer.from(sheet),
  });

const FILES = {
  "CSV, 99,000 links": () => `URL,Notes\n${many((url, words) => `${url},${words}`)}`,
  "JSON, 99,000 links": () => many((url, notes) => JSON.stringify({ url, notes })),
  "YAML of brackets": () => filled(`url: ${LINK}\na: `, "[", 2),
  "YAML of dashes": () => filled(`url: ${LINK}\na:\n  `, "- ", 2),
  "Markdown of brackets": () => filled(`[a](${LINK})\n`, "[", 3.9),
  "Markdown of stars": () => filled(`[a](${LINK})\n`, "*a_", 5),
  "JSON of arrays": () => `${filled('{"a":[', "[],", 50)}1]}`,
  "CSV of quotes": () => filled("URL,Title\n", '"', 50),
  "XLSX of cells": () => workbook(filled("<worksheet>", `<row>${"<c/>".repeat(1e5)}</row>`, 50)),
  "BibTeX of macros": () => filled("", `@misc{a, url={${"\\href{".repeat(3000)}}}\n`, 50),
  "RIS of lines": () => filled("TY  - X\nUR  - ", "a\n", 50),
  "HTML of attributes": () => filled("<html><a ", "a ", 50),
  "text of one line": () => filled(LINK, "(", 50),
  "story of arrays": () => gzipSync(`${filled('{"a":[', "[],", 120)}1]}`),
  "WARC of blanks": () => Buffer.concat([gzipSync(record(0)), ...Array(60).fill(gzipSync("\n".repeat(16e6)))]),
  "WARC of records": () => Buffer.concat(Array(200_000).fill(gzipSync(record("a".repeat(8000))))),
};

function jobFor(name, upload) {
  if (name.startsWith("story")) return ["bootstraps", { source: "file", upload }];
  if (name.startsWith("WARC")) return ["backfill", { uploads: [{ upload, name }] }];
  return ["imports", { upload, dryRun: true }];
}

const data = mkdtempSync(join(tmpdir(), "uploads-"));
const [{ token }] = (await linkdrift(["token", "create", "--role", "admin", "--data", data])).rows;
const server = start(["serve", "--port", "0", "--data", data], { preload: ["./usage.mjs"] });
let origin;
while (!origin) origin = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(server.child.stderr, "data"))?.[0];

async function api(path, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(`${origin}/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

try {
  const { id } = await api("collections", { name: "Uploads" });
  for (const [name, make] of Object.entries(FILES).filter(([name]) => new RegExp(process.argv[2] ?? "").test(name))) {
    const body = Buffer.from(make());
    const { upload, url } = await api(`collections/${id}/uploads`, { sizeBytes: body.length });
    await fetch(new URL(url, origin), { method: "PUT", body });
    const [path, input] = jobFor(name, upload);
    const startMs = performance.now();
    let job = await api(`collections/${id}/${path}`, input);
    let longestMs = performance.now() - startMs;
    while (!job.endedAt) {
      await setTimeout(100);
      const askedMs = performance.now();
      job = await api(`jobs/${job.id}`);
      longestMs = Math.max(longestMs, performance.now() - askedMs);
    }
    const seconds = ((performance.now() - startMs) / 1000).toFixed(1);
    console.log(`${name}: ${seconds} s, longest wait ${Math.round(longestMs)} ms. ${job.error ?? "Read."}`);
  }
} finally {
  server.child.kill("SIGINT");
  console.log(usageIn((await server.ended).stderr));
  rmSync(data, { recursive: true });
}
