import { describe, expect, test } from "vitest";
import { contentOfText, weigherFor } from "../../../lib/features/archives/content.ts";
import { restorationError } from "../../../lib/features/replacements/restoration.ts";
import { keyPhrasesOf, signatureOf } from "../../../lib/features/replacements/signature.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { testHome } from "../../support/home.ts";
import { html } from "../../support/server.ts";
import { BOTANY, finish, HERBARIUM, MOSSES, PARKED, pageOf, RAILWAY } from "../archives/support.ts";

const SITE = "https://museum.example";
const LOST = `${SITE}/collections/herbarium.html`;
const ELSEWHERE = "https://archive.example/item/7";
const MOVED = pageOf(HERBARIUM, "<p>Now open on Saturdays.</p>").replace("north", "east");

const listOf = (...urls) =>
  html(
    "The museum",
    `<h1>The museum</h1><p>${RAILWAY.paragraphs[1]}</p>${urls.map((url) => `<p><a href="${url}">Read on</a></p>`).join("")}`,
  );
const sitemapOf = (kind, item, ...urls) => ({
  headers: { "content-type": "application/xml" },
  body: `<${kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls.map((url) => `<${item}><loc>${url}</loc></${item}>`).join("")}</${kind}>`,
});
const movedTo = (location) => ({ status: 301, headers: { location } });

/** Visits `before`, then serves `after` in place of the lost page and searches. */
async function search({ before = { [LOST]: pageOf(HERBARIUM) }, after = {}, results = undefined, title = undefined }) {
  const app = testHome({ settings: results && { LINKDRIFT_SEARXNG_URL: "https://search.example" } });
  const serve = (pages) => Object.entries(pages).map(([url, page]) => app.pages.set(url, page));
  serve(before);
  const { id, ids } = await app.collect([...new Set([LOST, ...Object.keys(before)])]);
  if (title) await app.call("updateResource", { id: ids[0], title });
  await app.run();
  app.pages.delete(LOST);
  serve(after);
  if (results)
    serve({
      "https://search.example/*": results.status
        ? results
        : { body: JSON.stringify({ results: results.map((url) => ({ url, title: "SNIPPET" })) }) },
    });
  await finish(app, app.call("findReplacements", { id: ids[0] }));
  return { ...app, collectionId: id, id: ids[0], found: await app.call("getReplacements", { id: ids[0] }) };
}

describe("a moved page is found", () => {
  const NEW = `${SITE}/visit/12`;
  test.each([
    { source: "redirect", name: "by a redirect", after: { [LOST]: movedTo(NEW), [NEW]: MOVED } },
    {
      source: "canonical",
      name: "by its last copy's canonical link",
      before: { [LOST]: pageOf(HERBARIUM, "", `<link rel="canonical" href="${NEW}">`) },
      after: { [NEW]: MOVED },
    },
    {
      source: "address",
      name: "without its file ending",
      url: `${SITE}/collections/herbarium`,
      after: { [`${SITE}/collections/herbarium`]: MOVED },
    },
    {
      source: "address",
      name: "at the same path on the site's new host",
      url: "https://new.example/collections/herbarium.html",
      after: {
        [`${SITE}/`]: movedTo("https://new.example/"),
        "https://new.example/": listOf(),
        "https://new.example/collections/herbarium.html": MOVED,
      },
    },
    {
      source: "parent",
      name: "two links from the home page",
      after: { [`${SITE}/`]: listOf("/visit/"), [`${SITE}/visit/`]: listOf(NEW), [NEW]: MOVED },
    },
    {
      source: "parent",
      name: "by a notice at the old address",
      url: ELSEWHERE,
      after: { [LOST]: { status: 404, body: listOf(ELSEWHERE) }, [ELSEWHERE]: MOVED },
    },
    {
      source: "sitemap",
      name: "in a long sitemap that robots.txt leads to",
      url: `${SITE}/p/the-county-herbarium`,
      after: {
        [`${SITE}/robots.txt`]: { headers: { "content-type": "text/plain" }, body: `Sitemap: ${SITE}/index.xml` },
        [`${SITE}/index.xml`]: sitemapOf("sitemapindex", "sitemap", `${SITE}/pages.xml`),
        [`${SITE}/pages.xml`]: sitemapOf(
          "urlset",
          "url",
          ...range(500).map((n) => `${SITE}/p/story-${n}`),
          `${SITE}/p/the-county-herbarium`,
        ),
        [`${SITE}/p/the-county-herbarium`]: MOVED,
      },
    },
    {
      source: "collection",
      name: "in the collection",
      url: ELSEWHERE,
      before: { [LOST]: pageOf(HERBARIUM), [ELSEWHERE]: MOVED },
    },
    {
      source: "search",
      name: "by search",
      url: ELSEWHERE,
      results: ["https://a.example/", ELSEWHERE],
      after: { "https://a.example/": pageOf(BOTANY), [ELSEWHERE]: MOVED },
    },
    {
      source: "redirect",
      name: "though search is down",
      results: { status: 500 },
      after: { [LOST]: movedTo(NEW), [NEW]: MOVED },
    },
  ])("$name", async ({ source, url = NEW, ...world }) => {
    const { found } = await search(world);
    expect(found.items[0]).toMatchObject({ url, source, kind: "same" });
    expect(JSON.stringify(found)).not.toContain("SNIPPET");
  });
});

