import { expect, test } from "vitest";
import { runJob } from "../../../lib/app/jobs/run.ts";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../../lib/ports/clock.ts";
import { html, redirect, reply, startSite } from "../../support/server.ts";
import { a, guide, scanning, sitemapOf } from "./scanning.ts";

const [A, B, C] = ["a", "b", "c"].map((name) => `https://${name}.example.org/`);
const PROSE = `<p>${"The reading room opens at nine, and its staff will fetch any volume. ".repeat(9)}</p>`;
const home = (...links) => guide("Home", PROSE + links.map((link) => a(link)).join(""));

test("a replaced link stays replaced, and its citation is to be fixed until the page is mended", async () => {
  const { site, scan, citations, replace, stored } = await scanning({ "/": home(A) });
  await scan();
  await replace(A, B);
  site.routes["/"] = home(A, C);
  expect(await scan()).toMatchObject({ added: 1 });
  expect(await citations({ url: A })).toMatchObject([{ url: B, citedAs: A, state: "to-fix", newUrl: B }]);
  site.routes["/"] = home(B, C);
  expect(await scan()).toMatchObject({ added: 0, retired: 0 });
  expect(await stored(B)).toMatchObject([{ cited: B, mendedAt: expect.any(String) }]);
  site.routes["/"] = home(A, C);
  await scan();
  expect(await citations({ url: B })).toMatchObject([{ citedAs: A, state: "to-fix" }]);
});

test("a page that is mended to where its link has moved makes no second link", async () => {
  const far = await startSite({ "/old": redirect("/new", 301), "/new": html("Tides", PROSE) });
  const [old, moved] = [`${far.origin}/old`, `${far.origin}/new`];
  const { site, scan, citations, run, linkAt } = await scanning({ "/": home(old) });
  await scan();
  expect(far.requests).toEqual([]);
  await run();
  const { id } = await linkAt(old);
  site.routes["/"] = home(moved);
  expect(await scan("/", { dryRun: true })).toMatchObject({ added: 0, retired: 0 });
  expect(await scan()).toMatchObject({ added: 0, retired: 0 });
  expect(await citations()).toMatchObject([{ resourceId: id, url: moved, citedAs: moved, state: "current" }]);
});

test("a link that nothing cites is retired, comes back when it is cited, and stays if it was added by hand", async () => {
  const { site, scan, call, id, linkAt, urls, clock } = await scanning({ "/": home(A, B) });
  await call("addResources", { id, urls: [B] });
  await scan();
  site.routes["/"] = home(C);
  expect((await scan()).rows).toMatchObject([
    { url: C, outcome: "added" },
    { url: A, outcome: "retired" },
  ]);
  expect([(await linkAt(A)).paused, (await linkAt(B)).paused]).toEqual([true, undefined]);
  expect(await urls("dropped")).toEqual([A, B]);
  clock.advance(6 * 366 * DAY_MS);
  site.routes["/"] = home(A, C);
  await scan();
  expect(await linkAt(A)).toMatchObject({ citationSummary: { count: 1 } });
  expect([(await linkAt(A)).paused, await urls("dropped")]).toEqual([undefined, []]);
});

test("a link that stands in for a cited one is watched, though nothing cites it", async () => {
  const { site, scan, call, id, ended, linkAt } = await scanning({ "/": home(A, B) });
  const isWatched = async (url) => !(await linkAt(url)).paused;
  async function citing(...links) {
    site.routes["/"] = home(...links);
    await scan();
  }
  await scan();
  await citing(A);
  expect(await isWatched(B)).toBe(false);
  await call("updateResource", { id: (await linkAt(A)).id, url: B, force: true });
  expect(await isWatched(B)).toBe(true);
  await citing(A, B);
  await citing(A);
  expect(await isWatched(B)).toBe(true);
  for (const text of [B, C]) await ended(await call("startImport", { id, text, source: "list.txt", retire: true }));
  expect(await isWatched(B)).toBe(true);
  await citing(B);
  await citing(C);
  expect(await isWatched(B)).toBe(false);
});

