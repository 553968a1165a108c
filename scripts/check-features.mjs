// Proves that a feature can be taken out. In a copy of the sources it deletes the feature and those that need it,
// then builds what is left, and loads its commands, API and console. It takes features' names, and tries each alone.
// By default it tries all, several at a time.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { coveringRemovals, featureOf, LIST, needsOf, readSources, withDependents } from "./lib/sources.mjs";

const sources = readSources();
const needs = needsOf(sources);

function buildWithout(names, copy) {
  const isKept = (path) => !names.has(featureOf(`${path}/`)?.name);
  for (const path of ["lib", "functions", "cdk", "package.json", "tsconfig.json"])
    cpSync(path, join(copy, path), { recursive: true, filter: isKept });
  symlinkSync(resolve("node_modules"), join(copy, "node_modules"));
  const mentions = new RegExp(`^(import \\{ | +)(${[...names].join("|")})\\b.*\\n`, "gm");
  writeFileSync(join(copy, LIST), sources.get(LIST).replace(mentions, ""));

  const run = (program, ...args) => execFileSync(program, args, { cwd: copy, encoding: "utf8" });
  // Each further checker repeats much of the first one's work, and CI has no core to spare.
  run(resolve("node_modules/.bin/tsc"), "--declaration", "false", "--checkers", "1");
  run(process.execPath, resolve("scripts/build-assets.mjs"));
  run(process.execPath, "dist/lib/cli/main.js", "--help");
  run(process.execPath, "dist/lib/cli/server.js");
}

function removalOf(name) {
  if (!needs.has(name)) throw new Error(`There is no feature "${name}". There are: ${[...needs.keys()].join(", ")}.`);
  return withDependents(name, needs);
}

for (const names of process.argv.length > 2 ? process.argv.slice(2).map(removalOf) : coveringRemovals(needs)) {
  const copy = mkdtempSync(join(tmpdir(), "linkdrift-features-"));
  try {
    buildWithout(names, copy);
    console.log(`It builds without ${[...names].join(", ")}.`);
  } catch (error) {
    console.error(`It does not build without ${[...names].join(", ")}:\n${error.stdout || error.message}`);
    process.exitCode = 1;
  } finally {
    rmSync(copy, { recursive: true });
  }
}
