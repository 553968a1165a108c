// Writes into dist/ each style sheet and script that the sources import as text. Run it after tsc.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { importsOf, readSources } from "./lib/sources.mjs";
import { TEXT_MODULE, textModule } from "./lib/text-modules.mjs";

const imported = [...readSources()].flatMap(([file, text]) => importsOf(file, text).map(({ target = "" }) => target));
for (const path of new Set(imported.filter((target) => TEXT_MODULE.test(target)))) {
  const built = join("dist", path);
  mkdirSync(dirname(built), { recursive: true });
  writeFileSync(built, await textModule(path));
}
