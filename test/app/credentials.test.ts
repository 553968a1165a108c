import { expect, test } from "vitest";
import { callAs } from "../../lib/app/registry.ts";
import { SCRATCH } from "../../lib/ports/blobs.ts";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { testCli } from "../support/cli.ts";
import { testHome } from "../support/home.ts";
import { html } from "../support/server.ts";

const WHOLE = "https://staff:hunter2@h.example/guide?api_key=k3y9f86&p=2";
const SHOWN = "https://REDACTED@h.example/guide?api_key=REDACTED&p=2";
const PAGE = html("Tides", `<h1>Tides</h1><p>${"The moon pulls the sea twice a day. ".repeat(40)}</p>`);

async function setUp(urls = [WHOLE], options = {}) {
  const world = testHome(options);
  const { home, call, network, pages } = world;
  const { id, ids } = await world.collect(urls);
  pages.set("https://h.example/*", PAGE);
  async function finish(job) {
    await world.runJobs();
    return { ...(await call("getJob", { id: job.id })), rows: (await call("listJobRows", { id: job.id })).items };
  }
  /** The keyed addresses that a run fetches. */
  async function fetched() {
    network.requests.length = 0;
    home.clock.advance(1000);
    await world.run({ all: true });
    return network.requests.map(({ url }) => url).filter((url) => url.includes("?"));
  }
  const viewer = callAs({ home, actor: { id: "v", name: "a viewer", roles: { [id]: "viewer" } } });
  return { ...world, id, ids, finish, fetched, viewer };
}

test("saving the masked address changes nothing, and editing it keeps the credential", async () => {
  const { call, ids, fetched, network } = await setUp();
  expect(await call("updateResource", { id: ids[0], url: SHOWN, force: true })).toMatchObject({
    url: SHOWN,
    formerUrls: [],
  });
  await call("updateResource", { id: ids[0], url: SHOWN.replace("guide", "manual"), force: true });
  expect(await fetched()).toEqual(["https://h.example/manual?api_key=k3y9f86&p=2"]);
  const request = network.requests.find(({ url }) => url.includes("manual"));
  expect(request.headers.authorization).toBe(`Basic ${btoa("staff:hunter2")}`);
  const elsewhere = SHOWN.replace("h.example", "other.example");
  await expect(call("updateResource", { id: ids[0], url: elsewhere, force: true })).rejects.toThrow("real credential");
});

test("accepting a move within the site keeps the password and the key", async () => {
  const { call, ids, pages, run, fetched, network } = await setUp();
  const headers = { location: "/manual?api_key=k3y9f86" };
  pages.set("https://h.example/guide?api_key=k3y9f86&p=2", { status: 301, headers });
  await run();
  const { movedTo } = await call("getResource", { id: ids[0] });
  expect(movedTo).toBe("https://REDACTED@h.example/manual?api_key=REDACTED");
  await call("updateResource", { id: ids[0], url: movedTo, force: true });
  expect(await fetched()).toEqual(["https://h.example/manual?api_key=k3y9f86"]);
  expect(network.requests.find(({ url }) => url.includes("manual")).headers).toHaveProperty("authorization");
});

test("a masked address is never fetched", async () => {
  const { home, network } = await setUp();
  const { exchange } = await home.web.visit({ url: SHOWN, patienceMs: 0 });
  expect([exchange.failure.kind, network.requests]).toEqual(["invalid", []]);
});

test("a masked address names a link that is there, and never makes one", async () => {
  const { call, id, ids } = await setUp();
  const { items } = await call("addResources", { id, urls: [SHOWN, "https://h.example/?token=REDACTED"] });
  expect(items).toMatchObject([{ outcome: "duplicate", id: ids[0] }, { outcome: "invalid" }]);
  expect((await call("listResources", { id })).total).toBe(1);
});

test("two links that differ only in their secret stay two, and a command asks which is meant", async () => {
  const cli = testCli();
  const [one, two, shown] = ["one", "two", "REDACTED"].map((key) => `https://h.example/?token=${key}`);
  expect((await cli.run("add", "guides", one, two)).rows).toMatchObject(
    Array(2).fill({ url: shown, outcome: "added" }),
  );
  const refused = await cli.run("remove", "guides", shown);
  expect(refused.stderr).toMatch(/Several links are shown as .* Name one by its id: \w{20}, \w{20}\./);
  expect((await cli.run("remove", "guides", one)).status).toBe(0);
  expect((await cli.run("add", "guides", two)).rows).toMatchObject([{ outcome: "duplicate" }]);
});

test("links that are shown alike are each listed once, a page at a time", async () => {
  const { call, id, ids } = await setUp(["c", "a", "b"].map((key) => `https://h.example/?token=${key}`));
  const listed = await collect(everyItem((cursor) => call("listResources", { id, limit: 1, cursor })));
  expect(listed.map((link) => link.id)).toEqual(ids.toSorted());
});

test("a viewer's search does not say whether a guess at a credential is right", async () => {
  const { viewer, id } = await setUp();
  const totals = (inputs) =>
    Promise.all(inputs.map(async (input) => (await viewer("listResources", { id, ...input })).total));
  expect(await totals([{ q: "hunter" }, { q: "api_key=k3" }, { q: "guide" }])).toEqual([0, 0, 1]);
  expect(await totals([{ url: WHOLE }, { url: WHOLE.replace("hunter2", "wrong") }])).toEqual([1, 1]);
});

