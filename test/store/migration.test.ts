// The store in test/fixtures/format-1 was written by the release that had that format.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { openLocal } from "../../lib/adapters/local/open.ts";
import { backUp } from "../../lib/app/backup/backup.ts";
import { sweep } from "../../lib/pipeline/sweep.ts";
import { MINUTE_MS } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { migrate } from "../../lib/store/migration/migrate.ts";
import { testCli } from "../support/cli.ts";
import { dyingAt } from "../support/faults.ts";
import { testHome } from "../support/home.ts";
import { testPorts } from "../support/ports.ts";

const FOLDER = join(import.meta.dirname, "../fixtures/format-1");
const { madeAt, answers } = JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8"));
const LISTS = answers.filter(({ name }) => /^(list(Collections|Incidents|Resources)|getResource)$/.test(name));
const [{ id }] = answers[0].output.items;
const LINKS = answers.find(({ name }) => name === "listResources").output.items;

const storedRows = [];

/** The fixture's rows and files on memory ports, before any migration. */
async function formatOne() {
  if (storedRows.length === 0) {
    const cli = testCli();
    cli.file("store.sqlite", gunzipSync(readFileSync(join(FOLDER, "store/store.sqlite.gz"))));
    const ports = await openLocal({ dataDir: cli.dir, log: console });
    storedRows.push(...(await collect(everyItem((cursor) => ports.table.scan(cursor)))));
    await ports.close();
  }
  const world = testHome({ ports: testPorts({ startMs: Date.parse(madeAt) }) });
  await world.home.table.putMany(storedRows);
  const blobs = join(FOLDER, "store/blobs");
  for (const file of readdirSync(blobs, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const path = join(file.parentPath, file.name);
    await world.home.blobs.put(relative(blobs, path).replaceAll("\\", "/"), readFileSync(path));
  }
  return world;
}

async function expectWhole({ call }) {
  for (const { name, input, output } of LISTS) expect(await call(name, input), name).toMatchObject(output);
  const again = await call("addResources", { id, urls: LINKS.map(({ url }) => url), dryRun: true });
  expect(again.items.map((link) => link.id)).toEqual(LINKS.map((link) => link.id));
}

test("a migration that is killed at any write leaves a whole store, and the next one finishes it", async () => {
  let write = 1;
  for (let isDone = false; !isDone; write++) {
    for (const isUsedMeanwhile of [false, true]) {
      const world = await formatOne();
      isDone = await migrate(dyingAt(world.home, write)).catch((error) =>
        error.message === "killed" ? false : Promise.reject(error),
      );
      if (isUsedMeanwhile) await expectWhole(world);
      expect(await migrate(world.home)).toBe(true);
      await expectWhole(world);
      for (const name of ["urls", "notes"])
        expect((await world.home.table.query({ pk: `c#${id}#${name}` })).items).toEqual([]);
    }
  }
  expect(write).toBeGreaterThan(10);
});

test("a store is edited before its migration, as on AWS, and nothing is lost or doubled", async () => {
  const { home, call } = await formatOne();
  await call("deleteResource", { id: LINKS[0].id });
  await call("updateResource", { id: LINKS[1].id, url: "https://moved.example/", force: true });
  const urls = [LINKS[0].url, LINKS[2].url];
  expect((await call("addResources", { id, urls })).items.map(({ outcome }) => outcome)).toEqual([
    "added",
    "duplicate",
  ]);
  await migrate(home);
  const listed = (await call("listResources", { id })).items.map(({ url }) => url);
  expect(listed).toEqual([...urls, "https://moved.example/"].sort());
});

test("what the earlier version writes after the upgrade has begun is listed and sent", async () => {
  const { home, call } = await formatOne();
  await migrate(home);
  const [{ id: resourceId, url }, now] = [LINKS[0], new Date(home.clock.nowMs()).toISOString()];
  const note = { v: 1, collectionId: id, resourceId, part: "link", stamp: "late" };
  const alert = { v: 1, id: "a".repeat(24), event: "opened", problem: "not-found", collectionId: id, resourceId, url };
  await home.table.transact([
    { update: { pk: `r#${resourceId}`, sk: "resource" }, change: { set: { title: "Late" } } },
    { put: { ...note, pk: `c#${id}#notes`, sk: `${resourceId}#link`, link: { url, title: "Late" } } },
    {
      put: { ...alert, pk: "alerts", sk: alert.id, incidentId: "i", host: "h", since: now, raisedAt: now, reasons: [] },
    },
  ]);
  await sweep(home, { final: true });
  expect((await call("listResources", { id, q: "late" })).total).toBe(1);
  expect(home.mail.sent.map(({ text }) => text)).toEqual([expect.stringContaining(url)]);
  expect((await home.table.query({ pk: "alerts" })).items).toEqual([]);
});

test("a step waits for the earlier version to stop, goes on from its checkpoint, and is run once", async () => {
  const { home } = await formatOne();
  const starts = [];
  async function* run(_, __, checkpoint) {
    starts.push(checkpoint);
    if (!checkpoint) yield { count: 2, checkpoint: "half" };
  }
  const options = { waitMs: 15 * MINUTE_MS, steps: [{ name: "trial", label: "trying", run }] };
  expect(await migrate(home, options)).toBe(false);
  expect(starts).toEqual([]);
  home.clock.advance(15 * MINUTE_MS);
  expect(await migrate(home, { ...options, deadlineMs: 0 })).toBe(false);
  await expect(collect(backUp(home))).rejects.toThrow(/being upgraded/);
  for (const _ of [1, 2]) expect(await migrate(home, options)).toBe(true);
  expect(starts).toEqual([undefined, "half"]);
});

test("the lists that the release imported are listed", async () => {
  const { home, call } = await formatOne();
  await migrate(home);
  const names = new Set(
    storedRows.flatMap((row) => (row.collectionId === id && row.citations) || []).flatMap(({ source }) => source ?? []),
  );
  expect(names.size).toBeGreaterThan(0);
  expect(new Set((await call("listImportedLists", { id })).items.map(({ name }) => name))).toEqual(names);
});
