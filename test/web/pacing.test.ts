// The real pacing, on a virtual clock and with no sockets. Each `process()` stands for another process on one table.
import { describe, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { listHostRules, setHostRule } from "../../lib/web/host-rules.ts";
import { hostOutlooks } from "../../lib/web/hosts.ts";
import { LEASE_MS } from "../../lib/web/pacing/lease.ts";
import { testPorts } from "../support/ports.ts";
import { openWeb, simulatedNetwork } from "./support.ts";

function world(answer = undefined, hostDelayMs = 1000) {
  const ports = testPorts();
  const network = simulatedNetwork(ports.clock, answer);
  const process = (table = ports.table) =>
    openWeb({ ports: { ...ports, table }, settings: { hostDelayMs }, transport: network.transport });
  const outlook = async (host) => (await hostOutlooks(ports.table, [host], ports.clock.nowMs())).get(host);
  return { ...ports, ...network, process, outlook };
}

/** A table on which `before(method)` runs ahead of every call. */
const watched = (table, before) =>
  new Proxy(table, {
    get:
      (_, method) =>
      async (...args) => {
        await before(method);
        return table[method](...args);
      },
  });

const pages = (host, count) => Array.from({ length: count }, (_, i) => `http://${host}/shelf/page-${i}`);
const patient = { patienceMs: Number.POSITIVE_INFINITY };

describe("turns", () => {
  test("three processes keep the gap between all requests, robots.txt, probes and long ones included", async () => {
    const { process, gapsMs } = world((url) => (url.endsWith("page-2") ? { tookMs: 28_000 } : undefined));
    const all = [process(), process(), process()].flatMap(({ visit }) =>
      pages("a.test", 8).map((url) => visit(url, patient)),
    );
    await Promise.all(all);
    expect(gapsMs("a.test")).toHaveLength(25);
    expect(Math.min(...gapsMs("a.test"))).toBeGreaterThanOrEqual(1000);
  });

  test("hosts that redirect to each other do not deadlock", async () => {
    const to = (host) => ({ status: 302, headers: { location: `http://${host}/` } });
    const { process, gapsMs } = world((url) =>
      url.includes("page") ? to(url.includes("a.test") ? "b.test" : "a.test") : undefined,
    );
    const urls = [...pages("a.test", 3), ...pages("b.test", 3)];
    await Promise.all([process(), process()].flatMap(({ visit }) => urls.map((url) => visit(url, patient))));
    expect(Math.min(...gapsMs("a.test"), ...gapsMs("b.test"))).toBeGreaterThanOrEqual(1000);
  });

  test("a slow host holds up no other", async () => {
    const { process, clock } = world((url) => (url.includes("slow") ? { tookMs: 9000 } : undefined));
    const [{ visit }, startMs] = [process(), clock.nowMs()];
    const slow = visit("http://slow.test/");
    await visit("http://quick.test/");
    expect(clock.nowMs() - startMs).toBeLessThan(2000);
    await slow;
  });

  test.each([0, 1000])("a busy process lets another in (host delay %i ms)", async (hostDelayMs) => {
    const { process, clock } = world(undefined, hostDelayMs);
    const busy = process();
    const many = Promise.all(pages("a.test", 200).map((url) => busy.visit(url, patient)));
    await clock.sleep(3000);
    await process().visit("http://a.test/", { patienceMs: 5000 });
    await many;
  });

  test("without patience a busy host is deferred, in this process or another", async () => {
    const { process, clock } = world(() => ({ tookMs: 5000 }));
    const holder = process();
    const under = holder.visit("http://a.test/");
    await clock.sleep(100);
    for (const { ask } of [holder, process()]) {
      const deferred = await ask("http://a.test/", { patienceMs: 0 });
      expect(deferred.cause).toBe("busy");
      expect(deferred.untilMs).toBeGreaterThan(clock.nowMs());
    }
    await under;
  });

  test("a process that loses the store stops its request, and holds the host only for its lease", async () => {
    const { process, clock, table, gapsMs, requests } = world((url) =>
      url.endsWith("long") ? { tookMs: 29_000 } : undefined,
    );
    let alive = true;
    const cutOff = process(watched(table, () => alive || Promise.reject(new Error("unreachable"))));
    const lost = cutOff.ask("http://a.test/long", { ignoreRobots: true });
    await clock.sleep(100);
    alive = false;
    await process().visit("http://a.test/");
    expect((await lost).outcome).toBe("deferred");
    expect(requests[1].startMs - requests[0].startMs).toBeLessThanOrEqual(LEASE_MS + 1000);
    expect(Math.min(...gapsMs("a.test"))).toBeGreaterThanOrEqual(1000);
  });

  test("a visit that is no longer wanted asks nothing", async () => {
    const { process, requests } = world();
    expect((await process().ask("http://a.test/", { stillWanted: async () => false })).cause).toBe("unwanted");
    expect(requests).toEqual([]);
  });

  test.each([
    { stated: "4", keptMs: 4000 },
    { stated: "86400", keptMs: 30_000 },
  ])("Crawl-delay $stated is kept as $keptMs ms", async ({ stated, keptMs }) => {
    const { process, gapsMs, outlook } = world((url) =>
      url.endsWith(".txt") ? { body: `User-agent: *\nCrawl-delay: ${stated}` } : undefined,
    );
    for (const { visit, web } of [process(), process()]) await visit("http://a.test/").then(web.release);
    expect(gapsMs("a.test")).toEqual([keptMs, keptMs]);
    expect((await outlook("a.test")).spacingMs).toBe(keptMs);
  });
});

describe("cost", () => {
  test("a lone visit that refreshes a long robots.txt makes two writes and at most one read", async () => {
    const rules = `User-agent: *${Array.from({ length: 50 }, (_, i) => `\nDisallow: /closed/${i}`).join("")}`;
    const { process, table, clock } = world((url) => (url.endsWith(".txt") ? { body: rules } : undefined));
    const calls = [];
    const { visit, web } = process(watched(table, (method) => calls.push(method)));
    await visit("http://a.test/shelf/page").then(web.release);
    clock.advance(DAY_MS + HOUR_MS);
    await visit("http://other.test/").then(web.release);
    calls.length = 0;
    await visit("http://a.test/shelf/page").then(web.release);
    expect(calls.filter((method) => method !== "get")).toEqual(["update", "update"]);
    expect(calls.length).toBeLessThanOrEqual(3);
  });

  test("a run of visits shares one lease", async () => {
    const { process, table } = world((url) => ({ tookMs: 1, status: url.includes("page") ? 200 : 404 }), 0);
    const calls = [];
    const { visit, web } = process(watched(table, (method) => calls.push(method)));
    await Promise.all(pages("a.test", 100).map((url) => visit(url).then(() => web.noteBlocked("a.test", false))));
    await web.release();
    expect(calls).toEqual(["query", "update", "get", "update"]);
  });

  test("the fullest host row is under 1 KB", async () => {
    const host = "special-collections.library.university.test";
    const { process, table } = world((url) =>
      url.endsWith(".txt") ? { body: `User-agent: *\nCrawl-delay: 2\nDisallow: /${"x".repeat(78)}` } : undefined,
    );
    await setHostRule(table, { host, dailyBudget: 100 });
    const { visit, web } = process();
    for (const port of [8001, 8002, 8003, 8004])
      for (const directory of "abcd") await visit(`http://${host}:${port}/${directory}/page`);
    await web.noteBlocked(host, true);
    expect(JSON.stringify(await table.get({ pk: `h#${host}`, sk: "host" })).length).toBeLessThan(1024);
  });
});

describe("being asked to slow down", () => {
  const once = (headers, status = 429) => {
    let asked = 0;
    return (url) => (url.endsWith("/") && asked++ === 0 ? { status, headers } : undefined);
  };

  test.each([
    { name: "seconds", headers: { "retry-after": "7" } },
    {
      name: "a date on the server's clock",
      headers: { date: "Sat, 01 Jan 2000 00:00:00 GMT", "retry-after": "Sat, 01 Jan 2000 00:00:07 GMT" },
    },
  ])("a short Retry-After in $name is waited out", async ({ headers }) => {
    const { process, gapsMs } = world(once(headers));
    expect((await process().visit("http://a.test/")).exchange.status).toBe(200);
    expect(gapsMs("a.test")).toEqual([1000, 7000]);
  });

  test.each([
    { name: "a long one", status: 429, seconds: 600, patienceMs: HOUR_MS },
    { name: "one on a 503", status: 503, seconds: 600, patienceMs: HOUR_MS },
    { name: "one past our patience", status: 429, seconds: 20, patienceMs: 4000 },
  ])("$name slows the whole host for every process", async ({ status, seconds, patienceMs }) => {
    const { process, clock, outlook } = world(once({ "retry-after": String(seconds) }, status));
    expect((await process().visit("http://a.test/", { patienceMs })).exchange.status).toBe(status);
    const untilMs = clock.nowMs() + seconds * 1000;
    expect(await process().ask("http://a.test/other", { patienceMs })).toEqual({
      outcome: "deferred",
      cause: "slowed",
      untilMs,
    });
    expect((await outlook("a.test")).notBeforeMs).toBe(untilMs);
  });

  test("a host that keeps blocking is left for longer and longer, until it lets us in", async () => {
    const { process, clock, outlook } = world();
    const { web, ask } = process();
    const waits = [];
    for (let blocks = 1; blocks <= 15; blocks++) {
      await web.noteBlocked("a.test", true);
      waits.push(((await outlook("a.test")).notBeforeMs - clock.nowMs()) / MINUTE_MS);
    }
    expect([...waits.slice(0, 7), waits.at(-1)]).toEqual([0, 0, 0, 0, 5, 10, 20, 1440]);
    expect((await ask("http://a.test/")).cause).toBe("slowed");
    await web.release();
    clock.advance(DAY_MS);
    const other = process();
    await other.visit("http://a.test/");
    for (const blocked of [false, true]) await other.web.noteBlocked("a.test", blocked);
    await other.visit("http://a.test/");
  });
});

describe("rules for a host", () => {
  test("leaving a domain alone covers subdomains and redirects, but not a host with its own rule", async () => {
    const moved = { status: 302, headers: { location: "http://www.a.test/" } };
    const { process, table, requests, outlook } = world((url) => (url === "http://nota.test/" ? moved : undefined));
    await setHostRule(table, { host: " *.A.test ", leaveAlone: true });
    await setHostRule(table, { host: "https://open.a.test/page", keepNoCopies: true });
    const { ask } = process();
    for (const url of ["http://a.test./", "http://nota.test/"]) expect((await ask(url)).cause).toBe("left-alone");
    expect(requests.every(({ url }) => url.includes("nota"))).toBe(true);
    expect((await outlook("x.y.a.test")).leftAlone).toBe(true);
    expect(await ask("http://open.a.test/")).toMatchObject({ mayKeepCopy: false, page: { kind: "html" } });
  });

  test("a daily budget holds across processes, and opens again at midnight", async () => {
    const { process, table, clock, outlook } = world();
    await setHostRule(table, { host: "a.test", dailyBudget: 2 });
    await process().visit("http://a.test/one");
    await process().visit("http://a.test/two");
    const untilMs = Math.ceil(clock.nowMs() / DAY_MS) * DAY_MS;
    expect(await process().ask("http://a.test/")).toEqual({ outcome: "deferred", cause: "budget", untilMs });
    expect(await outlook("a.test")).toEqual({
      leftAlone: false,
      notBeforeMs: untilMs,
      refusesUntilMs: 0,
      spacingMs: DAY_MS / 2,
    });
    clock.advance(DAY_MS / 2);
    await process().visit("http://a.test/");
  });

  test("status only reads no body and makes no probe", async () => {
    const { process, table, requests } = world();
    await setHostRule(table, { host: "a.test", statusOnly: true });
    const { exchange, page, bodyHash } = await process().visit("http://a.test/shelf/page");
    expect([exchange.status, page, bodyHash, requests.at(-1).maxBytes]).toEqual([200, undefined, undefined, 0]);
  });

  test("a rule that asks for nothing is removed", async () => {
    const { table } = testPorts();
    for (const host of ["żółw.test", "a.test"]) await setHostRule(table, { host, statusOnly: true });
    await setHostRule(table, { host: "a.test", statusOnly: false });
    expect(await listHostRules(table)).toEqual([{ host: new URL("http://żółw.test").hostname, statusOnly: true }]);
  });

  test.each([{ host: "" }, { host: "a b" }, { host: "a.*.test" }, { host: "a.test", dailyBudget: 0 }])(
    "refuses %j",
    async (rule) => {
      await expect(setHostRule(testPorts().table, rule)).rejects.toMatchObject({
        name: "RefusalError",
        kind: "invalid",
      });
    },
  );
});
