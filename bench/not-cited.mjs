// Is a page told from the one that was cited? Real pages under titles that fit them, and under titles that don't.
// node bench/not-cited.mjs [--data DIR] [--verbose]. See docs/researchers/conditions.md.
import { parseArgs } from "node:util";
import { assessCitation } from "../dist/lib/judge/condition/not-cited.js";
import { languageOf } from "../dist/lib/page/language.js";
import { excerptOf } from "../dist/lib/page/text.js";
import { randomBelow, seededRandom } from "../dist/lib/stats/random.js";
import { conditionPages, crawledPages } from "./lib/labelled-pages.mjs";

const { data, verbose } = parseArgs({
  options: { data: { type: "string", default: "../shared/data" }, verbose: { type: "boolean" } },
}).values;
const crawled = await crawledPages(data);
const healthy = [...crawled, ...(await conditionPages(data)).filter(({ label }) => label === "ok")];
const random = seededRandom(1);
const pick = (samples) => samples[randomBelow(samples.length, random)];
const isEnglish = ({ page }) => languageOf(excerptOf(page, 3000)) === "en";
const english = healthy.filter(isEnglish);
const unlike = english.filter((sample) => !crawled.includes(sample));
const without = (sample, parts) => ({ ...sample, page: { ...sample.page, ...parts } });
const noMeta = ({ markup }) => ({ markup: { ...markup, meta: {} } });

function realAnchors() {
  const byUrl = new Map(crawled.map((sample) => [sample.id, sample]));
  const links = crawled.flatMap(({ id, page }) =>
    page.links.filter(({ url, text }) => text && url !== id && byUrl.has(url)),
  );
  return [...new Map(links.map(({ url, text }) => [url + text, [byUrl.get(url), text]])).values()];
}

const SETS = {
  "right: real anchor text": realAnchors(),
  "right: its title, removed from the page": healthy.map((one) => [
    without(one, { title: "", ...noMeta(one.page) }),
    one.page.title,
  ]),
  "right: its description, removed from the page": healthy
    .filter(({ page }) => page.markup.meta.description)
    .map((one) => [without(one, noMeta(one.page)), one.page.markup.meta.description]),
  "wrong: another English page's title": english
    .filter((one) => crawled.includes(one))
    .map((one) => [one, pick(unlike).page.title]),
  "wrong: an English title, another language": healthy
    .filter((one) => !isEnglish(one) && !crawled.includes(one))
    .map((one) => [one, pick(english).page.title]),
};

function measure([name, cases]) {
  const flagged = cases.flatMap(([{ exchange, page }, title]) => assessCitation(exchange, page, { title }) ?? []);
  if (verbose && name.startsWith("right"))
    for (const { condition, reasons } of flagged) console.log(condition, ...reasons);
  return [
    name,
    { cases: cases.length, flagged: flagged.length, share: Number((flagged.length / cases.length).toFixed(3)) },
  ];
}
console.table(Object.fromEntries(Object.entries(SETS).map(measure)));