describe("nothing is offered with confidence", () => {
  const terms = range(12)
    .map(
      (n) =>
        `<p>Clause ${n}: visitors to hall ${n} accept that the trustees may close gallery ${n} on day ${n} without notice.</p>`,
    )
    .join("");
  test.each([
    { name: "when the page is gone", after: { [`${SITE}/`]: listOf("/a"), [`${SITE}/a`]: pageOf(BOTANY) } },
    { name: "when it leads to a parking page", after: { [LOST]: movedTo(ELSEWHERE), [ELSEWHERE]: PARKED } },
    {
      name: "when its copy answers with an error",
      after: { [`${SITE}/`]: listOf("/a"), [`${SITE}/a`]: { status: 500, body: MOVED } },
    },
    {
      name: "for pages that share its template and its title",
      before: { [LOST]: pageOf({ ...HERBARIUM, title: "Museum" }, terms) },
      after: {
        [`${SITE}/`]: listOf("/a", "/b"),
        [`${SITE}/a`]: pageOf({ ...BOTANY, title: "Museum" }, terms),
        [`${SITE}/b`]: pageOf({ ...RAILWAY, title: "Museum" }, terms),
      },
    },
  ])("$name", async (world) => {
    expect((await search(world)).found.items.filter(({ kind, url }) => kind === "same" || url === ELSEWHERE)).toEqual(
      [],
    );
  });
});

test("with no copy, the top-ranked and top-similar results are offered as substitutes", async () => {
  const results = ["rail", "botany", "herbarium", "dead"].map((name) => `https://${name}.example/`);
  const { found } = await search({
    before: { "https://sibling.example/": pageOf(MOSSES) },
    title: "Pressed plants",
    results: ["https://sibling.example/", ...results],
    after: { [results[0]]: pageOf(RAILWAY), [results[1]]: pageOf(BOTANY), [results[2]]: pageOf(HERBARIUM) },
  });
  expect(found).toMatchObject({ basis: "no-copy", signature: expect.arrayContaining(["pressed", "plants", "mosses"]) });
  expect(found.items.map(({ url, kind, pick }) => [url, kind, pick])).toEqual([
    [results[0], "substitute", "top-ranked"],
    [results[1], "substitute", "top-similar"],
    [results[2], "substitute", undefined],
  ]);
});

test("accepting one keeps the history, and the collection's restoration can be measured", async () => {
  const before = {
    [LOST]: pageOf(HERBARIUM),
    "https://a.example/": pageOf(BOTANY),
    "https://b.example/": pageOf(MOSSES),
  };
  async function errorAfterTaking(page) {
    const app = await search({ before, after: { [ELSEWHERE]: page } });
    await app.call("updateResource", { id: app.id, url: ELSEWHERE });
    await app.pass(24);
    expect((await app.call("listVisits", { id: app.id })).items.map(({ url }) => url)).toEqual([ELSEWHERE, LOST]);
    expect((await app.call("getReplacements", { id: app.id })).searchedAt).toBeUndefined();
    await finish(app, app.call("measureStatistics", { id: app.collectionId }));
    const { restoration } = await app.call("getStatistics", { id: app.collectionId });
    expect(restoration).toMatchObject({ replaced: 1, pages: 3 });
    return restoration.error;
  }
  expect(await errorAfterTaking(MOVED)).toBeLessThan((await errorAfterTaking(pageOf(RAILWAY))) / 10);
});

test.each([
  { name: "a page that moved keeps its passages' dates", page: MOVED, method: "observed" },
  { name: "a substitute is not dated by the lost page's copies", page: pageOf(RAILWAY), method: "unknown" },
])("$name", async ({ page, method }) => {
  const app = await search({ before: { [LOST]: pageOf(HERBARIUM) }, after: { [ELSEWHERE]: page } });
  await app.call("updateResource", { id: app.id, url: ELSEWHERE });
  expect((await app.call("getPassages", { id: app.id })).seenAt).toBeUndefined();
  await app.pass(24);
  expect((await app.call("getPassages", { id: app.id })).items[0]).toMatchObject({ method, addedSince: false });
});

test("the restoration error is the quadratic mean over the whole matrix", () => {
  const [x, y] = [new Map([["x", 1]]), new Map([["y", 1]])];
  expect(restorationError([{ before: x, after: y }, { before: x }])).toBeCloseTo(Math.sqrt(2 / 4));
});

test("a signature is five words that set a page apart, and key phrases stand in its text", () => {
  const [own, ...others] = [HERBARIUM, BOTANY, MOSSES].map(({ title, paragraphs }) => contentOfText(title, paragraphs));
  expect(signatureOf(own, weigherFor([])).slice(0, 3)).toEqual(["herbarium", "plants", "pressed"]);
  expect(signatureOf(own, weigherFor(others))).toHaveLength(5);
  expect(signatureOf(own, weigherFor(others))).not.toContain("pressed");
  for (const phrase of keyPhrasesOf(own, weigherFor(others))) expect(own.blocks.join().toLowerCase()).toContain(phrase);
});
