// Kills the command with SIGKILL while it imports, runs and restores, and checks that nothing is lost or done twice.
// With --small-disk, a folder on a file system of about 64 MB, it also fills that disk during a run.
// With --earlier, the dist/lib/cli/main.js of an earlier release, it also kills the migration of a store which that wrote.
import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statfsSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import PostalMime from "postal-mime";
import { seededRandom } from "../dist/lib/stats/random.js";
import { generatedPage, linkdrift, serveHosts, start } from "./lib/command.mjs";

const { values: options } = parseArgs({
  options: { kills: { type: "string", default: "100" }, "small-disk": { type: "string" }, earlier: { type: "string" } },
});
const [LINKS, LISTED, MINUTE_MS, DAY_MS] = [120, 5000, 60_000, 86_400_000];
const PARKED = "<title>This domain is for sale</title><h1>This domain is for sale</h1><p>Buy this domain.</p>";

const random = seededRandom(1);
const dir = mkdtempSync(join(tmpdir(), "kills-"));
let [day, aheadMs, stores] = [0, 0, 0];
// Link N is sold on day N + 1, for as long as there are days.
const isSold = (number) => number < day;
const hosts = await serveHosts(20, (number) => (isSold(number) ? PARKED : generatedPage(number, day)));
const urls = Array.from({ length: LISTED }, (_, number) => hosts.urlOf(number));
const listOf = (count) => {
  writeFileSync(join(dir, `${count}.txt`), urls.slice(0, count).join("\n"));
  return join(dir, `${count}.txt`);
};

/** Each start is two minutes after the last, by which time a killed process's leases have run out. */
function settingsFor(data) {
  aheadMs += 2 * MINUTE_MS;
  // Files' times move with the clock, or the plan of a sweep that was just killed would be thrown away as weeks old.
  const [scratch, now] = [join(data, "blobs/scratch"), new Date(Date.now() + aheadMs)];
  for (const name of existsSync(scratch) ? readdirSync(scratch, { recursive: true }) : [])
    utimesSync(join(scratch, name), now, now);
  return { env: { LINKDRIFT_DATA: data, CLOCK_AHEAD_MS: aheadMs }, preload: ["./shifted-clock.mjs"] };
}
const finish = (data, ...args) => linkdrift(args, settingsFor(data));
const freshStore = () => join(dir, `store-${stores++}`);
const startUp = (await finish(freshStore(), "list")).seconds;

/** Whether it was still running. The moment is any after start-up, up to the `seconds` that the work takes. */
async function kill(data, seconds, ...args) {
  const { child, ended } = start(args, settingsFor(data));
  await Promise.race([ended, setTimeout(1000 * (0.7 * startUp + random() * (seconds - 0.7 * startUp)))]);
  child.kill("SIGKILL");
  return (await ended).signal === "SIGKILL";
}

async function killImports(wanted) {
  const list = listOf(LISTED);
  const { seconds } = await finish(freshStore(), "import", "guides", list);
  for (let kills = 0, turn = 0; kills < wanted; turn++) {
    const [data, command] = [freshStore(), turn % 2 ? "add" : "import"];
    for (let again = 0; again < 3 && kills < wanted; again++)
      kills += await kill(data, seconds / (again + 1), command, "guides", list);
    await finish(data, command, "guides", list);
    assert.deepEqual((await finish(data, "status", "guides")).rows.map(({ url }) => url).sort(), urls.toSorted());
    rmSync(data, { recursive: true });
  }
}

async function checkWatched(data, soldBy) {
  const { rows } = await finish(data, "status", "guides");
  const mail = join(data, "mail");
  const letters = await Promise.all(readdirSync(mail).map((name) => PostalMime.parse(readFileSync(join(mail, name)))));
  assert.equal(rows.length, LINKS);
  for (const { url, visits, incident } of rows) {
    const number = urls.indexOf(url);
    const told = letters.filter(({ text }) => text.split(/\s+/).includes(url)).length;
    if (isSold(number)) assert.ok(visits > day, `${url} lost a visit`);
    else assert.equal(visits, day + 1, `${url} was not visited once a day`);
    if (number < soldBy || !isSold(number))
      assert.deepEqual([incident?.problem, told], number < soldBy ? ["parked", 1] : [undefined, 0], url);
  }
}

