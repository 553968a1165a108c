import { describe, expect, test } from "vitest";
import { uploadKey } from "../../../lib/app/imports/operations.ts";
import { runJob, runJobs } from "../../../lib/app/jobs/run.ts";
import { callAs } from "../../../lib/app/registry.ts";
import { sampleOf } from "../../../lib/features/archives/sample.ts";
import { writeWarc } from "../../../lib/formats/warc/write.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { startArchive, tooManyRequests } from "../../support/archive.ts";
import { testHome } from "../../support/home.ts";
import { newsOn, TAKEN_OVER } from "../../support/news.ts";
import { reply, startSite } from "../../support/server.ts";
import { BOTANY, daysAgo, finish, HERBARIUM, PARKED, pageOf } from "./support.ts";

const GOOD = pageOf(HERBARIUM);

/** `bodies` maps days ago to a body, or to more of a capture. */
async function setUp(bodies, settings = {}) {
  const site = await startSite({ "/guide": GOOD });
  const url = `${site.origin}/guide`;
  const captures = Object.entries(bodies).map(([days, body]) => ({
    url,
    time: daysAgo(days),
    ...(body.status ? body : { body }),
  }));
  const archive = await startArchive(captures);
  const app = testHome({ loopback: true, settings: { LINKDRIFT_WAYBACK_URL: archive.origin, ...settings } });
  const { id, ids } = await app.collect([url]);
  const backfill = (input = {}) => finish(app, app.call("startBackfill", { id, ...input }));
  const replays = () => archive.paths().filter((path) => path.includes("id_/")).length;
  return { ...app, site, url, archive, id, resourceId: ids[0], backfill, replays };
}

const dailyNews = (days, lastDaysAgo = 1) =>
  Object.fromEntries(range(days).map((day) => [lastDaysAgo + days - 1 - day, newsOn(day)]));

