import { expect, test } from "vitest";
import { runJobs } from "../../../lib/app/jobs/run.ts";
import { offerLinks } from "../../../lib/features/suggestions/queue.ts";
import { dues } from "../../../lib/store/records/due.ts";
import { setHostRule } from "../../../lib/web/host-rules.ts";
import { apiary, pageOn } from "../../support/topics.ts";

const ON = "https://out.example/on";
const OFF = "https://out.example/off";
const DEEPER = "https://deeper.example/";

/** The first member has gained these links since its first visit. */
async function linkingTo(links) {
  const app = await apiary();
  app.pages
    .set(ON, pageOn("bees", 50, [DEEPER]))
    .set(OFF, pageOn("trains", 50))
    .set(DEEPER, pageOn("bees", 51));
  async function link(urls, member = 0) {
    app.pages.set(app.urls[member], pageOn("bees", member, urls));
    await app.pass(24);
  }
  await link(links);
  return {
    ...app,
    link,
    discover: (input?) => app.perform("startDiscovery", input),
    waiting: async () => (await app.call("listSuggestions", { id: app.id })).items,
    fetches: (url) => app.network.requests.filter((request) => String(request.url) === url).length,
  };
}

const many = (count, host) => Array.from({ length: count }, (_, i) => `https://${host}.example/${i}`);

test("a new link on the topic is suggested, one level deep, and joins nothing", async () => {
  const { discover, waiting, fetches, urls, call, id } = await linkingTo([ON, OFF]);
  expect((await discover()).rows).toMatchObject([
    { url: ON, outcome: "suggested" },
    { url: OFF, outcome: "off-topic" },
  ]);
  expect(await waiting()).toMatchObject([{ url: ON, mentions: [{ source: "discovery", url: urls[0] }] }]);
  expect((await discover({ allLinks: true })).rows).toEqual([]);
  expect([fetches(ON), fetches(OFF), fetches(DEEPER)]).toEqual([1, 1, 0]);
  expect((await call("getCollection", { id })).links).toBe(urls.length);
});

test("links that a page has had all along are followed only when asked for", async () => {
  const { discover, call, run, id, pages } = await linkingTo([]);
  await call("addResources", { id, urls: [ON] });
  pages.set(ON, pageOn("bees", 50, [DEEPER]));
  await run();
  expect((await discover()).rows).toEqual([]);
  expect((await discover({ allLinks: true })).rows).toMatchObject([{ url: DEEPER, outcome: "suggested" }]);
});

test.each([
  { name: "a member", url: "http://www.bees1.example" },
  { name: "a picture", url: "https://out.example/hive.JPG" },
  { name: "a share button", url: "https://social.example/sharer.php?u=x" },
  { name: "a way to sign out", url: "https://out.example/logout" },
])("$name is not fetched", async ({ url }) => {
  const { discover } = await linkingTo([url]);
  expect((await discover()).result).toMatchObject({ newLinks: 0, fetched: 0 });
});

test("a rejected link stays rejected, even behind a redirect", async () => {
  const { discover, waiting, call, id, link, pages } = await linkingTo([ON]);
  await discover();
  await call("decideSuggestions", { id, action: "reject", urls: [ON] });
  pages.set("https://short.example/x", { status: 301, headers: { location: ON }, body: "" });
  await link([`${ON}/`, "https://short.example/x"], 1);
  expect((await discover()).rows).toMatchObject([{ url: ON, outcome: "known" }]);
  expect(await waiting()).toEqual([]);
});

test("the day's budget is shared among pages and runs, and the rest waits for the next day", async () => {
  const { discover, call, id, link, pass } = await linkingTo(many(5, "first"));
  await link(many(2, "second"), 1);
  await call("updateDiscovery", { id, perDay: 4 });
  const { rows, result } = await discover();
  expect(rows.map(({ url }) => url).sort()).toEqual([...many(2, "first"), ...many(2, "second")]);
  expect(result.more).toBe(true);
  expect((await discover()).result).toMatchObject({ fetched: 0, more: true });
  await pass(24);
  expect((await discover()).result).toMatchObject({ fetched: 3, more: false });
});

test("robots.txt and a host's rule are kept, and a host that is left alone costs no budget", async () => {
  const { discover, pages, home, fetches, call, id } = await linkingTo([ON, DEEPER]);
  pages.set("https://out.example/robots.txt", {
    headers: { "content-type": "text/plain" },
    body: "User-agent: *\nDisallow: /",
  });
  await setHostRule(home.table, { host: "deeper.example", leaveAlone: true });
  expect((await discover()).rows).toMatchObject([{ url: ON, outcome: "unreadable" }]);
  expect([fetches(ON), fetches(DEEPER), (await call("getDiscovery", { id })).fetchedToday]).toEqual([0, 0, 1]);
});

test("no excerpt is kept where a host's rule forbids copies", async () => {
  const { discover, home, waiting } = await linkingTo([ON]);
  await setHostRule(home.table, { host: "out.example", keepNoCopies: true });
  home.clock.advance(3_600_000);
  await discover();
  expect((await waiting()).map(({ url, excerpt }) => [url, excerpt])).toEqual([[ON, undefined]]);
});

test("suggestions from elsewhere are scored, and stay in the queue whatever their score", async () => {
  const { discover, home, id, waiting } = await linkingTo([]);
  await offerLinks(home, id, [{ url: ON }, { url: OFF }]);
  await discover();
  expect((await waiting()).map(({ url, score }) => [url, score > 0.5])).toEqual([
    [ON, true],
    [OFF, false],
  ]);
});

test("daily discovery repeats until it is switched off, and credits the page that yields", async () => {
  const { call, id, runJobs: work, link, waiting, home, ids, pages } = await linkingTo([]);
  await call("updateDiscovery", { id, daily: true });
  await work();
  await link([ON]);
  await work();
  expect(await waiting()).toHaveLength(1);
  expect((await dues.get(home.table, { resourceId: ids[0] })).relevantLinksPerDay).toBeCloseTo(1 / 30);
  expect(await call("updateDiscovery", { id, daily: false })).toMatchObject({ daily: false });
  pages.set(DEEPER, pageOn("bees", 51));
  await link([ON, DEEPER]);
  await work();
  expect(await waiting()).toHaveLength(1);
});

test("a job that is put down after every step fetches each link once", async () => {
  const { call, id, home, fetches } = await linkingTo([ON, OFF, DEEPER]);
  const job = await call("startDiscovery", { id });
  for (let turn = 0; turn < 20; turn++) await runJobs(home, { deadlineMs: home.clock.nowMs() + 1 });
  expect((await call("getJob", { id: job.id })).result).toMatchObject({ fetched: 3, suggested: 2 });
  expect([ON, OFF, DEEPER].map(fetches)).toEqual([1, 1, 1]);
});
