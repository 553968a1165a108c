import { expect, test } from "vitest";
import { testHome } from "../support/home.ts";
import { DOWN, guide } from "../support/pages.ts";

async function sites(urls) {
  const world = testHome();
  const serve = (some, page) => {
    for (const url of some)
      for (const key of [url, `${new URL(url).origin}/*`])
        world.pages.set(key, page === DOWN || key === url ? page : { status: 404 });
  };
  serve(urls, guide());
  await world.collect(urls);
  await world.run();
  const subjects = () => world.home.mail.sent.map(({ subject }) => subject);
  return { ...world, serve, subjects, open: async () => (await world.call("listIncidents", {})).items.length };
}

const many = (count, name = (i) => `site-${i}.example`) =>
  Array.from({ length: count }, (_, i) => `https://${name(i)}/page`);

test("an outage of our own opens no incidents and is told once; afterwards a dead site is reported as ever", async () => {
  const urls = many(20);
  const { serve, pass, subjects, open } = await sites(urls);
  serve(urls, DOWN);
  await pass(24 * 4, 12);
  expect(await open()).toBe(0);
  expect(subjects()).toEqual([expect.stringContaining("cannot reach the web")]);

  serve(urls.slice(1), guide());
  await pass(24 * 4, 12);
  expect(await open()).toBe(1);
});

test.each([
  { name: "a minority of many sites", urls: many(26), dead: 12 },
  { name: "all of a few sites", urls: many(4), dead: 4 },
  { name: "the many hosts of one university", urls: many(22, (i) => `dept-${i}.university.example`), dead: 22 },
])("the death of $name is not our fault", async ({ urls, dead }) => {
  const { serve, pass, subjects, open } = await sites(urls);
  serve(urls.slice(0, dead), DOWN);
  await pass(24 * 3, 12);
  expect(await open()).toBe(dead);
  expect(subjects().join()).not.toContain("cannot reach the web");
});

const PORTAL = "http://wifi.hotel.example/welcome";
const WELCOME =
  "<title>Hotel Wi-Fi</title><h1>Welcome to the Grand</h1><p>Accept our terms to get on the internet.</p>";

function behindPortal({ pages }, urls) {
  for (const url of urls) {
    const location = `${PORTAL}?from=${encodeURIComponent(url)}`;
    for (const key of [url, `${new URL(url).origin}/*`]) pages.set(key, { status: 302, headers: { location } });
    pages.set(location, WELCOME);
  }
}

const healths = async ({ call }) => {
  const [{ totals }] = (await call("listCollections", {})).items;
  return [totals.healthy, totals.problem];
};

test.each([
  { name: "sends every site to its page", redirected: 24 },
  { name: "catches plain HTTP and breaks the rest", redirected: 8 },
  { name: "follows a day with no network", redirected: 24, offline: true },
])("a captive portal that $name is an outage of our own", async ({ redirected, offline }) => {
  const urls = many(24);
  const world = await sites(urls);
  world.serve(urls, DOWN);
  if (offline) await world.pass(24);
  behindPortal(world, urls.slice(0, redirected));
  await world.pass(24 * 4, 12);
  expect(await healths(world)).toEqual([0, 0]);
  expect(world.subjects()).toEqual([expect.stringContaining("cannot reach the web")]);

  world.serve(urls.slice(1), guide());
  world.serve(urls.slice(0, 1), DOWN);
  await world.pass(24 * 4, 12);
  expect(await healths(world)).toEqual([23, 1]);
});

test("a portal's page is not learnt as the page of links that are first visited behind it", async () => {
  const [urls, world] = [many(24).map((url) => new URL("/", url).href), testHome()];
  behindPortal(world, urls);
  await world.collect(urls);
  await world.run();
  world.pages.clear();
  for (const url of urls) world.pages.set(url, guide());
  const rows = await world.pass(24 * 3);
  expect(new Set(rows.map(({ verdict }) => verdict))).toEqual(new Set(["first-visit", "no-change"]));
  expect(await healths(world)).toEqual([24, 0]);
});

test("a minority of sites that are sent to one page have a problem of their own", async () => {
  const urls = many(26);
  const world = await sites(urls);
  behindPortal(world, urls.slice(0, 12));
  await world.pass(24 * 3, 12);
  expect(await world.open()).toBe(12);
});
