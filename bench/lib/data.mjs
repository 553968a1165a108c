// Reads the packs of real pages that the benchmarks and training scripts use. They are not part of this repository.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";

/** For `parseArgs`. */
export const DATA_OPTION = { data: { type: "string", default: "../shared/data" } };

/** A pack is a Brotli stream: one line of JSON, whose `lengths` cut the rest into bodies. */
export function unpack(file) {
  const bytes = brotliDecompressSync(readFileSync(file));
  let end = bytes.indexOf("\n") + 1;
  const { lengths, ...about } = JSON.parse(bytes.toString("utf8", 0, end));
  const bodies = lengths.map((length) => {
    end += length;
    return bytes.subarray(end - length, end);
  });
  return { ...about, bodies };
}

/** The entries of `pages.br` or `topic.br`, each with its `label` and `body`. */
export function labelledPages(dataDir, name) {
  const { pages, bodies } = unpack(join(dataDir, name));
  return pages.map((page, index) => ({ ...page, body: bodies[index] }));
}

/** One history at a time. On day `d` after `start`, the page was `bodies[versionOfDay[d]]`. */
export function* histories(dataDir) {
  const folder = join(dataDir, "histories");
  for (const name of readdirSync(folder).sort()) yield unpack(join(folder, name));
}
