import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { DAY_MS } from "../../../lib/ports/clock.ts";
import { docxOf, wordParagraph } from "../../formats/documents/samples.ts";
import { html, notFound, redirect, reply } from "../../support/server.ts";
import { a, guide, scanning, sitemapOf } from "./scanning.ts";

const [A, B, C] = ["a", "b", "c"].map((name) => `https://${name}.example.org/`);

test("a site's pages and documents give citations, and nothing outside it is fetched", async () => {
  const { site, scan, citations } = await scanning({
    "/": guide("Home", a("/history", "History") + a("mailto:desk@example.org", "Ask")),
    "/history": html(
      "History",
      `<p>Begin here. See ${a(`${A}#part`, "the archive")} for letters. Or not.</p>${a("thesis.docx", "A thesis")}`,
      '<meta name="author" content="Ann Lee">',
    ),
    "/thesis.docx": reply(docxOf(wordParagraph(`Data from ${B}.`)), { type: "application/octet-stream" }),
  });
  expect(await scan()).toMatchObject({ added: 2, pages: 3, failedPages: 0 });
  expect(await citations()).toMatchObject([
    {
      ...{ url: A, citedAs: `${A}#part`, citedBy: "History", citingUrl: `${site.origin}/history`, owner: "Ann Lee" },
      ...{ text: "the archive", sentence: "See the archive for letters.", state: "current" },
    },
    { url: B, citedBy: "thesis.docx", citingUrl: `${site.origin}/thesis.docx`, sentence: `Data from ${B}.` },
  ]);
});

test.each([
  { name: "a footer", frame: `<footer>${a(A, "Privacy")}</footer>`, count: 1 },
  { name: "a menu known by its class", frame: `<ul class="main-menu"><li>${a(A, "Apply")}</li></ul>`, count: 1 },
  { name: "a strip with no markup", frame: `<div class="x">${a(A, "Privacy")}</div>`, count: 1 },
  { name: "the content", frame: `<main>${a(A, "JSTOR")}</main>`, count: 6 },
])("a link that six pages have in $name makes $count", async ({ frame, count }) => {
  const paths = ["/1", "/2", "/3", "/4", "/5"];
  const { site, scan, citations } = await scanning({
    "/": html("Home", `<main>${paths.map((path) => a(path, path)).join("")}</main>${frame}`),
    ...Object.fromEntries(paths.map((path) => [path, html(path, frame)])),
  });
  await scan();
  const found = await citations();
  expect(found).toHaveLength(count);
  expect(found.map(({ citingUrl }) => citingUrl)).toContain(`${site.origin}/`);
});

test("a broken link within the site is watched, and is current once it is mended", async () => {
  const { site, scan, citations, replace } = await scanning({
    "/": guide("Home", a("/old", "Hours") + a("/logo.png", "Logo")),
    "/logo.png": reply("x"),
  });
  expect(await scan()).toMatchObject({
    broken: 1,
    rows: [{ url: `${site.origin}/old`, outcome: "added", isBroken: true }],
  });
  site.routes["/new"] = guide("Hours", "Nine to five");
  await replace(`${site.origin}/old`, `${site.origin}/new`);
  expect(await citations()).toMatchObject([{ citedAs: "/old", state: "to-fix" }]);
  site.routes["/"] = guide("Home", a("/new", "Hours"));
  expect(await scan()).toMatchObject({ broken: 0, added: 0, retired: 0 });
  expect(await citations()).toMatchObject([{ citedAs: "/new", state: "current" }]);
});

test("sitemaps are found through robots.txt, an index and gzip, and unchanged dates spare their pages", async () => {
  const { site, scan, urls, clock } = await scanning({
    "/": guide("Home", ""),
    "/1": guide("One", a(A)),
    "/2": guide("Two", a(B)),
  });
  const list = (second) =>
    reply(gzipSync(sitemapOf(site, { "/1": "2020-01-01", "/2": second, "/private": "2020-01-01" })));
  Object.assign(site.routes, {
    "/robots.txt": reply(`User-agent: *\nDisallow: /private\nSitemap: ${site.origin}/index.xml`),
    "/index.xml": reply(`<sitemapindex><sitemap><loc>${site.origin}/pages.xml.gz</loc></sitemap></sitemapindex>`),
    "/pages.xml.gz": list("2020-01-01"),
  });
  await scan();
  expect(site.paths()).not.toContain("/private");
  Object.assign(site.routes, { "/2": guide("Two", a(C)), "/pages.xml.gz": list("2020-02-02") });
  const fetchedBy = async (action) => {
    site.requests.length = 0;
    await action();
    return site.paths().filter((path) => /^\/\d/.test(path));
  };
  expect(await fetchedBy(scan)).toEqual(["/2"]);
  expect(await urls("current")).toEqual([A, C]);
  site.routes["/"] = html("Home", `<footer>${a(B)}</footer>`);
  expect(await fetchedBy(scan)).toEqual(["/1", "/2"]);
  expect(await fetchedBy(scan)).toEqual([]);
  clock.advance(31 * DAY_MS);
  expect(await fetchedBy(scan)).toEqual(["/1", "/2"]);
});

