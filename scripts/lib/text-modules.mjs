// Style sheets, and scripts for a browser or a thread, are imported as text: by the file's name with ".text.js" added.
// Node cannot import such files, so the build, the Lambda bundles and the tests each get a module from here.
import { dirname, resolve } from "node:path";
import { build } from "esbuild";

export const TEXT_MODULE = /\.text\.js$/;

/** The source of a module whose default export is the compiled file, with all that the file imports. */
export async function textModule(path) {
  const { outputFiles } = await build({
    entryPoints: [path.replace(TEXT_MODULE, "")],
    bundle: true,
    minifyWhitespace: true,
    target: "es2022",
    write: false,
  });
  return `export default ${JSON.stringify(outputFiles[0].text)};\n`;
}

export const textModulesForEsbuild = {
  name: "text-modules",
  setup(bundler) {
    bundler.onResolve({ filter: TEXT_MODULE }, ({ path, resolveDir }) => ({ path: resolve(resolveDir, path) }));
    bundler.onLoad({ filter: TEXT_MODULE }, async ({ path }) => ({ contents: await textModule(path) }));
  },
};

export const textModulesForVite = {
  name: "text-modules",
  enforce: "pre",
  resolveId: (path, importer) => (TEXT_MODULE.test(path) ? resolve(dirname(importer), path) : undefined),
  load: (path) => (TEXT_MODULE.test(path) ? textModule(path) : undefined),
};
