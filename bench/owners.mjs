// What the worklists, the readers' script and the report cost on a large collection. Run `npm run build` first.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openLocal } from "../dist/lib/adapters/local/open.js";
import { OPERATOR } from "../dist/lib/app/access.js";
import { runJob } from "../dist/lib/app/jobs/run.js";
import { callAs } from "../dist/lib/app/registry.js";
import { replaceUrl, revise } from "../dist/lib/pipeline/curation/triage.js";
import { chunks } from "../dist/lib/ports/many.js";
import { readSettings } from "../dist/lib/settings/settings.js";
import { range } from "../dist/lib/stats/descriptive.js";
import { updateCatalogue } from "../dist/lib/store/catalogue/update.js";
import { addLinks } from "../dist/lib/store/links.js";
import { publishedKey } from "../dist/lib/store/published.js";

const { values } = parseArgs({ options: { links: { type: "string", default: "50000" } } });
const [OWNERS, PAGES] = [40, 5000];
/** One link in so many is broken, and every other one of those has a replacement. */
const BROKEN_EVERY = 19;

function entryOf(serial) {
  const [url, page] = [`https://site${serial % 3000}.example.org/page/${serial}`, serial % PAGES];
  const citedBy = { title: `Guide ${page}`, url: `https://guides.example.edu/${page}` };
  const owner = { owner: `Owner ${page % OWNERS}`, ownerEmail: `owner${page % OWNERS}@example.edu` };
  return { url, cited: url, where: "", citedBy, ...owner, text: `Page ${serial}`, isPublic: true };
}

const dataDir = await mkdtemp(join(tmpdir(), "linkdrift-bench-"));
const settings = readSettings({ LINKDRIFT_PUBLIC_URL: "https://links.example.edu" });
// The guides' host is taken for a public one, without asking a name server.
const web = { resolve: async () => [] };
const home = { ...(await openLocal({ dataDir, log: { ...console, info() {} } })), settings, web };
const call = callAs({ home, actor: OPERATOR });

async function breakLink(collectionId, { id, url }, isReplaced) {
  const now = new Date().toISOString();
  const times = { since: now, openedAt: now, shownAt: now };
  const incident = { id: `${id}-1`, collectionId, resourceId: id, url, problem: "not-found", reasons: [], ...times };
  await revise(home, id, () => ({ incident }));
  if (isReplaced) await replaceUrl(home, id, { url: `${url}/new` }, { by: "bench" });
}

let rowsRead = 0;
for (const method of ["get", "getMany", "query", "queryIndex"]) {
  const read = home.table[method].bind(home.table);
  home.table[method] = async (...args) => {
    const found = await read(...args);
    rowsRead += Math.max(1, (found?.items ?? found)?.length ?? 0);
    return found;
  };
}

async function measure(name, work) {
  const [before, cpu] = [rowsRead, process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  console.log(`${name}: ${Math.round((user + system) / 1000)} ms of CPU, ${rowsRead - before} rows read`);
}

async function finish(started) {
  const { id } = (await started).job ?? (await started);
  await runJob(home, id);
  const { state, error, note } = await call("getJob", { id });
  if (state !== "done") throw new Error(error ?? note);
}

try {
  const { id } = await call("createCollection", { name: "Bench" });
  for (const serials of chunks(range(Number(values.links)), 1000)) {
    const added = await addLinks(home, id, serials.map(entryOf), { source: "https://guides.example.edu/" });
    for (const [at, serial] of serials.entries())
      if (serial % BROKEN_EVERY === 0) await breakLink(id, added[at], serial % 2 === 0);
  }
  await updateCatalogue(home, id);
  await measure("Worklists and digests, the first time", () =>
    finish(call("setOwnerDigests", { id, digest: "daily" })),
  );
  await measure("Worklists, each hour after", () => finish(call("refreshWorklists", { id })));
  await measure("The table of owners", () => call("listOwners", { id }));
  await measure("One worklist", () => call("getWorklist", { id, owner: "Owner 7" }));
  await measure("The readers' script", () => finish(call("setReadersScript", { id, enabled: true })));
  await measure("The report", () => finish(call("makeReport", { id })));
  const { replacements, notices } = await call("getReadersScript", { id });
  const sizeBytes = await home.blobs.sizeBytes(publishedKey({ collectionId: id, name: "readers.js" }));
  console.log(`The script has ${replacements + notices} addresses in ${Math.round(sizeBytes / 1024)} KB, compressed.`);
  console.log(`Peak memory, with the import: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
} finally {
  await home.close();
  await rm(dataDir, { recursive: true });
}
