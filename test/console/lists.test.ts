import { expect, test } from "vitest";
import { testConsole } from "../support/console.ts";

const at = (path) => `https://example.org/${path}`;

async function curating() {
  const { call, signIn, runJobs } = testConsole();
  const { id } = await call("createCollection", { name: "Guides" });
  const me = await signIn();
  async function open(path) {
    await runJobs();
    return { path, text: (await me.get(path)).text };
  }
  async function bring(source, paths, dryRun = false) {
    const job = await call("startImport", { id, source, dryRun, text: [...paths].map(at).join("\n") });
    return open(`/collections/${id}/${dryRun ? "previews" : "imports"}/${job.id}`);
  }
  const send = async (action, fields = {}) => open((await me.post(action, fields)).location);
  const paused = async () => (await call("listResources", { id, health: "paused" })).items.map(({ url }) => url);
  await bring("list.csv", "abcd");
  return { id, bring, send, paused };
}

test("a preview asks whether the list replaces an earlier one, and then shows what that retires", async () => {
  const { bring, send, paused } = await curating();
  expect((await bring("other.csv", "xyz", true)).text).toMatch(/Does it replace an earlier list.*If it is a later/s);
  expect((await bring("list.csv", "abc", true)).text).not.toContain("Does it replace");
  const asked = await bring("list (1).csv", "abce", true);
  expect(asked.text).toMatch(/It probably replaces list.csv.*3 of its 4 links/s);
  const shown = await send(`${asked.path}/replaces`, { replaces: "list.csv" });
  expect(shown.text).toMatch(/It will replace list.csv.*Retire 1 link/s);
  expect((await send(shown.path, { retire: "on" })).text).toContain("in place of list.csv");
  expect(await paused()).toEqual([at("d")]);
});

test("a list that was imported twice is mended afterwards", async () => {
  const { id, bring, send, paused } = await curating();
  await bring("list (1).csv", "abce");
  const compared = await send(`/collections/${id}/lists`);
  expect(compared.text).toContain("3 links with list.csv, which may be the same list");
  const names = { earlier: "list.csv", later: "list (1).csv" };
  const preview = await send(compared.path, names);
  expect([preview.text.includes(at("d")), await paused()]).toEqual([true, []]);
  expect((await send(preview.path, { ...names, retire: "on" })).text).toContain("You retired 1 link");
  expect(await paused()).toEqual([at("d")]);
});
