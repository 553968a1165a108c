import { expect, test } from "vitest";
import { testCli } from "../support/cli.ts";
import { guide } from "../support/pages.ts";
import { redirect, reply, startSite } from "../support/server.ts";

test("the first run's findings are told, and mended from the command line", async () => {
  const routes = { "/old": redirect("/new", 301), "/new": guide(), "/found": guide(1) };
  const { origin } = await startSite({ ...routes, "/walled": reply("No", { status: 403 }) });
  const { run } = testCli();
  const [dead, found] = [`${origin}/dead`, `${origin}/found`];
  await run("add", "guides", dead, `${origin}/old`, `${origin}/walled`);
  await run("add", "theses", dead);
  expect((await run("run")).stderr).toMatch(
    /0 alerts.*guides: The first check found 1 problem.*1 page moved for good/s,
  );
  expect((await run("status", "guides")).stderr).toContain("1 problem, awaiting confirmation");
  expect(await run("incidents")).toMatchObject({ rows: [], stderr: expect.stringContaining("2 problems") });
  expect((await run("replacements", "guides")).rows).toMatchObject([{ url: dead }]);

  expect(await run("replace", "guides", dead, `${origin}/typo`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/HTTP 404.*force/),
  });
  expect((await run("replace", "guides", dead, found)).stderr).toContain('also in "theses"');
  await run("replace-elsewhere", "guides", found);
  await run("moves", "guides", "--accept");
  await run("vouch", "guides", "--host", "127.0.0.1");
  await run("run");
  expect((await run("list")).rows).toMatchObject([{ totals: { healthy: 3 } }, { totals: { healthy: 1 } }]);
  await run("vouch", "guides", `${origin}/walled`, "--undo");
  expect((await run("status", "guides", "--health", "unchecked")).rows).toHaveLength(1);
});
