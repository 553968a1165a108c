import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { openLocal } from "../../lib/adapters/local/open.ts";
import { backUp } from "../../lib/app/backup/backup.ts";
import { restore } from "../../lib/app/backup/restore.ts";
import { actorOfToken } from "../../lib/app/tokens.ts";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { testCli } from "../support/cli.ts";
import { testHome } from "../support/home.ts";
import { guide, PARKED } from "../support/pages.ts";

const URLS = ["https://records.example/guide", "https://canal.example/", "https://paused.example/"];

async function inUse() {
  const world = testHome();
  const { call, pages } = world;
  for (const url of URLS) pages.set(url, guide());
  const { id, ids } = await world.collect(URLS);
  await world.run();
  pages.set(URLS[0], guide(1)).set(URLS[1], PARKED);
  await world.pass(48, 6);
  await call("updateResource", { id: ids[2], paused: true });
  await call("decideIncident", { id: (await call("listIncidents", {})).items[0].id, action: "problem" });
  await call("setMember", { id, email: "curator@example.org", role: "curator" });
  await call("createSubscription", { id, channel: "email", target: "curator@example.org" });
  await call("setHostRule", { host: "journals.example", statusOnly: true });
  await world.run();
  const { token } = await call("createToken", { role: "viewer" });
  return { ...world, id, ids, token, bytes: Buffer.concat(await collect(backUp(world.home))) };
}

const everything = ({ call }, { id, ids }) =>
  Promise.all([
    ...["listCollections", "listIncidents", "listPeople", "listTokens", "listHostRules"].map((name) => call(name, {})),
    ...["listResources", "listSubscriptions", "listActivity"].map((name) => call(name, { id })),
    ...ids.flatMap((id) => [call("getResource", { id }), call("listVisits", { id })]),
  ]);

const restoreInto = (home, bytes) => restore(home, "the.backup", () => Readable.from([bytes]));

test("a restored store says all that the first did, and carries on where it left off", async () => {
  const source = await inUse();
  const target = testHome();
  target.home.clock.advance(source.home.clock.nowMs() - target.home.clock.nowMs());
  await restoreInto(target.home, source.bytes);
  expect(await everything(target, source)).toEqual(await everything(source, source));
  expect(await actorOfToken(target.home.table, source.token, 0)).toMatchObject({ role: "viewer" });
  expect((await target.call("addResources", { id: source.id, urls: [URLS[0]] })).items[0].outcome).toBe("duplicate");

  target.pages.set(URLS[0], guide(2)).set(URLS[1], PARKED);
  target.home.clock.advance(DAY_MS);
  expect((await target.run()).map(({ verdict }) => verdict).sort()).toEqual(["abnormal-content", "normal-change"]);
  expect(target.home.mail.sent).toEqual([]);
});

test("a restore that is cut off is finished by the same backup, and by no other", async () => {
  const [source, other] = [await inUse(), await inUse()];
  const { home, call } = testHome();
  const table = { ...home.table, getMany: () => Promise.reject(new Error("cut off")) };
  await expect(restoreInto({ ...home, table }, source.bytes)).rejects.toThrow("cut off");
  await expect(restoreInto(home, other.bytes)).rejects.toThrow("another backup");
  await restoreInto(home, source.bytes);
  expect((await call("listCollections", {})).items).toMatchObject([{ links: 3 }]);
  await expect(restoreInto(home, source.bytes)).rejects.toThrow("has collections already");
});

const edited = (edit) => (bytes) => gzipSync(edit(gunzipSync(bytes).toString()));

test.each([
  { name: "cut short", spoil: (bytes) => bytes.subarray(0, bytes.length - 200), says: "damaged or cut short" },
  {
    name: "with a line missing",
    spoil: edited((text) => text.replace(/\n\{"row".*/, "")),
    says: "damaged or cut short",
  },
  { name: "that is something else", spoil: () => Buffer.from("url,title\n"), says: "not a linkdrift backup" },
  { name: "that is empty", spoil: () => Buffer.of(), says: "not a linkdrift backup" },
  { name: "from a newer version", spoil: edited((text) => text.replace(/"v":\d+/, '"v":99')), says: "newer linkdrift" },
])("a backup $name is refused before anything is written", async ({ spoil, says }) => {
  const { home } = testHome();
  await expect(restoreInto(home, spoil((await inUse()).bytes))).rejects.toThrow(says);
  expect([(await home.table.scan()).items, (await home.blobs.list("")).items]).toEqual([[], []]);
});

test("the commands move a data folder, and an empty store does not overwrite a backup", async () => {
  const [from, to] = [testCli(), testCli()];
  const file = join(from.dir, "linkdrift.backup");
  await from.run("add", "guides", ...URLS);
  expect((await from.run("backup", file)).status).toBe(0);
  expect(statSync(file).mode & 0o077).toBe(0);

  const good = readFileSync(file);
  expect((await to.run("backup", file)).status).toBe(2);
  expect([readFileSync(file).equals(good), existsSync(to.dataDir)]).toEqual([true, false]);
  expect((await to.run("restore", file)).status).toBe(0);
  expect(await to.run("status", "guides")).toEqual(await from.run("status", "guides"));
});

test("a collection that was being deleted does not come back in part", async () => {
  const { call, home, id, ids } = await inUse();
  await call("deleteCollection", { id });
  const target = testHome();
  await restoreInto(target.home, Buffer.concat(await collect(backUp(home))));
  for (const resourceId of ids) expect((await target.home.table.query({ pk: `r#${resourceId}` })).items).toEqual([]);
  expect((await target.home.blobs.list("resources/")).items).toEqual([]);
});

test("a data folder that is half restored is refused by every command but restore", async () => {
  const [source, cli] = [await inUse(), testCli()];
  const file = cli.file("whole.backup", source.bytes);
  const ports = await openLocal({ dataDir: cli.dataDir, log: source.home.log });
  const table = { ...ports.table, getMany: () => Promise.reject(new Error("cut off")) };
  await expect(restoreInto({ ...ports, table }, source.bytes)).rejects.toThrow("cut off");
  await expect(collect(backUp(ports))).rejects.toThrow("half restored");
  await ports.close();
  for (const args of [["list"], ["add", "guides", URLS[0]], ["run"], ["backup", file]])
    expect(await cli.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining("half restored") });
  expect((await cli.run("restore", file)).status).toBe(0);
  expect((await cli.run("list")).rows).toMatchObject([{ links: 3 }]);
});

test("a backup is not written over the store", async () => {
  const cli = testCli();
  await cli.run("add", "guides", URLS[0]);
  expect((await cli.run("backup", join(cli.dataDir, "store.sqlite"))).status).toBe(2);
  expect((await cli.run("list")).rows).toMatchObject([{ links: 1 }]);
});

test("a data folder that cannot be looked into is not taken for an empty one", async () => {
  const cli = testCli();
  const dataDir = cli.file("a-file", "");
  expect(await cli.run("list", "--data", dataDir)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(dataDir),
  });
});
