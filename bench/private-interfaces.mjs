// What is gained wherever the product goes beyond a public interface. Run `npm run build` first. Linux only.
// node bench/private-interfaces.mjs [undici] [inlining] [heap] [--runs N] [--data DIR]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { generatedPage, linkdrift, serveHosts, usageIn } from "./lib/command.mjs";
import { DATA_OPTION, histories } from "./lib/data.mjs";

const { values: options, positionals } = parseArgs({
  options: { ...DATA_OPTION, runs: { type: "string", default: "5" } },
  allowPositionals: true,
});

const realPages = () => Array.from(histories(options.data), ({ bodies }) => bodies.slice(0, 5).map(String)).flat();

function loadingMs(specifier) {
  const code = `await import("node:https"); const before = process.cpuUsage(); await import("${specifier}");
    const { user, system } = process.cpuUsage(before); process.stdout.write(String((user + system) / 1000));`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", code]));
}

/** The CPU time and peak memory of a first pass. */
async function firstPass(links, pageAt, withoutFlag = "") {
  const dir = mkdtempSync(join(tmpdir(), "private-interfaces-"));
  const hosts = await serveHosts(50, pageAt);
  const env = { LINKDRIFT_DATA: join(dir, "data"), WITHOUT_V8_FLAG: withoutFlag };
  try {
    writeFileSync(join(dir, "links.txt"), Array.from({ length: links }, (_, i) => hosts.urlOf(i)).join("\n"));
    await linkdrift(["import", "all", join(dir, "links.txt")], { env });
    return usageIn((await linkdrift(["run"], { env, preload: ["./without-v8-flag.mjs", "./usage.mjs"] })).stderr);
  } finally {
    hosts.close();
    rmSync(dir, { recursive: true });
  }
}

/** Each gives a function that takes one measurement, of the product's way or of the public one. */
const TRIALS = {
  undici: () => (isOurs) => ({ "CPU ms": loadingMs(isOurs ? "undici/lib/dispatcher/agent.js" : "undici") }),
  inlining(pages = realPages()) {
    const pageAt = (number) => pages[number % pages.length];
    return (isOurs) => firstPass(500, pageAt, isOurs ? "" : "--max-inlined-bytecode-size-cumulative");
  },
  heap: () => (isOurs) => firstPass(10_000, generatedPage, isOurs ? "" : "--heap-growing-percent"),
};

for (const name of positionals.length > 0 ? positionals : Object.keys(TRIALS)) {
  const measure = TRIALS[name]();
  const rows = [];
  // The two ways take turns, so that a change in the machine's speed falls on both.
  for (let run = 0; run < Number(options.runs); run++) {
    rows.push({ way: "ours", ...(await measure(true)) }, { way: "public", ...(await measure(false)) });
  }
  console.log(name);
  console.table(rows);
}
