import { describe, expect, test } from "vitest";
import { limitFor } from "../../../lib/features/archives/client/archive.ts";
import { openArchive } from "../../../lib/features/archives/client/open.ts";
import { checkSaving, startSaving } from "../../../lib/features/archives/client/save.ts";
import { readTimeMap } from "../../../lib/features/archives/client/timemap.ts";
import { ServiceBusyError } from "../../../lib/web/contract.ts";
import { startArchive, tooManyRequests } from "../../support/archive.ts";
import { json, reply } from "../../support/server.ts";
import { openWeb } from "../../web/support.ts";

const url = "http://library.example/guide?a=1,2";
const on = (day, more = {}) => ({ url, time: `2020-03-0${day}T10:00:00Z`, body: `Day ${day}`, ...more });
const daysOf = (mementos) => mementos.map(({ timeMs }) => new Date(timeMs).getUTCDate());
const textOf = ({ body }) => Buffer.from(body).toString();

async function open(captures, { choose = () => ({}), patienceMs = undefined, ...options } = {}) {
  const server = await startArchive(captures, options);
  const services = { waybackUrl: `${server.origin}/`, archiveItUrl: server.origin, waybackKey: "key:secret" };
  const { web, ports } = openWeb({ settings: { services } });
  return { server, web, ports, archive: openArchive({ web, patienceMs }, choose(server.origin)) };
}

describe.each([
  { name: "the Wayback Machine", choose: () => ({}) },
  { name: "another CDX server", choose: (origin) => ({ archive: origin }) },
  { name: "an Archive-It collection", choose: () => ({ archiveIt: "3308" }) },
  { name: "a TimeMap", choose: (origin) => ({ timemap: `${origin}/timemap/link/` }) },
])("$name", ({ choose }) => {
  test("lists one copy a day, oldest first, within a period", async () => {
    const captures = [on(3), on(1), on(1), on(2, { revisit: true }), on(2, { time: "2020-03-02T11:00:00Z" }), on(4)];
    const { archive } = await open(captures, { choose, rowsPerReply: 2 });
    expect(daysOf(await archive.list(url))).toEqual([1, 2, 3, 4]);
    const period = { fromMs: Date.parse(on(2).time), toMs: Date.parse(on(3).time) };
    expect(daysOf(await archive.list(url, period))).toEqual([2, 3]);
  });

  test("has nothing for a page that was never archived", async () => {
    expect(await (await open([], { choose })).archive.list(url)).toEqual([]);
  });

  test("replays a copy without the archive's banner, and an archived error as the page's own", async () => {
    const { archive } = await open([on(1), on(2, { status: 503 }), on(3, { lost: true })], { choose });
    const [good, failed, lost] = await Promise.all((await archive.list(url)).map(archive.replay));
    expect([textOf(good), good.exchange.status, good.timeMs]).toEqual(["Day 1", 200, Date.parse(on(1).time)]);
    expect(good.viewUrl).toMatch(/\/20200301100000\/http:\/\/library/);
    expect(failed.exchange.status).toBe(503);
    expect(lost).toBeUndefined();
  });

  test.each([
    { name: "for as long as it is told", seconds: 7, pauseMs: 7000 },
    { name: "for a minute when it is not", seconds: undefined, pauseMs: 60_000 },
  ])("waits out a 429 $name", async ({ seconds, pauseMs }) => {
    const { archive, server, ports } = await open([on(1)], { choose, patienceMs: 120_000 });
    const startMs = ports.clock.nowMs();
    server.interruptions.push(tooManyRequests(seconds));
    expect(await archive.list(url)).toHaveLength(1);
    expect(ports.clock.nowMs() - startMs).toBeGreaterThanOrEqual(pauseMs);
  });

  test.each([
    { name: "a line of text", answer: reply("Temporarily offline"), message: /Check its address/ },
    { name: "an outage", answer: reply("Down", { status: 503 }), message: /HTTP 503/ },
    { name: "a web page", answer: reply("<!doctype html><p>Prove that you are human"), message: /Check its address/ },
  ])("does not take $name for an empty index", async ({ answer, message }) => {
    const { archive, server } = await open([on(1)], { choose });
    server.interruptions.push(answer);
    await expect(archive.list(url)).rejects.toThrow(message);
  });
});

test("a 429 pauses another worker too", async () => {
  const { archive, server, web, ports } = await open([on(1)], { patienceMs: 0 });
  server.interruptions.push(tooManyRequests(600));
  await expect(archive.list(url)).rejects.toThrow(ServiceBusyError);
  const other = openArchive({ web: openWeb({ ports, settings: web.settings }).web, patienceMs: 0 });
  await expect(other.list(url)).rejects.toThrow(ServiceBusyError);
  expect(server.requests).toHaveLength(1);
});

test("the Internet Archive is asked no faster than it wishes", () => {
  const rate = (kind) => limitFor(openWeb().web, "https://web.archive.org/web/", kind).perMinute;
  expect([rate("index"), rate("replay")]).toEqual([24, 480]);
});

