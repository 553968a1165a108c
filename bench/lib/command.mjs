// Runs the built command, and serves it pages on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";

import { fileURLToPath } from "node:url";
import { passage, SUBJECTS } from "../../test/support/prose.mjs";

const MAIN = fileURLToPath(new URL("../../dist/command/main.js", import.meta.url));

/** Others may listen to the stream too. */
async function text(stream) {
  const pieces = [];
  await once(
    stream.on("data", (piece) => pieces.push(piece)),
    "end",
  );
  return Buffer.concat(pieces).toString();
}

/** `ended` gives the exit status or the signal, the rows, and the seconds that it took. */
export function start(args, { env = {}, preload = [], main = MAIN } = {}) {
  const imports = preload.flatMap((name) => ["--import", new URL(name, import.meta.url).href]);
  const startMs = performance.now();
  const child = spawn(process.execPath, [...imports, main, ...args, "--format", "jsonl"], {
    env: {
      ...process.env,
      LINKDRIFT_ALLOW_PRIVATE: "loopback",
      LINKDRIFT_HOST_DELAY: "0",
      LINKDRIFT_WAYBACK_URL: "off",
      LINKDRIFT_RDAP_URL: "off",
      LINKDRIFT_BROWSER: "off",
      ...env,
    },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
    ([stdout, stderr, [status, signal]]) => ({
      status,
      signal,
      stderr,
      rows: signal
        ? []
        : stdout
            .split("\n")
            .filter(Boolean)
            .map((line) => JSON.parse(line)),
      seconds: (performance.now() - startMs) / 1000,
    }),
  );
  return { child, ended };
}

/** Throws unless the command succeeds. */
export async function linkdrift(args, options) {
  const result = await start(args, options).ended;
  if (result.status !== 0)
    throw new Error(`linkdrift ${args[0]} ended with ${result.status ?? result.signal}: ${result.stderr.slice(-1000)}`);
  return result;
}

/** What `usage.mjs` reported. */
export const usageIn = (stderr) => JSON.parse(stderr.match(/^usage (.*)$/m)[1]);

/** A generated page of about 3 KB. Each edition has one new section. */
export function generatedPage(number, edition = 0) {
  const sections = Array.from({ length: 8 }, (_, i) => passage(SUBJECTS.history, number * 100 + edition + i));
  return `<!doctype html><title>Guide ${number}</title><h1>Guide ${number}</h1>${sections.map(({ headline, text }) => `<h2>${headline}</h2><p>${text}</p>`).join("")}`;
}

/** Each host is a loopback address of its own. `/page/N` answers with `pageAt(N)`, or with 404 if that gives nothing. */
export async function serveHosts(count, pageAt) {
  const servers = await Promise.all(
    Array.from({ length: count }, async (_, host) => {
      const server = createServer(({ url }, response) => {
        const page = /^\/page\/\d+$/.test(url) ? pageAt(Number(url.slice("/page/".length))) : undefined;
        response.writeHead(page ? 200 : 404, { "Content-Type": "text/html; charset=utf-8" }).end(page ?? "Not found");
      });
      await once(server.listen(0, `127.0.${1 + Math.floor(host / 250)}.${1 + (host % 250)}`), "listening");
      return server;
    }),
  );
  const origins = servers.map((server) => `http://${server.address().address}:${server.address().port}`);
  return {
    urlOf: (number) => `${origins[number % count]}/page/${number}`,
    close() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}
