import { expect, test } from "vitest";
import { datesInContent, datesInUrl } from "../../../lib/features/profiles/dates.ts";
import { entitiesIn } from "../../../lib/features/profiles/entities.ts";
import { readDates } from "../../../lib/features/profiles/operations/reading.ts";
import { MOST_CHARACTERS, traitsOf } from "../../../lib/features/profiles/traits.ts";
import { readPage } from "../../../lib/page/read.ts";
import { iso } from "../../../lib/ports/clock.ts";

const SEEN_MS = Date.UTC(2017, 10, 17, 12);
const dayOf = (timeMs) => iso(timeMs).slice(0, 10);

async function traits(html, { url = "https://a.example/", clues = {} } = {}) {
  const page = await readPage(Buffer.from(html), { url, contentType: "text/html; charset=utf-8" });
  return traitsOf(page, { url, seenMs: SEEN_MS, clues }, readDates);
}

test.each([
  ["/2014/10/03/story", "2014-10-03"],
  ["/2014/oct/3/story", "2014-10-03"],
  ["/news/story-2014-10-03.html", "2014-10-03"],
  ["/article-20141003", "2014-10-03"],
  ["/2014/10/story", "2014-10-15"],
  ["/2014/02/31/story", undefined],
  ["/item/9920141003", undefined],
  ["/2014/story?d=2014-10-03", undefined],
])("the address %s gives the date %s", (path, day) => {
  expect(datesInUrl(`https://a.example${path}`).map(dayOf)[0]).toBe(day);
});

const meta = (name, content) => `<meta name="${name}" content="${content}">`;
const PUBLISHED = meta("article:published_time", "2014-10-03T08:00:00+02:00");

test.each([
  { name: "Open Graph", html: PUBLISHED, expected: "2014-10-03 markup" },
  { name: "a compact date", html: meta("pubdate", "20141003"), expected: "2014-10-03 markup" },
  { name: "Dublin Core in words", html: meta("DC.date", "October 3, 2014"), expected: "2014-10-03 markup" },
  {
    name: "JSON-LD",
    html: '<script type="application/ld+json">{"datePublished": "2014-10-03"}</script>',
    expected: "2014-10-03 markup",
  },
  { name: "an earlier address", html: PUBLISHED, url: "https://a.example/2013/01/02/", expected: "2013-01-02 url" },
  { name: "an earlier header", html: PUBLISHED, clues: { header: [Date.UTC(2012, 0)] }, expected: "2012-01-01 header" },
  { name: "an earlier copy", html: PUBLISHED, clues: { archive: [Date.UTC(2011, 0)] }, expected: "2011-01-01 archive" },
  { name: "an unset clock", html: PUBLISHED, clues: { header: [0, Number.NaN] }, expected: "2014-10-03 markup" },
  { name: "a date after the visit", html: meta("date", "2030-01-01"), expected: undefined },
  { name: "a publisher with a year in its name", html: meta("publisher", "Vision 2000"), expected: undefined },
])("publication date: $name", async ({ html, expected, url, clues }) => {
  const { published } = await traits(`${html}<p>Text</p>`, { url, clues });
  expect(published && `${dayOf(published.timeMs)} ${published.evidence}`).toBe(expected);
});

test.each([
  ["On Friday, Nov 17, 2017 it began.", ["2017-11-17"]],
  ["Next month is the vote.", ["2017-12-17"]],
  ["It was last year, on Jan 3rd, 2017, or 3 January 2017.", ["2017-01-03", "2016-11-17"]],
  ["Yesterday, not tomorrow.", ["2017-11-16", "2017-11-18"]],
  ["In the last year of the war.", []],
])("the content dates of “%s”, written on 17 November 2017", (text, days) => {
  expect(datesInContent([text], SEEN_MS, readDates).map(dayOf)).toEqual(days);
});

test("relative dates count from the page's publication, not from the visit", async () => {
  const { contentDatesMs } = await traits(`${PUBLISHED}<p>It opens next week.</p>`);
  expect(contentDatesMs.map(dayOf)).toEqual(["2014-10-10"]);
});

test.each([
  ["Doctors went to Sierra Leone.", ["sierra leone"]],
  ["The Centers for Disease Control agreed, and I did.", ["centers for disease control"]],
  ["WHO gave Liberia $1.5 million, or 20 percent.", ["who", "liberia", "$1.5million", "20%"]],
  ["Врачи приехали в Москву.", ["москву"]],
  ["Prices rose by 20%.", []],
])("the entities of “%s”", (sentence, entities) => {
  expect([...entitiesIn([sentence], "en")]).toEqual(entities);
});

const PLAIN = "The cat sat on the mat and it was glad to be there in the sun. ".repeat(5);
const LEARNED = "The epidemiological characterization of the transmission necessitates international coordination. ";

test("menus, lists of links and hidden text are not content", async () => {
  const long = "privacy policy ".repeat(10);
  const { phrases } = await traits(`<nav>${long}</nav><p><a href="/p">${long}</a></p><p hidden>${long}</p><p>${PLAIN}`);
  expect(new Set(phrases)).toEqual(new Set(["cat sat mat glad sun"]));
});

test("only English prose has a grade, and harder prose a higher one", async () => {
  const german = "Die Katze sitzt auf der Matte und sie ist froh, dass die Sonne scheint. ".repeat(5);
  const grades = await Promise.all([PLAIN, LEARNED.repeat(4), german, "Home"].map((text) => traits(`<p>${text}`)));
  expect(grades.map(({ grade }) => grade && grade > 12)).toEqual([false, true, undefined, undefined]);
});

test("only the start of a very long page is read", async () => {
  const { phrases } = await traits(`<p>${"Ebola virus spreads. ".repeat(20_000)}`);
  expect(phrases.join("").length).toBeLessThan(MOST_CHARACTERS);
});
