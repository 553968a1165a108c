import { expect, test, vi } from "vitest";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { addLinks } from "../../lib/store/links.ts";
import { testHome } from "../support/home.ts";
import { guide } from "../support/pages.ts";

const URL = "https://records.example/guide";

test("each link gets its own outcome, and a bad one stops no other", async () => {
  const { call } = testHome();
  const { id } = await call("createCollection", { name: "Guides" });
  const urls = [
    ` ${URL}#top`,
    "ftp://records.example/",
    "HTTPS://Records.Example:443/guide",
    `${URL}#/route`,
    `${URL}?${"x".repeat(4000)}`,
  ];
  const { items } = await call("addResources", { id, urls });
  expect(items.map(({ outcome }) => outcome)).toEqual(["added", "invalid", "duplicate", "added", "invalid"]);
  expect(items[4].reason).toMatch(/4000|4,000|long/);
  expect((await call("listResources", { id })).items.map(({ url }) => url)).toEqual([URL, `${URL}#/route`]);
});

test("adding again keeps the curator's edits and gains the new citation", async () => {
  const { call, collect } = testHome();
  const { id, ids } = await collect([{ url: URL, title: "Imported", citedBy: { recordId: "b1" } }]);
  await call("updateResource", { id: ids[0], title: "Edited" });
  const again = ["b1", "b2"].map((recordId) => ({ url: URL, title: "Imported", citedBy: { recordId } }));
  await call("addResources", { id, urls: again });
  expect(await call("getResource", { id: ids[0] })).toMatchObject({
    title: "Edited",
    citations: [{ recordId: "b1" }, { recordId: "b2" }],
  });
});

test("two people adding the same links at once add each once", async () => {
  const { call, collect } = testHome();
  const { id } = await collect([]);
  const urls = Array.from({ length: 35 }, (_, i) => `${URL}/${i}`);
  const both = await Promise.all([urls, urls.toReversed()].map((some) => call("addResources", { id, urls: some })));
  expect(both.flatMap(({ items }) => items).filter(({ outcome }) => outcome === "added")).toHaveLength(35);
  expect((await call("getCollection", { id })).links).toBe(35);
});

test.each([
  { name: "words in any order, without accents", filters: { q: "REGISTRES eglise" }, found: ["a"] },
  { name: "a host, but not one that only contains it", filters: { host: "b.example" }, found: ["b"] },
  { name: "an owner in any case", filters: { owner: "Curator@example.org" }, found: ["b"] },
  { name: "a tag", filters: { tag: "maps" }, found: ["a", "web"] },
  { name: "an address as typed", filters: { url: "a.example" }, found: ["a"] },
])("a search by $name", async ({ filters, found }) => {
  const { call, collect } = testHome();
  const { id } = await collect([
    { url: "https://a.example/", title: "Église: registres", tags: ["maps"] },
    { url: "https://b.example/", owner: "curator@example.org" },
    { url: "https://web.example/", tags: ["maps"] },
  ]);
  const { items, total } = await call("listResources", { id, ...filters });
  expect(items.map(({ url }) => url)).toEqual(found.map((name) => `https://${name}.example/`));
  expect(total).toBe(found.length);
});

test("a name is unique in any case, and is freed by a rename", async () => {
  const { call } = testHome();
  const { id } = await call("createCollection", { name: "Guides" });
  await expect(call("createCollection", { name: "guides" })).rejects.toMatchObject({ kind: "conflict" });
  await call("updateCollection", { id: "GUIDES", name: "Maps" });
  expect((await call("createCollection", { name: "guides" })).id).not.toBe(id);
});

test("a setting is kept until null clears it, and a bad one is refused by name", async () => {
  const { call, collect } = testHome();
  const { id } = await collect([]);
  await call("updateCollection", { id, watching: { everyHours: 6, watch: "main" } });
  expect((await call("updateCollection", { id, watching: { watch: null } })).watching).toEqual({ everyHours: 6 });
  await expect(call("updateCollection", { id, watching: { everyHours: 0 } })).rejects.toThrow(/watching.everyHours/);
  await expect(call("updateCollection", { id, watching: { watch: "main[" } })).rejects.toMatchObject({
    kind: "invalid",
  });
});

