// Bundles the built command into dist/command, since Node takes about a millisecond to load each of its modules.
// Run it after the other steps that write dist/lib. docs/programmers/speed.md has the gain.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { filesOfPart, loadedWith, readSources } from "./lib/sources.mjs";

const OUTDIR = "dist/command";
/** These are slow to load. zod is too, but other packages extend its classes, so there must be only one copy of it. */
const BUNDLED_PACKAGES = /^(?:@orama\/|@exodus\/bytes|encoding-sniffer|tldts)/;

const sources = readSources();
const builtFrom = (source) => resolve("dist", source.replace(/\.tsx?$/, ".js"));
const partsOf = (...names) => names.flatMap((name) => filesOfPart(name, sources));

/**
 * What most commands load, in two layers: to read their arguments, and to open a store and visit links.
 * A module that awaits others as it loads, as the registry does, must be in neither, or it would wait for its own file.
 */
const LAYERS = [
  ["lib/cli/session.ts", ...partsOf("commands")],
  ["lib/cli/open.ts", "lib/pipeline/embedded/run.ts", ...partsOf("adviser", "afterFetch", "upkeep")],
];
const layerFiles = LAYERS.map((roots) => loadedWith(roots, sources));
const layerOf = (file) => layerFiles.findIndex((files) => files.has(file));
const layersBelow = (source) => LAYERS.slice(0, 1 + Math.max(...[...loadedWith([source], sources)].map(layerOf)));
const sourceOf = new Map([...sources.keys()].map((source) => [builtFrom(source), source]));

/**
 * esbuild makes a file for each set of import() calls that share a module, which would cut the layers into hundreds.
 * Here a call that needs any of a layer loads all of it first, so that it stays in one file.
 */
const wholeLayers = {
  name: "whole-layers",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, kind, resolveDir }) => {
      const source = kind === "dynamic-import" && sourceOf.get(join(resolveDir, path));
      return source && layersBelow(source).length > 0 ? { path: source, namespace: "layered" } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "layered" }, ({ path: source }) => {
      const quoted = (file) => JSON.stringify(builtFrom(file));
      const imports = layersBelow(source).flatMap((roots) => roots.map((root) => `import ${quoted(root)};`));
      return { contents: `${imports.join("")} export * from ${quoted(source)};`, resolveDir: "." };
    });
  },
};

const installedPackages = {
  name: "installed-packages",
  setup(bundler) {
    bundler.onResolve({ filter: /^[@a-z][^:]*$/ }, ({ path }) =>
      BUNDLED_PACKAGES.test(path) ? undefined : { external: true },
    );
  },
};

const bundle = (entryPoints, ...plugins) =>
  build({
    entryPoints: Object.entries(entryPoints).map(([out, source]) => ({ out, in: builtFrom(source) })),
    outdir: OUTDIR,
    chunkNames: "part-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    plugins: [installedPackages, ...plugins],
    logLevel: "warning",
  });

rmSync(OUTDIR, { recursive: true, force: true });
await bundle({ main: "lib/cli/main.ts" }, wholeLayers);
// Threads and processes are started from a file beside the one that starts them.
await bundle({
  "reading-thread": "lib/page/reading-thread.ts",
  "judging-thread": "lib/judge/judging-thread.ts",
  "isolated-process": "lib/formats/isolated-process.ts",
  "driver/main": "lib/web/browser/driver/main.ts",
});
