import { expect, test } from "vitest";
import { coverageOf, outlineOf } from "../../lib/page/html/outline.ts";
import { partsAround, withSameLayout } from "../../lib/page/html/parts.ts";
import { readPage } from "../../lib/page/read.ts";

const URL = "https://records.example/";
const STEADY = `<p>${"The search room holds the registers of two hundred parishes. ".repeat(4)}</p>`;
const page = (part) => `<body><main><h1>Records</h1>${STEADY}${part}</main></body>`;
const list = (...items) => items.map((item) => `<li>Story ${item}</li>`).join("");

test.each([
  {
    name: "a banner that is new",
    versions: ['<div class="is-open notice">Closed today</div>', ""],
    passage: "Closed today",
    selector: "div.notice",
  },
  {
    name: "a headline in a list that moves down",
    versions: [`<ul class="news">${list("c", "b", "a")}</ul>`, `<ul class="news">${list("b", "a")}</ul>`],
    passage: "Story c",
    selector: "ul.news",
  },
  {
    name: "a story with an id of its own",
    versions: [
      '<div id="latest"><article id="flood">Flood</article><article id="fair">Fair</article></div>',
      '<div id="latest"><article id="fair">Fair</article></div>',
    ],
    passage: "Flood",
    selector: "#latest",
  },
  {
    name: "a box whose every line changes",
    versions: [
      "<aside><h2>Weather</h2><p>Rain</p><p>Cold</p></aside>",
      "<aside><h2>Weather</h2><p>Sun</p><p>Warm</p></aside>",
    ],
    passage: "Rain",
    selector: "aside",
  },
  {
    name: "a class that each build renames",
    versions: [
      '<div id="side"><p class="css-1a2b">Two</p><p>Help</p></div>',
      '<div id="side"><p class="css-9z8y">One</p><p>Help</p></div>',
    ],
    passage: "Two",
    selector: "#side > p:nth-of-type(1)",
  },
  {
    name: "a numbered id that stays",
    versions: ['<div id="s-lg-box-1234">Two</div>', '<div id="s-lg-box-1234">One</div>'],
    passage: "Two",
    selector: "#s-lg-box-1234",
  },
  {
    name: "a paragraph that another has pushed down",
    versions: ["<p>New</p><p>Fees</p><p>Open at ten</p>", "<p>Fees</p><p>Open at nine</p>"],
    passage: "Open at ten",
    selector: "main > p:nth-last-of-type(1)",
  },
  {
    name: "a paragraph under a named heading",
    versions: ['<h2 id="hours">Hours</h2><p>Ten</p><p>Fees</p>', '<h2 id="hours">Hours</h2><p>Nine</p><p>Fees</p>'],
    passage: "Ten",
    selector: "#hours + p",
  },
])("$name", async ({ versions, passage, selector }) => {
  const [now, ...others] = await Promise.all(versions.map((part) => outlineOf(page(part), URL)));
  const found = now.passages.find(({ text }) => text === passage);
  expect(partsAround(found, now, others)[0].selector).toBe(selector);
});

test("a version from before a redesign is left out", async () => {
  const [now, old] = await Promise.all(
    [page(""), "<table><tr><td><font>Records</font></td></tr></table>"].map((html) => outlineOf(html, URL)),
  );
  expect(withSameLayout(now, [old, now])).toEqual([now]);
});

test.each([{ watch: "main" }, { ignore: "aside" }, { watch: "main", ignore: "h1" }, { watch: "#gone", ignore: "h1" }])(
  "the preview of %o is what a visit reads",
  async (focus) => {
    const html = `<nav>Home</nav>${page("Loose<br>words<aside><p>Advert</p></aside>after")}`;
    const { blocks } = await readPage(Buffer.from(html), { url: URL, contentType: "text/html", focus });
    const watched = coverageOf(await outlineOf(html, URL), focus).filter(({ watched }) => watched === "yes");
    expect(watched.map(({ text }) => text)).toEqual(blocks.map(({ text }) => text));
  },
);
