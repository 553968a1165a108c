// Wraps the memory ports, to count what AWS would bill for each call and to spend the time that it would take.
import { buffer } from "node:stream/consumers";
import { valueBytes } from "../../dist/lib/adapters/limits.js";
import { INDEXES } from "../../dist/lib/ports/table.js";

const KB = 1024;
const units = (bytes, unitBytes) => Math.max(1, Math.ceil(bytes / unitBytes));
const bytesOf = (row) => (row ? valueBytes(row) : 0);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** For the breakdown: the first words of a key or a query. */
const kindOf = ({ pk = "", sk, from, prefix } = {}) =>
  `${pk.split("#")[0]} ${/^[a-z-]+(?=#|$)/.exec(sk ?? from ?? prefix ?? "") ?? ""}`;

/** An index entry that moves is one delete and one put. */
function indexWrites(before, after) {
  const entryOf = (row, index) =>
    row?.[`${index}pk`] && row[`${index}sk`] && `${row[`${index}pk`]} ${row[`${index}sk`]}`;
  const changes = INDEXES.map((index) => [entryOf(before, index), entryOf(after, index)]).filter(
    ([from, to]) => from !== to,
  );
  return changes.flat().filter(Boolean).length;
}

function meteredTable(table, count, wait) {
  async function writing(keys, write, price = 1) {
    await wait(price);
    count("tableRequests", 1);
    // All three start in one turn, so no other write comes between them.
    const [before, written, after] = [table.getMany(keys), write(), table.getMany(keys)];
    written.catch(() => {});
    for (const [at, row] of (await after).entries()) {
      const old = (await before)[at];
      // A write whose guard fails is billed all the same.
      const billed = price * units(Math.max(bytesOf(old), bytesOf(row)), KB) + indexWrites(old, row);
      count("writeUnits", billed);
      count(`writeUnits of ${kindOf(keys[at])}`, billed);
      if (!row?.ttl && !old?.ttl)
        count("tableBytes", bytesOf(row) - bytesOf(old) + 100 * (Boolean(row) - Boolean(old)));
    }
    return written;
  }

  const reading =
    (method, unitsOf) =>
    async (...args) => {
      await wait(1);
      const result = await table[method](...args);
      count("tableRequests", 1);
      for (const item of ["readUnits", `readUnits of ${kindOf([args.at(-1)].flat()[0])}`]) count(item, unitsOf(result));
      return result;
    };
  const pageUnits = ({ items }) => units(sum(items.map(bytesOf)), 4 * KB);
  const keyOf = (write) => write.put ?? write.update ?? write.delete ?? write.check;

  return {
    get: reading("get", (row) => units(bytesOf(row), 4 * KB)),
    getMany: reading("getMany", (rows) => sum(rows.map((row) => units(bytesOf(row), 4 * KB)))),
    query: reading("query", pageUnits),
    queryIndex: reading("queryIndex", (page) => pageUnits(page) / 2),
    put: (row, guard) => writing([row], () => table.put(row, guard)),
    update: (key, change, guard) => writing([key], () => table.update(key, change, guard)),
    delete: (key, guard) => writing([key], () => table.delete(key, guard)),
    transact: (writes) => writing(writes.map(keyOf), () => table.transact(writes), 2),
    putMany: async (rows) => rows.length > 0 && writing(rows, () => table.putMany(rows)),
    deleteMany: async (keys) => keys.length > 0 && writing(keys, () => table.deleteMany(keys)),
  };
}

function meteredBlobs(blobs, count, wait) {
  const billed =
    (method, item) =>
    async (...args) => {
      await wait();
      if (item) count(item, 1);
      return blobs[method](...args);
    };
  return {
    async put(key, bytes) {
      const whole = bytes instanceof Uint8Array ? bytes : await buffer(bytes);
      if (key.includes("/snapshots/")) count("snapshots", 1);
      count("blobBytes", whole.byteLength);
      return billed("put", "blobPuts")(key, whole);
    },
    stream: billed("stream", "blobGets"),
    sizeBytes: billed("sizeBytes", "blobGets"),
    get: billed("get", "blobGets"),
    list: billed("list", "blobPuts"),
    deleteMany: billed("deleteMany"),
  };
}

/** `count(item, amount)` is told of everything billable. What is sent to the queue lands in `sent`. */
export function metered(ports, count, { tableMs, blobMs }) {
  const { clock } = ports;
  const sent = [];
  const queue = {
    async send(messages) {
      count("queueRequests", Math.ceil(messages.length / 10));
      for (const { body, delayMs = 0 } of messages)
        sent.push({ id: String(sent.length), body, atMs: clock.nowMs() + delayMs });
    },
  };
  const table = meteredTable(ports.table, count, (price) => clock.sleep(price * tableMs));
  return { ...ports, table, blobs: meteredBlobs(ports.blobs, count, () => clock.sleep(blobMs)), queue, sent };
}

/** Jumps to the earliest sleeper whenever nothing else is running. `setMs` may also move it back. */
export function simulatedClock(startMs) {
  let nowMs = startMs;
  const sleepers = new Set();
  let ticking = false;

  function tick() {
    const wakeMs = Math.min(...[...sleepers].map(({ untilMs }) => untilMs));
    if (sleepers.size > 0) nowMs = Math.max(nowMs, wakeMs);
    for (const sleeper of sleepers) if (sleeper.untilMs <= nowMs) sleeper.wake();
    ticking = sleepers.size > 0;
    if (ticking) setImmediate(tick);
  }

  function sleep(ms, signal) {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const sleeper = { untilMs: nowMs + ms, wake };
      function wake() {
        sleepers.delete(sleeper);
        signal?.removeEventListener("abort", wake);
        resolve();
      }
      sleepers.add(sleeper);
      signal?.addEventListener("abort", wake);
      if (!ticking) setImmediate(tick);
      ticking = true;
    });
  }

  const setMs = (ms) => {
    nowMs = ms;
  };
  return { nowMs: () => nowMs, sleep, setMs };
}
