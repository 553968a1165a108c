import { describe, expect, test } from "vitest";
import { uploadKey } from "../../../lib/app/imports/operations.ts";
import { runJobs } from "../../../lib/app/jobs/run.ts";
import { collect } from "../../../lib/ports/many.ts";
import { everyItem } from "../../../lib/ports/records.ts";
import { SERVICES } from "../../../lib/web/services.ts";
import { MOST_PAGES } from "../../../lib/web/social/network.ts";
import { tweet, tweetsFile } from "../../formats/stories/samples.ts";
import { testHome } from "../../support/home.ts";
import { startSearch } from "../../support/search.ts";
import { html, json, redirect, reply, startSite } from "../../support/server.ts";
import { POSTED_AT, REVISED_AT, SOCIAL_KEYS, startSocial } from "../../support/social.ts";

const pages = (count) => Array.from({ length: count }, (_, i) => `https://news.example/story-${i}`);
const postsOf = (urls) => urls.map((url) => ({ links: [url] }));
const tooManyRequests = (seconds) => reply("", { status: 429, "retry-after": String(seconds) });

async function inCollection(product) {
  const { home, call } = product;
  const { id } = await call("createCollection", { name: "Ebola" });

  /** Lets time pass whenever the job is put down. `stints` counts how often it was taken up. */
  async function bootstrap(input, options = {}) {
    let [job, stints] = [await call("startBootstrap", { id, ...input }), 0];
    for (; job.state === "waiting"; job = await call("getJob", { id: job.id })) {
      home.clock.advance(Math.max(0, Date.parse(job.nextRunAt) - home.clock.nowMs()));
      await runJobs(home, options.hurried ? { deadlineMs: home.clock.nowMs() + 1 } : {});
      stints++;
    }
    const rows = await collect(everyItem((cursor) => call("listJobRows", { id: job.id, cursor })));
    return { ...job, stints, rows, urls: rows.map(({ url }) => url) };
  }
  async function bootstrapFile(text, options) {
    await home.blobs.put(uploadKey(id, "file1"), Buffer.from(text));
    return bootstrap({ source: "file", upload: "file1", name: "tweets.js" }, options);
  }
  const waiting = () => collect(everyItem((cursor) => call("listSuggestions", { id, cursor })));
  return { ...product, id, bootstrap, bootstrapFile, waiting };
}

async function open(content, keys = SOCIAL_KEYS) {
  const social = await startSocial(content);
  return { social, ...(await inCollection(testHome({ loopback: true, settings: { ...social.settings, ...keys } }))) };
}

const NETWORKS = [
  { name: "Reddit", source: "reddit", pageSize: 100, signIns: 1 },
  { name: "X", source: "x", pageSize: 100 },
  { name: "Bluesky", source: "bluesky", pageSize: 100, signIns: 1 },
  { name: "Mastodon", source: "mastodon", pageSize: 40 },
];

describe.each(NETWORKS)("$name", ({ source, pageSize, signIns = 0 }) => {
  const asked = { source, query: "#ebola" };

  test("is read page by page up to the limit, with each link's post and date", async () => {
    const { bootstrap } = await open({ posts: postsOf(pages(120)) });
    const { urls, rows, result } = await bootstrap({ ...asked, limit: 105 });
    expect(urls).toEqual(pages(105));
    expect(result).toMatchObject({ offered: 105, merged: 0 });
    expect(rows[7]).toMatchObject({ source, date: POSTED_AT, foundIn: expect.stringMatching(/^https:.*1007/) });
  });

  test("may have nothing to say", async () => {
    expect(await (await open({})).bootstrap(asked)).toMatchObject({ state: "done", rows: [] });
  });

  test("is waited for after a 429, and no page is asked for twice", async () => {
    const { social, bootstrap } = await open({ posts: postsOf(pages(pageSize + 1)) });
    social.interruptions.push(...Array(1 + signIns), tooManyRequests(300));
    const { urls, stints } = await bootstrap({ ...asked, limit: 200 });
    expect([urls, stints]).toEqual([pages(pageSize + 1), 2]);
    expect(social.paths().length - new Set(social.paths()).size).toBe(1);
  });

  test("keeps its first page when the next cannot be had", async () => {
    const { social, bootstrap } = await open({ posts: postsOf(pages(pageSize + 1)) });
    social.interruptions.push(...Array(1 + signIns), ...Array(2).fill(reply("<h1>Down</h1>", { status: 503 })));
    const { result } = await bootstrap({ ...asked, limit: 200 });
    expect(result).toMatchObject({ offered: pageSize, problem: expect.stringContaining("answered HTTP 503") });
  });
});