test.each([
  { find: "/guide", replace: "/manual", outcome: "rewritten", fetches: "/manual?api_key=k3y9f86&p=2" },
  { find: "api_key=*&", replace: "api_key=fresh&", outcome: "rewritten", fetches: "/guide?api_key=fresh&p=2" },
  { find: "h.example", replace: "other.example", outcome: "skipped" },
  { find: "api_key=", replace: "plain=", outcome: "skipped" },
  { find: "k3y", replace: "x", outcome: undefined },
])("a rewrite of $find keeps the credential with its server", async ({ find, replace, outcome, fetches }) => {
  const { call, id, finish, fetched } = await setUp();
  expect((await finish(await call("rewriteResources", { id, force: true, find, replace }))).rows[0]?.outcome).toBe(
    outcome,
  );
  expect(await fetched()).toEqual([`https://h.example${fetches ?? "/guide?api_key=k3y9f86&p=2"}`]);
});

test("only a curator gets the real addresses with which to correct a source", async () => {
  const { call, viewer, home, id, ids, finish } = await setUp();
  await call("updateResource", { id: ids[0], url: SHOWN.replace("guide", "manual"), force: true });
  const exported = async (as) => finish(await as("startExport", { id, content: "changes" }));
  const fileOf = async (job) => Buffer.from(await home.blobs.get(`${SCRATCH}exports/${job.id}/file`)).toString();
  const [curators, viewers] = [await exported(call), await exported(viewer)];
  expect(await fileOf(curators)).toContain(`${WHOLE},${WHOLE.replace("guide", "manual")}`);
  expect(await fileOf(viewers)).toContain(`${SHOWN},${SHOWN.replace("guide", "manual")}`);
  await expect(viewer("getDownload", { id: curators.id })).rejects.toThrow("needs the role curator");
  expect(await viewer("getDownload", { id: viewers.id })).toHaveProperty("url");
});

test("of two followed lists that are shown alike, the one that is named is stopped", async () => {
  const { call, id } = await setUp();
  for (const key of ["one", "two"]) await call("followList", { id, url: `https://h.example/feed?token=${key}` });
  const [first, second] = (await call("listFollows", { id })).items;
  await expect(call("unfollowList", { id, url: first.url })).rejects.toThrow("Several lists");
  await call("unfollowList", { id, url: first.url, job: first.job.id });
  expect((await call("listFollows", { id })).items.map(({ job }) => job.id)).toEqual([second.job.id]);
});

test("the search for a replacement does not take the key to the site that the link now leads to", async () => {
  const { call, ids, pages, network, finish, run } = await setUp();
  await run();
  pages.set("https://h.example/*", { status: 302, headers: { location: "https://buyer.example/" } });
  pages.set("https://buyer.example/*", PAGE);
  await finish(await call("findReplacements", { id: ids[0] }));
  const toBuyer = network.requests.filter(({ url }) => url.includes("buyer"));
  expect(toBuyer.map(({ url }) => url)).toContain("https://buyer.example/guide?p=2");
  expect(JSON.stringify(toBuyer)).not.toMatch(/k3y9f86|authorization/);
});

test("the hourly search for copies leaves out what may be a share link, until a person asks", async () => {
  const share = "https://h.example/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74O";
  const settings = { LINKDRIFT_WAYBACK_URL: "https://archive.test" };
  const { call, ids, pages, network, pass, runJobs } = await setUp([share, "https://h.example/open", WHOLE], {
    settings,
  });
  pages.delete("https://h.example/*");
  pages.set("https://archive.test/*", "[]");
  const named = () => network.requests.flatMap(({ url }) => new URL(url).searchParams.get("url") ?? []);
  await pass(96);
  await runJobs();
  expect(named()).toEqual(["https://h.example/open"]);
  await call("findCopy", { id: ids[0] });
  await runJobs();
  expect(named()).toEqual(["https://h.example/open", share]);
});

test("a deleted collection's uploads, exports and jobs go with it, and another's stay", async () => {
  const { call, home, id, finish, collect: another } = await setUp();
  const scratch = () => collect(everyItem((cursor) => home.blobs.list(SCRATCH, cursor)));
  async function fill(id) {
    await finish(await call("startImport", { id, text: "https://h.example/imported" }));
    await finish(await call("startExport", { id }));
    await finish(await call("rewriteResources", { id, force: true, find: "imported", replace: "moved", dryRun: true }));
  }
  await fill((await another([], "Maps")).id);
  const others = await scratch();
  await fill(id);
  await finish((await call("followList", { id, url: "https://h.example/feed?token=k3y9f86" })).job);
  await finish(await call("deleteCollection", { id }));
  expect(others.length).toBeGreaterThan(3);
  expect(await scratch()).toEqual(others);
  expect(JSON.stringify(await collect(everyItem((cursor) => home.table.scan(cursor))))).not.toContain("k3y9f86");
});

test("an export that is being written while its collection is deleted leaves no file", async () => {
  const { call, home, id, runJobs } = await setUp();
  const put = home.blobs.put.bind(home.blobs);
  home.blobs.put = async (key, bytes) => {
    if (key.endsWith("part-0")) {
      await call("deleteCollection", { id });
      await runJobs();
    }
    return put(key, bytes);
  };
  await call("startExport", { id });
  await runJobs();
  expect((await home.blobs.list(SCRATCH)).items).toEqual([]);
});
