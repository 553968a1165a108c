// One address in several collections is fetched once, and each collection judges the answer for itself.
import { describe, expect, test } from "vitest";
import { countCommonRounds, earlierByRoundsMs } from "../../lib/pipeline/common-time.ts";
import { dispatch, ROUND_MS } from "../../lib/pipeline/dispatch.ts";
import { queueDue } from "../../lib/pipeline/embedded/queueing.ts";
import { Worker } from "../../lib/pipeline/embedded/worker.ts";
import { fetchVisits } from "../../lib/pipeline/fetch.ts";
import { DAY_MS, HOUR_MS, iso } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { dues } from "../../lib/store/records/due.ts";
import { visits, visitsOf } from "../../lib/store/records/visit.ts";
import { dueAfter } from "../../lib/store/schedule.ts";
import { loadPage } from "../../lib/store/snapshots.ts";
import { testHome } from "../support/home.ts";
import { GONE, guide, PARKED } from "../support/pages.ts";
import { START_MS } from "../support/ports.ts";
import { testRounds } from "../support/rounds.ts";

const URL = "https://a.example/guide";
const twoParts = (aside) => guide().replace("</body>", `<div id="extra"><p>${aside}</p></div></body>`);

function onOneMachine() {
  const world = testHome();
  const { clock } = world.home;
  let startMs = clock.nowMs();
  function round(laterMs = 0) {
    startMs += laterMs;
    clock.advance(Math.max(0, startMs - clock.nowMs()));
    return world.run();
  }
  return { ...world, round };
}

function watching(world) {
  world.pages.set(URL, guide());
  let count = 0;
  return {
    ...world,
    /** Makes a collection with this one address. */
    async add(settings = undefined, url = URL) {
      const { id, ids } = await world.collect([url], `Collection ${count++}`);
      if (settings) await world.call("updateCollection", { id, ...settings });
      return { id, resourceId: ids[0], history: () => collect(visits.all(world.home.table, visitsOf(ids[0]))) };
    },
    fetches: () => world.network.requests.filter(({ url }) => url.startsWith(URL)).length,
  };
}

const verdictsOf = async (link) => (await link.history()).map(({ judged }) => judged.verdict);

