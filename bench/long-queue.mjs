// What the embedded worker needs to get through a long queue, without its visits: node bench/long-queue.mjs [VISITS]
// The queue and the table are stand-ins that hold nothing, so the memory is the worker's own. Hosts' sizes fall as 1/rank.
import { Backlog } from "../dist/lib/pipeline/embedded/backlog.js";
import { range } from "../dist/lib/stats/descriptive.js";

const VISITS = Number(process.argv[2] ?? 1_000_000);

function messageAt(n) {
  const host = `www.library-${Math.floor(200_000 ** ((n * 0.6180339887) % 1))}.example`;
  const order = { resourceId: `r${n}`, collectionId: "all", host, address: `a${n}`, dueAt: "2026-01-05T00:00:00.000Z" };
  return { id: String(n).padStart(33, "0"), body: JSON.stringify(order) };
}

const inbox = {
  async peek(limit, after) {
    const from = after ? Number(after) + 1 : 0;
    return range(Math.min(limit, VISITS - from)).map((n) => messageAt(from + n));
  },
  get: async (ids) => ids.map((id) => messageAt(Number(id))),
};
const backlog = new Backlog({ inbox, table: { getMany: async (keys) => keys.map(() => undefined) } });
await backlog.read(new Set());
let taken = 0;
while (!backlog.isEmpty) taken += (await backlog.take([], 20_000)).length;
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(
  `${taken} visits: ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} CPU s, ${Math.round(maxRSS / 1024)} MB`,
);
