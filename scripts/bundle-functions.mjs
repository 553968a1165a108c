// Bundles each entry in functions/ into dist/lambda/<name>, so that deploying the construct needs no bundler.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { filesOfPart, readSources } from "./lib/sources.mjs";
import { textModulesForEsbuild } from "./lib/text-modules.mjs";

// CommonJS packages call require() for Node's own modules, and an ES module has none.
const REQUIRE = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';

/** The parts of the features that a function loads. */
const FEATURE_PARTS = {
  analyze: ["adviser"],
  api: ["adviser", "operations", "screens", "styles"],
  jobs: ["adviser", "operations"],
  fetch: ["afterFetch"],
  notify: ["adviser", "upkeep"],
};
const sources = readSources();

/**
 * Stands in for the list of features, whose import() of every part would put them all in every bundle, in a hundred
 * more files. Here each wanted part is one module that gathers it from all the features.
 */
const featureParts = (wanted) => ({
  name: "feature-parts",
  setup(bundler) {
    const loaders = wanted.map((part) => `${part}: () => import("part:${part}")`);
    bundler.onLoad({ filter: /features[/\\]list\.ts$/ }, () => ({
      contents: `export const loadParts = async (name) => (await { ${loaders} }[name]()).default;`,
    }));
    bundler.onResolve({ filter: /^part:/ }, ({ path }) => ({ path: path.slice("part:".length), namespace: "part" }));
    bundler.onLoad({ filter: /./, namespace: "part" }, ({ path: part }) => {
      const files = filesOfPart(part, sources);
      const imports = files.map((file, at) => `import * as m${at} from "./${file}";`).join("");
      return { contents: `${imports} export default [${files.map((_, at) => `m${at}`)}];`, resolveDir: "." };
    });
  },
});

async function bundle(name) {
  const outdir = `dist/lambda/${name}`;
  const { metafile } = await build({
    // Jobs read uploaded files in a process of their own, which starts from a file beside the bundle.
    entryPoints: {
      index: `functions/${name}.ts`,
      ...(name === "jobs" && { "isolated-process": "lib/formats/isolated-process.ts" }),
    },
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    // What the source loads with import() stays out of a cold start.
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    alias: { "@aws-sdk/credential-provider-node": "./functions/support/credentials.ts" },
    plugins: [featureParts(FEATURE_PARTS[name] ?? []), textModulesForEsbuild],
    // The AWS SDK loads this only in a browser.
    external: ["bowser"],
    banner: { js: REQUIRE },
    minify: true,
    // For stack traces, and for errors that are told apart by their class's name.
    keepNames: true,
    charset: "utf8",
    metafile: true,
    logLevel: "warning",
  });
  // PDFs are read in a thread, which loads the library from disk.
  const readsPdfs = Object.values(metafile.outputs).some(({ inputs }) => inputs["lib/page/pdf.ts"]?.bytesInOutput);
  const filter = (path) => !/\.d\.[cm]?ts$/.test(path);
  if (readsPdfs) cpSync("node_modules/unpdf", `${outdir}/node_modules/unpdf`, { recursive: true, filter });
}

/** The construct adds Playwright where a browser may be used. */
const bundleBrowserDriver = () =>
  build({
    entryPoints: ["lib/web/browser/driver/main.ts"],
    outdir: "dist/lambda/fetch/driver",
    bundle: true,
    format: "esm",
    platform: "node",
    external: ["playwright-core"],
    logLevel: "warning",
  });

rmSync("dist/lambda", { recursive: true, force: true });
const entries = readdirSync("functions").filter((file) => file.endsWith(".ts"));
await Promise.all([...entries.map((file) => bundle(basename(file, ".ts"))), bundleBrowserDriver()]);