describe.each([
  { home: "on one machine", open: () => watching(onOneMachine()) },
  { home: "on AWS", open: () => watching(testRounds()) },
])("$home", ({ open }) => {
  test("50 collections make one request a day, and each has every visit in its history", async () => {
    const { add, round, pages, fetches } = open();
    const links = [];
    for (const _ of range(50)) links.push(await add());
    await round();
    await round(DAY_MS);
    pages.set(URL, GONE);
    await round(DAY_MS);
    expect(fetches()).toBe(3);
    for (const link of links)
      expect((await link.history()).map(({ judged }) => judged.condition)).toEqual(["ok", "ok", "not-found"]);
  });

  test("each collection reads the answer through its own selectors and phrases", async () => {
    const { add, round, pages, fetches } = open();
    const [narrow, blind, whole, strict] = [
      await add({ watching: { watch: "#extra" } }),
      await add({ watching: { ignore: "#extra" } }),
      await add(),
      await add({ watching: { phrases: ["Mondays"] } }),
    ];
    pages.set(URL, twoParts("The reading room is open on Mondays and Tuesdays, from nine until five."));
    await round();
    pages.set(URL, twoParts("The reading room is open on Fridays and Tuesdays, from nine until five."));
    await round(DAY_MS);
    expect(fetches()).toBe(2);
    expect((await verdictsOf(blind))[1]).toBe("no-change");
    expect((await verdictsOf(whole))[1]).toBe("normal-change");
    expect((await verdictsOf(strict))[1]).toBe("abnormal-content");
    const fingerprints = [narrow, blind, whole].map(async (link) => (await link.history())[0].fingerprint);
    expect(new Set(await Promise.all(fingerprints)).size).toBe(3);
  });

  test("a 304 is shared only by those who have the page that it stands for", async () => {
    const { add, round, pages, fetches, home } = open();
    pages.set(URL, { body: guide(), headers: { "content-type": "text/html", etag: '"1"' } });
    const old = [await add(), await add()];
    await round();
    pages.set(URL, { status: 304, body: "" });
    await round(DAY_MS);
    expect(fetches()).toBe(2);
    for (const link of old) expect(await verdictsOf(link)).toEqual(["first-visit", "no-change"]);

    pages.set(URL, guide());
    const newcomer = await add();
    await round(DAY_MS);
    expect(fetches()).toBeLessThanOrEqual(4);
    expect((await loadPage(home.blobs, (await newcomer.history())[0])).blocks.length).toBeGreaterThan(0);
  });

  test("an answer goes neither to a collection that obeys robots.txt, nor to one with another password", async () => {
    const { add, round, pages, fetches } = open();
    pages.set("https://a.example/robots.txt", { body: "User-agent: *\nDisallow: /" });
    await add({ ignoreRobots: true }, "https://staff:first-secret@a.example/guide");
    await add({ ignoreRobots: true }, "https://staff:other-secret@a.example/guide");
    await add({ ignoreRobots: true });
    const obedient = await add();
    await round();
    expect(fetches()).toBe(3);
    expect((await obedient.history())[0].judged.condition).toBe("disallowed");
  });

  test("one refusal does not count as many, which would close the host", async () => {
    const { add, round, pages, call } = open();
    pages.set(URL, { status: 403, body: "Forbidden" });
    for (const _ of range(6)) await add();
    await round();
    const other = await add(undefined, "https://a.example/other");
    await call("checkResource", { id: other.resourceId });
    await round();
    expect(await other.history()).not.toEqual([]);
  });

  test("a confirming visit, and one that a curator asks for, make a request of their own", async () => {
    const { add, round, pages, fetches, call } = open();
    const [first, second] = [await add(), await add()];
    await round();
    pages.set(URL, PARKED);
    await round(DAY_MS);
    pages.set(URL, guide());
    await round(HOUR_MS + ROUND_MS);
    expect([fetches(), (await second.history()).at(-1).judged.condition]).toEqual([3, "ok"]);
    pages.set(URL, GONE);
    await round(ROUND_MS);
    await call("checkResource", { id: first.resourceId });
    await round();
    expect((await first.history()).at(-1).judged.condition).toBe("not-found");
    expect(await second.history()).toHaveLength(3);
  });

  test("deleting one collection leaves the other its copy, and a host that allows none has none kept", async () => {
    const { add, round, call, runJobs, home } = open();
    const [first, second] = [await add(), await add()];
    await round();
    await call("deleteCollection", { id: first.id });
    await runJobs();
    expect(await loadPage(home.blobs, (await second.history())[0])).toBeDefined();
    await call("deleteCollection", { id: second.id });
    await runJobs();

    await call("setHostRule", { host: "a.example", keepNoCopies: true });
    const links = [await add(), await add()];
    await round(DAY_MS);
    for (const link of links) expect(await verdictsOf(link)).toEqual(["first-visit"]);
    expect((await home.blobs.list("")).items.filter((key) => /snapshots|fleeting/.test(key))).toEqual([]);
  });
});

/** Runs a round whenever a link is due, and at no other time, for so many days. */
async function follow({ home, round }, links, days) {
  const endMs = home.clock.nowMs() + days * DAY_MS;
  while (home.clock.nowMs() < endMs) {
    const nextMs = await Promise.all(
      links.map(async (link) => Date.parse(dueAfter(await dues.get(home.table, link), home.clock.nowMs()))),
    );
    await round(Math.min(...nextMs));
  }
}

