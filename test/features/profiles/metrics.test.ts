import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { normalizedGrade } from "../../../lib/features/profiles/characterize.ts";
import { compare, distanceBetween } from "../../../lib/features/profiles/compare.ts";
import { contentDiversity, entityDiversity, jaccardOverlap } from "../../../lib/features/profiles/diversity.ts";
import { marginOfMedian, marginOfRate, unseenShare } from "../../../lib/features/profiles/sampling.ts";
import { sourcesOf } from "../../../lib/features/profiles/sources.ts";
import { topicSimilarity, topicsOf } from "../../../lib/features/profiles/topics.ts";
import { words } from "../../../lib/page/tokens.ts";
import { mean, range } from "../../../lib/stats/descriptive.ts";

const textsOf = (...pages) => pages.map((page) => page.split(".").map(words));
const linksOn = (host, count) => range(count).map((n) => `https://${host}/${n}`);

describe("sources", () => {
  test("the paper's social media rate: 3 links to Twitter, 2 to Facebook and 5 to CNN", () => {
    const urls = [...linksOn("twitter.com", 3), ...linksOn("www.facebook.com", 2), ...linksOn("www.cnn.com", 5)];
    expect(sourcesOf(urls).socialMediaRate).toEqual({ value: 0.5 });
  });

  test("the paper's top hosts: 18, 14 and 11 of 144 links", () => {
    const rest = range(101).map((n) => `https://host${n}.example/`);
    const top = [...linksOn("twitter.com", 11), ...linksOn("blogs.plos.org", 18), ...linksOn("cdc.gov", 14)];
    const { hosts, topHostsShare } = sourcesOf([...rest, ...top]);
    expect(hosts.slice(0, 3).map(({ host, share }) => `${host} ${(100 * share).toFixed(1)}`)).toEqual([
      "blogs.plos.org 12.5",
      "cdc.gov 9.7",
      "twitter.com 7.6",
    ]);
    expect(topHostsShare).toEqual({ value: 50 / 144 });
  });

  test.each([
    { name: "one page under three addresses", urls: ["a.org/p?x=1", "a.org/p/", "a.org/p;s=2"], expected: [0, 0, 0] },
    { name: "three pages of one host", urls: ["a.org/1", "a.org/2", "a.org/#/3"], expected: [1, 0, 0] },
    { name: "hosts of two domains", urls: ["a.bbc.co.uk/", "b.bbc.co.uk/", "ox.ac.uk/"], expected: [1, 1, 0.5] },
    { name: "one link has no diversity", urls: ["a.org/"], expected: [undefined, undefined, undefined] },
  ])("diversity by URI, hostname and domain: $name", ({ urls, expected }) => {
    const { uriDiversity, hostnameDiversity, domainDiversity } = sourcesOf(urls.map((url) => `https://${url}`));
    expect([uriDiversity.value, hostnameDiversity.value, domainDiversity.value]).toEqual(expected);
  });

  test.each([
    ["someone.tumblr.com", 1],
    ["youtu.be", 1],
    ["netflix.com", 0],
    ["twitter.com.example", 0],
  ])("%s has a social media rate of %d", (host, value) => {
    expect(sourcesOf(linksOn(host, 1)).socialMediaRate).toEqual({ value });
  });
});

describe("content diversity", () => {
  test.each([
    { name: "duplicates have none", pages: ["ebola virus", "ebola virus", "ebola virus"], value: 0 },
    { name: "orthogonal vocabularies have all", pages: ["ebola virus", "storm harvey", "pulse club"], value: 1 },
    { name: "one pair of duplicates in three", pages: ["ebola", "ebola", "harvey"], value: 1 - Math.sqrt(2 / 6) },
    { name: "a shared word weighs less", pages: ["a b", "a c"], value: 1 - 1 / (1 + (1 + Math.log(1.5)) ** 2) },
  ])("$name", ({ pages, value }) => {
    expect(contentDiversity(textsOf(...pages))).toEqual({ value: expect.closeTo(value, 6) });
  });

  test.each([
    { name: "0.4/12 + 0.6/3 falls short", shared: 1, sizes: [3, 10], similar: 0 },
    { name: "0.4/5 + 0.6/3 reaches 0.27", shared: 1, sizes: [3, 3], similar: 1 },
    { name: "a subset, by overlap alone", shared: 2, sizes: [2, 200], similar: 1 },
  ])("equation 1: $name", ({ shared, sizes, similar }) => {
    expect(jaccardOverlap(shared, ...sizes)).toBe(similar);
  });

  test("the index gives what comparing every pair does", () => {
    const sets = fc.array(fc.uniqueArray(fc.constantFrom(..."abcdefghijkl"), { minLength: 1 }), { minLength: 2 });
    const agrees = (all) => {
      const similar = (a, b) => jaccardOverlap(a.filter((name) => b.includes(name)).length, a.length, b.length);
      const pairs = all.flatMap((a, at) => all.slice(0, at).map((b) => similar(a, b)));
      expect(entityDiversity(all).value).toBeCloseTo(1 - Math.sqrt(mean(pairs)));
    };
    fc.assert(fc.property(sets, agrees), { seed: 1 });
  });

  test("pages with no entities are left out, rather than counted as unlike", () => {
    expect(entityDiversity([["a"], [], ["a"]]).value).toBe(0);
    expect(entityDiversity([["a"], []])).toHaveProperty("missing");
  });
});