describe("backfill", () => {
  test("a takeover on the very first live visits is caught", async () => {
    const { backfill, site, run, pass } = await setUp(dailyNews(25));
    const { rows, result } = await backfill();
    expect(result).toMatchObject({ links: 1, captures: 25, failed: 0, wentWrong: 0 });
    expect(rows.map(({ verdict }) => verdict)).toEqual(["first-visit", ...range(24).map(() => "normal-change")]);
    site.routes["/guide"] = TAKEN_OVER;
    expect([...(await run()), ...(await pass(2, 1))].filter(({ alert }) => alert)).toHaveLength(1);
  });

  test("a gap in the archive is not the page's silence", async () => {
    const { backfill } = await setUp({ ...dailyNews(25, 300), 2: newsOn(24), 1: newsOn(24) });
    expect((await backfill()).rows.filter(({ verdict }) => verdict === "too-slow")).toEqual([]);
  });

  test("it says when a link went wrong before it was added, and sends no mail", async () => {
    const app = await setUp({ 400: GOOD, 300: GOOD, 200: PARKED, 100: PARKED });
    const { rows } = await app.backfill({ citedAt: daysAgo(350) });
    const said = `It went wrong between ${daysAgo(300).slice(0, 10)} and ${daysAgo(200).slice(0, 10)}`;
    expect(rows.map(({ wentWrong }) => wentWrong?.includes(said))).toEqual([undefined, undefined, true, undefined]);
    expect((await app.call("getCopies", { id: app.resourceId })).wentWrong).toContain(said);
    app.site.routes["/guide"] = PARKED;
    await app.pass(48);
    expect((await app.call("listIncidents", {})).items).toMatchObject([{ problem: "parked", since: daysAgo(200) }]);
    expect(app.home.mail.sent).toEqual([]);
  });

  test.each([
    { name: "an outage that ended", bodies: { 30: GOOD, 20: { status: 404 }, 15: { status: 404 }, 10: GOOD } },
    { name: "one failed capture", bodies: { 30: GOOD, 20: { status: 503 } } },
    {
      name: "another site that stood there before it was cited",
      bodies: { ...dailyNews(25, 500), 400: TAKEN_OVER, 390: TAKEN_OVER, 20: TAKEN_OVER },
    },
  ])("$name is no fault of the link's", async ({ bodies }) => {
    const { backfill, call } = await setUp(bodies);
    expect((await backfill({ citedAt: daysAgo(350) })).result.wentWrong).toBe(0);
    expect((await call("listIncidents", {})).items).toEqual([]);
  });

  test("nobody is mailed when a link that the archive last saw broken turns out to work", async () => {
    const { backfill, run, pass, home, call } = await setUp({
      40: GOOD,
      30: { status: 404 },
      20: { status: 404 },
      10: { status: 404 },
    });
    await backfill();
    await run();
    await pass(48);
    expect([(await call("listIncidents", {})).items, home.mail.sent]).toEqual([[], []]);
  });

  test("passages that came after the citation are marked", async () => {
    const added = (...texts) => pageOf(HERBARIUM, texts.map((text) => `<p>${text}</p>`).join(""));
    const [a, b] = BOTANY.paragraphs;
    const { backfill, call, resourceId } = await setUp({ 40: GOOD, 30: added(a), 20: added(a), 10: added(a, b) });
    await backfill();
    const { items, oldestCopyAt } = await call("getPassages", { id: resourceId, since: daysAgo(25) });
    expect([items.filter(({ addedSince }) => addedSince).map(({ text }) => text), oldestCopyAt]).toEqual([
      [b],
      daysAgo(40),
    ]);
  });

  test("it can follow live visits, and be repeated, fetching each body once", async () => {
    const { backfill, run, call, resourceId, replays } = await setUp({ 30: GOOD, 20: GOOD, 10: GOOD, [-400]: PARKED });
    await run();
    await backfill();
    await backfill();
    expect(replays()).toBe(1);
    expect(await call("getResource", { id: resourceId })).toMatchObject({
      visits: 4,
      condition: "ok",
      verdict: "no-change",
    });
  });

  test("it resumes after a long 429 and after a deadline", async () => {
    const app = await setUp(dailyNews(6));
    const starting = app.call("startBackfill", { id: app.id });
    await starting;
    const stop = new AbortController();
    app.archive.server.on("request", () => app.replays() >= 2 && stop.abort());
    await runJobs(app.home, { signal: stop.signal });
    expect(app.replays()).toBeLessThan(6);
    app.archive.interruptions.push(tooManyRequests(3600));
    expect((await finish(app, starting)).rows).toHaveLength(6);
    expect(app.replays()).toBe(6);
  });

  test("it gets past copies that are listed but not served, however short its turns are", async () => {
    const lost = { status: 200, lost: true };
    const app = await setUp({ 4: { ...lost, body: "a" }, 3: { ...lost, body: "b" }, 2: GOOD });
    const { id } = await app.call("startBackfill", { id: app.id });
    for (const _ of range(4)) await runJob(app.home, id, { deadlineMs: 0 });
    expect([(await app.call("getJob", { id })).done, app.replays()]).toEqual([1, 3]);
  });

  test("an archive that is down is reported as such", async () => {
    const { backfill, archive } = await setUp({ 1: GOOD });
    archive.interruptions.push(...range(3).map(() => reply("", { status: 503 })));
    expect((await backfill()).result).toMatchObject({ failed: 1, problem: expect.stringContaining("HTTP 503") });
  });

  test("a curator cannot name an archive at a private address", async () => {
    const app = await setUp({ 1: GOOD }, { LINKDRIFT_ALLOW_PRIVATE: "false" });
    const curator = callAs({ home: app.home, actor: { id: "c", name: "a curator", roles: { [app.id]: "admin" } } });
    const { result } = await finish(app, curator("startBackfill", { id: app.id, archive: app.archive.origin }));
    expect([result.failed, app.archive.requests]).toEqual([1, []]);
    expect((await app.backfill({ archive: app.archive.origin })).rows).toHaveLength(1);
  });

  test("the public archive is not told of a private link", async () => {
    const app = testHome({ settings: { LINKDRIFT_WAYBACK_URL: "" } });
    const { id } = await app.collect(["https://intranet.test/a"]);
    expect((await finish(app, app.call("startBackfill", { id }))).result).toMatchObject({ skipped: 1 });
    expect(app.network.requests).toEqual([]);
  });

  test("an uploaded WARC gives the collection's links their captures, however the address was spelt", async () => {
    const app = testHome();
    const { id } = await app.collect(["https://library.example/guide"]);
    const capture = (url, days, more = {}) => ({ url, timeMs: Date.parse(daysAgo(days)), body: GOOD, ...more });
    const captures = [
      capture("http://www.library.example/guide/", 9),
      capture("https://library.example/other", 8),
      capture("http://library.example/guide", 7, {
        status: 301,
        headers: { location: "https://library.example/guide" },
      }),
      capture("https://library.example/guide", 6),
    ];
    await app.home.blobs.put(uploadKey(id, "a"), writeWarc(captures));
    const { rows } = await finish(app, app.call("startBackfill", { id, uploads: [{ upload: "a" }] }));
    expect(rows.map(({ time, verdict }) => [time, verdict])).toEqual([
      [daysAgo(9), "first-visit"],
      [daysAgo(6), "no-change"],
    ]);
    await expect(app.call("startBackfill", { id, uploads: [{ upload: "b", name: "b.warc" }] })).rejects.toThrow(
      /b.warc has not been uploaded/,
    );
  });

  test("a worker that is stopped while it indexes a file puts the job down, and the next finishes it", async () => {
    const { home, call, collect } = testHome();
    const url = "https://library.example/guide";
    const { id } = await collect([url]);
    await home.blobs.put(uploadKey(id, "a"), writeWarc([{ url, timeMs: Date.parse(daysAgo(9)), body: GOOD }]));
    const job = await call("startBackfill", { id, uploads: [{ upload: "a" }] });
    await runJob(home, job.id, { signal: AbortSignal.abort() });
    const stopped = await call("getJob", { id: job.id });
    expect([stopped.state, stopped.done, stopped.note]).toEqual(["waiting", undefined, undefined]);
    await runJobs(home);
    expect((await call("listJobRows", { id: job.id })).items).toMatchObject([{ verdict: "first-visit" }]);
  });
});

