import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { DatabaseSync } from "@photostructure/sqlite";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { systemClock } from "../../lib/adapters/clock.ts";
import { memoryEngine } from "../../lib/adapters/local/memory-engine.ts";
import { type LocalPorts, openLocal, openMemory } from "../../lib/adapters/local/open.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { guardPassed, StoreUnavailableError } from "../../lib/ports/errors.ts";
import { newId } from "../../lib/ports/ids.ts";
import { collect } from "../../lib/ports/many.ts";
import { QUEUE_LIMITS } from "../../lib/ports/queue.ts";
import { everyItem, FORMAT, ttlAt } from "../../lib/ports/records.ts";
import { rowAbsent } from "../../lib/ports/table.ts";
import { testPorts } from "../support/ports.ts";
import { blobsContract } from "./contracts/blobs.ts";
import { queueContract } from "./contracts/queue.ts";
import { tableContract } from "./contracts/table.ts";

const root = mkdtempSync(join(tmpdir(), "linkdrift-"));
afterAll(() => rmSync(root, { recursive: true }));

const publicUrl = "http://127.0.0.1";
const openFolder = (dataDir = join(root, newId())) => openLocal({ dataDir, log: testPorts().log, publicUrl });

describe.each([
  { name: "in memory", open: async () => openMemory({ publicUrl }) },
  { name: "in a data folder", open: () => openFolder() },
])("$name", ({ open }) => {
  let ports: LocalPorts;
  beforeAll(async () => {
    ports = await open();
    return () => ports.close();
  });

  tableContract(() => ({
    table: ports.table,
    woken: async (stage, pk) =>
      (await ports.feed.peek(stage, 99)).filter(({ key }) => key.pk === pk).map(({ key }) => key.sk),
  }));

  blobsContract(() => ({ blobs: ports.blobs, request: ports.serveBlob }));

  queueContract(() => ({
    queue: ports.queue,
    async take() {
      const messages = await ports.inbox.peek(99);
      await ports.inbox.acknowledge(messages.map(({ id }) => id));
      return messages.map(({ body }) => body);
    },
    async bury(body) {
      await ports.queue.send([{ body }]);
      const later = vi.spyOn(systemClock, "nowMs");
      for (let tries = 1; tries <= QUEUE_LIMITS.tries; tries++) {
        later.mockReturnValue(Date.now() + tries * HOUR_MS);
        await ports.inbox.fail((await ports.inbox.peek(99)).find((message) => message.body === body)?.id ?? "lost");
      }
      later.mockRestore();
    },
  }));

  test("of writers at the same moment one wins, and the losers spoil nothing", async () => {
    const key = { pk: newId(), sk: "contested" };
    const wins = await Promise.all([1, 2, 3].map((n) => guardPassed(ports.table.put({ ...key, n }, rowAbsent))));
    expect(wins).toEqual([true, false, false]);
    expect(await ports.table.get(key)).toEqual({ ...key, n: 1 });
  });
});

