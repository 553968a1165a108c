import { expect, test } from "vitest";
import { OPERATOR } from "../../lib/app/access.ts";
import { callAs } from "../../lib/app/registry.ts";
import { openDemo } from "../../lib/cli/demo.ts";
import { testPorts } from "../support/ports.ts";

test("the demonstration's events are all found by the pipeline, and every tab has something to show", async () => {
  const { log, logged } = testPorts();
  const home = await openDemo({ log, progress: { show() {}, clear() {} } }, "http://127.0.0.1");
  const call = callAs({ home, actor: OPERATOR });
  const { items } = await call("listIncidents", {});
  expect(items.map(({ host }) => host.replace(".example", "")).sort()).toEqual([
    ...["canal-society", "county-museum", "county-museum", "county-museum", "drought-portal"],
    ...["flood-atlas", "history-daily", "mining-heritage", "old-harbour"],
  ]);

  // Two of the museum's pages have moved, and the third is gone.
  const found = [];
  for (const { id } of items.filter(({ host }) => host === "county-museum.example"))
    found.push(...(await call("getReplacements", { id })).items.filter(({ kind }) => kind === "same"));
  expect(found.map(({ source, url }) => `${source} ${url}`).sort()).toEqual([
    "sitemap https://county-museum.example/explore/glass-plate-photographs",
    "sitemap https://county-museum.example/explore/trade-directories",
  ]);

  const { id } = (await call("listCollections", {})).items.find(({ name }) => name === "Local history guide");
  const listed = async (name, input = {}) => (await call(name, { id, ...input })).items;
  expect((await listed("listChanges")).flatMap(({ termsLost }) => termsLost)).toEqual(["free of charge"]);
  expect((await listed("listChangeGroups")).filter(({ pages }) => pages > 3)).toHaveLength(1);
  expect((await listed("listFixes")).map(({ fixed }) => fixed)).toEqual([2, 2]);
  expect(await listed("listCitations", { state: "to-fix" })).toMatchObject([{ owner: "Family history desk" }]);
  expect((await listed("listSuggestions")).map(({ title }) => title)).toContain("A guide to manorial records");
  const { terms } = (await call("getTopic", { id })).topic;
  expect(terms).toContain("parish");
  expect(terms.filter((term) => /^(regist|famili|archiv|counti)$/.test(term))).toEqual([]);
  expect((await listed("listJobs")).filter(({ error }) => error)).toEqual([]);
  expect(logged.filter(({ level }) => level !== "info")).toEqual([]);
});