test.each([
  { name: "few are all kept", times: [1, 2, 3], most: 5, expected: [1, 2, 3] },
  { name: "the latest run, and an even spread", times: range(100), most: 6, expected: [0, 32, 64, 97, 98, 99] },
  { name: "those around the citation", times: range(100), most: 6, cited: 10.5, expected: [0, 10, 11, 97, 98, 99] },
  { name: "a gap", times: [0, 96, 97, 98, 99, 100, 101, 102], most: 6, expected: [0, 98, 99, 100, 101, 102] },
  { name: "one", times: range(9), most: 1, expected: [8] },
])("sampling: $name", ({ times, most, cited, expected }) => {
  expect(
    sampleOf(
      times.map((timeMs) => ({ timeMs })),
      most,
      cited,
    ).map(({ timeMs }) => timeMs),
  ).toEqual(expected);
});

describe("the last good copy", () => {
  test("an incident is given our snapshot and a healthy archived copy, unasked", async () => {
    const app = await setUp({ 50: GOOD, 40: TAKEN_OVER, 30: PARKED, 20: { status: 404 }, 10: PARKED });
    await app.call("updateResource", { id: app.resourceId, title: 'Plants & "ferns" <b>' });
    await app.run();
    app.site.routes["/guide"] = PARKED;
    await app.pass(48);
    await app.runJobs();
    const [incident] = (await app.call("listIncidents", {})).items;
    const { own, archived, robustLink } = await app.call("getCopies", { id: incident.id });
    expect(own).toMatchObject({ time: daysAgo(0), excerpt: expect.stringContaining("pressed plants") });
    expect(archived).toMatchObject({ time: daysAgo(50), title: HERBARIUM.title });
    expect(robustLink).toBe(
      `<a href="${archived.url}" data-originalurl="${app.url}" data-versionurl="${archived.url}" data-versiondate="${daysAgo(50).slice(0, 10)}">Plants &amp; &quot;ferns&quot; &lt;b&gt;</a>`,
    );
    const asked = app.archive.requests.length;
    await app.pass(48);
    await app.runJobs();
    expect(app.archive.requests).toHaveLength(asked);
  });

  test.each([
    { name: "is found behind a long run of parking pages", good: 1, found: true },
    { name: "is never a parking page", good: 0, found: false },
  ])("it $name", async ({ good, found }) => {
    const app = await setUp(
      Object.fromEntries(range(200).map((n) => [400 - n, n < good ? GOOD : `${PARKED}<!-- ${n} -->`])),
    );
    await finish(app, app.call("findCopy", { id: app.resourceId }));
    const { archived, searchedAt } = await app.call("getCopies", { id: app.resourceId });
    expect([archived?.time, searchedAt !== undefined]).toEqual([found ? daysAgo(400) : undefined, true]);
    expect(app.replays()).toBeLessThanOrEqual(12);
  });

  test("a slow archive ends the search in time, and is not said to have no copy", async () => {
    const app = await setUp(Object.fromEntries(range(200).map((n) => [400 - n, `${PARKED}<!-- ${n} -->`])));
    app.archive.server.on("request", () => app.home.clock.advance(25_000));
    const { error } = await finish(app, app.call("findCopy", { id: app.resourceId }));
    expect([error, app.replays()]).toEqual([expect.stringContaining("too slowly"), 4]);
    expect((await app.call("getCopies", { id: app.resourceId })).searchedAt).toBeUndefined();
  });

  test("links that the archive always fails on do not keep the others from their turn", async () => {
    const app = testHome({ settings: { LINKDRIFT_WAYBACK_URL: "https://archive.example" } });
    const { ids } = await app.collect(["a", "b", "c", "z"].map((name) => `https://${name}.example/`));
    const get = app.pages.get.bind(app.pages);
    const index = (url) => (url.includes("z.example") ? { body: "[]" } : { status: 500 });
    app.pages.get = (url) => (url.includes("/cdx/") ? index(url) : get(url));
    await app.pass(96);
    for (const _ of range(6)) {
      await app.pass(2);
      await app.runJobs();
    }
    expect((await app.call("getCopies", { id: ids[3] })).searchedAt).toBeDefined();
  });
});

