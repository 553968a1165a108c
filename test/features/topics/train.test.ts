import { expect, test } from "vitest";
import { standInsFor } from "../../../lib/features/topics/classifier/background.ts";
import { scaleAround, scaleBetween } from "../../../lib/features/topics/classifier/calibration.ts";
import { relevanceOf } from "../../../lib/features/topics/classifier/model.ts";
import { termsOf } from "../../../lib/features/topics/classifier/terms.ts";
import { trainTopic, VOCABULARY_SIZE } from "../../../lib/features/topics/classifier/train.ts";
import { isStray } from "../../../lib/judge/relevance.ts";
import { readPage } from "../../../lib/page/read.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { backgroundOf } from "../../../scripts/lib/background-training.mjs";
import { pageOn } from "../../support/topics.ts";

const read = async (html) =>
  termsOf(await readPage(Buffer.from(html), { url: "https://a.example/", contentType: "text/html" }));
const some = (subject, count, from = 0) => Promise.all(range(count).map((i) => read(pageOn(subject, from + i))));
const scores = (topic, pages) => pages.map((terms) => relevanceOf(topic, terms));

test.each([
  { name: "English", on: "bees", off: "trains" },
  { name: "German", on: "Bienen", off: "Züge" },
  { name: "Polish, which has no stop words here", on: "pszczoły", off: "pociągi" },
  { name: "Chinese, which has no spaces", on: "蜜蜂", off: "火车" },
])("a topic is learnt in $name, with and without other pages", async ({ on, off }) => {
  const members = await some(on, 8);
  for (const others of [await some(off, 8), undefined]) {
    const { topic } = trainTopic({ members, others });
    expect(Math.min(...scores(topic, await some(on, 4, 50)))).toBeGreaterThan(0.5);
    expect(Math.max(...scores(topic, await some(off, 4, 50)))).toBeLessThan(0.5);
  }
});

test("a member on another subject does not teach the topic to like it", async () => {
  const [stray] = await some("trains", 1);
  const { topic } = trainTopic({ members: [...(await some("bees", 9)), stray] });
  expect(isStray(relevanceOf(topic, stray))).toBe(true);
});

test("decisions move the topic towards what was accepted and away from what was rejected", async () => {
  const [members, others, bread] = [await some("bees", 8), await some("trains", 8), await some("bread", 3)];
  const [unseen] = await some("bread", 1, 50);
  const score = (decisions) => relevanceOf(trainTopic({ members, others, ...decisions }).topic, unseen);
  expect(score({ accepted: bread })).toBeGreaterThan(0.7);
  expect(score({ rejected: bread })).toBeLessThan(0.3);
});

test("two collections on one subject give a low F-measure and no confident score", async () => {
  const { topic, f1 } = trainTopic({ members: await some("bees", 15), others: await some("bees", 15, 100) });
  expect(f1).toBeLessThan(0.8);
  for (const score of scores(topic, await some("bees", 3, 200))) expect(Math.abs(score - 0.5)).toBeLessThan(0.35);
});

test("only the terms of highest document frequency have weights", () => {
  const page = (side) => (i) => ({
    language: "en",
    counts: [[side, 5], ...range(300).map((j) => [`${side}${i}-${j}`, 1])],
  });
  const { topic } = trainTopic({ members: range(10).map(page("on")), others: range(10).map(page("off")) });
  expect(topic.weights.size).toBeLessThanOrEqual(VOCABULARY_SIZE);
  expect([topic.weights.get("on") > 0, topic.weights.get("off") < 0]).toEqual([true, true]);
});

test("terms come from the title, meta tags and visible text, and a page without any has no relevance", async () => {
  const html = `<title>Hives</title><meta name="keywords" content="pollen"><nav>contact</nav><p>The hives of the keeper</p><p hidden>casino</p>`;
  expect(Object.fromEntries((await read(html)).counts)).toEqual({ hive: 4, pollen: 3, keeper: 1, contact: 0.3 });
  expect(relevanceOf({ weights: new Map(), bias: 3 }, await read("<p>12 345</p>"))).toBeUndefined();
});

test("the background keeps only common terms, and stand-ins follow the members' languages", () => {
  const page = (language, ...terms) => ({ language, counts: terms.map((term) => [term, 2]) });
  const background = backgroundOf([page("de", "seite", "selten"), page("de", "seite"), page("de", "seite")]);
  expect(background).toEqual({ de: { seite: [100, 2] } });
  const standIns = standInsFor([page("de"), page("de"), page("de"), page("fi")], background);
  expect(standIns.filter(({ counts }) => counts.length === 1)).toHaveLength(75);
});

test("the edge lies midway between two sides of any sizes, and closer around a narrow collection", () => {
  expect(scaleBetween([2, 3, 4], [-2, -1, 0, -2, -1, 0]).edge).toBeCloseTo(1, 0);
  expect(scaleAround([0.9, 1, 1.1]).edge).toBeGreaterThan(scaleAround([0.2, 1, 1.8]).edge);
});