test("a retired link that was then merged does not come back when a page cites it again", async () => {
  const { site, scan, call, linkAt, urls } = await scanning({ "/": home(A, B) });
  await scan();
  site.routes["/"] = home(B);
  await scan();
  await call("updateResource", { id: (await linkAt(A)).id, url: B, force: true });
  site.routes["/"] = home(A, B);
  await scan();
  expect(await urls("to-fix")).toEqual([A]);
});

test("what a curator has removed or paused stays so", async () => {
  const { site, scan, call, id, linkAt } = await scanning({ "/": home(A, B) });
  await scan();
  await call("deleteResource", { id: (await linkAt(A)).id });
  await call("changeResources", { id, action: "pause", ids: [(await linkAt(B)).id] });
  site.routes["/"] = home(A);
  expect((await scan()).rows[0]).toMatchObject({ url: A, outcome: "skipped" });
  site.routes["/"] = home(A, B);
  expect(await scan()).toMatchObject({ added: 0, skipped: 1 });
  expect(await linkAt(B)).toMatchObject({ paused: true });
});

test("a citation follows its page's title, owner and wording", async () => {
  const page = (title, owner, words) => html(title, a(A, words), `<meta name="author" content="${owner}">`);
  const { site, scan, citations } = await scanning({ "/": page("Law", "Ann", "Cases") });
  await scan();
  site.routes["/"] = page("Law", "Bo", "Statutes");
  await scan();
  expect(await citations()).toMatchObject([{ citedBy: "Law", owner: "Bo", text: "Statutes" }]);
  site.routes["/"] = page("English law", "Bo", "Statutes");
  await scan();
  expect(await citations()).toMatchObject([{ citedBy: "English law", state: "current" }]);
});

test("a dry run says what a scan would do, and changes nothing", async () => {
  const { site, scan, citations, call, id } = await scanning({ "/": home(A) });
  expect(await scan("/", { dryRun: true })).toMatchObject({ added: 1 });
  expect([await citations(), (await call("listSources", { id })).items]).toEqual([[], []]);
  await scan();
  site.routes["/"] = home(B);
  const [before, preview] = [await citations(), await scan("/", { dryRun: true })];
  expect(await citations()).toEqual(before);
  expect((await scan()).rows).toEqual(preview.rows);
});

/** Each page takes two seconds of the collection's clock. */
async function slowSite(count) {
  const world = await scanning();
  const paths = Array.from({ length: count }, (_, number) => `/${number}`);
  world.site.routes["/"] = home(...paths);
  for (const path of paths) {
    world.site.routes[path] = (response) => {
      world.clock.advance(2 * SECOND_MS);
      reply(html(path, `<main>${a(A + path.slice(1))}</main><footer>${a(B)}</footer>`))(response);
    };
  }
  const start = () => world.call("startScan", { id: world.id, url: world.site.origin });
  const work = (job, seconds) => runJob(world.home, job.id, { deadlineMs: world.clock.nowMs() + seconds * SECOND_MS });
  return { ...world, paths, start, work };
}

test("a scan that is put down at every step fetches each page once, and shows its first finds early", async () => {
  const { site, paths, start, work, call, ended, citations } = await slowSite(20);
  const job = await start();
  await work(job, 20);
  expect((await citations()).length).toBeGreaterThan(5);
  expect(await start()).toMatchObject({ id: job.id, done: expect.any(Number) });
  while ((await call("getJob", { id: job.id })).state !== "done") await work(job, 0);
  const { rows, added } = await ended(job);
  expect([added, rows.length, (await citations()).length]).toEqual([21, 21, 21]);
  expect(site.paths().filter((path) => paths.includes(path))).toEqual(paths);
});

test("a scan that is stopped drops nothing", async () => {
  const { scan, start, work, call, urls } = await slowSite(6);
  await scan();
  const job = await start();
  await work(job, 3);
  await call("cancelJob", { id: job.id });
  expect(await urls("current")).toHaveLength(7);
});

