import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { runJob } from "../../lib/app/jobs/run.ts";
import { HOUR_MS } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { testHome } from "../support/home.ts";
import { startSite } from "../support/server.ts";

const at = (path) => `https://example.org/${path}`;
const sitemap = (...paths) => `<urlset>${paths.map((path) => `<url><loc>${at(path)}</loc></url>`).join("")}</urlset>`;
const index = (...paths) =>
  `<sitemapindex>${paths.map((path) => `<sitemap><loc>${at(path)}</loc></sitemap>`).join("")}</sitemapindex>`;

async function curating(options = {}) {
  const world = testHome(options);
  const { call } = world;
  const { id } = await call("createCollection", { name: "Guides" });
  async function ended({ id: jobId }) {
    await world.runJobs();
    const rows = await collect(everyItem((cursor) => call("listJobRows", { id: jobId, cursor })));
    const outcomes = rows.map(({ url, outcome }) => `${url.replace(at(""), "")} ${outcome}`);
    return { ...(await call("getJob", { id: jobId })), rows, outcomes };
  }
  const links = async () => (await call("listResources", { id, limit: 1000 })).items;
  return {
    ...world,
    id,
    ended,
    links,
    bring: async (input) => ended(await call("startImport", { id, ...input })),
    link: async (path) => call("getResource", { id: (await links()).find(({ url }) => url === at(path)).id }),
  };
}

const list = (...paths) => ({ text: paths.map(at).join("\n"), source: "list.txt" });

test("a preview changes nothing and gives each reason, and what it showed is what is imported", async () => {
  const { bring, links, pages } = await curating();
  pages.set(at("list"), `${at("a")}\nnonsense\n${at("a")}#again`);
  const preview = await bring({ url: at("list"), dryRun: true });
  expect(preview.outcomes).toEqual(["a added", "nonsense invalid", "a duplicate"]);
  expect(preview.rows[1]).toMatchObject({ where: "line 2", reason: expect.stringMatching(/not a web address/) });
  expect(await links()).toEqual([]);

  pages.set(at("list"), at("other"));
  expect((await bring({ preview: preview.id })).result).toMatchObject({ added: 1, invalid: 1, duplicate: 1 });
  expect(await links()).toMatchObject([{ url: at("a") }]);
});

test("a file is uploaded to a signed address, and belongs to that collection alone", async () => {
  const { bring, call, id, home, ended, link } = await curating();
  const body = `Title;URL;Owner\nAnts;https://proxy.example.edu/login?url=${at("a")};Ann`;
  const { upload, url } = await call("createUpload", { id, sizeBytes: body.length });
  await home.serveBlob(new Request(url, { method: "PUT", body }));
  await bring({ upload });
  expect(await link("a")).toMatchObject({
    title: "Ants",
    owner: "Ann",
    citations: [{ cited: expect.stringContaining("login?url=") }],
  });
  const other = await call("createCollection", { name: "Other" });
  expect((await ended(await call("startImport", { id: other.id, upload }))).error).toMatch(/not been uploaded/);
});

test("importing again adds what is new, and leaves edits, replacements and removals be", async () => {
  const { bring, call, link, links } = await curating();
  await bring(list("edited", "replaced", "removed"));
  await call("updateResource", { id: (await link("edited")).id, title: "Mine" });
  await call("updateResource", { id: (await link("replaced")).id, url: at("better"), force: true });
  await call("deleteResource", { id: (await link("removed")).id });
  const again = list("edited", "replaced", "removed", "new");
  expect((await bring(again)).outcomes).toEqual([
    "edited duplicate",
    "replaced duplicate",
    "removed skipped",
    "new added",
  ]);
  expect((await bring(again)).result).toMatchObject({ added: 0, skipped: 1 });
  expect(await links()).toMatchObject([{ url: at("better") }, { title: "Mine" }, { url: at("new") }]);

  await bring(list("edited", "better", "new"));
  expect((await link("better")).citations).toMatchObject([{ cited: at("better") }]);
});

test("what only this list cited is offered for retiring until it is retired, and comes back when cited again", async () => {
  const { bring, call, id, link } = await curating();
  await call("addResources", { id, urls: ["kept", "dropped", "shared"].map(at), source: "list.txt" });
  await call("addResources", { id, urls: [at("shared")] });
  for (const _ of ["first", "second"])
    expect((await bring(list("kept"))).outcomes).toEqual(["kept duplicate", "dropped uncited"]);
  await bring({ ...list("kept"), retire: true, dryRun: true });
  expect((await link("dropped")).paused).toBe(false);

  expect((await bring({ ...list("kept"), retire: true })).outcomes).toContain("dropped retired");
  expect([(await link("dropped")).paused, (await link("shared")).paused]).toEqual([true, false]);
  await bring(list("kept", "dropped"));
  expect((await link("dropped")).paused).toBe(false);
});

