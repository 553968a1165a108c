// Fails when an import points the wrong way. docs/architecture.md explains the layers.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

/** A folder of the core may import from itself and from any earlier layer. */
const LAYERS = [
  ["stats", "page", "ports"],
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
/** The folders of a feature, and the part of the core that each extends. The rest of a feature is its logic. */
const FEATURE_PARTS = { operations: "app", screens: "console", commands: "cli" };

/** These still import a feature. The features also still import each other's files. */
const EXCEPTIONS = [
  "lib/app/collections.ts",
  "lib/app/registry.ts",
  "lib/app/schedule.ts",
  "lib/cli/program.ts",
  "lib/console/assets/screen-styles.ts",
  "lib/console/collections/overview.tsx",
  "lib/console/console.ts",
  "lib/console/incidents/panels.ts",
  "lib/console/resources/panels.ts",
  "lib/console/resources/resource.tsx",
  "lib/console/transfer/import.tsx",
  "lib/app/feedback.ts",
  "lib/cli/commands/feedback.ts",
  "lib/judge/feedback.ts",
  "lib/pipeline/advice.ts",
  "lib/pipeline/analyze.ts",
  "lib/store/records/feedback.ts",
];

const layerOf = (part) => LAYERS.findIndex((layer) => layer.includes(part));

function placeOf(path) {
  const [top, next, ...rest] = path.split(sep);
  if (top !== "lib") return { part: top };
  const [feature, folder] = next === "features" ? rest : next === "research" ? [next, ...rest] : [];
  return feature ? { feature, part: FEATURE_PARTS[folder] ?? "pipeline" } : { part: next };
}

function mayImport(from, to) {
  if (from === to) return true;
  if (from === "adapters") return to === "ports";
  if (from === "cdk") return ["ports", "settings", "pipeline"].includes(to);
  if (from === "index.ts") return ["page", "ports", "judge"].includes(to);
  if (to === "adapters") return CHOOSE_ADAPTERS.includes(from);
  return layerOf(to) >= 0 && layerOf(to) < layerOf(from);
}

function faultsOf(file) {
  const from = placeOf(file);
  const specifiers = [...readFileSync(file, "utf8").matchAll(/\b(?:from|import)\s*\(?\s*"([^"\s]+)"/g)];
  return specifiers.flatMap(([, specifier]) => {
    if (specifier.startsWith("@aws-sdk/") && from.part !== "adapters")
      return [`${file}: only adapters may use ${specifier}`];
    if (!specifier.startsWith(".")) return [];
    const to = placeOf(join(dirname(file), specifier));
    if (to.feature && !from.feature)
      return EXCEPTIONS.includes(file) ? [] : [`${file}: the core may not import a feature (${specifier})`];
    return to.part === "package.json" || mayImport(from.part, to.part)
      ? []
      : [`${file}: ${from.part} may not import ${to.part} (${specifier})`];
  });
}

const faults = readdirSync(".")
  .filter((name) => ["lib", "functions", "cdk"].includes(name))
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap(faultsOf);
console.log(faults.length > 0 ? faults.join("\n") : "Every import points the right way.");
process.exitCode = faults.length > 0 ? 1 : 0;
