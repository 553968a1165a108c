// How long one sweep takes over a great many pending alerts, on the embedded store. Run `npm run build` first.
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openLocal } from "../dist/lib/adapters/local/open.js";
import { sweepAlerts } from "../dist/lib/alerts/sweep.js";
import { newId } from "../dist/lib/ports/ids.js";
import { alerts } from "../dist/lib/store/records/alert.js";
import { collections } from "../dist/lib/store/records/collection.js";

const { values } = parseArgs({ options: { alerts: { type: "string", default: "50000" } } });
const total = Number(values.alerts);
const HOSTS = 5000;
const WRITTEN_AT_ONCE = 1000;
const now = new Date().toISOString();

function alertRow(serial) {
  const host = `site${serial % HOSTS}.example.edu`;
  return alerts.toRow({
    ...{ id: newId(), incidentId: newId(), resourceId: newId(), collectionId: "bench", since: now, raisedAt: now },
    ...{ event: "opened", problem: "not-found", host, url: `https://${host}/${serial}`, title: `Page ${serial}` },
    ...{ reasons: ["The server answered HTTP 404."], usedToSay: "Some words. ".repeat(25) },
  });
}

const dataDir = await mkdtemp(join(tmpdir(), "linkdrift-bench-"));
const home = { ...(await openLocal({ dataDir, log: console })), settings: { adminEmail: "admin@example.org" } };
try {
  await home.table.put(collections.toRow({ id: "bench", name: "Bench" }));
  for (let from = 0; from < total; from += WRITTEN_AT_ONCE) {
    const length = Math.min(WRITTEN_AT_ONCE, total - from);
    await home.table.putMany(Array.from({ length }, (_, i) => alertRow(from + i)));
  }
  const startMs = performance.now();
  const { sent } = await sweepAlerts(home, { final: true });
  console.log(`${total} alerts swept in ${((performance.now() - startMs) / 1000).toFixed(1)} s`);
  for (const { subject, receipt } of sent)
    console.log(`${subject}: ${Math.round((await stat(receipt)).size / 1024)} KB`);
} finally {
  await home.close();
  await rm(dataDir, { recursive: true });
}
