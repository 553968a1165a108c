import { describe, expect, test, vi } from "vitest";
import { runJob } from "../../../lib/app/jobs/run.ts";
import { callAs } from "../../../lib/app/registry.ts";
import { characterize } from "../../../lib/features/profiles/characterize.ts";
import { MOST_PAGES } from "../../../lib/features/profiles/operations/reading.ts";
import { DAY_MS } from "../../../lib/ports/clock.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { startArchive, tooManyRequests } from "../../support/archive.ts";
import { testHome } from "../../support/home.ts";
import { guide, PARKED } from "../../support/pages.ts";
import { reply } from "../../support/server.ts";
import { SOCIAL_KEYS, startSocial } from "../../support/social.ts";

const linksOf = (count) => range(count).map((n) => `https://site${n}.example/page`);

async function profileOf(world, id, options = {}) {
  await world.call("measureProfile", { id, ...options });
  await world.runJobs();
  return (await world.call("getProfile", { id })).profile;
}

async function visited(count) {
  const world = testHome();
  const urls = linksOf(count);
  for (const [n, url] of urls.entries()) world.pages.set(url, guide(n));
  const { id } = await world.collect(urls);
  await world.run({ all: true });
  return { ...world, id, urls };
}

test("a collection that was never visited has the metrics of its addresses, and nothing is fetched", async () => {
  const world = testHome();
  const { id } = await world.collect(["https://a.example/2025/01/05/x", "https://b.a.example/", "https://x.com/y"]);
  const { metrics, missing, topics } = await profileOf(world, id);
  expect(metrics).toEqual({
    ...{ uriDiversity: 1, hostnameDiversity: 1, domainDiversity: 0.5, socialMediaRate: 0.3333, topHostsShare: 1 },
    ...{ contentDiversity: null, entityDiversity: null, readability: null, contentAgeDays: null },
    ...{ archivalRate: null, socialIndexRate: null, publicationAgeDays: 365 },
  });
  expect(Object.keys(missing)).toHaveLength(6);
  expect([topics, world.network.requests]).toEqual([[], []]);
});

test("an empty collection has no metric at all", async () => {
  const world = testHome();
  const { id } = await world.call("createCollection", { name: "Empty" });
  expect(new Set(Object.values((await profileOf(world, id)).metrics))).toEqual(new Set([null]));
});

test("a page that has since been parked counts as it was", async () => {
  const world = await visited(3);
  const before = await profileOf(world, world.id);
  world.pages.set(world.urls[0], PARKED);
  await world.pass(48);
  const after = await profileOf(world, world.id);
  expect(before).toMatchObject({ pages: 3, sampled: false, margins: {} });
  expect(before.metrics.contentDiversity).toBeGreaterThan(0);
  expect([after.metrics, after.topics]).toEqual([before.metrics, before.topics]);
});

describe("a job that is put down", () => {
  /** With its deadline past, it takes one step. */
  const step = ({ home }, job) => runJob(home, job.id, { deadlineMs: 0 });

  test("goes on without reading a page twice, and leaves only the profile", async () => {
    const world = await visited(110);
    const whole = await profileOf(world, world.id);
    const reads = vi.spyOn(world.home.blobs, "get");
    const job = await world.call("measureProfile", { id: world.id });
    await step(world, job);
    expect(await world.call("getJob", { id: job.id })).toMatchObject({ state: "waiting", done: 100, total: 110 });
    await world.runJobs();
    expect(reads.mock.calls.filter(([key]) => key.includes("snapshots"))).toHaveLength(110);
    expect((await world.call("getProfile", { id: world.id })).profile).toEqual(whole);
    const { items } = await world.home.blobs.list(`collections/${world.id}/`);
    expect(items.filter((key) => key.includes("profil"))).toEqual([`collections/${world.id}/profile`]);
  });

  test("reads again if what it had read is gone", async () => {
    const world = await visited(3);
    await step(world, await world.call("measureProfile", { id: world.id }));
    await world.home.blobs.deleteMany([`collections/${world.id}/profiling/0`]);
    await world.runJobs();
    expect((await world.call("getProfile", { id: world.id })).profile.pages).toBe(3);
  });
});

test("a sample states the error of all that it measured, and of nothing else", () => {
  const urls = linksOf(5 * MOST_PAGES);
  const members = urls.slice(0, 60).map((url, n) => ({
    url,
    addedMs: 0,
    traits: { phrases: [`word${n % 7} common`], entities: [`name${n % 7}`], grade: 7 + (n % 7), contentDatesMs: [] },
  }));
  const unasked = { missing: "Not asked." };
  const profile = characterize({ urls, members, archivalRate: unasked, socialIndexRate: unasked, nowMs: 0 });
  expect(Object.keys(profile.margins)).toEqual(["contentDiversity", "entityDiversity", "readability"]);
  expect(Math.min(...Object.values(profile.margins), profile.topics[0].margin)).toBeGreaterThan(0);
  expect(profile).toMatchObject({ sampled: true, links: urls.length, pages: 60 });
});