test.each([
  { source: "bluesky", keys: {}, says: "Bluesky does not answer without a key (HTTP 403). Set LINKDRIFT_BLUESKY_KEY." },
  { source: "mastodon", keys: {}, says: "without a key (HTTP 422). Set LINKDRIFT_MASTODON_KEY." },
  {
    source: "reddit",
    keys: { LINKDRIFT_REDDIT_KEY: "a:b" },
    says: "refused the key (HTTP 401). Check LINKDRIFT_REDDIT",
  },
  {
    source: "bluesky",
    keys: { LINKDRIFT_BLUESKY_KEY: "a:b" },
    says: "refused the key (HTTP 401). Check LINKDRIFT_BLUE",
  },
  { source: "x", keys: { LINKDRIFT_X_KEY: "old" }, says: "X refused the key (HTTP 401). Check LINKDRIFT_X_KEY." },
  { source: "x", status: 402, says: "no credit left" },
  { source: "reddit", query: "r/nowhere", says: "private, banned or misspelt" },
  { source: "wikipedia", query: "Ebola viruz", says: 'no article "Ebola viruz". Try "Ebola virus".' },
  { source: "wikipedia", query: "Mercury", says: "only lists articles of that name" },
])("a failure says at once: $says", async ({ source, query = "ebola", keys, status, says }) => {
  const { social, bootstrap } = await open({ articles: { "Ebola virus": pages(1), Mercury: [] } }, keys);
  if (status) social.interruptions.push(reply("", { status }));
  expect(await bootstrap({ source, query })).toMatchObject({
    state: "failed",
    stints: 1,
    error: expect.stringContaining(says),
  });
});

test.each([
  { input: { source: "x", query: "ebola" }, says: "It needs LINKDRIFT_X_KEY." },
  { input: { source: "reddit", query: "ebola" }, says: "It needs LINKDRIFT_REDDIT_KEY." },
  { input: { source: "search", query: "ebola" }, says: "LINKDRIFT_SEARXNG_URL or LINKDRIFT_BRAVE_KEY" },
  { input: { source: "mastodon", query: "ebola virus" }, says: "read by hashtag" },
  { input: { source: "wikipedia", query: "https://other.example/wiki/Ebola" }, says: "its address on Wikipedia" },
  { input: { source: "wikipedia", query: "Ebola|Zika" }, says: "an article's title" },
  { input: { source: "reddit" }, says: "takes a query" },
  { input: { source: "file", query: "ebola" }, says: "takes an upload" },
  { input: { source: "reddit", query: "ebola", limit: 1001 }, says: "1000" },
])("refuses before it starts: $says", async ({ input, says }) => {
  const { social, bootstrap } = await open({}, {});
  await expect(bootstrap(input)).rejects.toThrow(says);
  expect(social.requests).toEqual([]);
});

test("a network that is always busy is given up on", async () => {
  const { social, bootstrap } = await open({});
  social.interruptions.push(...Array(20).fill(tooManyRequests(120)));
  expect(await bootstrap({ source: "reddit", query: "ebola" })).toMatchObject({ state: "failed", stints: 5 });
});

test("empty pages that each promise another come to an end", async () => {
  const { social, bootstrap } = await open({}, {});
  social.interruptions.push(...pages(60).map((cursor) => json({ posts: [{ odd: true }], cursor })));
  expect((await bootstrap({ source: "bluesky", query: "ebola" })).state).toBe("done");
  expect(social.requests).toHaveLength(MOST_PAGES);
});