describe("topics", () => {
  test.each([
    {
      name: "the paper's pairs merge into their compound",
      pages: ["centers disease control", "said centers disease control"],
      first: [{ topic: "centers disease control", rate: 1 }],
    },
    {
      name: "they rank by pages, not by occurrences",
      pages: ["new york. new york. new york. west africa", "west africa", "west africa", "harvey"],
      first: [
        { topic: "west africa", rate: 0.75 },
        { topic: "new york", rate: 0.25 },
      ],
    },
    {
      name: "a pair that mostly stands alone is kept beside the compound",
      pages: ["ebola virus", "ebola virus", "ebola virus", "ebola virus disease", "ebola virus disease"],
      first: [
        { topic: "ebola virus", rate: 1 },
        { topic: "ebola virus disease", rate: 0.4 },
      ],
    },
    {
      name: "pairs that overlap but never meet do not merge",
      pages: ["public health. health workers", "public health"],
      first: [
        { topic: "public health", rate: 1 },
        { topic: "health workers", rate: 0.5 },
      ],
    },
    { name: "a script without spaces", pages: ["世界保健", "世界保健"], first: [{ topic: "世界保健", rate: 1 }] },
  ])("$name", ({ pages, first }) => {
    expect(topicsOf(textsOf(...pages)).slice(0, first.length)).toEqual(first);
  });

  test("a shared sentence is not listed at every offset", () => {
    const page = "short guide explains school log books well";
    expect(topicsOf(textsOf(page, page)).length).toBeLessThan(4);
  });

  test("no piece of a compound is listed again", () => {
    const page = "guinea liberia sierra leone";
    expect(topicsOf(textsOf(page, page))).toEqual([{ topic: page, rate: 1 }]);
  });
});

describe("comparison", () => {
  // Table 3 of the paper. It prints neither domain diversity nor all ten topics.
  const metricsOf = (values) =>
    Object.fromEntries(
      ["contentDiversity", "entityDiversity", "uriDiversity", "hostnameDiversity", "socialMediaRate"]
        .concat("archivalRate", "socialIndexRate", "readability", "domainDiversity")
        .map((metric, at) => [metric, values[at] ?? null]),
    );
  const nlm = { collection: "NLM", topics: [], metrics: metricsOf([0.8, 0.65, 1, 0.34, 0.07, 1, 0.72, 0.57]) };
  const reddit = {
    collection: "Reddit",
    topics: [],
    metrics: metricsOf([0.89, 0.85, 0.98, 0.53, 0.12, 0.78, 0.4, 0.57]),
  };

  test("the paper's two Ebola collections are 0.17 apart", () => {
    expect(distanceBetween(nlm, reddit)).toEqual({ distance: expect.closeTo(0.17, 2), metrics: 8 });
  });

  test("the widest spread comes first, and a metric that one lacks has none", () => {
    const order = compare([nlm, reddit]).spreads.map(({ metric }) => metric);
    expect([order[0], order.at(-1), order.length]).toEqual(["socialIndexRate", "readability", 8]);
  });

  test.each([
    { name: "a missing metric is not a zero", a: [1, 1], b: [1, null], distance: 0, metrics: 1 },
    { name: "a zero is not missing", a: [1, 1], b: [0, 0], distance: 1, metrics: 2 },
    { name: "nothing in common is no distance", a: [1, null], b: [null, 1], distance: null, metrics: 0 },
  ])("$name", ({ a, b, distance, metrics }) => {
    const [ours, theirs] = [a, b].map((values) => ({ topics: [], metrics: metricsOf(values) }));
    expect(distanceBetween(ours, theirs)).toEqual({ distance, metrics });
  });

  test("topics overlap however they were merged, and count toward the distance", () => {
    const [long, short] = [[{ topic: "ebola outbreak west africa" }], [{ topic: "west africa" }]];
    expect(topicSimilarity(long, short)).toBeCloseTo(1 / 3);
    expect(distanceBetween({ metrics: {}, topics: long }, { metrics: {}, topics: short }).distance).toBeCloseTo(2 / 3);
  });
});

test("the paper's reading level of 0.57 is the 11th grade", () => {
  expect([3, 11, 20].map(normalizedGrade)).toEqual([0, expect.closeTo(0.57, 2), 1]);
});

describe("sampling", () => {
  test.each([
    { name: "half of 100", rate: 0.5, margin: 0.096 },
    { name: "none of 100 is not certainly none", rate: 0, margin: 0.037 },
  ])("Wilson's interval: $name", ({ rate, margin }) => {
    expect(marginOfRate(rate, 100, 1)).toBeCloseTo(margin, 3);
  });

  test("a census has no error", () => {
    const unseen = unseenShare(50, 50);
    expect([marginOfRate(0.5, 50, unseen), marginOfMedian([[1], [9]], unseen)]).toEqual([undefined, undefined]);
  });
});
