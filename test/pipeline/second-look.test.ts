import { expect, test } from "vitest";
import { assess } from "../../lib/judge/condition/assess.ts";
import { neighbourhoodFeatures } from "../../lib/judge/condition/neighbourhood.ts";
import { secondLook } from "../../lib/pipeline/second-look.ts";
import { paragraphs, read } from "../page/reading.ts";
import { html, startSite } from "../support/server.ts";
import { openWeb } from "../web/support.ts";

const SPAM = html(
  "Online casino",
  paragraphs(["Play online slots and roulette for real money: best casino bonus, free spins, jackpot."]),
);
const HONEST = html("Ferns of the northern moorland valleys", paragraphs());
const links = (texts) => texts.map((text, i) => `<a href="/child${i}">${text}</a>`).join(" ");

async function lookTwice(anchors, child, expectation) {
  const site = await startSite({
    "/base": html("Tower clocks", paragraphs().repeat(4) + links(anchors)),
    "/child0": child,
    "/child1": child,
  });
  const { web, visit } = openWeb();
  const { exchange, page } = await visit(`${site.origin}/base`, { thorough: false });
  const first = assess(exchange, page, expectation);
  const second = await secondLook(web, exchange, page, first, expectation);
  return { first, second, followed: site.paths().filter((path) => path.startsWith("/child")).length };
}

test.each([
  {
    name: "a page above suspicion costs no request",
    anchors: ["Bells", "Dials"],
    child: SPAM,
    condition: "ok",
    followed: 0,
  },
  {
    name: "a suspect whose links are honest stays",
    anchors: ["Casino", "Roulette"],
    child: HONEST,
    condition: "ok",
    followed: 2,
  },
  {
    name: "a suspect whose links are spam is spam",
    anchors: ["Casino", "Roulette"],
    child: SPAM,
    condition: "spam",
    followed: 2,
  },
])("$name", async ({ anchors, child, condition, followed }) => {
  expect(await lookTwice(anchors, child)).toMatchObject({
    first: { condition: "ok" },
    second: { condition },
    followed,
  });
});

test("an unrelated page that links to the cited one says where", async () => {
  const { second } = await lookTwice(["Older pages"], HONEST, { title: "Ferns of the northern moorland valleys" });
  expect([second.condition, second.reasons.at(-1)]).toEqual(["off-topic", expect.stringMatching(/\/child0$/)]);
});

test("the twenty features scale the sample up to all the links", async () => {
  const url = "https://museum.example/";
  const page = await read(
    '<link rel="stylesheet" href="/a.css"><a href="/a">A</a><a href="/b">B</a><a href="/c.png"><img></a><a href="//far.example">D</a>',
  );
  const child = await read('<a href="/">Back</a><img><img><img>');
  const features = neighbourhoodFeatures(url, page, [
    { url: `${url}a`, condition: "ok", page: child },
    { url: `${url}b`, condition: "not-found" },
  ]);
  expect(features.slice(0, 14)).toEqual([4, 2, 0.5, 3, 1, 2, 1, 1, 1, 1, 2, 0, 1, 6]);
  expect(features.slice(14).map(Number.isFinite)).toEqual(Array(6).fill(true));
});