test("given a sitemap, it reads what is listed and only checks the rest", async () => {
  const { site, scan, urls } = await scanning({
    "/1": guide("One", a(A) + a("/unlisted") + a("/missing")),
    "/unlisted": guide("Other", a(B)),
  });
  site.routes["/map.xml"] = reply(sitemapOf(site, { "/1": undefined }));
  await scan("/map.xml");
  expect(await urls()).toEqual([`${site.origin}/missing`, A]);
});

test("a page with a validator is asked for conditionally", async () => {
  const statuses = [];
  const { scan } = await scanning({
    "/": guide("Home", a("/1")),
    "/1": (response, { headers }) => {
      statuses.push(headers["if-none-match"] === '"one"' ? 304 : 200);
      reply(guide("One", a(A)), { status: statuses.at(-1), etag: '"one"' })(response);
    },
  });
  await scan();
  expect(await scan()).toMatchObject({ changedPages: 0, rows: [{ url: A, outcome: "known" }] });
  expect(statuses).toEqual([200, 304]);
});

test("it stays under the path that it was given, and watches what lies beside it", async () => {
  const { site, scan, urls } = await scanning({
    "/guides": redirect("/guides/", 301),
    "/guides/": guide("Guides", a("law") + a("/catalogue") + a("go")),
    "/guides/law": guide("Law", a(A)),
    "/guides/go": redirect("/elsewhere"),
  });
  await scan("/guides");
  expect(await urls()).toEqual([`${site.origin}/catalogue`, `${site.origin}/guides/go`, A]);
  expect(site.paths().filter((path) => /catalogue|elsewhere/.test(path))).toEqual([]);
});

test.each([
  { name: "a calendar", next: (url) => `/calendar?month=${Number(url.split("=")[1] ?? 0) + 1}` },
  { name: "a path that deepens", next: () => "more/" },
  { name: "a session in every link", next: () => `/calendar?PHPSESSID=${Math.random()}` },
])("$name does not trap it", async ({ next }) => {
  const { site, scan, urls } = await scanning({
    "/": guide("Home", a("/calendar") + a(A)),
    "/robots.txt": notFound,
    "/sitemap.xml": notFound,
    "*": (response, { url }) => reply(guide(url, a(next(url))))(response),
  });
  await scan();
  expect(site.requests.length).toBeLessThan(40);
  expect(await urls()).toEqual([A]);
});

test("a long index that cites nothing itself is read to its end", async () => {
  const { scan } = await scanning({
    "/": guide("Home", a("/list?page=1")),
    "/list": (response, { url }) => {
      const page = Number(url.split("=")[1]);
      reply(guide("List", a(`/item/${page}`) + (page < 40 ? a(`/list?page=${page + 1}`) : "")))(response);
    },
    "*": (response, { url }) => (url.startsWith("/item") ? reply(guide(url, a(A + url.slice(1)))) : notFound)(response),
  });
  expect(await scan()).toMatchObject({ added: 40 });
});

test("a page that is reached under two addresses is cited once", async () => {
  const home = guide("Home", a(A) + a("/index.html") + a("/?print=1"));
  const { scan, citations } = await scanning({ "/": home, "/index.html": home });
  await scan();
  expect(await citations()).toHaveLength(1);
});

const brokenOff = (response) =>
  response.writeHead(200, { "content-length": 9000 }).write("<html><p>Hel", () => response.destroy());

