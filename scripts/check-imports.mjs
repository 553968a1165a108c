// Fails when an import points the wrong way. docs/programmers/architecture.md explains the layers and the features.
import { basename } from "node:path";
import {
  featureOf,
  filesOfPart,
  importsOf,
  LIST,
  listedIn,
  loadedWith,
  needsOf,
  readSources,
  withDependents,
} from "./lib/sources.mjs";

/** A folder of the core may import from itself and from any earlier layer. */
const LAYERS = [
  ["stats", "ports"],
  ["page"],
  ["judge", "formats", "web"],
  ["settings"],
  ["store"],
  ["alerts"],
  ["pipeline"],
  ["app"],
  ["api", "console"],
  ["cli", "functions"],
];
const CHOOSE_ADAPTERS = ["cli", "functions"];
/** A feature's folders, and the layer that each belongs to. The rest of a feature belongs to the pipeline's. */
const FEATURE_FOLDERS = { operations: "app", screens: "console", commands: "cli" };

const REGISTRY = "lib/app/registry.ts";
/** Each loads one part of every feature. */
const READ_THE_LIST = [
  "lib/pipeline/advice.ts",
  "lib/pipeline/fetch.ts",
  "lib/pipeline/sweep.ts",
  REGISTRY,
  "lib/app/demo/demo.ts",
  "lib/console/console.ts",
  "lib/console/assets/assets.ts",
  "lib/cli/program.ts",
];
/** The only package that may be loaded before a command runs. */
const LOADED_FOR_HELP = "commander";

const sources = readSources();
const needs = needsOf(sources);
const layerOf = (part) => LAYERS.findIndex((layer) => layer.includes(part));

function partOf(file) {
  const feature = featureOf(file);
  if (feature) return FEATURE_FOLDERS[file.slice(feature.folder.length).split("/")[0]] ?? "pipeline";
  const [top, next] = file.split("/");
  return top === "lib" ? next : top;
}

function layerAllows(from, to) {
  if (from === to || to === "package.json") return true;
  if (from === "adapters") return to === "ports";
  if (from === "cdk") return ["ports", "settings", "pipeline", "adapters"].includes(to);
  if (from === "index.ts") return ["page", "ports", "judge"].includes(to);
  if (to === "adapters") return CHOOSE_ADAPTERS.includes(from);
  return layerOf(to) >= 0 && layerOf(to) < layerOf(from);
}

function faultOf(file, { specifier, target, when }) {
  if (specifier.startsWith("@aws-sdk/") && partOf(file) !== "adapters") return "only adapters may use the AWS SDK";
  if (!target || partOf(file) === "features") return undefined;
  if (target === LIST) return READ_THE_LIST.includes(file) ? undefined : "only the frames read the list of features";
  const [from, to] = [featureOf(file), featureOf(target)];
  if (to && !from) return "the core may not import a feature";
  if (to && to.name !== from.name) {
    if (!needs.get(from.name)?.includes(to.name)) return `${from.name} does not list ${to.name} among its needs`;
    if (basename(target) !== "index.ts") return "a feature imports another only through an index.ts";
  }
  // A feature's declaration names all of its parts.
  if (from && file === `${from.folder}feature.ts`) return undefined;
  // The registry waits for the operations to load, so one that waited for the registry would never finish.
  if (target === REGISTRY && when === "at once" && from && partOf(file) === "app")
    return "a feature's operations may import only types from the registry";
  return layerAllows(partOf(file), partOf(target)) ? undefined : `${partOf(file)} may not import ${partOf(target)}`;
}

function* importFaults() {
  for (const [file, text] of sources) {
    for (const each of importsOf(file, text)) {
      const fault = faultOf(file, each);
      if (fault) yield `${file}: ${fault} (${each.specifier})`;
    }
  }
}

/** Screens and commands call operations by name, which makes a dependency without an import. */
function* callFaults() {
  const owners = new Map();
  for (const [file, text] of sources) {
    for (const [, name] of text.matchAll(/^export const (\w+) = on[A-Z]\w+\(\{/gm)) owners.set(name, featureOf(file));
  }
  for (const [file, text] of sources) {
    const caller = featureOf(file)?.name;
    for (const [, name] of text.matchAll(/"(\w+)"/g)) {
      const owner = owners.get(name)?.name;
      if (owner && owner !== caller && !needs.get(caller)?.includes(owner))
        yield `${file}: ${name} is an operation of ${owner}, which ${caller ?? "the core"} does not have among its needs`;
    }
  }
}

function* listFaults() {
  const listed = listedIn(sources);
  for (const name of listed) {
    for (const needed of needs.get(name) ?? []) {
      if (!listed.includes(needed)) yield `${LIST}: ${name} needs ${needed}, which is not in the list`;
      if (withDependents(name, needs).has(needed)) yield `${LIST}: ${name} and ${needed} need each other`;
    }
  }
}

/** Follows everything that is loaded before the help can be printed. */
function* helpFaults() {
  for (const file of loadedWith(["lib/cli/main.ts", ...filesOfPart("commands", sources)], sources)) {
    for (const { specifier, target, when } of importsOf(file, sources.get(file) ?? "")) {
      if (when === "at once" && !target && specifier !== LOADED_FOR_HELP && !specifier.startsWith("node:"))
        yield `${file}: a command's declaration loads this file, and with it ${specifier}. Use import() in the command`;
    }
  }
}

const faults = [...importFaults(), ...callFaults(), ...listFaults(), ...helpFaults()];
console.log(faults.length > 0 ? faults.join("\n") : "Every import points the right way.");
process.exitCode = faults.length > 0 ? 1 : 0;
