import { expect, test } from "vitest";
import { html, notFound, redirect, reply, startSite } from "../support/server.ts";
import { article, openWeb } from "./support.ts";

const WELCOME = `We look after pressed plants from three centuries, and anyone may consult them. Our doors open at nine from
  Tuesday to Saturday. Book a desk a week ahead, and bring a pencil, since pens are not allowed near the sheets.`;
const home = html("County museum", `<main><p>${WELCOME}</p></main>`);
const menu = Array.from(
  { length: 300 },
  (_, i) => `<li><a href="/room/${i}">Room number ${i} of the museum</a></li>`,
).join("");
const withMenu = (text) => html("County museum", `<ul>${menu}</ul><p>${text}</p>`);
const echo = (response, { url }) =>
  reply(html("County museum", `<p>We looked for ${url} but our shelves are bare.</p>`))(response);
const probesOf = (site) => site.paths().filter((path) => /[a-z]{25}$/.test(path));

test.each([
  { name: "sent to the home page", routes: { "/": home, "*": redirect("/") }, probe: "same-address" },
  { name: "one friendly page for all", routes: { "*": home }, probe: "same-page" },
  { name: "a page that repeats the address", routes: { "*": echo }, probe: "same-page" },
  {
    name: "sent to a page with the address in its query",
    routes: { "/oops": home, "*": (response, { url }) => redirect(`/oops?from=${url}`)(response) },
    probe: "same-page",
  },
  {
    name: "a lost record, sent home",
    path: "/item/4711/ferns",
    routes: { "/": home, "*": redirect("/") },
    probe: "same-address",
  },
  { name: "a real page on such a site", routes: { "/plants/ferns": article(), "*": home } },
  {
    name: "a short page under a long menu",
    routes: { "/plants/ferns": withMenu("Ferns grow in the north room."), "*": withMenu("Try the search box above.") },
  },
  {
    name: "a page that has really moved",
    routes: { "/plants/ferns": redirect("/new"), "/new": article(), "/": home, "*": redirect("/") },
  },
  { name: "the page that others are sent to", routes: { "/plants/ferns": home, "*": redirect("/plants/ferns") } },
  { name: "a list of links under the usual welcome", routes: { "/plants/ferns": withMenu(WELCOME), "*": home } },
  { name: "the site's index", path: "/index.html", routes: { "/": home, "*": redirect("/") } },
  { name: "a language's front page", path: "/en/", routes: { "*": home } },
  {
    name: "a directory's own index",
    path: "/plants/",
    routes: { "*": (response, { url }) => (url.startsWith("/plants/") ? reply(home) : notFound)(response) },
  },
  { name: "a page named by its query", path: "/view.php?id=3", routes: { "/view.php?id=3": article(), "*": home } },
  {
    name: "a single-page application",
    routes: {
      "*": html("Museum", '<div id="app">Loading the museum, please wait a moment</div><script src="/a.js"></script>'),
    },
  },
  {
    name: "a site that ignores the slug",
    path: "/item/4711/ferns",
    routes: { "*": (response, { url }) => (url.startsWith("/item/4711/") ? reply(home) : notFound)(response) },
  },
  {
    name: "a fallback that names the page as canonical",
    routes: { "*": article("Ferns", '<link rel="canonical" href="/plants/ferns">') },
  },
  { name: "a sign-in page for all", routes: { "/login": home, "*": redirect("/login") } },
  { name: "a blocked probe", routes: { "/plants/ferns": home, "*": reply(home, { status: 403 }) } },
])("$name: $probe", async ({ routes, path = "/plants/ferns", probe }) => {
  const site = await startSite({ "/robots.txt": notFound, ...routes });
  const { exchange } = await openWeb().visit(site.origin + path);
  expect([exchange.status, exchange.probe]).toEqual([200, probe]);
});

const repeatsItsName = (response, { url }) => reply(article(`No ${url.split("/").at(-1)} here`))(response);

test.each([
  { name: "its title has the address's words", page: article("Royal ferns | Museum"), probes: 0 },
  { name: "it has too little text to compare", page: html("Museum", "<p>Loading</p><script></script>"), probes: 0 },
  { name: "its title has only some of the words", page: article("Ferns"), probes: 1, probe: "same-page" },
  { name: "its title repeats the address", page: repeatsItsName, probes: 1, probe: "same-page" },
])("a page costs $probes probes when $name", async ({ page, probes, probe }) => {
  const site = await startSite({ "/robots.txt": notFound, "*": page });
  const { exchange } = await openWeb().visit(`${site.origin}/plants/royal-ferns`);
  expect([probesOf(site).length, exchange.probe]).toEqual([probes, probe]);
});

test("a directory is probed once for all processes, and an unchanged page keeps its finding", async () => {
  const site = await startSite({ "*": home });
  const first = openWeb();
  const previous = await first.visit(`${site.origin}/a/one`);
  await first.web.release();
  const { visit } = openWeb({ ports: first.ports });
  expect((await visit(`${site.origin}/a/two`)).exchange.probe).toBe("same-page");
  expect(await visit(`${site.origin}/a/one`, { previous })).toMatchObject({
    unchanged: true,
    exchange: { probe: "same-page" },
  });
  expect(probesOf(site)).toHaveLength(1);
});

test("a site that answers 404 properly is soon left unprobed, until a page loses its title", async () => {
  const paths = [..."abcdef"].map((directory) => `/${directory}/page`);
  const site = await startSite(Object.fromEntries(paths.map((path) => [path, article()])));
  const { visit } = openWeb();
  let previous = {};
  for (const path of paths) previous = await visit(site.origin + path);
  expect(probesOf(site)).toHaveLength(3);
  Object.assign(site.routes, { "/f/page": home, "*": home });
  expect((await visit(`${site.origin}/f/page`, { previous })).exchange.probe).toBe("same-page");
});

test("the whole page is compared, whatever its focus", async () => {
  const site = await startSite({ "*": article() });
  expect((await openWeb().visit(`${site.origin}/a/one`, { focus: { watch: "h1" } })).exchange.probe).toBe("same-page");
});