test("an excluded page is told apart from one with no copies", async () => {
  expect(await (await open([on(1)], { excluded: [url] })).archive.list(url)).toBeUndefined();
});

test("a copy that the archive swaps for another keeps that one's date", async () => {
  const { archive, server } = await open([on(1), on(5)]);
  const [first] = await archive.list(url);
  server.captures.shift();
  const { timeMs, exchange } = await archive.replay(first);
  expect([timeMs, exchange.redirects]).toEqual([Date.parse(on(5).time), undefined]);
});

test.each([
  { name: "rewritten", unrewritten: false },
  { name: "that points at the live web", unrewritten: true },
])("an archived redirect $name is followed inside the archive", async ({ unrewritten }) => {
  const target = "http://parking.example/";
  const { archive, server } = await open([on(1, { status: 302, location: target }), on(2, { url: target })]);
  const [memento] = await archive.list(url);
  const live = reply("", { status: 302, location: target, "memento-datetime": new Date(memento.timeMs).toUTCString() });
  if (unrewritten) server.interruptions.push(live);
  const copy = await archive.replay(memento);
  expect([copy.timeMs, copy.exchange.finalUrl, textOf(copy)]).toEqual([memento.timeMs, target, "Day 2"]);
});

test("the archive's own failure is not the page's", async () => {
  const { archive, server } = await open([on(1)]);
  const [memento] = await archive.list(url);
  server.interruptions.push(reply("Bad gateway", { status: 502 }));
  await expect(archive.replay(memento)).rejects.toThrow(/HTTP 502/);
});

test("a private archive is reached only when the administrator named it", async () => {
  const server = await startArchive([on(1)]);
  const { web } = openWeb({ settings: { allowPrivate: false } });
  await expect(openArchive({ web }, { archive: server.origin }).list(url)).rejects.toThrow(/private/);
  expect(server.requests).toEqual([]);
  expect(await openArchive({ web, trusted: true }, { archive: server.origin }).list(url)).toHaveLength(1);
});

test.each([
  { name: "an address of another kind", choice: { archive: "ftp://archive.example" }, message: /http/ },
  { name: "a collection that is no number", choice: { archiveIt: "../x" }, message: /number/ },
  { name: "two archives", choice: { archive: "http://a.example", timemap: "http://b.example" }, message: /not both/ },
  { name: "an archive that is off", choice: {}, message: /LINKDRIFT_WAYBACK_URL/ },
])("refuses $name", ({ choice, message }) => {
  expect(() => openArchive({ web: openWeb({ settings: { services: {} } }).web }, choice)).toThrow(message);
});

test("a TimeMap may be on one line, with commas anywhere and parameters in any order", () => {
  const text = `<${url}>;rel=original,<a,b;c>; datetime="Mon, 02 Mar 2020 10:00:00 GMT" ; REL="last memento",<d>;rel="memento";datetime="soon",<next>;rel="timemap",<j>;rel="timemap";type="application/json"`;
  expect(readTimeMap(text, url, "http://archive.example/")).toEqual({
    mementos: [{ url, timeMs: Date.parse(on(2).time), viewUrl: "http://archive.example/a,b;c" }],
    morePages: ["http://archive.example/next"],
  });
});

test("a whole TimeMap that names itself is not fetched again", () => {
  const text = `<other>; rel="timemap", <1>; rel="first last memento"; datetime="${on(1).time}"`;
  expect(readTimeMap(text, url, "http://archive.example/").morePages).toEqual([]);
});

test("a TimeMap's further pages are read, and MemGator's JSON too", async () => {
  const { archive, server } = await open([], { choose: (origin) => ({ timemap: `${origin}/timemap/link` }) });
  const list = [{ datetime: on(2).time, uri: "/2" }];
  server.interruptions.push(
    reply(`</1>; rel="memento"; datetime="${on(1).time}", </more>; rel="timemap"`),
    json({ mementos: { list } }),
  );
  expect(daysOf(await archive.list(url))).toEqual([1, 2]);
});

describe("Save Page Now", () => {
  test("is polled until the copy is made", async () => {
    const { web, server } = await open([]);
    const { jobId } = await startSaving(web, url);
    expect(await checkSaving(web, jobId)).toEqual({ state: "pending", jobId });
    expect(await checkSaving(web, jobId)).toEqual({
      state: "saved",
      viewUrl: `${server.origin}/web/20300101000000/${url}`,
    });
  });

  test.each([
    { status_ext: "error:user-session-limit", state: "later" },
    { status_ext: "error:too-many-daily-captures", state: "failed" },
  ])("takes $status_ext as $state", async ({ status_ext, state }) => {
    const { web, server } = await open([]);
    server.interruptions.push(json({ status: "error", status_ext }));
    expect(await startSaving(web, url)).toEqual({ state, reason: status_ext });
  });

  test("names the setting when its key is refused", async () => {
    await expect(startSaving((await open([], { key: "other" })).web, url)).rejects.toThrow(/LINKDRIFT_WAYBACK_KEY/);
  });
});
