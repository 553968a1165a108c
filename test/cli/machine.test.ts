// The machine that linkdrift runs on goes wrong: its clock, its disk, its files.
import { execFile, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { testCli } from "../support/cli.ts";
import { guide } from "../support/pages.ts";
import { startSite } from "../support/server.ts";

const built = (path) => new URL(`../../dist/${path}`, import.meta.url);

async function watching() {
  const site = await startSite({ "/guide": guide() });
  const cli = testCli({ LINKDRIFT_ADMIN_EMAIL: "admin@example.org" });
  await cli.run("add", "guides", `${site.origin}/guide`);
  await cli.run("run");
  const mail = () => {
    const folder = join(cli.dataDir, "mail");
    return existsSync(folder) ? readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8")) : [];
  };
  return { cli, site, mail, url: `${site.origin}/guide` };
}

describe("a wrong clock", () => {
  /** Answers with a function that puts the clock so many days off. It goes on ticking. */
  function ownClock() {
    const { now } = Date;
    let offMs = 0;
    const spy = vi.spyOn(Date, "now").mockImplementation(() => now() + offMs);
    onTestFinished(() => spy.mockRestore());
    return (days) => {
      offMs = days * DAY_MS;
    };
  }

  test.each([
    { name: "one run", runs: [[365]] },
    { name: "one run of everything", runs: [[365, "--all"]] },
    { name: "three days' runs", runs: [[365], [366], [367]] },
  ])("after $name a year ahead, monitoring goes on, and the operator is told", async ({ runs }) => {
    const setDays = ownClock();
    const { cli, site, mail, url } = await watching();
    for (const [days, ...options] of runs) {
      setDays(days);
      expect((await cli.run("run", ...options)).rows).toHaveLength(1);
    }
    setDays(0);
    expect(await cli.run("run")).toMatchObject({ status: 0, rows: [{ url }], stderr: expect.stringMatching(/clock/) });
    expect(mail()).toEqual([expect.stringMatching(/clock/)]);
    expect(await cli.run("run", "--all")).toMatchObject({
      rows: [{ url }],
      stderr: expect.not.stringMatching(/clock/),
    });

    delete site.routes["/guide"];
    for (const days of [1.1, 1.5, 2.2, 2.6]) {
      setDays(days);
      await cli.run("run");
    }
    expect((await cli.run("status", "guides")).rows).toMatchObject([{ health: "problem" }]);
    const times = (await cli.run("history", "guides", url)).rows.map(({ time }) => Date.parse(time));
    expect(times.length).toBeGreaterThanOrEqual(runs.length + 6);
    expect(Math.max(...times)).toBeLessThanOrEqual(Date.now());
  });

  test("a server carries on by itself once the clock is put right", async () => {
    const setDays = ownClock();
    const { cli, mail, url } = await watching();
    setDays(365);
    await cli.run("run");
    setDays(0);
    await cli.serve();
    const times = async () => (await cli.run("history", "guides", url)).rows.map(({ time }) => Date.parse(time));
    await expect.poll(times).toHaveLength(3);
    expect(Math.max(...(await times()))).toBeLessThanOrEqual(Date.now());
    await expect.poll(mail).toEqual([expect.stringMatching(/clock/)]);
  });

  test("an incident that opened under it keeps its visit, and can be decided", async () => {
    const setDays = ownClock();
    const { cli, site, url } = await watching();
    delete site.routes["/guide"];
    for (const days of [365, 365.3, 366.1]) {
      setDays(days);
      await cli.run("run");
    }
    setDays(2);
    await cli.run("run");
    const [{ health, incident }] = (await cli.run("status", "guides")).rows;
    expect([health, Date.parse(incident.since) <= Date.now()]).toEqual(["problem", true]);
    const [{ visitId }] = (await cli.run("incidents")).rows;
    expect((await cli.run("history", "guides", url)).rows.map(({ id }) => id)).toContain(visitId);
    expect((await cli.run("triage", "problem", incident.id)).status).toBe(0);
  });

  test("a link that was added under it is visited", async () => {
    const setDays = ownClock();
    const { cli, site } = await watching();
    setDays(365);
    await cli.run("add", "guides", `${site.origin}/other`);
    setDays(0);
    expect((await cli.run("run")).rows.map(({ url }) => url)).toContain(`${site.origin}/other`);
  });

  test("one that is behind all that is stored changes nothing, unless it is vouched for", async () => {
    const setDays = ownClock();
    const { cli, url } = await watching();
    const history = async () => (await cli.run("history", "guides", url)).rows;
    const before = await history();
    setDays(-365);
    expect(await cli.run("run")).toMatchObject({ status: 2, stderr: expect.stringMatching(/--trust-clock/) });
    expect(await history()).toEqual(before);
    expect(await cli.run("run", "--trust-clock")).toMatchObject({ status: 0, rows: [{ url }] });
  });
});

test.runIf(process.platform === "linux").each([
  { name: "is full", script: 'exec "$@" > /dev/full' },
  // The limit on a file's size is in blocks of 512 bytes, and the store's files stay under it.
  { name: "fills up in the last write", script: 'head -c 8388600 /dev/zero > out; ulimit -f 16384; exec "$@" >> out' },
])("when the disk under standard output $name, the run says so and still sends its alerts", async ({ script }) => {
  const { cli, site, mail } = await watching();
  await cli.run("set", "guides", "--sensitivity", "every-change");
  site.routes["/guide"] = guide(1);
  const command = [process.execPath, fileURLToPath(built("command/main.js")), "run", "--all", "--format", "jsonl"];
  const ended = await new Promise((resolve) =>
    execFile(
      "sh",
      ["-c", script, "sh", ...command],
      { cwd: cli.dir, env: { ...cli.environment, PATH: process.env.PATH } },
      (error, _, stderr) => resolve({ status: error?.code, stderr }),
    ),
  );
  expect(ended).toEqual({ status: 2, stderr: expect.stringMatching(/output could not be written/) });
  expect(ended.stderr).not.toMatch(/^ +at /m);
  expect(mail()).toHaveLength(1);
});

test.each([
  { name: "empty", spoil: (path) => writeFileSync(path, ""), sizeBytes: 0 },
  { name: "missing", spoil: rmSync, sizeBytes: undefined },
])("a store that is $name beside its snapshots is not taken for a new one", async ({ spoil, sizeBytes }) => {
  const { cli, url } = await watching();
  const store = join(cli.dataDir, "store.sqlite");
  spoil(store);
  for (const args of [["run"], ["list"], ["add", "guides", url]])
    expect(await cli.text(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/store\.sqlite.*backup/),
    });
  expect(statSync(store, { throwIfNoEntry: false })?.size).toBe(sizeBytes);
});

test("a backup clears away what a killed one left, but no other file", async () => {
  const { cli } = await watching();
  const killed = `const { saveWhole } = await import(${JSON.stringify(built("lib/cli/files.js"))});
    await saveWhole(process.argv[1], (async function* () {
      yield Buffer.alloc(100_000);
      yield Buffer.alloc(1);
      process.kill(process.pid, "SIGKILL");
    })());`;
  spawnSync(process.execPath, ["--input-type=module", "-e", killed, join(cli.dir, "monday.backup")]);
  const parts = () => readdirSync(cli.dir).filter((name) => name.endsWith(".part"));
  expect(parts()).toHaveLength(1);
  utimesSync(cli.file("film.mp4.part", ""), 0, 0);
  expect((await cli.text("backup", join(cli.dir, "tuesday.backup"))).status).toBe(0);
  expect(parts()).toEqual(["film.mp4.part"]);
});