describe("exposure", () => {
  const urls = linksOf(50);
  const copiesOf = (some, more = {}) => some.map((url) => ({ url, time: "2016-01-05T12:00:00Z", ...more }));

  async function withArchive(captures) {
    const archive = await startArchive(captures);
    const world = testHome({ loopback: true, settings: { LINKDRIFT_WAYBACK_URL: archive.origin } });
    return { ...world, archive, ...(await world.collect(urls)) };
  }

  test("the paper's archival rate: 10 of 50, whose first copies date them", async () => {
    const world = await withArchive([...copiesOf(urls.slice(0, 10)), ...copiesOf(urls.slice(10, 20), { status: 404 })]);
    const profile = await profileOf(world, world.id, { archives: true });
    expect(profile).toMatchObject({ metrics: { archivalRate: 0.2 }, publicationYears: [{ year: 2016, count: 10 }] });
    expect(profile.margins).toEqual({});
  });

  test("the paper's tweet index rate: 40 of 50", async () => {
    const social = await startSocial({ posts: urls.slice(0, 40).map((url) => ({ links: [url] })) });
    const world = testHome({ loopback: true, settings: { ...social.settings, ...SOCIAL_KEYS } });
    const { id } = await world.collect(urls);
    expect((await profileOf(world, id, { social: true })).metrics.socialIndexRate).toBe(0.8);
  });

  test("the archive is asked only on request, and about no more than the sample", async () => {
    const world = await withArchive(copiesOf(urls));
    expect((await profileOf(world, world.id)).metrics.archivalRate).toBeNull();
    const { metrics, margins } = await profileOf(world, world.id, { archives: true, sample: 10 });
    expect([metrics.archivalRate, margins.archivalRate]).toEqual([1, expect.closeTo(0.235, 2)]);
    expect(world.archive.requests).toHaveLength(10);
  });

  test("an archive that is down leaves the rate missing, and the rest is measured", async () => {
    const world = await withArchive([]);
    world.archive.interruptions.push(...range(20).map(() => reply("Down", { status: 500 })));
    const { metrics, missing } = await profileOf(world, world.id, { archives: true });
    expect([metrics.archivalRate, metrics.hostnameDiversity]).toEqual([null, 1]);
    expect(missing.archivalRate).toMatch(/HTTP 500/);
  });

  test("an archive that asks us to wait is waited for", async () => {
    const world = await withArchive(copiesOf(urls));
    world.archive.interruptions.push(tooManyRequests(600));
    expect(await profileOf(world, world.id, { archives: true, sample: 2 })).toBeUndefined();
    world.home.clock.advance(DAY_MS);
    await world.runJobs();
    expect((await world.call("getProfile", { id: world.id })).profile.metrics.archivalRate).toBe(1);
  });

  test("the public archive is not told of private addresses", async () => {
    const world = testHome({ settings: { LINKDRIFT_WAYBACK_URL: undefined } });
    const { id } = await world.collect(["http://intranet.example/", "http://127.0.0.1/"]);
    expect((await profileOf(world, id, { archives: true })).missing.archivalRate).toMatch(/no link on a public domain/);
    expect(world.network.requests).toEqual([]);
  });

  test.each([
    [{ archives: true }, /LINKDRIFT_WAYBACK_URL/],
    [{ social: true }, /LINKDRIFT_BLUESKY_KEY/],
    [{ sample: 401 }, /sample/],
  ])("%j is refused at once", async (options, message) => {
    const world = testHome();
    const { id } = await world.collect(urls);
    await expect(world.call("measureProfile", { id, ...options })).rejects.toThrow(message);
  });
});

test.each(["compareProfiles", "getProfileReport"])("%s takes only collections that the actor may see", async (name) => {
  const world = testHome();
  const [ours, secret, fresh] = await Promise.all(
    ["Ours", "Secret", "Fresh"].map((it) => world.collect(linksOf(2), it)),
  );
  for (const { id } of [ours, secret]) await profileOf(world, id);
  const actor = { id: "v", name: "v", roles: { [ours.id]: "viewer", [fresh.id]: "viewer" } };
  const call = callAs({ home: world.home, actor });
  await expect(call(name, { id: ours.id, with: ["Secret"] })).rejects.toThrow('There is no collection "Secret".');
  await expect(call(name, { id: ours.id, with: ["Fresh"] })).rejects.toThrow('"Fresh" has no profile yet');
  expect(JSON.stringify(await call(name, { id: ours.id, with: ["ours"] }))).not.toContain("compared with");
});