describe.each([
  {
    home: "on one machine",
    open() {
      const world = watching(testHome());
      const { clock } = world.home;
      // As `serve` does, this looks no time ahead.
      async function round(dueMs) {
        clock.advance(Math.max(0, dueMs - clock.nowMs()));
        await queueDue(world.home);
        const worker = new Worker(world.home);
        await worker.take();
        await worker.idle();
      }
      return { ...world, round };
    },
  },
  {
    home: "on AWS",
    open() {
      const world = watching(testRounds());
      let startMs = world.home.clock.nowMs();
      function round(dueMs) {
        const laterMs = Math.max(1, Math.floor((dueMs - 15_000 - startMs) / ROUND_MS)) * ROUND_MS;
        startMs += laterMs;
        return world.round(laterMs);
      }
      return { ...world, round };
    },
  },
])("schedules $home", ({ open }) => {
  test("links added at different times, with different intervals, come to share their requests", async () => {
    const world = open();
    const links = [];
    for (const everyHours of [24, 24, 48, 12, 24]) {
      links.push(await world.add({ watching: { everyHours } }));
      await world.round(world.home.clock.nowMs());
      world.home.clock.advance(2.2 * HOUR_MS);
    }
    await follow(world, links, 18);
    const before = world.fetches();
    await follow(world, links, 4);
    expect(world.fetches() - before).toBeLessThanOrEqual(2 * 4 + 1);
    const times = (await links[0].history()).map(({ time }) => Date.parse(time));
    const gapsHours = times.slice(1).map((time, i) => Math.round((time - times[i]) / HOUR_MS));
    expect([Math.min(...gapsHours), Math.max(...gapsHours), gapsHours.at(-1)]).toEqual([21, 24, 24]);
  });

  test("a link's times and reasons are the same whether or not another collection has its address", async () => {
    async function seenBeside(url) {
      const world = open();
      const other = await world.add(undefined, url);
      await world.round(world.home.clock.nowMs());
      world.home.clock.advance(START_MS + 5 * HOUR_MS - world.home.clock.nowMs());
      const mine = await world.add();
      await follow(world, [mine, other], 10);
      const history = (await mine.history()).slice(0, 10);
      return history.map(({ time, judged }) => [time.slice(0, "yyyy-mm-ddThh:mm".length), judged]);
    }
    expect(await seenBeside(URL)).toEqual(await seenBeside("https://b.example/"));
  });

  test("the links of an installation's only collection keep their interval exactly", async () => {
    const world = open();
    const link = await world.add();
    world.home.clock.advance(5 * HOUR_MS);
    await follow(world, [link], 3);
    const times = (await link.history()).map(({ time }) => Date.parse(time));
    expect(new Set(times.slice(1).map((time, i) => Math.round((time - times[i]) / HOUR_MS)))).toEqual(new Set([24]));
  });
});

test("a message of format 1 is understood, and a due time of format 1 joins the others", async () => {
  const { add, home, sent, fetches } = watching(testRounds());
  const [first, second] = [await add(), await add()];
  const order = {
    resourceId: first.resourceId,
    collectionId: first.id,
    host: "a.example",
    dueAt: iso(home.clock.nowMs()),
  };
  await home.table.put({ ...dues.toRow(order), v: 1 });
  await dispatch(home);
  expect(sent).toHaveLength(1);
  expect(await fetchVisits(home, [{ id: "old", body: JSON.stringify({ v: 1, ...order }) }])).toEqual([]);
  expect([fetches(), (await first.history()).length, (await second.history()).length]).toEqual([1, 1, 0]);
});

test("a failure in one collection does not keep the others from their visit, and the message comes again", async () => {
  const { add, home, sent } = watching(testRounds());
  const links = [await add(), await add(), await add()];
  await dispatch(home);
  let failures = 1;
  const put = (...args) => (failures-- > 0 ? Promise.reject(new Error("no room")) : home.blobs.put(...args));
  const counts = () => Promise.all(links.map(async (link) => (await link.history()).length));
  expect(await fetchVisits({ ...home, blobs: { ...home.blobs, put } }, sent)).toEqual([sent[0].id]);
  expect((await counts()).sort()).toEqual([0, 1, 1]);
  await fetchVisits(home, sent);
  expect(await counts()).toEqual([1, 1, 1]);
});

test.each([-ROUND_MS, 0, ROUND_MS])("a link that has arrived stays when a round %i ms away sends it", (awayMs) => {
  expect(earlierByRoundsMs({ address: "00" }, DAY_MS + 15_000 + awayMs, DAY_MS, 1)).toBe(0);
});

test("a large installation spreads its common times over rounds, by address", async () => {
  const { home } = testRounds();
  expect(await countCommonRounds(home, 2000)).toBe(1);
  expect(await countCommonRounds(home, 5000)).toBe(4);
  home.clock.advance(DAY_MS);
  expect(await countCommonRounds(home, 1)).toBe(4);
  const arrival = (due) => {
    let atMs = 10 * DAY_MS + 23 * HOUR_MS + 15_000;
    for (const _ of range(9)) atMs += DAY_MS - earlierByRoundsMs(due, atMs, DAY_MS, 4);
    return Math.floor((atMs % DAY_MS) / ROUND_MS);
  };
  expect([{ address: "f0" }, { address: "f3" }, { address: "f3", crowded: true }].map(arrival)).toEqual([0, 3, 243]);
});