describe("Save Page Now", () => {
  test("saves a healthy page once it is asked to, and again only a month on and after a change", async () => {
    const app = await setUp({}, { LINKDRIFT_WAYBACK_KEY: "key:secret" });
    await app.call("addResources", { id: app.id, urls: [`${app.site.origin}/missing`] });
    const savedAfter = async (days) => {
      await app.pass(24 * days, 24 * days);
      await app.runJobs();
      return app.archive.saved.length;
    };
    expect(await savedAfter(1)).toBe(0);
    await app.call("setPageSaving", { id: app.id, enabled: true });
    expect([await savedAfter(1), await savedAfter(40)]).toEqual([1, 1]);
    app.site.routes["/guide"] = pageOf(HERBARIUM, "<p>Closed on Mondays.</p>");
    expect(await savedAfter(2)).toBe(2);
    app.site.routes["/guide"] = pageOf(HERBARIUM, "<p>Closed on Tuesdays.</p>");
    expect(await savedAfter(2)).toBe(2);
    await app.call("setPageSaving", { id: app.id, enabled: false });
    await savedAfter(40);
    expect(app.archive.saved).toEqual([app.url, app.url]);
  });

  test("needs a key", async () => {
    const { call, id } = await setUp({});
    await expect(call("setPageSaving", { id, enabled: true })).rejects.toThrow(/LINKDRIFT_WAYBACK_KEY/);
  });
});
