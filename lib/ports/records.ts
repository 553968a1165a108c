// Typed records over the table's rows. Every row carries the format version that it was written in.
import { RefusalError } from "./errors.ts";
import { type Fields, INDEXES, type Key, type Paged, type Query, type Row, type Table } from "./table.ts";

export const FORMAT = 2;

/** What a row has beside its record's fields. */
type Extras = Partial<Record<`i${1 | 2 | 3}${"pk" | "sk"}`, string>> & Pick<Row, "ttl" | "wakes">;

const NOT_OF_THE_RECORD = new Set([
  ...["pk", "sk", "v", "ttl", "wakes"],
  ...INDEXES.flatMap((index) => [`${index}pk`, `${index}sk`]),
]);

export type RecordType<T, Id> = Readonly<{
  key(id: Id): Key;
  toRow(record: T): Row;
  fromRow(row: Row): T;
  get(table: Table, id: Id): Promise<T | undefined>;
  getMany(table: Table, ids: readonly Id[]): Promise<(T | undefined)[]>;
  query(table: Table, query: Query): Promise<Paged<T>>;
  /** Gives every record that matches, reading one page after another. */
  all(table: Table, query: Query): AsyncGenerator<T>;
}>;

export function refuseNewerFormat(format: unknown, what: string): void {
  if (typeof format !== "number" || format <= FORMAT) return;
  throw new RefusalError(
    "conflict",
    `${what} was written by a newer linkdrift (format ${format}; this one reads up to ${FORMAT}). Upgrade linkdrift.`,
  );
}

/** `Id` is the part of the record that makes its key. `extras` gives its index keys, `ttl` and `wakes`. */
export function recordType<T extends Id, Id extends object>(
  key: (id: Id) => Key,
  extras?: (record: T) => Extras,
): RecordType<T, Id> {
  function fromRow(row: Row): T {
    refuseNewerFormat(row.v, "This store");
    const record: Record<string, unknown> = {};
    for (const field in row) if (!NOT_OF_THE_RECORD.has(field)) record[field] = row[field];
    return record as T;
  }

  async function query(table: Table, request: Query): Promise<Paged<T>> {
    const { items, cursor } = await table.query(request);
    return { items: items.map(fromRow), cursor };
  }

  return {
    key,
    fromRow,
    query,
    toRow: (record) => ({ ...(record as Fields), ...extras?.(record), ...key(record), v: FORMAT }),
    get: (table, id) => table.get(key(id)).then((row) => row && fromRow(row)),
    getMany: (table, ids) => table.getMany(ids.map(key)).then((rows) => rows.map((row) => row && fromRow(row))),
    all: (table, request) => everyItem((cursor) => query(table, { ...request, cursor })),
  };
}

export async function* everyItem<T>(page: (cursor?: string) => Promise<Paged<T>>): AsyncGenerator<T> {
  let cursor: string | undefined;
  do {
    const next: Paged<T> = await page(cursor);
    yield* next.items;
    cursor = next.cursor;
  } while (cursor !== undefined);
}

export const ttlAt = (timeMs: number): number => Math.ceil(timeMs / 1000);