test.each([
  { name: "a server error", answer: reply("Oops", { status: 500 }), state: "current" },
  { name: "a refusal", answer: reply("No", { status: 403 }), state: "current" },
  { name: "a hang-up", answer: (response) => response.destroy(), state: "current" },
  { name: "half a page", answer: brokenOff, state: "current" },
  { name: "an empty page", answer: reply(""), state: "current" },
  {
    name: "an error that answers 200",
    answer: reply(html("Database Error", "<h1>Error establishing a database connection</h1>")),
    state: "current",
  },
  { name: "a sign-in elsewhere", answer: redirect("https://sso.example.org/"), state: "current" },
  { name: "a 404", answer: notFound, state: "dropped" },
  { name: "a 410", answer: reply("", { status: 410 }), state: "dropped" },
  { name: "a move for good", answer: redirect("/", 301), state: "dropped" },
  {
    name: "an edit",
    answer: guide("One", `<p>${"The reading room opens at nine, and its staff will fetch any volume. ".repeat(9)}</p>`),
    state: "dropped",
  },
])("after $name, the page's citation is $state", async ({ answer, state }) => {
  const { site, scan, citations } = await scanning({ "/": guide("Home", a("/1")), "/1": guide("One", a(A)) });
  await scan();
  site.routes["/1"] = answer;
  expect(await scan()).toMatchObject({ failedPages: state === "current" ? 1 : 0 });
  expect(await citations({ url: A })).toMatchObject([{ state }]);
});

test("a page that nothing links to any more keeps its citations while it is there", async () => {
  const { site, scan, urls } = await scanning({ "/": guide("Home", a("/1")), "/1": guide("One", a(A)) });
  await scan();
  site.routes["/"] = guide("Home", "");
  await scan();
  expect(await urls("current")).toEqual([A]);
});

test("a site that answers 404 to everything drops nothing", async () => {
  const { site, scan, urls } = await scanning({ "/": guide("Home", a("/1")), "/1": guide("One", a(A)) });
  await scan();
  Object.assign(site.routes, { "/": notFound, "/1": notFound });
  await expect(scan()).rejects.toThrow(/Nothing could be read/);
  expect(await urls("current")).toEqual([A]);
});

test("a password in the address opens the site, is not shown, and keeps its citations private", async () => {
  const behind =
    (page) =>
    (response, { headers }) =>
      reply(page, { status: headers.authorization === `Basic ${btoa("ann:s3cret")}` ? 200 : 401 })(response);
  const { site, scan, call, id, stored } = await scanning({
    "/": behind(guide("Home", a("/1"))),
    "/1": behind(guide("One", a(A))),
  });
  expect(await scan(site.origin.replace("//", "//ann:s3cret@"))).toMatchObject({ added: 1 });
  expect(await stored(A)).toMatchObject([{ isPublic: false }]);
  expect((await call("listSources", { id })).items).toMatchObject([{ location: `${site.origin}/` }]);
  expect(await scan()).toMatchObject({ failedPages: 0, known: 1 });
});

test.each(["document", "list"])("a %s behind a password is fetched with it", async (kind) => {
  const { site, scan, stored } = await scanning({
    "/": (response, { headers }) => reply(guide("Home", a(A)), { status: headers.authorization ? 200 : 401 })(response),
  });
  expect(await scan(site.origin.replace("//", "//ann:s3cret@"), { kind })).toMatchObject({ added: 1 });
  expect(await stored(A)).toMatchObject([{ isPublic: false }]);
});

test("a page that only the sitemap lists is reported when it is not there", async () => {
  const { site, scan, urls } = await scanning({ "/": guide("Home", a(A)) });
  site.routes["/sitemap.xml"] = sitemapOf(site, { "/": undefined, "/lost": undefined });
  expect((await scan()).problems).toEqual([{ page: `${site.origin}/lost`, reason: expect.stringMatching(/sitemap/) }]);
  expect(await urls()).toEqual([A]);
});

test("an error page keeps its citations though it has a footer that the markup does not name", async () => {
  const framed = (title, content) => html(title, `<h1>${title}</h1>${content}<div>${a(C, "Follow us")}</div>`);
  const { site, scan, urls } = await scanning({ "/": guide("Home", a("/maps")), "/maps": framed("Maps", a(A) + a(B)) });
  await scan();
  site.routes["/maps"] = framed("Database Error", "<p>Error establishing a database connection</p>");
  expect(await scan()).toMatchObject({ retired: 0, failedPages: 1 });
  expect(await urls("current")).toEqual([A, B, C]);
});