test("deleting a collection leaves nothing of it but the record of its jobs", async () => {
  const { call, collect: add, pages, run, runJobs, home } = testHome();
  const urls = Array.from({ length: 110 }, (_, i) => `https://site-${i}.example/`);
  for (const url of urls.slice(0, 3)) pages.set(url, guide());
  const { id, ids } = await add(urls);
  await run();
  const job = await call("deleteCollection", { id });
  expect((await call("listCollections", {})).items).toEqual([]);
  await runJobs();

  expect(await call("getJob", { id: job.id })).toMatchObject({ state: "done", result: { removed: 110 } });
  const rows = await collect(everyItem((cursor) => home.table.scan(cursor)));
  expect(rows.filter(({ pk, sk }) => [id, ...ids].some((gone) => (pk + sk).includes(gone)))).toEqual([]);
  expect((await home.blobs.list("")).items).toEqual([]);
});

test("check now and check all bring visits forward", async () => {
  const { call, collect, pages, run, runJobs, pass } = testHome();
  pages.set("https://records.example/*", guide());
  const { id, ids } = await collect([URL, `${URL}/2`]);
  await run();
  await pass(1);
  await call("checkResource", { id: ids[0] });
  expect(await run()).toMatchObject([{ url: URL }]);
  await pass(1);
  await call("checkCollection", { id });
  await runJobs();
  expect(await run()).toHaveLength(2);
});

test("a link of a paused collection cannot be checked now", async () => {
  const { call, collect } = testHome();
  const { id, ids } = await collect([URL]);
  await call("updateCollection", { id, paused: true });
  await expect(call("checkResource", { id: ids[0] })).rejects.toThrow('"Guides" is paused');
  await expect(call("changeResources", { id, action: "check", ids })).rejects.toThrow('"Guides" is paused');
});

test("a collection's shorter interval does not wait for the longer one to run out", async () => {
  const { call, collect, pages, run, runJobs, pass } = testHome();
  pages.set(URL, guide());
  const { id } = await collect([URL]);
  await call("updateCollection", { id, watching: { everyHours: 365 * 24 } });
  await run();
  await call("updateCollection", { id, watching: { everyHours: null } });
  await runJobs();
  expect(await pass(23)).toEqual([]);
  expect(await pass(1)).toMatchObject([{ url: URL }]);
});

test("a removal that is cut off is finished by the next run", async () => {
  const { call, collect: add, pages, run, home } = testHome();
  pages.set(URL, guide());
  const { ids } = await add([URL]);
  await run();
  vi.spyOn(home.blobs, "list").mockRejectedValueOnce(new Error("killed"));
  vi.spyOn(home.table, "deleteMany").mockRejectedValueOnce(new Error("killed"));
  await expect(call("deleteResource", { id: ids[0] })).rejects.toThrow("killed");
  await run();
  expect((await home.table.query({ pk: `r#${ids[0]}` })).items).toEqual([]);
  expect((await home.blobs.list("resources/")).items).toEqual([]);
});

test.each([
  { input: {}, says: "name: must be given" },
  { input: { name: " " }, says: "name: must not be empty" },
  { input: { name: "x".repeat(101) }, says: "name: must have at most 100 characters" },
  { input: { name: "Guides", watching: { everyHours: 0.5 } }, says: "watching.everyHours: must be at least 1" },
])("a refusal says $says", async ({ input, says }) => {
  await expect(testHome().call("createCollection", input)).rejects.toThrow(says);
});

test("a link that was stored under a forwarder's address is found by that address", async () => {
  const { call, home } = testHome();
  const { id } = await call("createCollection", { name: "Guides" });
  const url = `https://www.google.com/url?q=${URL}`;
  await addLinks(home, id, [{ where: "row 1", cited: url, url }]);
  expect((await call("listResources", { id, url })).items).toMatchObject([{ url }]);
});
