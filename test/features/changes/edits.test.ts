import { expect, test } from "vitest";
import { contentsOf } from "../../../lib/features/changes/contents.ts";
import { editsBetween } from "../../../lib/features/changes/edits/find.ts";
import { languagesOf, termFinder } from "../../../lib/features/changes/terms.ts";
import { shownEditOf } from "../../../lib/features/changes/wording.ts";
import { readPage } from "../../../lib/page/read.ts";
import { range } from "../../../lib/stats/descriptive.ts";

const URL = "https://agency.example/page";
const read = (body, language = "en", options = {}) =>
  readPage(Buffer.from(`<html lang="${language}"><title>Page</title><h1>Page</h1>${body}`), {
    url: URL,
    contentType: "text/html; charset=utf-8",
    ...options,
  });
const between = async (before, after) => editsBetween(await read(before), await read(after), URL);
const marked = ({ spans }) =>
  spans.map(({ text, change }) => ({ same: text, removed: `[-${text}]`, added: `[+${text}]` })[change]).join("");

test.each([
  ["a clock", "<p>Generated on 3 May 2026 at 10:01:07</p>", "<p>Generated on 4 May 2026 at 11:42:59</p>"],
  ["a counter", "<p>1,204 views</p>", "<p>1,311 views</p>"],
  ["a build's hash", "<p>Build 9f8c2a71d04e</p>", "<p>Build 03be77aa19cf</p>"],
  ["a nonce", "<p>Ref Zk3Lq9Xv2Tb8Wm4R</p>", "<p>Ref Pa7Hs1Jd5Ny6Qc0E</p>"],
  ["a token in a link", '<a href="/f?k=Zk3Lq9Xv2Tb8Wm4R">Form</a>', '<a href="/f?k=Pa7Hs1Jd5Ny6Qc0E">Form</a>'],
  ["another order", "<p>First this.</p><p>Then that.</p>", "<p>Then that.</p><p>First this.</p>"],
  ["a paragraph split in two", "<p>First this. Then that.</p>", "<p>First this.</p><p>Then that.</p>"],
])("%s is no edit", async (_, before, after) => {
  expect(await between(before, after)).toEqual([]);
});

test.each([
  [
    "one sentence of a paragraph",
    "<p>We gauge rivers. Data may be reused freely. Ask us.</p>",
    "<p>We gauge rivers. Data may not be reused freely. Ask us.</p>",
    ["Data may [+not ]be reused freely."],
  ],
  [
    "several words in a row",
    "<p>Floods are driven by rising sea levels along the whole coast.</p>",
    "<p>Floods are driven by many natural causes along the whole coast.</p>",
    ["Floods are driven by [-rising sea levels][+many natural causes] along the whole coast."],
  ],
  ["a cell", "<table><tr><td>Fee<td>10</table>", "<table><tr><td>Fee<td>15</table>", ["[-10][+15]"]],
  ["a capital", "<p>Of Black history.</p>", "<p>Of black history.</p>", ["Of [-Black][+black] history."]],
  [
    "Chinese",
    "<p>我们研究气候变化的影响。</p>",
    "<p>我们研究天气变化的影响。</p>",
    ["我们研究[-气候][+天气]变化的影响。"],
  ],
])("%s is marked", async (_, before, after, expected) => {
  expect((await between(before, after)).map((edit) => marked(shownEditOf(edit)))).toEqual(expected);
});

test.each([
  ["/files/flows.csv", "Flows", "data"],
  ["/files/flows.csv.gz?v=2", "Flows", "data"],
  ["/export?id=4&format=xlsx", "Flows", "data"],
  ["/get/41", "Flows (CSV, 2 MB)", "data"],
  ["/dataset/flows", "Flows", "data"],
  ["/files/pm25_tracts.zip", "Fine particles", "data"],
  ["/files/set3.zip", "Data from satellite images", "data"],
  ["/press/logos.zip", "Download", undefined],
  ["/get/41", "Press kit (ZIP, 2 MB)", undefined],
  ["/files/Report.PDF", "Report", "document"],
  ["/news/csv-tips", "Working with spreadsheets", undefined],
  ["https://files.zip/about", "About", undefined],
])("a link to %s, called %s, leads to %s", async (address, text, file) => {
  const edits = await between(`<p>See <a href="${address}">${text}</a>.</p>`, `<p>See ${text}.</p>`);
  expect(edits.map((edit) => [edit.kind, edit.file])).toEqual([["link", file]]);
});

