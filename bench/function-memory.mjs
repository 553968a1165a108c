// The peak memory of the work that Lambda functions do on a very large collection. Linux only.
// node bench/function-memory.mjs --data DIR [--node PATH] [fold] [rebuild] [import] [search] [hosts] [domains]
// DIR is a store that bench/catalogue.mjs has built, and stands in for DynamoDB and S3. Each piece of work has a process
// of its own, with the AWS clients loaded and the heap sizes that Lambda's bootstrap sets, and no flag of ours.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { openLocal } from "../dist/lib/adapters/local/open.js";
import { OPERATOR } from "../dist/lib/app/access.js";
import { readSettings } from "../dist/lib/settings/settings.js";
import { readEdition } from "../dist/lib/store/catalogue/edition.js";
import { noteStatus } from "../dist/lib/store/catalogue/notes.js";
import { batchesOf } from "../dist/lib/store/catalogue/read.js";
import { startRebuild } from "../dist/lib/store/catalogue/rebuild.js";
import { updateCatalogue } from "../dist/lib/store/catalogue/update.js";
import { findCollection } from "../dist/lib/store/collections.js";
import { usageIn } from "./lib/command.mjs";

const { values: options, positionals } = parseArgs({
  options: {
    data: { type: "string" },
    node: { type: "string", default: process.execPath },
    child: { type: "boolean" },
  },
  allowPositionals: true,
});

/** Notes that change nothing, on one link in twenty, so that each step of the fold rewrites every segment. */
async function fold(home, id) {
  for await (const { some } of batchesOf(home, id, 10_000)) {
    const noted = some.filter((_, at) => at % 20 === 0);
    await home.table.putMany(noted.map((link) => noteStatus({ ...link, collectionId: id }, link.standing ?? {}).put));
  }
  await updateCatalogue(home, id);
}

async function rebuild(home, id) {
  await startRebuild(home, await readEdition(home, id));
  await updateCatalogue(home, id);
}

const asking = (name, input) => async (home, id) => {
  const { callAs } = await import("../dist/lib/app/registry.js");
  await callAs({ home, actor: OPERATOR })(name, { id, ...input });
};

/** `mb` is the function's memory in cdk/stages.ts or cdk/api.ts. */
const WORK = {
  fold: { by: "notify", mb: 1024, run: fold },
  rebuild: { by: "notify", mb: 1024, run: rebuild },
  import: { by: "jobs", mb: 1280, run: fold },
  search: { by: "api", mb: 1024, run: asking("listResources", { q: "harbour 777" }) },
  hosts: { by: "api", mb: 1024, run: asking("listHosts") },
  domains: { by: "api", mb: 1024, run: asking("listDomains") },
};

if (options.child) {
  await import("../dist/lib/adapters/aws/open.js");
  const ports = await openLocal({ dataDir: options.data, log: console });
  const { id } = await findCollection(ports.table, "all");
  await WORK[positionals[0]].run({ ...ports, settings: readSettings({}) }, id);
  await ports.close();
} else {
  for (const name of positionals.length > 0 ? positionals : Object.keys(WORK)) {
    const { by, mb } = WORK[name];
    const youngMb = Math.floor(mb / 10);
    const flags = [`--max-semi-space-size=${Math.floor(youngMb / 2)}`, `--max-old-space-size=${mb - youngMb}`];
    const script = ["--import", import.meta.resolve("./lib/usage.mjs"), fileURLToPath(import.meta.url)];
    const { status, stderr } = spawnSync(options.node, [...flags, ...script, "--child", "--data", options.data, name], {
      encoding: "utf8",
    });
    if (status !== 0) throw new Error(stderr);
    const { cpuSeconds, peakMb } = usageIn(stderr);
    console.log(`${name}, in ${by}: ${Math.round(peakMb)} MB, ${Math.round(cpuSeconds)} CPU s`);
  }
}
