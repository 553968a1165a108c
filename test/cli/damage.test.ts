import { execFile } from "node:child_process";
import { readdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { testCli } from "../support/cli.ts";
import { testConsole } from "../support/console.ts";
import { guide, TAKEOVER } from "../support/pages.ts";
import { startSite } from "../support/server.ts";

/** Two links with a snapshot each, of which `spoil` is given the first one's. */
async function spoilt(spoil) {
  const site = await startSite({ "/a": guide(), "/b": guide(20) });
  const [cli, url] = [testCli(), `${site.origin}/a`];
  await cli.run("add", "guides", url);
  await cli.run("run");
  const blobs = join(cli.dataDir, "blobs");
  const path = join(
    blobs,
    readdirSync(blobs, { recursive: true }).find((name) => /snapshots.\w+$/.test(name)),
  );
  await cli.run("add", "guides", `${site.origin}/b`);
  await cli.run("run");
  spoil(path, statSync(path).size);
  return { cli, site, url };
}

const CUTS = [
  { name: "emptied", spoil: (path) => truncateSync(path, 0) },
  { name: "cut in its page", spoil: (path) => truncateSync(path, 100) },
];

test.each([
  ...CUTS,
  { name: "cut in its body", spoil: (path, size) => truncateSync(path, size - 50) },
  { name: "deleted", spoil: (path) => rmSync(path) },
])("an export names a snapshot that was $name, and holds the rest", async ({ spoil }) => {
  const { cli, url } = await spoilt(spoil);
  expect(await cli.run("export", "guides", join(cli.dir, "guides.warc.gz"))).toMatchObject({
    status: 2,
    rows: [{ rows: 1 }],
    stderr: expect.stringContaining(`lacks 1 snapshot, damaged or missing in the store: ${url} (`),
  });
});

test.each(CUTS)("a snapshot that was $name is named as damaged, and stops no judging", async ({ spoil }) => {
  const { cli, site, url } = await spoilt(spoil);
  await cli.run("set", "guides", "--sensitivity", "every-change");
  site.routes["/a"] = guide(1);
  expect(await cli.run("run", "--all")).toMatchObject({
    status: 0,
    rows: expect.arrayContaining([expect.objectContaining({ url, alert: true })]),
  });
  expect(await cli.text("diff", "guides", url)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/copy of http.* is damaged.*snapshots\/\w+.*backup/),
  });
});

test("a damaged list of a collection's links is named, and rebuilds itself", async () => {
  const cli = testCli();
  await cli.run("add", "guides", ...Array.from({ length: 100 }, (_, i) => `https://site.example/${i}`));
  const backup = join(cli.dir, "backup");
  const first = join(cli.dir, "first");
  await cli.run("backup", backup);
  // A process remembers the lists that it has written, so another one must write this.
  const main = fileURLToPath(new URL("../../dist/command/main.js", import.meta.url));
  await promisify(execFile)(process.execPath, [main, "restore", backup, "--data", first], { env: cli.environment });
  for (const name of readdirSync(first, { recursive: true }))
    if (/catalogue.\d/.test(name)) truncateSync(join(first, name), 100);
  const { rows, stderr } = await cli.run("status", "guides", "--data", first);
  expect(stderr).toMatch(/catalogue.* is damaged.*rebuilt/);
  expect(rows).toHaveLength(100);
});

test("an incident whose last good snapshot is damaged can still be opened, and says so", async () => {
  const { home, pages, collect, run, pass, call, signIn } = testConsole();
  pages.set("https://site.example/a", guide());
  await collect(["https://site.example/a"]);
  await run();
  const key = (await home.blobs.list("")).items.find((name) => name.includes("/snapshots/"));
  await home.blobs.put(key, (await home.blobs.get(key)).subarray(0, 100));
  pages.set("https://site.example/a", TAKEOVER);
  await pass(72, 6);
  const [{ id }] = (await call("listIncidents", {})).items;
  expect(await (await signIn()).get(`/incidents/${id}`)).toMatchObject({
    status: 200,
    text: expect.stringContaining("is damaged"),
  });
});
