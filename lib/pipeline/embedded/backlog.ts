// The queued visits that a worker has not started on. The queue is read once, and each visit is then remembered by its
// message's id and a few numbers, about 50 bytes in all. Its message is read again when its turn comes.
import { crc32 } from "node:zlib";
import { batches, groupBy } from "../../ports/many.ts";
import type { EmbeddedHome } from "../../settings/home.ts";
import { heads } from "../../store/records/head.ts";
import { byAddress } from "../../store/schedule.ts";
import { orderIn, type Queued, queuedOrders } from "./queueing.ts";

const PAGE_SIZE = 1000;

/** Each host's visits in their order, with those to one address together as one turn. */
export function turnsByHost(tasks: readonly Queued[]): [host: string, turns: Queued[][]][] {
  return [...groupBy(tasks, ({ order }) => order.host)].map(([host, lane]) => [
    host,
    [...groupBy(lane, ({ order }) => byAddress(order)).values()],
  ]);
}

/** Two names with one checksum are merely taken from the queue together. It is cut to what V8 stores without a box. */
const checksumOf = (name: string): number => crc32(name) >>> 2;

/** The visits of one reading of the queue, which are known by their places in it. */
type Reading = Readonly<{
  /** The ids of each page of the reading, joined. */
  pages: readonly string[];
  idChars: number;
  addresses: Uint32Array;
  /** The places, host by host. Those of one address are together. */
  sorted: Uint32Array;
}>;

/** What is left of one host's visits in one reading: a range of its `sorted`. `later` is from a later reading. */
type Lane = { readonly reading: Reading; at: number; readonly end: number; later?: Lane };

/** Puts each host's longest unseen addresses first, so that its budget or back-off does not always fall on the same links. */
function sortedPlaces(hosts: readonly number[], addresses: readonly number[], seenMs: readonly number[]): Uint32Array {
  const by = (column: ArrayLike<number>, a: number, b: number): number => (column[a] as number) - (column[b] as number);
  const sorted = Uint32Array.from(hosts.keys()).sort(
    (a, b) => by(hosts, a, b) || by(addresses, a, b) || by(seenMs, a, b) || a - b,
  );
  // Every visit takes the rank of the longest unseen one to its address.
  const leaders = new Uint32Array(sorted.length);
  let leader = -1;
  for (const place of sorted) {
    if (by(hosts, place, leader) !== 0 || by(addresses, place, leader) !== 0) leader = place;
    leaders[place] = leader;
  }
  return sorted.sort(
    (a, b) => by(hosts, a, b) || by(seenMs, leaders[a] as number, leaders[b] as number) || by(leaders, a, b) || a - b,
  );
}

export class Backlog {
  readonly #home: EmbeddedHome;
  readonly #collectionId?: string;
  /** By the checksum of the host. A host goes to the end when it is served, so every one has its turn. */
  readonly #lanes = new Map<number, Lane>();
  #lastId = "";

  constructor(home: EmbeddedHome, collectionId?: string) {
    this.#home = home;
    this.#collectionId = collectionId;
  }

  get isEmpty(): boolean {
    return this.#lanes.size === 0;
  }

  countFor(host: string): number {
    let count = 0;
    for (let lane = this.#lanes.get(checksumOf(host)); lane; lane = lane.later) count += lane.end - lane.at;
    return count;
  }

  /** Adds what has been queued since the last reading, but for the messages in `held`. Answers with how many those are. */
  async read(held: ReadonlySet<string>): Promise<number> {
    // Starting over finds a message that another process stored out of order, and costs little when nothing is left.
    const queued = queuedOrders(this.#home, this.#collectionId, this.isEmpty ? "" : this.#lastId);
    async function* unheld(): AsyncGenerator<Queued> {
      for await (const task of queued) if (!held.has(task.id)) yield task;
    }
    const [pages, hosts, addresses, seenMs] = [[] as string[], [] as number[], [] as number[], [] as number[]];
    let lastId = this.#lastId;
    for await (const page of batches(unheld(), PAGE_SIZE)) {
      const found = await heads.getMany(
        this.#home.table,
        page.map(({ order }) => order),
      );
      for (const [at, { id, order }] of page.entries()) {
        hosts.push(checksumOf(order.host));
        addresses.push(checksumOf(byAddress(order)));
        seenMs.push(Date.parse(found[at]?.lastVisitAt ?? "") || 0);
        if (id > lastId) lastId = id;
      }
      pages.push(page.map(({ id }) => id).join(""));
    }
    const sorted = sortedPlaces(hosts, addresses, seenMs);
    this.#addLanes({ pages, idChars: lastId.length, addresses: Uint32Array.from(addresses), sorted }, hosts);
    this.#lastId = lastId;
    return hosts.length;
  }

  /** The largest hosts come first, since they decide when a pass ends. */
  #addLanes(reading: Reading, hosts: readonly number[]): void {
    const hostAt = (at: number): number => hosts[reading.sorted[at] as number] as number;
    const lanes: Lane[] = [];
    for (let [at, end] = [0, 1]; at < hosts.length; end++) {
      if (hostAt(end) === hostAt(at)) continue;
      lanes.push({ reading, at, end, later: undefined });
      at = end;
    }
    for (const lane of lanes.sort((a, b) => b.end - b.at - (a.end - a.at))) {
      let last = this.#lanes.get(hostAt(lane.at));
      while (last?.later) last = last.later;
      if (last) last.later = lane;
      else this.#lanes.set(hostAt(lane.at), lane);
    }
  }

  /** Takes out the ids of a host's next visits to one address. */
  #nextTurn(host: number): string[] {
    const [lane, ids] = [this.#lanes.get(host), [] as string[]];
    if (!lane) return ids;
    const { pages, idChars, addresses, sorted } = lane.reading;
    const addressAt = (at: number): number | undefined => addresses[sorted[at] as number];
    for (const address = addressAt(lane.at); lane.at < lane.end && addressAt(lane.at) === address; lane.at++) {
      const place = sorted[lane.at] as number;
      const start = (place % PAGE_SIZE) * idChars;
      ids.push((pages[Math.floor(place / PAGE_SIZE)] as string).slice(start, start + idChars));
    }
    const rest = lane.at < lane.end ? lane : lane.later;
    this.#lanes.delete(host);
    if (rest) this.#lanes.set(host, rest);
    return ids;
  }

  /**
   * Takes out about `most` visits: every host's first turn, then every host's second, and so on, so that no host crowds
   * out another. `heldHosts` has the host of each visit that was taken and is not done, which counts towards its share.
   */
  async take(heldHosts: Iterable<string>, most: number): Promise<Queued[]> {
    const held = groupBy(heldHosts, checksumOf);
    const hosts = new Set(held.keys());
    for (const host of this.#lanes.keys()) if (hosts.add(host).size >= most) break;
    const ids: string[] = [];
    for (let [place, count] = [0, 0]; hosts.size > 0 && count < most; place++) {
      for (const host of hosts) {
        if (count >= most) break;
        const before = ids.length;
        if (place < (held.get(host)?.length ?? 0)) count++;
        else if (ids.push(...this.#nextTurn(host)) === before) hosts.delete(host);
        count += ids.length - before;
      }
    }
    return (await this.#home.inbox.get(ids)).flatMap(({ id, body }) => {
      const order = orderIn(body);
      return order ? { id, order } : [];
    });
  }
}