test("the memory engine keeps keys in order through any edits", async () => {
  const key = fc.nat(2500).map(String);
  const property = fc.asyncProperty(
    fc.array(key, { minLength: 900, maxLength: 1500 }),
    key,
    key,
    async (keys, low, high) => {
      const engine = memoryEngine();
      const isKept = (key: string) => key < "15" || key > "7";
      await engine.write((_, edits) => keys.map((key) => edits.set(key, key)));
      await engine.write((_, edits) => keys.map((key) => isKept(key) || edits.set(key, undefined)));
      const found = (reverse: boolean) =>
        engine.read((reader) => [...reader.range({ low, high, reverse })].map(({ key }) => key));
      const expected = [...new Set(keys)].filter((key) => isKept(key) && key >= low && key < high).sort();
      expect([found(false), found(true).reverse()]).toEqual([expected, expected]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("an expired row lingers, and then goes with its index entry, unless it was renewed", async () => {
  const { table, clock } = testPorts();
  const ttl = ttlAt(clock.nowMs());
  await table.putMany(["expires", "renewed"].map((sk) => ({ pk: "p", sk, ttl, i1pk: "p", i1sk: sk })));
  await table.update({ pk: "p", sk: "renewed" }, { add: { ttl: 86_400 } });
  const leftAfter = async (ms: number) => {
    clock.advance(ms);
    await table.put({ pk: "other", sk: "write" });
    return (await table.queryIndex("i1", { pk: "p" })).items.map(({ sk }) => sk);
  };
  expect(await leftAfter(5 * MINUTE_MS)).toEqual(["expires", "renewed"]);
  expect(await leftAfter(HOUR_MS)).toEqual(["renewed"]);
});

test("the inbox and the feed hide nothing until it is acknowledged", async () => {
  const { queue, inbox, table, feed, clock } = testPorts();
  await queue.send([{ body: "third", delayMs: 5 }, { body: "first" }, { body: "second" }]);
  clock.advance(5);
  const [oldest] = await inbox.peek(1);
  expect((await inbox.peek(9, oldest?.id)).map(({ body }) => body)).toEqual(["second", "third"]);
  expect(await inbox.peek(1)).toEqual([oldest]);

  await table.putMany(["b", "a"].map((sk) => ({ pk: "p", sk, wakes: "analyze" })));
  await feed.acknowledge(
    "analyze",
    (await feed.peek("analyze", 1)).map(({ id }) => id),
  );
  expect(await feed.peek("analyze", 9)).toMatchObject([{ key: { sk: "a" } }]);
});

test("a long list of blobs comes in pages", async () => {
  const { blobs } = testPorts();
  for (let n = 0; n < 1001; n++) await blobs.put(`a/${n}`, new Uint8Array());
  expect((await blobs.list("a/")).items).toHaveLength(1000);
  expect(new Set(await collect(everyItem((cursor) => blobs.list("a/", cursor)))).size).toBe(1001);
});

test.each<{ name: string; edit?: [string, string]; method?: string; body?: string; lateMs?: number }>([
  { name: "another key", edit: ["scratch/a", "scratch/b"] },
  { name: "another size", edit: ["detail=5", "detail=6"], body: "hello!" },
  { name: "no signature", edit: ["signature", "other"] },
  { name: "another method", method: "POST" },
  { name: "a short body", body: "hell" },
  { name: "a long body", body: "hello!" },
  { name: "a late request", lateMs: 1001 },
])("a signed upload is refused for $name", async ({ edit = ["", ""], method = "PUT", body = "hello", lateMs = 0 }) => {
  const { blobs, serveBlob, clock } = testPorts();
  const url = await blobs.signedUrl("scratch/a", { method: "PUT", validForMs: 1000, sizeBytes: 5 });
  clock.advance(lateMs);
  expect((await serveBlob(new Request(url.replace(...edit), { method, body }))).status).toBe(403);
  expect((await blobs.list("")).items).toEqual([]);
});

describe("a data folder", () => {
  test("is shared between processes, and keeps what a killed one wrote", async () => {
    const dataDir = join(root, newId());
    const ports = await openFolder(dataDir);
    const count = `for (let n = 0; n < 25; n++) await table.update({ pk: "p", sk: "count" }, { add: { n: 1 } });`;
    const script = `const { openLocal } = await import(${JSON.stringify(new URL("../../dist/lib/adapters/local/open.js", import.meta.url))});
      const { table } = await openLocal({ dataDir: process.argv[1], log: console });
      ${count}
      process.kill(process.pid, "SIGKILL");`;
    expect(await ports.table.get({ pk: "p", sk: "count" })).toBeUndefined();
    await Promise.allSettled(
      [1, 2].map(() => promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, dataDir])),
    );
    expect(await ports.table.get({ pk: "p", sk: "count" })).toMatchObject({ n: 50 });
    await ports.close();
  });

  test("is private, and holds letters when no mail server is set", async () => {
    const dataDir = join(root, newId());
    const ports = await openFolder(dataDir);
    await ports.blobs.put("a/b", new Uint8Array(1));
    const letter = { id: "alert-1", to: "curator@example.org", subject: "Parked", text: "It is parked." };
    await ports.mail?.send(letter);
    expect(await ports.mail?.send(letter)).toBe(join(dataDir, "mail", "alert-1.eml"));
    await ports.mail?.send({ ...letter, id: "../outside" });
    await ports.close();
    expect(readdirSync(join(dataDir, "mail"))).toHaveLength(2);
    const paths = ["", ...readdirSync(dataDir, { recursive: true, encoding: "utf8" })];
    expect(paths.filter((path) => statSync(join(dataDir, path)).mode & 0o077)).toEqual([]);
  });

  test("keeps a letter for nobody, even with a mail server set", async () => {
    const dataDir = join(root, newId());
    const ports = await openLocal({
      dataDir,
      log: testPorts().log,
      mail: { smtpUrl: "smtp://127.0.0.1:1", from: "a@example.org" },
    });
    const sent = ports.mail?.send({
      id: "lost",
      to: "nobody@linkdrift.invalid",
      subject: "Parked",
      text: "It is parked.",
    });
    await expect(sent).rejects.toThrow(join(dataDir, "mail", "lost.eml"));
    await ports.close();
    expect(readdirSync(join(dataDir, "mail"))).toEqual(["lost.eml"]);
  });

  test("keeps its signing secret, and drops old scratch blobs and drafts", async () => {
    const dataDir = join(root, newId());
    const before = await openFolder(dataDir);
    for (const key of ["resources/old", "scratch/new", "scratch/x/old"]) await before.blobs.put(key, new Uint8Array(1));
    const url = await before.blobs.signedUrl("scratch/new", { method: "GET", validForMs: HOUR_MS, filename: "a" });
    await before.close();
    writeFileSync(join(dataDir, "drafts/old"), "");
    const longAgo = new Date(Date.now() - 8 * DAY_MS);
    for (const path of ["blobs/resources/old", "blobs/scratch/x/old", "drafts/old"])
      utimesSync(join(dataDir, path), longAgo, longAgo);

    const after = await openFolder(dataDir);
    expect((await (await after.serveBlob(new Request(url))).arrayBuffer()).byteLength).toBe(1);
    await after.close();
    expect((await after.blobs.list("")).items).toEqual(["resources/old", "scratch/new"]);
    expect(readdirSync(join(dataDir, "drafts"))).toEqual([]);
  });

  test("keeps a draft that is being written, however old the clock makes it look", async () => {
    const dataDir = join(root, newId());
    const ports = await openFolder(dataDir);
    async function* tidiedMidway() {
      yield new Uint8Array(1);
      for (const name of readdirSync(join(dataDir, "drafts"))) utimesSync(join(dataDir, "drafts", name), 0, 0);
      await (await openFolder(dataDir)).close();
      yield new Uint8Array(1);
    }
    await ports.blobs.put("a", tidiedMidway());
    expect(await ports.blobs.sizeBytes("a")).toBe(2);
    await ports.close();
  });

  test("of a newer format is refused", async () => {
    const dataDir = mkdtempSync(join(root, "newer-"));
    const db = new DatabaseSync(join(dataDir, "store.sqlite"));
    db.exec(`PRAGMA user_version = ${FORMAT + 1}; CREATE TABLE entries (shaped, quite, otherwise)`);
    db.close();
    await expect(openFolder(dataDir)).rejects.toThrow("Upgrade linkdrift");
  });

  test("that is a file is reported by its path", async () => {
    const path = join(root, "a-file");
    writeFileSync(path, "");
    await expect(openFolder(path)).rejects.toSatisfy(
      (error) => error instanceof StoreUnavailableError && error.message.includes(path),
    );
  });

  test("whose store is some other file is reported, and left alone", async () => {
    const dataDir = mkdtempSync(join(root, "damaged-"));
    writeFileSync(join(dataDir, "store.sqlite"), "not a store ".repeat(1000));
    await expect(openFolder(dataDir)).rejects.toThrow("backup");
  });

  // A limit on the size of files stands in for a full disk.
  test.skipIf(process.platform === "win32")("that cannot grow refuses the write and carries on", async () => {
    const script = `const { openLocal } = await import(${JSON.stringify(new URL("../../dist/lib/adapters/local/open.js", import.meta.url))});
      const { table, blobs } = await openLocal({ dataDir: process.argv[1], log: console });
      const rows = ["a", "b", "c", "d"].map((sk) => ({ pk: "p", sk, text: "x".repeat(390_000) }));
      await table.putMany(rows).catch((error) => console.log(error.name));
      await blobs.put("big", new Uint8Array(2e6)).catch((error) => console.log(error.name));
      await table.put({ pk: "p", sk: "small" });
      console.log((await table.query({ pk: "p" })).items.length, (await blobs.list("")).items.length);`;
    const command = [
      "-c",
      'ulimit -f 1000 && exec "$@"',
      "sh",
      process.execPath,
      "--input-type=module",
      "-e",
      script,
      join(root, newId()),
    ];
    const { stdout } = await promisify(execFile)("sh", command);
    expect(stdout).toBe("StoreUnavailableError\nStoreUnavailableError\n1 0\n");
  });
});
