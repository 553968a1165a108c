// A day of the real dispatch stage over a million links, all due at once as after an import, on metered memory ports.
// Hosts are skewed as in real collections: the largest has 5% of the links, and sizes fall as 1/rank.
// Run it with --max-old-space-size=4096, since the whole table is in memory.
import { parseArgs } from "node:util";
import { openMemory } from "../dist/lib/adapters/local/open.js";
import { dispatch, ROUND_MS } from "../dist/lib/pipeline/dispatch.js";
import { DAY_MS, iso } from "../dist/lib/ports/clock.js";
import { idFrom } from "../dist/lib/ports/ids.js";
import { readSettings } from "../dist/lib/settings/settings.js";
import { newCollection } from "../dist/lib/store/collections.js";
import { dues } from "../dist/lib/store/records/due.js";
import { metered, simulatedClock } from "./lib/meter.mjs";
import { PRICES, priced } from "./lib/prices.mjs";

const { values: options } = parseArgs({ options: { links: { type: "string", default: "1000000" } } });
const LINKS = Number(options.links);
const START_MS = Date.UTC(2026, 0, 5);
const [TABLE_MS, FUNCTION_GB, FUNCTION_MS] = [6, 0.5, 240_000];

const clock = simulatedClock(START_MS);
const ports = openMemory({ clock });
const { id: collectionId } = await newCollection(ports, { name: "All" });
const sizes = new Map();
for (let rank = 1, left = LINKS; left > 0; rank++) {
  const size = Math.min(left, Math.ceil((0.05 * LINKS) / rank));
  sizes.set(`host-${rank}.example`, size);
  const dueOf = (_, i) =>
    dues.toRow({
      resourceId: idFrom(`${rank} ${i}`).slice(0, 20),
      collectionId,
      host: `host-${rank}.example`,
      dueAt: iso(START_MS),
    });
  await ports.table.putMany(Array.from({ length: size }, dueOf));
  left -= size;
}

const counts = { invocations: 0, gbSeconds: 0 };
const count = (item, amount) => Object.assign(counts, { [item]: (counts[item] ?? 0) + amount });
const billed = metered(ports, count, { tableMs: TABLE_MS, blobMs: 0 });

/** Write units in each second, by partition. A due row is alone in its own, so the index's shards are the hot ones. */
const heat = new Map();
function warm(partition, units) {
  const key = `${partition} ${Math.floor(clock.nowMs() / 1000)}`;
  heat.set(key, (heat.get(key) ?? 0) + units);
}
const table = {
  ...billed.table,
  update: (...args) => billed.table.update(...args).then((row) => warm(row.i1pk, 2) ?? row),
  putMany: (rows) => billed.table.putMany(rows).then(() => rows.map(({ pk }) => warm(pk, 1))),
};
const home = { ...billed, table, settings: readSettings({}) };

const totals = { sent: 0, postponed: 0, overdueMs: 0, longestMs: 0, closestMs: Infinity };
const oversubscribed = new Set();
const lastSlotMs = new Map();
for (let roundMs = START_MS; roundMs < START_MS + DAY_MS - ROUND_MS; roundMs += ROUND_MS) {
  clock.setMs(roundMs);
  const result = await dispatch(home, { deadlineMs: roundMs + FUNCTION_MS });
  const tookMs = clock.nowMs() - roundMs;
  count("invocations", 1);
  count("gbSeconds", (FUNCTION_GB * tookMs) / 1000);
  for (const host of result.oversubscribed) oversubscribed.add(host);
  for (const { body, atMs } of billed.sent.splice(0).sort((a, b) => a.atMs - b.atMs)) {
    const { host } = JSON.parse(body);
    totals.closestMs = Math.min(totals.closestMs, atMs - (lastSlotMs.get(host) ?? -Infinity));
    lastSlotMs.set(host, atMs);
  }
  totals.sent += result.sent;
  totals.postponed += result.postponed;
  totals.overdueMs = Math.max(totals.overdueMs, result.overdueMs);
  totals.longestMs = Math.max(totals.longestMs, tookMs);
}

const [hottest, units] = [...heat].reduce((most, entry) => (entry[1] > most[1] ? entry : most));
console.table({
  "links, hosts": `${LINKS}, ${sizes.size}`,
  "visits sent": totals.sent,
  "moved to a later slot": totals.postponed,
  "longest wait to be dispatched, h": (totals.overdueMs / 3_600_000).toFixed(1),
  "longest round, s of waiting": (totals.longestMs / 1000).toFixed(1),
  "closest two slots of a host, s": totals.closestMs / 1000,
  "table requests": counts.tableRequests,
  "write units, read units": `${counts.writeUnits}, ${Math.round(counts.readUnits)}`,
  "queue requests": counts.queueRequests,
  "hottest partition, write units in a second": `${units} (${hottest.split(" ")[0]})`,
  "oversubscribed hosts": [...oversubscribed].map((host) => `${host} (${sizes.get(host)} links)`).join(", ") || "none",
  "cost of dispatch, $": priced(counts, PRICES).toFixed(2),
});