test("a file that has only moved is not lost", async () => {
  const edits = await between('<a href="/old/flows.csv">Flows</a>', '<a href="/new/flows.csv">Flows</a>');
  expect(contentsOf(edits, false, () => undefined).measures).toEqual({
    keys: [expect.any(Number)],
    weights: [0.2],
    particulars: [],
  });
});

test("what lies past the end of a page that was cut short has not gone", async () => {
  const [whole, cut] = [await read("<p>One.</p><p>Two.</p>"), await read("<p>One.</p>", "en", { cutShort: true })];
  expect([editsBetween(whole, cut, URL), editsBetween(cut, whole, URL)]).toEqual([[], []]);
});

test("a huge change is stored small, with its term counted and shown", async () => {
  const rows = range(3000).map(
    (at) => `<p>Station ${at} reports the level of its river${at === 2500 ? " and equity" : ""}.</p>`,
  );
  const { contents, measures } = contentsOf(await between(rows.join(""), ""), false, termFinder(["equity"], ["en"]));
  expect(JSON.stringify(contents).length).toBeLessThan(20_000);
  expect(measures.particulars.flatMap(({ terms }) => terms ?? [])).toEqual([{ equity: -1 }]);
  expect(contents.edits.some(({ before }) => before.includes("equity"))).toBe(true);
});

test.each([
  ["vaccine", "en", "Vaccines are free, and this vaccine is safe.", 2],
  ["climate change", "en", "Climate-change risks grow as the climate changes.", 2],
  ["climate change", "en", "The climate of the times may change.", 0],
  ["woman", "en", "Women's health matters to every woman.", 2],
  ["freedom of information", "en", "Freedom of Information requests; freedom and information.", 1],
  ["Section 504", "en", "See Section 504, and not section 508.", 1],
  ["WHO", "en", "Those who ask the WHO are told.", 1],
  ["equity", "en", "Inequity and equipment.", 0],
  ["Flüchtling", "de", "Die Hilfe für die Flüchtlinge ist bei den Flüchtlingen angekommen.", 2],
  ["changement climatique", "fr", "Les changements climatiques sont dans le rapport.", 1],
  ["réfugié", "en", "Les réfugiés sont dans le rapport, et ils sont à la une de tous les journaux.", 1],
  ["свобода", "ru", "Они говорили о свободе и о том, что свободы нет.", 2],
  ["zmiana klimatu", "pl", "Skutki zmiany klimatu oraz walka ze zmianami klimatu.", 2],
  ["气候", "zh", "我们研究气候变化。", 1],
])("%s is found in a page that says it is in %s: %s", async (term, language, text, count) => {
  const languages = languagesOf(await read(`<p>${text}</p>`, language));
  expect(termFinder([term], languages)({ kind: "text", after: text })?.[term] ?? 0).toBe(count);
});

const SITES = [
  ["Site", "Flow", "Nitrate", "Depth"],
  ...range(6).map((at) => [`S${at}`, `${at + 10}`, `0.${at + 1}`, `${at + 70}`]),
];
const tableOf = (rows, first = "td") =>
  `<table>${rows.map((row, at) => `<tr>${row.map((cell, place) => `<${at === 0 ? "th" : place === 0 ? first : "td"}>${cell}`).join("")}`).join("")}</table>`;
const keeping = (...places) => SITES.map((row) => places.map((place) => row[place]));

test.each([
  { name: "a column", after: keeping(0, 1, 3), lost: ["Nitrate: 0.1; 0.2; 0.3; 0.4; 0.5; 0.6"] },
  { name: "a column beside rows' headings", first: "th", after: keeping(0, 1, 2), lost: [/^Depth: 70; 71/] },
  { name: "two columns", after: keeping(0, 3), lost: [/^Flow: 10; 11/, /^Nitrate: 0.1; 0.2/] },
  { name: "its first rows", first: "th", after: [SITES[0], ...SITES.slice(3)], lost: [] },
  { name: "a heading's name", after: [["Site", "Flow", "NO3", "Depth"], ...SITES.slice(1)], lost: [] },
])("a page's table that loses $name", async ({ first, after, lost }) => {
  const edits = await between(tableOf(SITES, first), tableOf(after, first));
  expect(edits.filter(({ file }) => file === "data").map(({ before }) => before)).toEqual(
    lost.map((text) => expect.stringMatching(text)),
  );
  if (lost.length > 0) expect(edits).toHaveLength(lost.length);
});
