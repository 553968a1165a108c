// A new address is looked at before it is taken, and the citations then say what they should read.
import { expect, test } from "vitest";
import { callAs } from "../../lib/app/registry.ts";
import { citationStateOf, newAddressFor } from "../../lib/store/citations/state.ts";
import { testHome } from "../support/home.ts";
import { DOWN, GONE, guide, PARKED } from "../support/pages.ts";

const [OLD, NEW] = ["https://www.records.org/guide", "https://www.archive.org.uk/guide"];
const [PROXY, NEW_PROXY] = ["https://ezproxy.uni.edu/login?url=", "https://uni.idm.oclc.org/login?url="];

async function citedAs(...urls) {
  const world = testHome();
  const { call } = world;
  const { id, ids } = await world.collect(urls);
  async function finish(job) {
    await world.runJobs();
    return { ...(await call("getJob", { id: job.id })), rows: (await call("listJobRows", { id: job.id })).items };
  }
  const link = () => call("getResource", { id: ids[0] });
  const wanted = async () => (await link()).citations.map(({ newUrl }) => newUrl);
  return { ...world, id, ids, finish, link, wanted };
}

test.each([
  { name: "a missing page", page: GONE, refusal: /Page not found.*HTTP 404/ },
  { name: "a parked domain", page: PARKED, refusal: /Domain parked/ },
  { name: "a site that is gone", page: DOWN, refusal: /name is not known/ },
])("$name is refused by every path, unless it is forced", async ({ page, refusal }) => {
  const { call, id, ids, pages, run, link, finish } = await citedAs(OLD);
  pages.set(NEW, page);
  await run();
  const incident = (await link()).unconfirmed.id;
  await expect(call("updateResource", { id: ids[0], url: NEW })).rejects.toThrow(refusal);
  await expect(call("decideIncident", { id: incident, action: "replace", url: NEW })).rejects.toThrow(refusal);
  for (const dryRun of [true, false]) {
    const { rows } = await finish(await call("rewriteResources", { id, find: OLD, replace: NEW, dryRun }));
    expect(rows).toMatchObject([{ outcome: "skipped", reason: expect.stringMatching(refusal) }]);
  }
  expect(await link()).toMatchObject({ url: OLD, formerUrls: [] });
  expect(await call("updateResource", { id: ids[0], url: NEW, force: true })).toMatchObject({ url: NEW });
});

