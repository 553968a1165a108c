import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testCli } from "../support/cli.ts";
import { reply, startSite } from "../support/server.ts";

async function serving(cli) {
  const { token } = (await cli.run("token", "create", "--role", "admin")).rows[0];
  return ["--server", await cli.serve(), "--token", token];
}

test.each([
  { name: "on this machine", where: async () => [] },
  { name: "on a server", where: serving },
])("a list is imported, rewritten and exported $name", async ({ where }) => {
  const [cli, { origin }] = [testCli(), await startSite({ "/new/1": reply("Members only", { status: 403 }) })];
  const flags = await where(cli);
  const run = (...args) => cli.run(...args, ...flags);
  const list = cli.file("list.csv", `ID,URL\nb1,${origin}/old/1\nb2,oops`);
  const outcomes = [{ outcome: "added" }, { outcome: "invalid", where: "row 3" }];
  expect((await run("import", "guides", list, "--dry-run")).rows).toMatchObject(outcomes);
  expect((await run("list")).rows).toEqual([]);
  expect((await run("import", "guides", list)).rows).toMatchObject(outcomes);
  expect((await run("import", "guides", list, "--dry-run")).rows[0].outcome).toBe("duplicate");
  expect((await run("rewrite", "guides", "/old/", "/new/")).rows).toMatchObject([{ outcome: "rewritten" }]);
  const file = join(cli.dir, "fixes.csv");
  expect((await run("export", "guides", file, "--changes")).rows).toMatchObject([{ rows: 1 }]);
  expect(readFileSync(file, "utf8")).toContain(`${origin}/old/1,${origin}/new/1,replaced,b1`);
});

test("a dry run of a first import does not even make the data folder", async () => {
  const [cli, site] = [testCli(), await startSite({ "/map": "<urlset><url><loc>/a</loc></url></urlset>" })];
  expect(await cli.run("import", "site", `${site.origin}/map`, "--dry-run")).toMatchObject({
    status: 0,
    rows: [{ url: `${site.origin}/a`, outcome: "added" }],
  });
  expect(existsSync(cli.dataDir)).toBe(false);
});

test("a sitemap is followed, listed and unfollowed", async () => {
  const [cli, site] = [testCli(), await startSite({ "/map": "<urlset><url><loc>/a</loc></url></urlset>" })];
  const url = `${site.origin}/map`;
  expect((await cli.run("follow", "site", url)).rows).toMatchObject([{ url: `${site.origin}/a`, outcome: "added" }]);
  expect((await cli.run("follow", "site")).rows).toMatchObject([{ url, everyHours: 24 }]);
  await cli.run("unfollow", "site", url);
  expect((await cli.run("follow", "site")).rows).toEqual([]);
});

test.each([
  { args: ["import", "guides", "absent.csv"], message: /absent.csv: There is no such file/ },
  { args: ["export", "guides", "report.xls"], message: /End the file's name/ },
  { args: ["export", "guides", "no/such/folder/report.csv"], message: /folder does not exist/ },
])("$args.0 with $args.2 says what is wrong", async ({ args, message }) => {
  const cli = testCli();
  await cli.run("add", "guides", "http://127.0.0.1/");
  expect(await cli.run(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