test.each([
  { name: "a search", query: "ebola", path: "/search?q=ebola" },
  { name: "a community", query: "/r/ebola/", path: "/r/ebola/top?" },
  { name: "a search in a community", query: "r/ebola vaccine", path: "/r/ebola/search?q=vaccine&restrict_sr=1" },
  { name: "one thread", query: "https://old.reddit.com/r/test/comments/1000/a_title/", path: "/comments/1000/?" },
])("Reddit's comments and their replies are read for $name", async ({ query, path }) => {
  const urls = [...pages(3), "https://news.example/find?a=1&b=2"];
  const { social, bootstrap } = await open({ posts: [{ links: urls.slice(0, 2), comments: urls.slice(2) }] });
  expect((await bootstrap({ source: "reddit", query })).urls).toEqual(urls);
  expect(social.requests.find(({ method }) => method === "GET").url).toContain(path);
});

test("a post for followers only is passed over", async () => {
  const { bootstrap } = await open({ posts: [{ links: pages(1), visibility: "private" }] });
  expect((await bootstrap({ source: "mastodon", query: "ebola" })).rows).toEqual([]);
});

describe("Wikipedia", () => {
  const report = "https://who.example/report";
  const articles = {
    "Ebola virus": [
      { url: `https://web.archive.org/web/20141001000000/${report}`, text: "Archived" },
      { url: report, text: '"Situation report"' },
      { url: "//doi.org/10.1000/182", text: "10.1000/182" },
      "https://www.wikidata.org/wiki/Q1",
      "ftp://files.example/data",
    ],
    Long: pages(501),
  };

  test("nothing joins until it is accepted, and then its citation names the article", async () => {
    const { id, call, bootstrap, waiting } = await open({ articles });
    expect((await bootstrap({ source: "wikipedia", query: "ebola_virus" })).urls).toEqual([
      report,
      "https://doi.org/10.1000/182",
    ]);
    expect((await waiting()).map(({ title }) => title).sort()).toEqual(["Situation report", undefined]);
    expect((await call("listResources", { id })).items).toEqual([]);

    const { items } = await call("decideSuggestions", { id, action: "accept", urls: [report] });
    expect((await call("getResource", { id: items[0].resourceId })).citations).toMatchObject([
      { source: "wikipedia", url: "https://wiki.example/wiki/Ebola_virus", title: "Ebola virus", citedAt: REVISED_AT },
    ]);
    await call("decideSuggestions", { id, action: "reject", urls: ["https://doi.org/10.1000/182"] });
    const again = await bootstrap({ source: "wikipedia", query: "Ebola virus" });
    expect(again.rows.map(({ outcome }) => outcome)).toEqual(["member", "rejected"]);
  });

  test("every continuation is followed", async () => {
    expect((await (await open({ articles })).bootstrap({ source: "wikipedia", query: "Long" })).urls).toEqual(
      pages(501),
    );
  });

  test("an article's address chooses the language, and an older MediaWiki's answer is read", async () => {
    const product = await inCollection(testHome({ settings: { LINKDRIFT_WIKIPEDIA_URL: SERVICES.wikipediaUrl } }));
    const answer = { query: { pages: { 7: { title: "Köln", extlinks: [{ "*": report }] } } } };
    product.pages.set("https://de.wikipedia.org/*", JSON.stringify(answer));
    const { urls } = await product.bootstrap({ source: "wikipedia", query: "de.m.wikipedia.org/wiki/K%C3%B6ln#Lage" });
    expect(urls).toEqual([report]);
    expect(product.network.requests[0].url).toMatch(/^https:\/\/de.wikipedia.org\/w\/api.php\?.*titles=K%C3%B6ln&/);
  });
});