test.each([
  { name: "a page that works", page: guide(), url: NEW, warning: undefined },
  { name: "a wall", page: { status: 403, body: "No" }, url: NEW, warning: /could not be checked/ },
  { name: "a missing anchor", page: guide(), url: `${NEW}#wills`, warning: /#wills was not found/ },
])("$name is taken", async ({ page, url, warning }) => {
  const { call, ids, pages } = await citedAs(OLD);
  pages.set(NEW, page);
  const replaced = await call("updateResource", { id: ids[0], url });
  expect([replaced.url, replaced.warning]).toEqual([NEW, warning && expect.stringMatching(warning)]);
});

test("a new anchor on the same address mends only the citations of the lost one, and is undone", async () => {
  const { call, pages, run, pass, link, wanted } = await citedAs(`${OLD}#wills`, `${OLD}#maps`, OLD);
  const withAnchors = (...ids) => guide(0, ids.map((id) => `<p id="${id}">More</p>`).join(""));
  pages.set(OLD, withAnchors("wills", "maps"));
  await run();
  pages.set(OLD, withAnchors("probate", "maps"));
  await pass(28, 2);
  const { incident } = await link();
  expect(incident.problem).toBe("missing-anchor");
  const replace = () => call("decideIncident", { id: incident.id, action: "replace", url: `${OLD}#probate` });
  expect(await replace()).toMatchObject({ resolution: "replaced", warning: undefined });
  expect(await wanted()).toEqual([`${OLD}#probate`, undefined, undefined]);

  await call("decideIncident", { id: incident.id, action: "undo" });
  expect([(await link()).incident, await wanted()]).toEqual([incident, [undefined, undefined, undefined]]);
  await replace();
  await pass(50, 25);
  expect(await link()).toMatchObject({ health: "healthy", formerUrls: [] });
});

test("a fix is offered only to the other collections that the caller curates", async () => {
  const { call, collect, home, id, ids, pages } = await citedAs(OLD);
  pages.set(NEW, guide());
  const [mine, seen, unknown] = [await collect([OLD], "Mine"), await collect([OLD], "Seen"), await collect([OLD], "X")];
  const roles = { [id]: "curator", [mine.id]: "curator", [seen.id]: "viewer" };
  const asAnn = callAs({ home, actor: { id: "ann", name: "Ann", roles } });
  const urls = () =>
    Promise.all([mine, seen, unknown].map(async (one) => (await call("getResource", { id: one.ids[0] })).url));
  await asAnn("updateResource", { id: ids[0], url: NEW });
  expect((await asAnn("listElsewhere", { id: ids[0] })).items).toMatchObject([{ collection: "Mine" }]);
  await expect(asAnn("replaceElsewhere", { id: ids[0], ids: [...seen.ids, ...unknown.ids] })).rejects.toThrow(
    "None of",
  );
  const { result } = await asAnn("replaceElsewhere", { id: ids[0] });
  expect(await urls()).toEqual([NEW, OLD, OLD]);
  await asAnn("undoBatch", { id: result.batchId });
  expect(await urls()).toEqual([OLD, OLD, OLD]);
});

test("a bulk move is offered to the other collections that the caller curates, while it stands", async () => {
  const { call, collect, home, id, pages, run } = await citedAs(OLD);
  pages.set(OLD, { status: 301, headers: { location: NEW } }).set(NEW, guide());
  await run();
  const [mine, both, seen] = [
    await collect([OLD], "Mine"),
    await collect([OLD, NEW], "Both"),
    await collect([OLD], "X"),
  ];
  const roles = { [id]: "curator", [mine.id]: "curator", [both.id]: "curator", [seen.id]: "viewer" };
  const asAnn = callAs({ home, actor: { id: "ann", name: "Ann", roles } });
  const batch = { id: (await asAnn("acceptMoves", { id, all: true })).result.batchId };
  const offered = async () => (await asAnn("listBatchElsewhere", batch)).items.map(({ collection }) => collection);
  expect(await offered()).toEqual(["Both", "Mine"]);
  const { result } = await asAnn("repeatBatchElsewhere", batch);
  const links = await Promise.all([mine, both, seen].map(({ ids }) => call("getResource", { id: ids[0] })));
  expect(links).toMatchObject([{ url: NEW }, { url: OLD, mergedInto: NEW }, { url: OLD, paused: false }]);
  expect(await offered()).toEqual([]);
  await asAnn("undoBatch", { id: result.batchId });
  expect(await offered()).toEqual(["Both", "Mine"]);
  await asAnn("undoBatch", batch);
  await expect(asAnn("repeatBatchElsewhere", batch)).rejects.toThrow("None of");
});

test("a link whose replacement the collection has is merged into it, follows it, and can be taken back", async () => {
  const { call, id, ids, pages, pass, link, wanted, finish } = await citedAs(`${PROXY}${OLD}#wills`, NEW);
  const NEWER = `${NEW}/2`;
  pages.set(OLD, GONE).set(NEW, guide()).set(NEWER, guide());
  await pass(75, 25);
  const { incident } = await link();
  const replace = () => call("decideIncident", { id: incident.id, action: "replace", url: NEW });
  expect(await replace()).toMatchObject({ resolution: "replaced", warning: expect.stringMatching(/merged/) });
  expect([await link(), await wanted()]).toMatchObject([{ paused: true, mergedInto: NEW }, [`${PROXY}${NEW}#wills`]]);
  expect((await finish(await call("startExport", { id, content: "changes" }))).result.rows).toBe(1);
  await expect(call("updateResource", { id: ids[1], url: OLD, force: true })).rejects.toThrow("has itself been");

  await call("decideIncident", { id: incident.id, action: "undo" });
  expect([await link(), await wanted()]).toMatchObject([{ paused: false, incident }, [undefined]]);
  await replace();
  await call("updateResource", { id: ids[1], url: NEWER });
  expect(await wanted()).toEqual([`${PROXY}${NEWER}#wills`]);

  pages.set(NEWER, GONE);
  await pass(75, 25);
  await finish(await call("refreshWorklists", { id }));
  const tasks = (await call("getWorklist", { id })).items.filter(({ resourceId }) => resourceId === ids[0]);
  expect(tasks.map(({ problem, newUrl }) => [problem, newUrl])).toEqual([["not-found", undefined]]);
  await call("updateResource", { id: ids[0], paused: false });
  expect([await link(), await wanted()]).toMatchObject([{ paused: false, incident }, [undefined]]);
});

test("a rewrite changes a proxy in the citations and the fixes, once, and is undone", async () => {
  const hosted = (proxy) => `https://www-records-org.${proxy}/guide`;
  const world = await citedAs(`${PROXY}${OLD}#wills`, hosted("ezproxy.uni.edu"), OLD);
  const { call, id, link, wanted, finish, network } = world;
  const rewrite = async (find, replace) => finish(await call("rewriteResources", { id, find, replace }));
  const { result } = await rewrite("ezproxy.uni.edu", "uni.idm.oclc.org");
  expect([result.rewritten, (await link()).url, network.requests]).toEqual([1, OLD, []]);
  expect(await wanted()).toEqual([`${NEW_PROXY}${OLD}#wills`, hosted("uni.idm.oclc.org"), undefined]);
  expect((await finish(await call("startExport", { id, content: "changes" }))).result.rows).toBe(2);
  expect((await rewrite("ezproxy.uni.edu", "uni.idm.oclc.org")).rows).toEqual([]);
  expect((await rewrite(NEW_PROXY, "https://uni.edu/go/")).rows).toMatchObject([{ outcome: "skipped" }]);
  await call("undoBatch", { id: result.batchId });
  expect(await wanted()).toEqual([undefined, undefined, undefined]);
});

const ANY = "https://www.example.org/";
const REPLACED = { url: NEW, formerUrls: [OLD] };
const proxied = (to) => [{ id: "a", from: PROXY + ANY, to }];

test.each([
  { name: "an untouched link", link: { url: OLD }, cited: OLD, wanted: undefined },
  { name: "a mended citation", link: REPLACED, cited: `${NEW}#a`, wanted: undefined },
  { name: "proxy and fragment stay", link: REPLACED, cited: `${PROXY}${OLD}#a`, wanted: `${PROXY}${NEW}#a` },
  { name: "a new anchor", link: { ...REPLACED, anchor: "#b" }, cited: `${OLD}#a`, wanted: `${NEW}#b` },
  { name: "a proxy is dropped", link: { url: OLD, proxyChanges: proxied(ANY) }, cited: PROXY + OLD, wanted: OLD },
  {
    name: "address and proxy both change",
    link: { ...REPLACED, proxyChanges: proxied(NEW_PROXY + ANY) },
    cited: PROXY + OLD,
    wanted: NEW_PROXY + NEW,
  },
])("what a citation should read: $name", ({ link, cited, wanted }) => {
  const state = wanted ? "to-fix" : "current";
  expect([newAddressFor(link, { cited }), citationStateOf(link, { cited })]).toEqual([wanted, state]);
});

async function rewriting(...urls) {
  const world = await citedAs(...urls);
  const { call, id, ids, finish } = world;
  return {
    ...world,
    rewrite: async (find, replace, more = {}) =>
      finish(await call("rewriteResources", { id, find, replace, force: true, ...more })),
    undo: async ({ result }) => finish(await call("undoBatch", { id: result.batchId })),
    links: () => Promise.all(ids.map((each) => call("getResource", { id: each }))),
  };
}

test("a rewrite merges a link whose new address the collection has, once, and is undone", async () => {
  const { pages, pass, link, wanted, rewrite, undo } = await rewriting(`${OLD}#wills`, NEW);
  pages.set(OLD, GONE).set(NEW, guide());
  await pass(75, 25);
  const { incident } = await link();
  const merged = [{ url: OLD, newUrl: NEW, outcome: "rewritten", warning: expect.stringMatching(/merged/) }];
  expect((await rewrite(OLD, NEW, { dryRun: true })).rows).toMatchObject(merged);
  const job = await rewrite(OLD, NEW, { force: false });
  expect(job.rows).toMatchObject(merged);
  expect([await link(), await wanted()]).toMatchObject([{ paused: true, mergedInto: NEW }, [`${NEW}#wills`]]);
  expect((await rewrite(OLD, `${NEW}/2`)).rows).toMatchObject([{ reason: expect.stringMatching(/merged into/) }]);

  expect((await undo(job)).rows).toEqual([{ id: expect.any(String), url: OLD, newUrl: NEW, outcome: "done" }]);
  expect([await link(), await wanted()]).toMatchObject([{ paused: false, incident }, [undefined]]);
});

test("many links that a rewrite sends to one address become one, and each is given back", async () => {
  const urls = Array.from({ length: 30 }, (_, n) => `${OLD}/${n + 10}`);
  const { rewrite, undo, links } = await rewriting(...urls);
  const job = await rewrite(`${OLD}/*`, NEW);
  expect(job.result).toMatchObject({ rewritten: 30, skipped: 0 });
  expect(await links()).toMatchObject(urls.map((url, n) => (n ? { url, mergedInto: NEW } : { url: NEW })));
  expect((await undo(job)).result).toMatchObject({ done: 30, skipped: 0 });
  expect((await links()).map(({ url, paused, mergedInto }) => [url, paused, mergedInto])).toEqual(
    urls.map((url) => [url, false, undefined]),
  );
});

test("neither a rewrite nor its undoing discards a later merging", async () => {
  const OTHER = `${NEW}/other`;
  const { call, ids, link, rewrite, undo } = await rewriting(OLD, NEW, OTHER);
  const job = await rewrite(OLD, NEW);
  await call("updateResource", { id: ids[0], url: OTHER, force: true });
  expect((await undo(job)).rows).toMatchObject([{ outcome: "skipped", reason: expect.stringMatching(/since/) }]);

  await call("updateResource", { id: ids[0], paused: false });
  const preview = await rewrite(OLD, NEW, { dryRun: true });
  await call("updateResource", { id: ids[0], url: OTHER, force: true });
  expect((await rewrite(OLD, NEW, { preview: preview.id })).rows).toMatchObject([{ outcome: "skipped" }]);
  expect(await link()).toMatchObject({ mergedInto: OTHER });
  const intoMerged = await rewrite(`${NEW}$`, OLD, { regex: true, dryRun: true });
  expect(intoMerged.rows).toMatchObject([{ reason: expect.stringMatching(/has itself been/) }]);
});

test("a merging outlasts the resuming of many links and the undoing of an earlier pause", async () => {
  const { call, id, ids, link, finish, undo } = await rewriting(OLD, NEW);
  const pause = await call("changeResources", { id, action: "pause", ids });
  await call("updateResource", { id: ids[0], url: NEW, force: true });
  expect((await undo({ result: pause })).result).toMatchObject({ done: 1, skipped: 1 });
  const { rows } = await finish(await call("startResourceBatch", { id, action: "resume", all: true }));
  expect(rows.filter(({ reason }) => reason)).toMatchObject([{ url: OLD, reason: expect.stringMatching(/by itself/) }]);
  expect(await link()).toMatchObject({ paused: true, mergedInto: NEW });

  await call("changeResources", { id, action: "resume", ids: [ids[0]] });
  expect([(await link()).paused, (await link()).mergedInto]).toEqual([false, undefined]);
});

test("removing a link takes back the mergings into it, and a batch can remove them all", async () => {
  const [OTHER, LAST] = [`${NEW}/other`, `${NEW}/last`];
  const { call, id, ids, link, wanted, finish } = await rewriting(OLD, NEW, OTHER, LAST);
  await call("updateResource", { id: ids[0], url: NEW, force: true });
  await call("deleteResource", { id: ids[1] });
  expect([(await link()).paused, await wanted()]).toEqual([false, [undefined]]);

  for (const each of [ids[0], ids[2]]) await call("updateResource", { id: each, url: LAST, force: true });
  const { result } = await finish(await call("startResourceBatch", { id, action: "remove", all: true }));
  expect([result.done, (await call("listResources", { id })).total]).toEqual([3, 0]);
});