async function killRuns(data, wanted) {
  await finish(data, "add", "guides", listOf(LINKS));
  const { seconds } = await finish(data, "run");
  for (let kills = 0; kills < wanted; ) {
    [day, aheadMs] = [day + 1, aheadMs + DAY_MS];
    for (let again = 0; again < 5 && kills < wanted; again++) kills += await kill(data, seconds, "run");
    await finish(data, "run");
  }
  await checkWatched(data, day - 1);
}

async function killRestores(from, wanted) {
  const backup = join(dir, "all.backup");
  await finish(from, "backup", backup);
  const expected = (await finish(from, "status", "guides")).rows;
  const { seconds } = await finish(freshStore(), "restore", backup);
  for (let kills = 0; kills < wanted; ) {
    const data = freshStore();
    for (let again = 0; again < 3 && kills < wanted; again++) kills += await kill(data, seconds, "restore", backup);
    const last = await start(["restore", backup], settingsFor(data)).ended;
    assert.ok(last.status === 0 || last.stderr.includes("has collections already"), last.stderr);
    assert.deepEqual((await finish(data, "status", "guides")).rows, expected);
  }
}

/** Any command migrates the store that it opens. Some links have been visited, and some of those have an incident. */
async function killMigrations(main, wanted) {
  const written = freshStore();
  const earlier = (...args) => linkdrift(args, { ...settingsFor(written), main });
  day = 5;
  await earlier("add", "guides", listOf(LINKS));
  for (const _ of ["seen", "confirmed"]) {
    await earlier("run");
    aheadMs += DAY_MS;
  }
  await earlier("add", "guides", listOf(LISTED));
  const stateOf = ({ rows }) =>
    rows.map(({ id, url, title, health, visits, incident }) => [id, url, title, health, visits, incident]);
  const expected = stateOf(await earlier("status", "guides"));
  const copy = () => {
    const data = freshStore();
    cpSync(written, data, { recursive: true });
    return data;
  };
  const { seconds } = await finish(copy(), "list");
  for (let kills = 0; kills < wanted; ) {
    const data = copy();
    for (let again = 0; again < 3 && kills < wanted; again++) kills += await kill(data, seconds / (again + 1), "list");
    assert.deepEqual(stateOf(await finish(data, "status", "guides")), expected);
    assert.ok(
      (await finish(data, "add", "guides", listOf(LISTED))).rows.every(({ outcome }) => outcome === "duplicate"),
    );
    rmSync(data, { recursive: true });
  }
  console.log(`${wanted} kills in migrations of ${LISTED} links: nothing lost or doubled.`);
}

/** Each day leaves the run a different amount of room, from none up. */
async function fillDisk(folder) {
  const [data, filler] = [mkdtempSync(join(folder, "store-")), join(folder, "filler")];
  day = 0;
  await finish(data, "add", "guides", listOf(LINKS));
  await finish(data, "run");
  let stopped = 0;
  for (const roomBytes of [0, 50_000, 200_000, 400_000]) {
    [day, aheadMs] = [day + 1, aheadMs + DAY_MS];
    const { bavail, bsize } = statfsSync(folder);
    writeFileSync(filler, Buffer.alloc(bavail * bsize - roomBytes));
    const { status, stderr } = await start(["run"], settingsFor(data)).ended;
    assert.ok(status === 0 || (status === 2 && /disk|space|room/i.test(stderr)), `${status}: ${stderr}`);
    stopped += status === 2;
    rmSync(filler);
    await finish(data, "run");
  }
  await checkWatched(data, day - 1);
  rmSync(data, { recursive: true });
  console.log(`A full disk stopped ${stopped} of 4 runs with a clear message, and the next run lost nothing.`);
}

try {
  const kills = Number(options.kills);
  const [imports, restores] = [Math.round(kills / 4), Math.round(kills / 5)];
  const watched = freshStore();
  await killImports(imports);
  await killRuns(watched, kills - imports - restores);
  await killRestores(watched, restores);
  console.log(
    `${kills} kills (${imports} in imports, ${restores} in restores, the rest in runs over ${day} days): nothing lost or doubled.`,
  );
  if (options.earlier) await killMigrations(options.earlier, Math.ceil(kills / 4));
  if (options["small-disk"]) await fillDisk(options["small-disk"]);
} finally {
  hosts.close();
  rmSync(dir, { recursive: true });
}