test.each([
  { name: "SearXNG", keys: (origin) => ({ LINKDRIFT_SEARXNG_URL: origin }), kept: ["/a", "/new", "/gone"] },
  {
    name: "Brave",
    keys: (origin) => ({ LINKDRIFT_BRAVE_URL: origin, LINKDRIFT_BRAVE_KEY: "brave-key" }),
    kept: ["/a", "/new"],
  },
])("of $name's results, only the pages' own words are kept", async ({ keys, kept }) => {
  const site = await startSite({
    "/a": html("Own title", "<p>Own words</p>"),
    "/old": redirect("/new", 301),
    "/new": html("New"),
  });
  const search = await startSearch(() => ["/a", "/old", "/gone"].map((path) => site.origin + path));
  const { bootstrap, waiting } = await open({}, keys(search.origin));
  const { urls, result } = await bootstrap({ source: "search", query: "ebola" });
  expect([urls, result.unreachable]).toEqual([kept.map((path) => site.origin + path), 3 - kept.length]);
  expect(await waiting()).toContainEqual(expect.objectContaining({ title: "Own title", excerpt: "Own words" }));
  expect(JSON.stringify(await waiting())).not.toMatch(/result's title|snippet/);
});

describe("a file", () => {
  const moved = (location) => ({ status: 301, headers: { location } });

  test("one page posted in several forms is one suggestion, with every post", async () => {
    const { pages: web, home, id, bootstrapFile, waiting } = await inCollection(testHome());
    web.set("https://bit.ly/ebola", moved("https://news.example/a?utm_source=tw"));
    const posted = ["https://bit.ly/ebola", "http://www.news.example/a/?fbclid=1", "https://news.example/a#top"];
    const { rows } = await bootstrapFile(tweetsFile(posted.map((url, i) => tweet(i, url))));
    expect(rows.map(({ outcome, postedAs }) => [outcome, postedAs])).toEqual(
      ["offered", "merged", "merged"].map((outcome, i) => [outcome, posted[i]]),
    );
    expect(await waiting()).toMatchObject([
      { url: "https://news.example/a", mentions: Array(3).fill({ source: "x" }) },
    ]);
    expect(await home.blobs.get(uploadKey(id, "file1"))).toBeUndefined();
  });

  test("a shortened link that leads back to the network is left out", async () => {
    const { pages: web, bootstrapFile } = await inCollection(testHome());
    web.set("https://t.co/photo", moved("https://twitter.com/someone/status/1/photo/1"));
    expect((await bootstrapFile(tweetsFile([tweet(1, "https://t.co/photo")]))).rows).toEqual([]);
  });

  test("a title becomes one line of plain text", async () => {
    const { bootstrapFile, waiting } = await inCollection(testHome());
    const elements = [{ permalink: "https://a.example/", data: { link: { title: " A\u0000\nreport " } } }];
    await bootstrapFile(JSON.stringify({ title: "Our\tstory", elements }));
    expect(await waiting()).toMatchObject([{ title: "A report", mentions: [{ title: "Our story" }] }]);
  });

  test("a job that is put down goes on where it was", async () => {
    const { pages: web, network, bootstrapFile } = await inCollection(testHome());
    const short = pages(60).map((url, i) => {
      web.set(`https://bit.ly/s${i}`, moved(url));
      return tweet(i, `https://bit.ly/s${i}`);
    });
    const { urls, stints } = await bootstrapFile(tweetsFile(short), { hurried: true });
    expect([urls, network.requests.length]).toEqual([pages(60), 60]);
    expect(stints).toBeGreaterThan(2);
  });

  test("a shortener that stays busy is waited for, and then its link is kept as it is", async () => {
    const { pages: web, bootstrapFile } = await inCollection(testHome());
    web.set("https://bit.ly/*", { status: 429, headers: { "retry-after": "120" } });
    const { rows, stints } = await bootstrapFile(tweetsFile([tweet(1, "https://bit.ly/a")]));
    expect(rows).toMatchObject([{ url: "https://bit.ly/a", reason: expect.stringContaining("bit.ly is busy") }]);
    expect(stints).toBe(5);
  });
});
