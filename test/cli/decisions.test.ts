import { expect, test } from "vitest";
import { range } from "../../lib/stats/descriptive.ts";
import { testCli } from "../support/cli.ts";
import { guide, TAKEOVER } from "../support/pages.ts";
import { startSite } from "../support/server.ts";

test("triage and pause cover all that match, and undo takes either back", async () => {
  const paths = range(12).map((index) => `/${index % 2 ? "maps" : "wills"}/${index}`);
  const serving = (body) => Object.fromEntries(paths.map((path) => [path, body]));
  const site = await startSite(serving(guide()));
  const { run } = testCli();
  const open = async () => (await run("incidents")).rows;
  const undo = ({ stderr }) => run("undo", stderr.match(/linkdrift undo (\w+)/)[1]);
  await run("add", "guides", ...paths.map((path) => site.origin + path));
  await run("run");
  const seenAt = new Date().toISOString();
  Object.assign(site.routes, serving(TAKEOVER));
  for (const _ of range(3)) await run("run", "--all");
  const before = await open();
  expect(before).toHaveLength(12);

  for (const [command, left] of [
    [["triage", "fine", "--all", "--search", "maps"], 6],
    [["triage", "stop", ...before.slice(1).map(({ id }) => id)], 1],
    [["pause", "guides", "--search", "wills"], 6],
  ]) {
    const done = await run(...command);
    expect([done.status, done.rows.length, (await open()).length]).toEqual([0, 12 - left, left]);
    expect((await undo(done)).status).toBe(0);
    expect(await open()).toEqual(before);
  }

  expect((await run("triage", "fine", before[0].id, "--seen-at", seenAt)).stderr).toContain("changed since you saw it");
  expect((await run("triage", "fine")).stderr).toContain("Either name the incidents");
  expect(await open()).toEqual(before);
});
