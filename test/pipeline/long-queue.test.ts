// A queue that is longer than what the worker takes at a time is visited as a short one is.
import { expect, test } from "vitest";
import { Backlog } from "../../lib/pipeline/embedded/backlog.ts";
import { queueDue } from "../../lib/pipeline/embedded/queueing.ts";
import { runOnce } from "../../lib/pipeline/embedded/run.ts";
import { Worker } from "../../lib/pipeline/embedded/worker.ts";
import { DAY_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { testHome } from "../support/home.ts";
import { guide } from "../support/pages.ts";

const FEW = { visitsAtATime: 4 };
const urlsOn = (host, count) => range(count).map((i) => `https://${host}.example/page-${i}`);

function open() {
  const world = testHome();
  for (const host of ["a", "b", "c"]) world.pages.set(`https://${host}.example/*`, guide());
  const requests = () => world.network.requests.filter(({ url }) => /\/page-\d+$/.test(url));
  return { ...world, fetched: () => requests().map(({ url }) => url) };
}

test("hosts get equal shares of what is taken, and what is held counts towards them", async () => {
  const world = open();
  await world.collect([...urlsOn("a", 20), ...urlsOn("b", 5)]);
  await queueDue(world.home);
  const backlog = new Backlog(world.home);
  const hostsOf = async (held) => (await backlog.take(held, 4)).map(({ order }) => order.host).sort();
  expect(await backlog.read(new Set())).toBe(25);
  expect(await hostsOf([])).toEqual(["a.example", "a.example", "b.example", "b.example"]);
  expect(await hostsOf(Array(4).fill("a.example"))).toEqual(["b.example", "b.example"]);
});

test("a run reads a long queue once, however often it tops up", async () => {
  const world = open();
  await world.collect([...urlsOn("a", 30), ...urlsOn("b", 10)]);
  const { inbox } = world.home;
  const peeked = [];
  async function peek(...args) {
    const page = await inbox.peek(...args);
    peeked.push(...page);
    return page;
  }
  await runOnce({ ...world.home, inbox: { ...inbox, peek } }, FEW);
  expect([peeked.length, world.fetched().length]).toEqual([40, 40]);
});

test("a run counts every link at its start, and visits each once", async () => {
  const world = open();
  const urls = [...urlsOn("a", 15), ...urlsOn("b", 7), ...urlsOn("c", 1)];
  await world.collect(urls);
  const [totals, done] = [[], []];
  await runOnce(world.home, { ...FEW, onStart: (total) => totals.push(total), onDone: (each) => done.push(each) });
  expect([totals, done.length]).toEqual([[23], 23]);
  expect(world.fetched().sort()).toEqual(urls.sort());
  expect(await world.home.inbox.peek(1)).toEqual([]);
});

test("a host's longest unseen links go first, wherever they are in the queue", async () => {
  const world = open();
  const urls = urlsOn("a", 14);
  const { ids } = await world.collect(urls);
  await world.run();
  for (const id of ids.toReversed()) {
    world.home.clock.advance(MINUTE_MS);
    await world.call("checkResource", { id });
    await world.run();
  }
  world.home.clock.advance(MINUTE_MS);
  const before = world.fetched().length;
  await world.run({ ...FEW, all: true });
  expect(world.fetched().slice(before)).toEqual(urls.toReversed());
});

test("collections share one request for each address, though their visits lie far apart in the queue", async () => {
  const world = open();
  const urls = [...urlsOn("a", 8), ...urlsOn("b", 3)];
  for (const i of range(3)) {
    await world.collect(urls, `Collection ${i}`);
    await queueDue(world.home);
  }
  expect(await world.run(FEW)).toHaveLength(33);
  expect(world.fetched().sort()).toEqual(urls.sort());
});

test("a host that hangs keeps no other waiting", async () => {
  const world = open();
  await world.collect([...urlsOn("a", 12), ...urlsOn("b", 12)]);
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  async function visit(request) {
    if (request.url.startsWith("https://a.")) await released;
    return world.home.web.visit(request);
  }
  const hosts = [];
  const onDone = ({ order }) => hosts.push(order.host) === 12 && release();
  await runOnce({ ...world.home, web: { ...world.home.web, visit } }, { ...FEW, onDone });
  expect(hosts).toEqual([...Array(12).fill("b.example"), ...Array(12).fill("a.example")]);
});

test("a visit that fails is not tried again in the same run, however long that lasts", async () => {
  const world = open();
  await world.collect(urlsOn("a", 12));
  let tries = 0;
  async function visit() {
    tries++;
    world.home.clock.advance(MINUTE_MS);
    throw new Error("no room");
  }
  await runOnce({ ...world.home, log: { ...world.home.log, error() {} }, web: { ...world.home.web, visit } }, FEW);
  expect(tries).toBe(12);
});

test("after a run that was stopped, the next visits the rest, and queues none of them twice", async () => {
  const world = open();
  const urls = urlsOn("a", 14);
  await world.collect(urls);
  const stop = new AbortController();
  let done = 0;
  await runOnce(world.home, { ...FEW, signal: stop.signal, onDone: () => ++done === 6 && stop.abort() });
  expect(world.fetched()).toHaveLength(6);
  world.home.clock.advance(2 * DAY_MS);
  await queueDue(world.home);
  expect(await world.home.inbox.peek(100)).toHaveLength(14);
  await world.run(FEW);
  expect(world.fetched().slice(6).sort()).toEqual(urls.sort());
});

test("a server, which takes again and again, gets through the queue and what is added to it", async () => {
  const world = open();
  await world.collect(urlsOn("a", 14));
  const worker = new Worker(world.home, FEW);
  for (const round of range(30)) {
    if (round === 1) await world.collect(urlsOn("b", 2), "Later");
    await queueDue(world.home);
    await worker.take();
    await world.home.clock.sleep(2000);
  }
  expect(world.fetched().sort()).toEqual([...urlsOn("a", 14), ...urlsOn("b", 2)].sort());
  expect(world.fetched().at(-1)).toContain("a.example");
});
