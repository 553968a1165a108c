// A host that takes the connection and never answers.
import { expect, test } from "vitest";
import { queueDue } from "../../lib/pipeline/embedded/queueing.ts";
import { fetchVisits } from "../../lib/pipeline/fetch.ts";
import { MINUTE_MS } from "../../lib/ports/clock.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { timedOut } from "../../lib/web/wire/failures.ts";
import { testHome } from "../support/home.ts";
import { guide } from "../support/pages.ts";

const SITE = "https://mute.example";
const SILENT = timedOut("mute.example", 10_000);
const URLS = range(10).map((i) => `${SITE}/page-${i}`);
const inferred = (rows) => rows.filter(({ reasons }) => reasons.join().includes("this link was not tried"));

async function open() {
  const world = testHome();
  world.pages.set(`${SITE}/*`, SILENT);
  await world.collect(URLS);
  const asked = () => world.network.requests.map(({ url }) => url.slice(SITE.length).replace(/-\d$/, ""));
  return { ...world, asked, incidents: async () => (await world.call("listIncidents", {})).items.length };
}

test("after three time-outs and a silent front page, the other links are reported without a request", async () => {
  const { run, asked } = await open();
  const rows = await run();
  expect(asked()).toEqual(["/robots.txt", "/page", "/page", "/"]);
  expect(rows.map(({ condition }) => condition)).toEqual(URLS.map(() => "unreachable"));
  expect(inferred(rows)).toHaveLength(8);
});

test("functions that each make one visit learn it from one another", async () => {
  const { home, asked } = await open();
  await queueDue(home);
  for (const message of await home.inbox.peek(10)) expect(await fetchVisits(home, [message])).toEqual([]);
  expect(asked()).toEqual(["/robots.txt", "/page", "/page", "/"]);
});

test.each([
  { name: "front page answers", path: "/", answer: guide() },
  { name: "robots.txt has answered", path: "/robots.txt", answer: { status: 404 } },
])("every link is tried on a host whose $name", async ({ path, answer }) => {
  const { run, asked, pages } = await open();
  pages.set(SITE + path, answer);
  expect(inferred(await run())).toEqual([]);
  expect(asked().filter((one) => one === "/page")).toHaveLength(10);
});

test("a link that works on a silent host is found by its next visit, and only the others become incidents", async () => {
  const { run, pass, pages, incidents } = await open();
  const { url } = inferred(await run()).at(-1);
  pages.set(url, guide());
  const rows = await pass(48, 6);
  expect(inferred(rows)).toEqual([]);
  expect(new Set(rows.filter((row) => row.url === url).map(({ condition }) => condition))).toEqual(new Set(["ok"]));
  expect(await incidents()).toBe(9);
});

test("a recovery is seen at once, even a moment after the host was found silent", async () => {
  const { run, pages, home } = await open();
  await run();
  for (const url of URLS) pages.set(url, guide());
  home.clock.advance(MINUTE_MS / 2);
  expect((await run({ all: true })).map(({ condition }) => condition)).toEqual(URLS.map(() => "ok"));
});

test("links that were well yesterday are spared the wait too", async () => {
  const { run, pass, pages } = await open();
  for (const url of URLS) pages.set(url, guide());
  await run();
  for (const url of URLS) pages.delete(url);
  expect(inferred(await pass(25, 25))).toHaveLength(8);
});
