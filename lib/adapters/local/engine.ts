// The ordered key-value store under the embedded table and queue. It knows nothing of rows or messages.

/** One character for each byte, so that JavaScript and SQLite put keys in the same order. */
export type ByteString = string;

export const toByteString = (text: string): ByteString =>
  Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString("latin1");

/** UTF-8 never holds this byte, so `prefix + AFTER_ALL` sorts after every key with that prefix. */
export const AFTER_ALL: ByteString = "\xff";

/** The least key that sorts after this one. */
export const justAfter = (key: ByteString): ByteString => `${key}\0`;

/** A whole number that sorts as text. */
export const sortable = (count: number): ByteString => String(count).padStart(16, "0");

/** The first byte of a key says what it holds. These are stored, so they never change. */
export const SPACE = { meta: "m", rows: "r", indexes: "i", expiries: "x", feed: "f", queue: "q", dead: "d" } as const;

/** `low` is inside the range and `high` is not, in either direction. */
export type Range = Readonly<{ low: ByteString; high: ByteString; reverse?: boolean }>;
export type Entry = Readonly<{ key: ByteString; value: string }>;

export const startingWith = (prefix: ByteString): Range => ({ low: prefix, high: prefix + AFTER_ALL });

export interface Reader {
  get(key: ByteString): string | undefined;
  /** The iterator is valid only until the next range, write or `await`, so finish or abandon it before any of those. */
  range(range: Range): Iterable<Entry>;
}

/** New values by key. `undefined` deletes. */
export type Edits = Map<ByteString, string | undefined>;

export interface Engine {
  /** `look` sees every finished write, those of other processes too. */
  read<T>(look: (reader: Reader) => T): T;
  /** No other writer runs during `decide`. Its edits are made together once it returns, and not at all if it throws. */
  write<T>(decide: (reader: Reader, edits: Edits) => T): Promise<T>;
  close(): Promise<void>;
}

export function first(reader: Reader, range: Range, limit: number): Entry[] {
  const entries: Entry[] = [];
  for (const entry of reader.range(range)) {
    if (entries.length >= limit) break;
    entries.push(entry);
  }
  return entries;
}

const SEQUENCE = `${SPACE.meta}sequence`;

/** An id that sorts after every earlier one. */
export function nextId(reader: Reader, edits: Edits): ByteString {
  const id = sortable(Number(edits.get(SEQUENCE) ?? reader.get(SEQUENCE) ?? 0) + 1);
  edits.set(SEQUENCE, id);
  return id;
}

export const deleteKeys = (engine: Engine, keys: readonly ByteString[]): Promise<void> =>
  keys.length === 0
    ? Promise.resolve()
    : engine.write((_, edits) => {
        for (const key of keys) edits.set(key, undefined);
      });