test("a source is scanned on its schedule, which can be changed and ended", async () => {
  const { site, scan, call, id, clock, runJobs, urls } = await scanning({ "/": home(A) });
  await scan("/", { everyHours: 24 });
  const after = async (hours, link) => {
    site.routes["/"] = home(link);
    clock.advance(hours * HOUR_MS);
    await runJobs();
    return urls("current");
  };
  expect([await after(23, B), await after(2, B)]).toEqual([[A], [B]]);
  const changed = await call("updateSource", { id, source: "Home", name: "Guides", everyHours: 2 });
  expect(changed).toMatchObject({
    name: "Guides",
    isScanning: false,
    nextScanAt: expect.any(String),
    lastReading: { pages: 1 },
  });
  expect(await after(3, C)).toEqual([C]);
  await call("updateSource", { id, source: "Guides", everyHours: null });
  expect(await after(100, A)).toEqual([C]);
});

test.each([{ retire: false }, { retire: true }])(
  "a removed source takes its citations with it: %o",
  async ({ retire }) => {
    const { scan, call, id, ended, citations, linkAt, home: ports } = await scanning({ "/": home(A) });
    await scan("/", { everyHours: 1 });
    await ended(await call("deleteSource", { id, source: "Home", retire }));
    expect([await citations(), (await call("listSources", { id })).items]).toEqual([[], []]);
    expect(Boolean((await linkAt(A)).paused)).toBe(retire);
    expect((await ports.blobs.list("")).items.filter((key) => key.includes("/sources/"))).toEqual([]);
  },
);

test("citations come a page at a time, also within one link", async () => {
  const pages = Object.fromEntries(["/1", "/2", "/3"].map((path) => [path, guide(path, a(A) + a(B))]));
  const { scan, citations } = await scanning({ "/": home("/1", "/2", "/3", C), ...pages });
  await scan();
  const all = await citations();
  expect(all).toHaveLength(7);
  for (const limit of [1, 2, 3]) expect(await citations({ limit })).toEqual(all);
});

test("an address that is relative to a page's base is to be fixed once its link is replaced", async () => {
  const based = (base) => guide("Home", `<base href="${base}">${PROSE}${a("tides")}`);
  const { site, scan, citations, replace } = await scanning({ "/": based(A) });
  await scan();
  await replace(`${A}tides`, B);
  expect(await citations()).toMatchObject([{ url: B, citedAs: "tides", state: "to-fix" }]);
  site.routes["/"] = based(C);
  expect(await scan()).toMatchObject({ added: 1, retired: 1 });
  expect(await citations({ state: "current" })).toMatchObject([{ url: `${C}tides` }]);
});

test("a sitemap that is both imported and scanned keeps the citations of each", async () => {
  const { site, scan, call, id, ended, urls, linkAt } = await scanning({ "/maps": home(A) });
  site.routes["/sitemap.xml"] = sitemapOf(site, { "/maps": undefined });
  const [url, page] = [`${site.origin}/sitemap.xml`, `${site.origin}/maps`];
  await scan("/sitemap.xml");
  expect(await ended(await call("startImport", { id, url, retire: true }))).toMatchObject({ added: 1, retired: 0 });
  expect(await scan("/sitemap.xml", { afresh: true })).toMatchObject({ retired: 0 });
  expect((await urls("current")).sort()).toEqual([page, A]);
  await ended(await call("deleteSource", { id, source: url, retire: true }));
  expect([await urls(), (await linkAt(page)).paused]).toEqual([[page], undefined]);
});

test("a link that a list has retired is watched again when a page cites it", async () => {
  const { scan, call, id, ended, linkAt } = await scanning({ "/": home(A) });
  for (const text of [A, B]) await ended(await call("startImport", { id, text, source: "list.txt", retire: true }));
  expect((await linkAt(A)).paused).toBe(true);
  await scan();
  expect((await linkAt(A)).paused).toBeUndefined();
});