test("a sitemap index is followed once round, and retires nothing while a part is missing", async () => {
  const { bring, pages } = await curating();
  pages.set(at("index"), index("one", "two.gz", "index"));
  pages.set(at("one"), sitemap("a"));
  pages.set(at("two.gz"), { body: gzipSync(sitemap("b")) });
  expect((await bring({ url: at("index") })).outcomes).toEqual(["a added", "b added"]);
  pages.delete(at("two.gz"));
  const { outcomes, rows } = await bring({ url: at("index"), retire: true });
  expect(outcomes).toEqual(["a duplicate", "two.gz invalid"]);
  expect(rows[1].reason).toMatch(/HTTP 404/);
});

test("a harvest resumes by its token, and waits when it is asked to", async () => {
  const { bring, pages, home, ended } = await curating();
  const harvest = (path, token) =>
    `<OAI-PMH><record><metadata><dc><identifier>${at(path)}</identifier></dc></metadata></record><resumptionToken>${token}</resumptionToken></OAI-PMH>`;
  const [first, next] = ["metadataPrefix=oai_dc", "resumptionToken=2"].map((query) =>
    at(`oai?verb=ListRecords&${query}`),
  );
  pages.set(first, harvest("a", "2")).set(next, { status: 503, headers: { "retry-after": "60" }, body: "" });
  const job = await bring({ url: first });
  expect(job.state).toBe("waiting");
  pages.set(next, harvest("b", "")).delete(first);
  home.clock.advance(60_000);
  expect((await ended(job)).outcomes).toEqual(["a added", "b added"]);
});

test("an import that is put down at every step ends with each row once", async () => {
  const { call, id, home, ended } = await curating();
  const paths = Array.from({ length: 600 }, (_, n) => n % 550);
  const job = await call("startImport", { id, ...list(...paths), dryRun: true });
  for (let step = 0; step < 3; step++) await runJob(home, job.id, { deadlineMs: 0 });
  const { result, rows } = await ended(job);
  expect([result.added, result.duplicate, rows.length]).toEqual([550, 50, 600]);
});

test("a private address is not fetched", async () => {
  const site = await startSite({ "/": at("a") });
  const { bring } = await curating({ loopback: true, settings: { LINKDRIFT_ALLOW_PRIVATE: "" } });
  expect(await bring({ url: site.origin })).toMatchObject({
    state: "failed",
    error: expect.stringMatching(/private|loopback/i),
  });
  expect(site.requests).toEqual([]);
});

test("a followed feed is read on the schedule until it is unfollowed, and its old items stay", async () => {
  const { call, id, pages, home, runJobs, links } = await curating();
  async function publish(path, hours) {
    pages.set(at("feed"), `<rss><channel><item><link>${at(path)}</link></item></channel></rss>`);
    home.clock.advance(hours * HOUR_MS);
    await runJobs();
    return (await links()).map(({ url, health }) => `${url.at(-1)} ${health}`);
  }
  await call("followList", { id, url: at("feed"), everyHours: 6, retire: true });
  expect(await publish("a", 0)).toEqual(["a waiting"]);
  expect(await publish("b", 1)).toEqual(["a waiting"]);
  expect(await publish("c", 6)).toEqual(["a waiting", "c waiting"]);
  expect((await call("listFollows", { id })).items).toMatchObject([
    { url: at("feed"), everyHours: 6, job: { state: "done" } },
  ]);
  await call("unfollowList", { id, url: at("feed") });
  expect(await publish("d", 7)).toHaveLength(2);
  expect((await call("listFollows", { id })).items).toEqual([]);
});

test.each([
  { name: "nothing to import", operation: "startImport", input: {}, message: /Give one of/ },
  { name: "two things to import", operation: "startImport", input: { text: "a", url: at("") }, message: /Give one of/ },
  {
    name: "retiring without a source",
    operation: "startImport",
    input: { text: "a", retire: true },
    message: /name the list/,
  },
  { name: "too large an upload", operation: "createUpload", input: { sizeBytes: 2 ** 33 }, message: /5 GB/ },
  {
    name: "unfollowing what is not followed",
    operation: "unfollowList",
    input: { url: at("") },
    message: /does not follow/,
  },
])("$name is refused", async ({ operation, input, message }) => {
  const { call, id } = await curating();
  await expect(call(operation, { id, ...input })).rejects.toThrow(message);
});
