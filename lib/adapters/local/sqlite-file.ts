// An SQLite file with one table of keys and values, which several processes may share.
import { accessSync, closeSync, constants, openSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import { FORMAT, refuseNewerFormat } from "../../ports/records.ts";
import { codeOf, PRIVATE_FILE } from "./disk.ts";
import type { ByteString, Edits, Reader } from "./engine.ts";

export type SqliteFile = Readonly<{
  reader: Reader;
  /** Only within `transact`. */
  apply(edits: Edits): void;
  /** No other process writes during `work`, whose edits are on disk when this returns. */
  transact<T>(work: () => T): T;
  close(): void;
}>;

/** How long to wait for another process's commit, which takes milliseconds. */
const BUSY_MS = 60_000;
const SQLITE_BUSY = 5;

const SETUP = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA fullfsync = ON;
  PRAGMA cache_size = -16000;
  PRAGMA wal_autocheckpoint = 4000;
  PRAGMA journal_size_limit = 32000000;
  CREATE TABLE IF NOT EXISTS entries (key BLOB NOT NULL UNIQUE, value TEXT NOT NULL);`;

const toBytes = (key: ByteString): Buffer => Buffer.from(key, "latin1");

function createPrivately(path: string): void {
  try {
    // Only a new file is opened here. Closing an existing one would drop the locks that this process holds on it.
    closeSync(openSync(path, "wx", PRIVATE_FILE));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    // SQLite would open it all the same, and leave read-only files beside it that outlast the repair.
    accessSync(path, constants.R_OK | constants.W_OK);
  }
}

/** Of two processes that set up a new file at once, SQLite turns one away without waiting. */
async function setUp(db: DatabaseSyncInstance, path: string): Promise<void> {
  for (const latestMs = performance.now() + BUSY_MS; ; await pause(10)) {
    try {
      const format: number = db.prepare("PRAGMA user_version").get().user_version;
      refuseNewerFormat(format, `The store ${path}`);
      db.exec(SETUP);
      if (format !== FORMAT) db.exec(`PRAGMA user_version = ${FORMAT}`);
      return;
    } catch (error) {
      const isBusy = ((error as { errcode?: number }).errcode ?? 0) % 256 === SQLITE_BUSY;
      if (!isBusy || performance.now() > latestMs) throw error;
    }
  }
}

function fileOver(db: DatabaseSyncInstance): SqliteFile {
  const prepare = (sql: string): ReturnType<typeof db.prepare> => db.prepare(sql, { returnArrays: true });
  const get = prepare("SELECT value FROM entries WHERE key = ?");
  const inRange = "SELECT hex(key), value FROM entries WHERE key >= ? AND key < ? ORDER BY key";
  const [forwards, backwards] = [prepare(inRange), prepare(`${inRange} DESC`)];
  const put = prepare("INSERT INTO entries VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value");
  const remove = prepare("DELETE FROM entries WHERE key = ?");
  return {
    reader: {
      get: (key) => get.get(toBytes(key))?.[0],
      *range({ low, high, reverse }) {
        for (const [hex, value] of (reverse ? backwards : forwards).iterate(toBytes(low), toBytes(high)))
          yield { key: Buffer.from(hex, "hex").toString("latin1"), value };
      },
    },
    apply(edits) {
      for (const [key, value] of edits) {
        if (value === undefined) remove.run(toBytes(key));
        else put.run(toBytes(key), value);
      }
    },
    transact(work) {
      db.exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        db.exec("COMMIT");
        return result;
      } finally {
        if (db.isTransaction) db.exec("ROLLBACK");
      }
    },
    close() {
      try {
        // This binding holds the file until its statements are collected, and SQLite would empty the log only then.
        db.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
      } catch {
        // A full disk can fail the checkpoint. Nothing is lost, because the changes stay in the write-ahead log.
      }
      db.close();
    },
  };
}

export async function openSqliteFile(path: string): Promise<SqliteFile> {
  createPrivately(path);
  const db = new DatabaseSync(path, { timeout: BUSY_MS });
  try {
    await setUp(db, path);
    return fileOver(db);
  } catch (error) {
    db.close();
    throw error;
  }
}
