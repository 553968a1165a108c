// The real dispatch stage and the real pacing of writes, over millions of links that are all due at once, as after an
// import. That is the day with the most writes. The table is the stand-in of lib/due-index.mjs.
// Hosts are skewed as in real collections: the largest has 5% of the links, and sizes fall as 1/rank.
import { parseArgs } from "node:util";
import { pacedTable } from "../dist/lib/adapters/aws/pacing.js";
import { openMemory } from "../dist/lib/adapters/local/open.js";
import { dispatch, ROUND_MS } from "../dist/lib/pipeline/dispatch.js";
import { HOUR_MS, MINUTE_MS } from "../dist/lib/ports/clock.js";
import { readSettings } from "../dist/lib/settings/settings.js";
import { seededRandom } from "../dist/lib/stats/random.js";
import { notesPks } from "../dist/lib/store/catalogue/notes.js";
import { newCollection } from "../dist/lib/store/collections.js";
import { dueIndex } from "./lib/due-index.mjs";
import { simulatedClock } from "./lib/meter.mjs";

const number = (value) => ({ type: "string", default: String(value) });
const { values: given } = parseArgs({
  options: { links: number(10_000_000), hours: number(24), fetchers: number(25) },
});
const [LINKS, HOURS, FETCHERS] = [given.links, given.hours, given.fetchers].map(Number);
const START_MS = Date.UTC(2026, 0, 5);
const END_MS = START_MS + Math.min(24, HOURS) * HOUR_MS;
const [CALL_MS, DEADLINE_MS, SLOT_MS] = [6, 3 * MINUTE_MS, 3000];
/** A first visit leaves two notes for the catalogue, each in a transaction. */
const NOTE_UNITS = 4;

const random = seededRandom(1);
const hosts = new Uint32Array(LINKS);
let hostCount = 0;
for (let at = 0; at < LINKS; ) {
  const size = Math.ceil((0.05 * LINKS) / ++hostCount);
  hosts.fill(hostCount, at, at + size);
  at += size;
}
// The index orders links that are due together by their random ids.
for (let at = LINKS - 1; at > 0; at--) {
  const other = Math.floor(random() * (at + 1));
  [hosts[at], hosts[other]] = [hosts[other], hosts[at]];
}

/** Write units in each second, by partition. */
const heat = new Map();
let writeUnits = 0;
function warm(partition, units, atMs) {
  if (!heat.has(partition)) heat.set(partition, new Uint32Array((END_MS - START_MS + HOUR_MS) / 1000));
  heat.get(partition)[Math.floor((atMs - START_MS) / 1000)] += units;
}

const clock = simulatedClock(START_MS);
const ports = openMemory({ clock });
const { id: collectionId } = await newCollection(ports, { name: "All" });
const table = dueIndex({
  hosts,
  collectionId,
  startMs: START_MS,
  endMs: END_MS,
  others: ports.table,
  clock,
  callMs: CALL_MS,
  onWrite(partition, units) {
    writeUnits += units;
    if (partition) warm(partition, units, clock.nowMs());
  },
});

const totals = { sent: 0, postponed: 0, overdueMs: 0, longestMs: 0, fullest: 0, sharedSlots: 0 };
/** The slots of the round that have been given, as the host's number and the slot's. */
const slots = new Set();
const noteShards = notesPks(collectionId);
const queue = {
  async send(messages) {
    for (const { body, delayMs } of messages) {
      const [, host] = body.match(/"host-(\d+)/);
      const atMs = clock.nowMs() + delayMs;
      const slot = host * 1000 + (Math.floor(atMs / SLOT_MS) % 1000);
      if (slots.size === slots.add(slot).size) totals.sharedSlots++;
      warm(noteShards[Math.floor(random() * noteShards.length)], NOTE_UNITS, atMs + random() * SLOT_MS);
    }
    await clock.sleep((CALL_MS * messages.length) / 10 / 8);
  },
};
const home = { ...ports, table: pacedTable(table, clock), queue, settings: readSettings({}) };

const oversubscribed = new Set();
for (let roundMs = START_MS; roundMs < END_MS - ROUND_MS; roundMs += ROUND_MS) {
  clock.setMs(roundMs);
  slots.clear();
  const result = await dispatch(home, { deadlineMs: roundMs + DEADLINE_MS, fetchers: FETCHERS });
  for (const host of result.oversubscribed) oversubscribed.add(host);
  totals.sent += result.sent;
  totals.postponed += result.postponed;
  totals.fullest = Math.max(totals.fullest, result.sent);
  totals.overdueMs = Math.max(totals.overdueMs, result.overdueMs);
  totals.longestMs = Math.max(totals.longestMs, clock.nowMs() - roundMs);
}

const hottest = (pattern) =>
  Math.max(
    0,
    ...[...heat].flatMap(([name, seconds]) => (pattern.test(name) ? seconds.reduce((a, b) => Math.max(a, b)) : [])),
  );
console.table({
  "links, hosts, hours": `${LINKS}, ${hostCount}, ${HOURS}`,
  "visits sent": totals.sent,
  "most in one round": totals.fullest,
  "moved to a later slot": totals.postponed,
  "longest wait to be dispatched, h": (totals.overdueMs / HOUR_MS).toFixed(1),
  "longest round, s of waiting": (totals.longestMs / 1000).toFixed(1),
  "visits that shared a host's slot": totals.sharedSlots,
  "write units of dispatch": writeUnits,
  "hottest second of a shard of the due index": hottest(/^due#/),
  "hottest second of a shard of the notes": hottest(/#notes#/),
  "hottest second of any other partition": hottest(/^(?!due#|.*#notes#)/),
  "oversubscribed hosts": oversubscribed.size,
});
