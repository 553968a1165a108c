// What a picture costs: the same visits with and without pictures, to pages with a style sheet and six images each.
// Usage: node bench/pictures.mjs [pages]. It needs Chromium on PATH, and Linux, where it finds the browser's CPU time.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { range } from "../dist/lib/stats/descriptive.js";
import { variableFor } from "../dist/lib/web/service.js";
import { SERVICES } from "../dist/lib/web/services.js";
import { passage, SUBJECTS } from "../test/support/prose.mjs";

// Every outside service is switched off, so that only the site on loopback is asked.
for (const name of Object.keys(SERVICES)) process.env[variableFor(name)] = "off";

const pages = Number(process.argv[2] ?? 20);
const TICKS_PER_SECOND = 100;

const STYLE = "body{font:18px/1.6 serif;margin:0 auto;max-width:900px}h1{color:#fff;background:#14615c;padding:1em}";
const imageOf = (seed) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="240">${range(300)
    .map(
      (at) =>
        `<circle cx="${(at * seed * 37) % 601}" cy="${(at * 53) % 241}" r="${5 + (at % 30)}" fill="hsl(${at * seed} 50% 50%)"/>`,
    )
    .join("")}</svg>`;
function pageOf(number) {
  const sections = range(6).map((at) => {
    const { headline, text } = passage(SUBJECTS.water, number * 10 + at, 8);
    return `<h2>${headline}</h2><p>${text}</p><img src="/image/${at + 1}">`;
  });
  return `<!doctype html><title>Guide ${number}</title><link rel="stylesheet" href="/style"><h1>Guide ${number}</h1>${sections.join("")}`;
}
const KINDS = { page: ["text/html", pageOf], image: ["image/svg+xml", imageOf], style: ["text/css", () => STYLE] };

let requests = 0;
const site = createServer(({ url }, response) => {
  requests++;
  const [, kind, number] = url.split("/");
  const [type, bodyOf] = Number.isNaN(Number(number ?? 0)) ? [] : (KINDS[kind] ?? []);
  if (type) response.writeHead(200, { "content-type": type }).end(bodyOf(Number(number)));
  else response.writeHead(404).end();
}).listen(0, "127.0.0.1");
await once(site, "listening");

/** The browser's processes end without being waited for, so their times are read while they run. */
function noteTicks(pid, ticks) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /s, "").split(" ");
    ticks.set(pid, Number(fields[11]) + Number(fields[12]));
    for (const task of readdirSync(`/proc/${pid}/task`))
      for (const child of readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" ").filter(Boolean))
        noteTicks(child, ticks);
  } catch {
    // It has just ended.
  }
}

async function measure(choice) {
  const data = mkdtempSync(join(tmpdir(), "linkdrift-bench-"));
  const linkdrift = (...args) =>
    promisify(execFile)(process.execPath, ["dist/command/main.js", ...args, "--data", data]);
  const local = ["--allow-range", "127.0.0.1", "--host-delay", "0"];
  await linkdrift("add", "guides", ...range(pages).map((at) => `http://127.0.0.1:${site.address().port}/page/${at}`));
  await linkdrift("pictures", "guides", choice);
  const [ticks, startMs, requestsBefore] = [new Map(), performance.now(), requests];
  const running = linkdrift("run", "guides", ...local);
  for (const ended = running.then(() => true); !(await Promise.race([ended, setTimeout(200)])); )
    noteTicks(running.child.pid, ticks);
  const blobs = join(data, "blobs", "resources");
  const sizes = readdirSync(blobs, { recursive: true })
    .filter((name) => (choice === "on" ? /\.picture$/ : /snapshots\/\w+$/).test(name))
    .map((name) => statSync(join(blobs, name)).size);
  rmSync(data, { recursive: true });
  const sum = (values) => [...values].reduce((total, value) => total + value, 0);
  return {
    pictures: choice,
    stored: sizes.length,
    kilobytesEach: Math.round(sum(sizes) / sizes.length / 1000),
    requests: requests - requestsBefore,
    cpuSeconds: sum(ticks.values()) / TICKS_PER_SECOND,
    seconds: Math.round(performance.now() - startMs) / 1000,
  };
}

console.table([await measure("off"), await measure("on")]);
site.close();
