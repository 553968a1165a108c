// Peak memory of a run in which every host answers at once with a body near the limit. Linux only.
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { HOSTS_AT_ONCE } from "../dist/lib/pipeline/embedded/lanes.js";
import { generatedPage, linkdrift, serveHosts, usageIn } from "./lib/command.mjs";

const page = `${generatedPage(1)}<script>${"a".repeat(9e6)}</script>`;
const BODIES = {
  "a page of 9 MB": Buffer.from(page),
  "a file of 9 MB": randomBytes(9e6),
  "gzip that swells to 100 MB": gzipSync(page + " ".repeat(91e6)),
};

const table = {};
for (const [name, body] of Object.entries(BODIES)) {
  const hosts = await serveHosts(HOSTS_AT_ONCE, () => body);
  const dir = mkdtempSync(join(tmpdir(), "large-"));
  const settings = { env: { LINKDRIFT_DATA: dir }, preload: ["./usage.mjs"] };
  try {
    await linkdrift(["add", "large", ...Array.from({ length: HOSTS_AT_ONCE }, (_, i) => hosts.urlOf(i))], settings);
    const { rows, seconds, stderr } = await linkdrift(["run"], settings);
    const fine = rows.filter(({ condition }) => condition === "ok").length;
    table[name] = { fine, seconds: Math.round(seconds), MB: Math.round(usageIn(stderr).peakMb) };
  } finally {
    hosts.close();
    rmSync(dir, { recursive: true });
  }
}
console.table(table);
