import { type Clock, HOUR_MS, MINUTE_MS } from "../../ports/clock.ts";
import { GuardFailedError } from "../../ports/errors.ts";
import { chunks } from "../../ports/many.ts";
import { ttlAt } from "../../ports/records.ts";
import {
  type Feed,
  type Key,
  type Paged,
  type Query,
  type Row,
  TABLE_LIMITS,
  type Table,
  type Write,
} from "../../ports/table.ts";
import {
  badCursor,
  checkDistinct,
  checkKey,
  checkQuery,
  checkRow,
  checkTransaction,
  checkWrite,
  keyOf,
} from "../limits.ts";
import {
  AFTER_ALL,
  type ByteString,
  deleteKeys,
  type Edits,
  type Engine,
  first,
  justAfter,
  type Range,
  type Reader,
  SPACE,
  sortable,
  startingWith,
  toByteString,
} from "./engine.ts";
import {
  changed,
  decodeRow,
  encodeRow,
  guardHolds,
  indexPartitionKey,
  partitionKey,
  readRow,
  replaceRow,
  rowKey,
} from "./rows.ts";

/** Expired rows linger, as they do in DynamoDB, so that nothing comes to rely on their going on time. */
const LINGER_MS = HOUR_MS;
const ROWS_PER_COMMIT = 500;

function rangeOf(partition: ByteString, { prefix, from, to, reverse }: Query): Range {
  if (prefix) return { ...startingWith(partition + toByteString(prefix)), reverse };
  // An index key goes on after its sort key with a zero byte, so this bound takes in `to` for rows and indexes alike.
  const high = to ? `${toByteString(to)}\x01` : AFTER_ALL;
  return { low: partition + toByteString(from ?? ""), high: partition + high, reverse };
}

function resumed(range: Range, cursor: string | undefined): Range {
  if (cursor === undefined) return range;
  const last = Buffer.from(cursor, "base64url").toString("latin1");
  if (last < range.low || last >= range.high || last.length > 2 * TABLE_LIMITS.keyBytes + 32) throw badCursor();
  return range.reverse ? { ...range, high: last } : { ...range, low: justAfter(last) };
}

function readPage(reader: Reader, range: Range, limit = Number.POSITIVE_INFINITY): Paged<string> {
  const items: string[] = [];
  let [last, bytes] = ["", 0];
  for (const { key, value } of reader.range(range)) {
    if (items.length === limit || bytes >= TABLE_LIMITS.pageBytes)
      return { items, cursor: Buffer.from(last, "latin1").toString("base64url") };
    items.push(value);
    last = key;
    bytes += value.length;
  }
  return { items };
}

/** Answers with the row as it will then stand. */
function applyWrite(reader: Reader, edits: Edits, write: Write): Row | undefined {
  const { pk, sk } = keyOf(write);
  const before = readRow(reader, rowKey({ pk, sk }));
  if (write.guard && !guardHolds(write.guard, before))
    throw new GuardFailedError(`Another writer changed ${pk} ${sk} first.`);
  if ("check" in write) return before;
  let after = "put" in write ? write.put : undefined;
  if ("update" in write) {
    after = changed(before ?? { pk, sk }, write.change);
    checkRow(after);
  }
  replaceRow(reader, edits, before, after);
  return after;
}

/** Answers with whether more may be left. */
function purgeExpired(reader: Reader, edits: Edits, nowMs: number): boolean {
  const high = SPACE.expiries + sortable(Math.max(0, ttlAt(nowMs - LINGER_MS)));
  const expired = first(reader, { low: SPACE.expiries, high }, ROWS_PER_COMMIT);
  for (const { key } of expired) replaceRow(reader, edits, readRow(reader, key.slice(high.length)), undefined);
  return expired.length === ROWS_PER_COMMIT;
}

export function embeddedTable(engine: Engine, clock: Clock): Table {
  let nextPurgeMs = 0;

  /** Expired rows are deleted as part of each write. So no timer is needed, and reading never changes the store. */
  async function commit(writes: readonly Write[]): Promise<(Row | undefined)[]> {
    const written = engine.write((reader, edits) => writes.map((write) => applyWrite(reader, edits, write)));
    const nowMs = clock.nowMs();
    if (nowMs < nextPurgeMs) return written;
    nextPurgeMs = nowMs + MINUTE_MS;
    const purged = engine.write((reader, edits) => {
      if (purgeExpired(reader, edits, nowMs)) nextPurgeMs = 0;
    });
    return (await Promise.all([written, purged]))[0];
  }

  async function commitOne(write: Write): Promise<Row | undefined> {
    checkWrite(write);
    return (await commit([write]))[0];
  }

  async function commitMany(writes: readonly Write[]): Promise<void> {
    checkDistinct(writes.map(keyOf));
    writes.forEach(checkWrite);
    for (const chunk of chunks(writes, ROWS_PER_COMMIT)) await commit(chunk);
  }

  async function getMany(keys: readonly Key[]): Promise<(Row | undefined)[]> {
    keys.forEach(checkKey);
    return engine.read((reader) => keys.map((key) => readRow(reader, rowKey(key))));
  }

  function page<T>(range: Range, request: Pick<Query, "cursor" | "limit">, decode: (json: string) => T): Paged<T> {
    const { items, cursor } = engine.read((reader) => readPage(reader, resumed(range, request.cursor), request.limit));
    return { items: items.map((json) => decode(json)), cursor };
  }

  return {
    get: async (key) => (await getMany([key]))[0],
    getMany,
    async query(query) {
      checkQuery(query);
      return page(rangeOf(partitionKey(query.pk), query), query, decodeRow);
    },
    async queryIndex(index, query) {
      checkQuery(query);
      return page(rangeOf(indexPartitionKey(index, query.pk), query), query, JSON.parse);
    },
    scan: async (cursor) => page(startingWith(SPACE.rows), { cursor }, decodeRow),

    put: async (row, guard) => void (await commitOne({ put: row, guard })),
    // The copy drops removed fields, and shares nothing with the caller's change.
    update: async (key, change, guard) =>
      decodeRow(encodeRow((await commitOne({ update: key, change, guard })) as Row)),
    delete: async (key, guard) => void (await commitOne({ delete: key, guard })),
    async transact(writes) {
      checkTransaction(writes);
      await commit(writes);
    },
    putMany: (rows) => commitMany(rows.map((row) => ({ put: row }))),
    deleteMany: (keys) => commitMany(keys.map((key) => ({ delete: key }))),
  };
}

export function embeddedFeed(engine: Engine): Feed {
  return {
    async peek(stage, limit) {
      const outbox = `${SPACE.feed}${stage}\0`;
      const entries = engine.read((reader) => first(reader, startingWith(outbox), limit));
      return entries.map(({ key, value }) => ({ id: key.slice(outbox.length), key: JSON.parse(value) }));
    },
    acknowledge: (stage, ids) =>
      deleteKeys(
        engine,
        ids.map((id) => `${SPACE.feed}${stage}\0${id}`),
      ),
  };
}
