import { expect, test } from "vitest";
import { runJob } from "../../lib/app/jobs/run.ts";
import { callAs } from "../../lib/app/registry.ts";
import { bytesSource } from "../../lib/formats/source.ts";
import { readCaptures } from "../../lib/formats/warc/read.ts";
import { collect } from "../../lib/ports/many.ts";
import { testHome } from "../support/home.ts";
import { html } from "../support/server.ts";

const at = (path) => `https://example.org/${path}`;
const page = (word) =>
  html(`On ${word}`, `<h1>On ${word}</h1><p>${`The field notes describe how ${word} live and feed. `.repeat(12)}</p>`);
const redirect = (status, location) => ({ status, headers: { location }, body: "" });

async function exporting(urls) {
  const world = testHome();
  const { call, home, runJobs } = world;
  const { id, ids } = await world.collect(urls);
  async function download(job) {
    await runJobs();
    const { url } = await call("getDownload", { id: job.id });
    return Buffer.from(await (await home.serveBlob(new Request(url))).arrayBuffer());
  }
  const file = async (input) => download(await call("startExport", { id, ...input }));
  const rows = async (input) => JSON.parse(await file({ format: "json", ...input }));
  return { ...world, id, ids, download, file, rows };
}

test("the report says where each link stands, and can be narrowed", async () => {
  const { pages, run, rows, file } = await exporting([
    { url: at("ants"), title: "=ants", citedBy: { recordId: "b1" } },
    at("gone"),
  ]);
  pages.set(at("ants"), page("ants"));
  await run();
  expect(await rows({})).toMatchObject([
    { url: at("ants"), health: "healthy", status: 200, visits: 1, recordIds: ["b1"] },
    { url: at("gone"), condition: "not-found", status: 404, reasons: [expect.any(String)] },
  ]);
  expect(String(await file({ health: "healthy" })).split("\r\n")).toEqual([
    expect.stringMatching(/^\ufeffURL,Title/),
    expect.stringContaining(",'=ants,"),
    "",
  ]);
});

test("changes list moves and replacements as they should be cited, and leave permalinks alone", async () => {
  const proxy = "https://proxy.example.edu/login?url=";
  const dois = ["https://doi.org/10.1000/1", "https://doi.org/10.1000/2"];
  const cited = { url: `${proxy}${at("moved")}#part`, citedBy: { recordId: "b1" } };
  const { pages, run, rows, call, ids } = await exporting([
    cited,
    at("replaced"),
    ...dois,
    at("for-now"),
    at("to-nowhere"),
  ]);
  pages
    .set(at("moved"), redirect(301, at("ants")))
    .set(at("for-now"), redirect(302, at("ants")))
    .set(at("to-nowhere"), redirect(301, at("none")));
  for (const doi of dois) pages.set(doi, redirect(301, at("ants")));
  pages.set(at("ants"), page("ants"));
  await run();
  await call("updateResource", { id: ids[1], url: at("bees"), force: true });
  await call("updateResource", { id: ids[3], url: at("ants"), force: true });
  expect(await rows({ content: "changes" })).toMatchObject([
    { oldUrl: at("replaced"), newUrl: at("bees"), change: "replaced" },
    { oldUrl: cited.url, newUrl: `${proxy}${at("ants")}#part`, change: "moved", recordId: "b1" },
  ]);
  const wanted = async () => (await call("listResourceCitations", { id: ids[3] })).items.map(({ newUrl }) => newUrl);
  expect(await wanted()).toEqual([undefined]);
  await call("updateResource", { id: ids[3], url: at("wasps"), force: true });
  expect(await wanted()).toEqual([at("wasps")]);
});

test("snapshots are read back as they were fetched", async () => {
  const { pages, run, file, home } = await exporting([at("a")]);
  const editions = ["ants", "ants", "bees"].map(page);
  for (const edition of editions) {
    pages.set(at("a"), edition);
    home.clock.advance(86_400_000);
    await run({ all: true });
  }
  const captures = await collect(readCaptures([bytesSource("export", await file({ content: "snapshots" }))]));
  const bodies = await Promise.all(captures.map(async ({ body }) => String(await body())));
  expect(bodies).toEqual(editions);
});

test("an export goes on from where it was put down, and is for those who may see the collection", async () => {
  const { call, id, home, download } = await exporting([at("a"), at("b")]);
  const job = await call("startExport", { id, format: "json" });
  await runJob(home, job.id, { deadlineMs: 0 });
  await expect(call("getDownload", { id: job.id })).rejects.toThrow(/it is waiting/);
  expect(JSON.parse(await download(job))).toHaveLength(2);
  await expect(callAs({ home, actor: { id: "x", name: "x" } })("getDownload", { id: job.id })).rejects.toThrow(
    /no job/,
  );
  await expect(call("startExport", { id, format: "warc" })).rejects.toThrow(/Snapshots are/);
});

test("a rewrite is previewed, applied once, and then among the changes", async () => {
  const { call, id, home, runJobs, rows } = await exporting([
    `${at("j/1")}#p`,
    at("j/2"),
    at("j/j/2"),
    at("j/ark:/1"),
    at("other"),
  ]);
  async function rewrite(input) {
    const job = await call("rewriteResources", { id, force: true, ...input });
    await runJob(home, job.id, { deadlineMs: 0 });
    await runJobs();
    return (await call("listJobRows", { id: job.id })).items.map(({ newUrl, reason }) => reason ?? newUrl);
  }
  expect(await rewrite({ find: "ark:/", replace: "", dryRun: true })).toEqual([expect.stringMatching(/permalink/)]);
  const rule = { find: "/j/(\\d)$", replace: "/j/j/$1", regex: true };
  const expected = [at("j/j/1"), expect.stringMatching(/matches the pattern too/), at("j/j/j/2")];
  expect(await rewrite({ ...rule, dryRun: true })).toEqual(expected);
  expect(await rows({ content: "changes" })).toEqual([]);
  expect(await rewrite(rule)).toEqual(expected);
  expect(await rows({ content: "changes" })).toMatchObject([
    { oldUrl: `${at("j/1")}#p`, newUrl: `${at("j/j/1")}#p` },
    {},
  ]);
});

test("the anchor that a curator gives with a new address stands in place of the cited one", async () => {
  const { call, ids, rows } = await exporting([`${at("old")}#ants`]);
  await call("updateResource", { id: ids[0], url: `${at("new")}#bees`, force: true });
  expect(await rows({ content: "changes" })).toMatchObject([{ newUrl: `${at("new")}#bees` }]);
  await call("updateResource", { id: ids[0], url: at("newer"), force: true });
  expect(await rows({ content: "changes" })).toMatchObject([{ newUrl: `${at("newer")}#ants` }]);
});

test("a rewrite that is run twice leaves its own results alone, and keeps its anchor", async () => {
  const { call, id, runJobs, rows } = await exporting([at("docs/a")]);
  async function rewrite() {
    const job = await call("rewriteResources", { id, force: true, find: "/docs/*", replace: "/docs/en/*#main" });
    await runJobs();
    return (await call("listJobRows", { id: job.id })).items.map(({ outcome }) => outcome);
  }
  await rewrite();
  await call("addResources", { id, urls: [at("docs/z")] });
  expect(await rewrite()).toEqual(["skipped", "rewritten"]);
  expect(await rows({ content: "changes" })).toMatchObject([
    { newUrl: at("docs/en/a#main") },
    { newUrl: at("docs/en/z#main") },
  ]);
});
