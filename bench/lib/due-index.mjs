// Stands in for the table in bench/million.mjs. It holds only the links' due rows, as columns of numbers, so that ten
// million fit in a few hundred megabytes. Each call takes the time given, and each write is told to `onWrite`.
import { iso } from "../../dist/lib/ports/clock.js";
import { DAILY, DUE_SHARDS, dueShardOf } from "../../dist/lib/store/records/due.js";

const [RESERVED, CROWDED] = [1, 2];
const KEYS_A_CALL = 100;
const CALLS_AT_ONCE = 8;

/** One shard of the index, by second. Dispatch moves every entry that it reads, so reading takes the entry out. */
class Shard {
  #bySecond = new Map();
  #second;
  #at = 0;

  constructor(startMs) {
    this.#second = startMs / 1000;
  }

  add(link, dueMs) {
    const second = Math.ceil(dueMs / 1000);
    if (!this.#bySecond.get(second)?.push(link)) this.#bySecond.set(second, [link]);
  }

  take(untilMs, most) {
    const links = [];
    while (links.length < most && this.#second * 1000 <= untilMs) {
      const link = this.#bySecond.get(this.#second)?.[this.#at++];
      if (link !== undefined) links.push(link);
      else {
        this.#bySecond.delete(this.#second++);
        this.#at = 0;
      }
    }
    return links;
  }
}

/**
 * Every link is due at `startMs`, and has its number for an id. `hosts` has the number of each link's host. Any other
 * row is kept in `others`. What is next due after `endMs` is left out of the index.
 */
export function dueIndex({ hosts, collectionId, startMs, endMs, others, clock, callMs, onWrite }) {
  const dueMs = new Float64Array(hosts.length).fill(startMs);
  const flags = new Uint8Array(hosts.length);
  const shards = new Map(DUE_SHARDS.map((pk) => [pk, new Shard(startMs)]));
  for (let link = 0; link < hosts.length; link++) shards.get(dueShardOf({ resourceId: `${link}` })).add(link, startMs);
  const start = iso(startMs);

  function dueRow({ pk }) {
    const resourceId = pk.slice("r#".length);
    const link = Number(resourceId);
    return {
      resourceId,
      collectionId,
      host: `host-${hosts[link]}.example`,
      address: resourceId,
      dueAt: dueMs[link] === startMs ? start : iso(dueMs[link]),
      reserved: (flags[link] & RESERVED) > 0 || undefined,
      crowded: (flags[link] & CROWDED) > 0 || undefined,
    };
  }

  const timed =
    (method) =>
    async (...args) => {
      await clock.sleep(callMs);
      if (method.startsWith("put")) for (const { pk } of [args[0]].flat()) onWrite(pk, 1);
      return others[method](...args);
    };

  return {
    get: timed("get"),
    query: timed("query"),
    put: timed("put"),
    putMany: timed("putMany"),
    /** No host has a row, as before its first visit. */
    async getMany(keys) {
      await clock.sleep(callMs * Math.ceil(keys.length / KEYS_A_CALL / CALLS_AT_ONCE));
      return keys.map((key) => (key.sk === "due" ? dueRow(key) : undefined));
    },
    async queryIndex(_, { pk, to, limit }) {
      await clock.sleep(callMs);
      const links = to.startsWith(DAILY) ? [] : shards.get(pk).take(Date.parse(to), limit);
      return {
        items: links.map((link) => ({ pk: `r#${link}`, sk: "due" })),
        cursor: links.length === limit ? "more" : undefined,
      };
    },
    async update({ pk }, { set }) {
      await clock.sleep(callMs);
      const link = Number(pk.slice("r#".length));
      dueMs[link] = Date.parse(set.dueAt);
      flags[link] = (set.reserved ? RESERVED : 0) | (set.crowded ? CROWDED : 0);
      if (!set.daily && dueMs[link] < endMs) shards.get(set.i1pk).add(link, dueMs[link]);
      // The row is alone in its partition, and its entry in the index is deleted and put.
      onWrite(undefined, 1);
      onWrite(set.i1pk, 2);
    },
  };
}
